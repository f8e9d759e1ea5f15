//! Making an item of one kind from that of another, and texts.

use temporal_rs::Calendar;
use temporal_rs::options::{DisplayCalendar, DisplayOffset, DisplayTimeZone};

use super::creation::{Fields, named_zone};
use super::options::{Options, parsed};
use super::{Held, Item, Kind, wrong_kind};
use crate::protocol::Fallible;

/// Gives a part of an item.
pub fn convert(item: Held, kind: Kind) -> Fallible<Held> {
    match (&*item, kind) {
        (Item::Date(it), Kind::PlainMonthDay) => Item::MonthDay(it.to_plain_month_day()?),
        (Item::Date(it), Kind::PlainYearMonth) => Item::YearMonth(it.to_plain_year_month()?),
        (Item::DateTime(it), Kind::PlainDate) => Item::Date(it.to_plain_date()),
        (Item::DateTime(it), Kind::PlainTime) => Item::Time(it.to_plain_time()),
        (Item::Zoned(it), Kind::Instant) => Item::Instant(it.to_instant()),
        (Item::Zoned(it), Kind::PlainDate) => Item::Date(it.to_plain_date()),
        (Item::Zoned(it), Kind::PlainDateTime) => Item::DateTime(it.to_plain_date_time()),
        (Item::Zoned(it), Kind::PlainTime) => Item::Time(it.to_plain_time()),
        _ => return Err(wrong_kind()),
    }
    .held()
}

/// The same day at a time, or at its start.
pub fn with_time(item: Held, time: Option<Held>) -> Fallible<Held> {
    let time = time.map(|it| it.time()).transpose()?;
    match &*item {
        Item::Date(it) => Item::DateTime(it.to_plain_date_time(time)?),
        Item::DateTime(it) => Item::DateTime(it.with_time(time)?),
        Item::Zoned(it) => Item::Zoned(it.with_plain_time(time)?),
        _ => return Err(wrong_kind()),
    }
    .held()
}

pub fn with_calendar(item: Held, calendar: String) -> Fallible<Held> {
    let calendar: Calendar = calendar.parse()?;
    match &*item {
        Item::Date(it) => Item::Date(it.with_calendar(calendar)),
        Item::DateTime(it) => Item::DateTime(it.with_calendar(calendar)),
        Item::Zoned(it) => Item::Zoned(it.with_calendar(calendar)),
        _ => return Err(wrong_kind()),
    }
    .held()
}

/// Only a date takes a time.
pub fn in_zone(item: Held, zone: String, time: Option<Held>, options: Options) -> Fallible<Held> {
    let zone = named_zone(&zone)?;
    Item::Zoned(match &*item {
        Item::Instant(it) => it.to_zoned_date_time_iso(zone)?,
        Item::Date(it) => it.to_zoned_date_time(zone, time.map(|it| it.time()).transpose()?)?,
        Item::DateTime(it) => it.to_zoned_date_time(zone, options.disambiguation())?,
        Item::Zoned(it) => it.with_timezone(zone)?,
        _ => return Err(wrong_kind()),
    })
    .held()
}

/// Gives a month its day, or a day its year.
pub fn complete_date(item: Held, fields: Fields) -> Fallible<Held> {
    Item::Date(match &*item {
        Item::MonthDay(it) => it.to_plain_date(Some(fields.date()?))?,
        Item::YearMonth(it) => it.to_plain_date(Some(fields.date()?))?,
        _ => return Err(wrong_kind()),
    })
    .held()
}

pub fn text(item: Held, options: Options) -> Fallible<String> {
    let calendar = parsed(&options.calendar_name).unwrap_or(DisplayCalendar::Auto);
    let precision = options.precision();
    Ok(match &*item {
        Item::Duration(it) => it.as_temporal_string(precision)?,
        Item::Instant(it) => {
            it.to_ixdtf_string(options.time_zone.as_deref().map(named_zone).transpose()?, precision)?
        }
        Item::Date(it) => it.to_ixdtf_string(calendar),
        Item::DateTime(it) => it.to_ixdtf_string(precision, calendar)?,
        Item::MonthDay(it) => it.to_ixdtf_string(calendar),
        Item::Time(it) => it.to_ixdtf_string(precision)?,
        Item::YearMonth(it) => it.to_ixdtf_string(calendar),
        Item::Zoned(it) => {
            let offset = parsed(&options.offset).unwrap_or(DisplayOffset::Auto);
            let zone = parsed(&options.time_zone_name).unwrap_or(DisplayTimeZone::Auto);
            it.to_ixdtf_string(offset, zone, calendar, precision)?
        }
    })
}
