//! Making items from numbers, from texts and from fields.

use serde::Deserialize;
use temporal_rs::fields::{CalendarFields, DateTimeFields, ZonedDateTimeFields};
use temporal_rs::options::{Overflow, RelativeTo};
use temporal_rs::parsed_intermediates::ParsedZonedDateTime;
use temporal_rs::partial::{PartialDate, PartialDateTime, PartialTime, PartialYearMonth, PartialZonedDateTime};
use temporal_rs::{Calendar, Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth};
use temporal_rs::{TimeZone, TinyAsciiStr, UtcOffset, ZonedDateTime};

use super::options::Options;
use super::{Held, Item, Kind, wrong_kind};
use crate::protocol::{Fallible, Fault};

/// The identifier of a calendar. Unless it must be one already, the text may also be a date's.
pub fn calendar(text: String, is_identifier: bool) -> Fallible<&'static str> {
    Ok(if is_identifier { Calendar::try_from_utf8(text.as_bytes())? } else { text.parse()? }.identifier())
}

/// The same for a time zone.
pub fn zone(text: String, is_identifier: bool) -> Fallible<String> {
    Ok(if is_identifier { named_zone(&text)? } else { TimeZone::try_from_str(&text)? }.identifier()?)
}

pub(super) fn named_zone(identifier: &str) -> Fallible<TimeZone> {
    Ok(TimeZone::try_from_identifier_str(identifier)?)
}

pub fn check_offset(text: String) -> Fallible<()> {
    Ok(text.parse::<UtcOffset>().map(drop)?)
}

pub fn check_zoned(text: String) -> Fallible<()> {
    Ok(ParsedZonedDateTime::from_utf8(text.as_bytes()).map(drop)?)
}

/// The fields of a property bag. Each number is an integer of any size, and a cast takes it to the nearest that fits.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fields {
    calendar: Option<String>,
    era: Option<String>,
    era_year: Option<f64>,
    year: Option<f64>,
    month: Option<f64>,
    month_code: Option<String>,
    day: Option<f64>,
    hour: Option<f64>,
    minute: Option<f64>,
    second: Option<f64>,
    millisecond: Option<f64>,
    microsecond: Option<f64>,
    nanosecond: Option<f64>,
    offset: Option<String>,
    time_zone: Option<String>,
}

impl Fields {
    fn calendar(&self) -> Fallible<Calendar> {
        Ok(self.calendar.as_ref().map_or(Ok(Calendar::ISO), |it| Calendar::try_from_utf8(it.as_bytes()))?)
    }

    pub(super) fn date(&self) -> Fallible<CalendarFields> {
        Ok(CalendarFields {
            year: self.year.map(|it| it as i32),
            month: self.month.map(|it| it as u8),
            month_code: self.month_code.as_deref().map(str::parse).transpose()?,
            day: self.day.map(|it| it as u8),
            era: self.era.as_deref().map(TinyAsciiStr::try_from_str).transpose().map_err(Fault::range)?,
            era_year: self.era_year.map(|it| it as i32),
        })
    }

    fn time(&self, overflow: Overflow) -> PartialTime {
        // A cast would take a negative number to 0, which is valid.
        let field = |it: Option<f64>| it.map(|it| if it < 0.0 && overflow == Overflow::Reject { f64::MAX } else { it });
        PartialTime {
            hour: field(self.hour).map(|it| it as u8),
            minute: field(self.minute).map(|it| it as u8),
            second: field(self.second).map(|it| it as u8),
            millisecond: field(self.millisecond).map(|it| it as u16),
            microsecond: field(self.microsecond).map(|it| it as u16),
            nanosecond: field(self.nanosecond).map(|it| it as u16),
        }
    }

    fn date_time(&self, overflow: Overflow) -> Fallible<DateTimeFields> {
        Ok(DateTimeFields { calendar_fields: self.date()?, time: self.time(overflow) })
    }

    fn zoned(&self, overflow: Overflow) -> Fallible<ZonedDateTimeFields> {
        let offset = self.offset.as_deref().map(str::parse).transpose()?;
        Ok(ZonedDateTimeFields { calendar_fields: self.date()?, time: self.time(overflow), offset })
    }
}

/// What a constructor makes: its fields are of the ISO calendar, whichever it is given.
pub fn from_iso(kind: Kind, fields: Fields) -> Fallible<Held> {
    let date = fields.date()?;
    let year = date.year.unwrap_or_default();
    let month = date.month.unwrap_or_default();
    let day = date.day.unwrap_or_default();
    let calendar = fields.calendar()?;
    let time = || PlainTime::from_partial(fields.time(Overflow::Reject), Some(Overflow::Reject));
    match kind {
        Kind::PlainDate => Item::Date(PlainDate::try_new(year, month, day, calendar)?),
        Kind::PlainDateTime => {
            Item::DateTime(PlainDateTime::from_date_and_time(PlainDate::try_new(year, month, day, calendar)?, time()?)?)
        }
        Kind::PlainMonthDay => {
            Item::MonthDay(PlainMonthDay::new_with_overflow(month, day, calendar, Overflow::Reject, Some(year))?)
        }
        Kind::PlainTime => Item::Time(time()?),
        Kind::PlainYearMonth => Item::YearMonth(PlainYearMonth::try_new(year, month, Some(day), calendar)?),
        _ => return Err(wrong_kind()),
    }
    .held()
}

/// An instant from the digits of its nanoseconds or, with a zone and a calendar, that instant there.
pub fn from_epoch(nanoseconds: String, place: Option<(String, String)>) -> Fallible<Held> {
    let instant = Instant::try_new(nanoseconds.parse().unwrap_or(i128::MAX))?;
    let Some((zone, calendar)) = place else { return Item::Instant(instant).held() };
    Item::Zoned(ZonedDateTime::try_new_from_instant(instant, named_zone(&zone)?, calendar.parse()?)?).held()
}

pub fn from_fields(kind: Kind, fields: Fields, options: Options) -> Fallible<Held> {
    let calendar = fields.calendar()?;
    let overflow = options.overflow();
    let date = || Fallible::Ok(PartialDate { calendar_fields: fields.date()?, calendar: calendar.clone() });
    match kind {
        Kind::PlainDate => Item::Date(PlainDate::from_partial(date()?, Some(overflow))?),
        Kind::PlainDateTime => {
            let partial = PartialDateTime { fields: fields.date_time(overflow)?, calendar };
            Item::DateTime(PlainDateTime::from_partial(partial, Some(overflow))?)
        }
        Kind::PlainMonthDay => Item::MonthDay(PlainMonthDay::from_partial(date()?, Some(overflow))?),
        Kind::PlainTime => Item::Time(PlainTime::from_partial(fields.time(overflow), Some(overflow))?),
        Kind::PlainYearMonth => {
            let partial = PartialYearMonth { calendar_fields: fields.date()?.into(), calendar };
            Item::YearMonth(PlainYearMonth::from_partial(partial, Some(overflow))?)
        }
        Kind::ZonedDateTime => {
            let timezone = fields.time_zone.as_deref().map(named_zone).transpose()?;
            let partial = PartialZonedDateTime { fields: fields.zoned(overflow)?, timezone, calendar };
            let disambiguation = Some(options.disambiguation());
            Item::Zoned(ZonedDateTime::from_partial(partial, Some(overflow), disambiguation, Some(options.offset()))?)
        }
        _ => return Err(wrong_kind()),
    }
    .held()
}

/// It takes the units from the years down.
pub fn duration(units: [f64; 10]) -> Fallible<Held> {
    let [years, months, weeks, days, hours, minutes, seconds, milli, ..] = units.map(|it| it as i64);
    let [.., micro, nano] = units.map(|it| it as i128);
    Item::Duration(Duration::new(years, months, weeks, days, hours, minutes, seconds, milli, micro, nano)?).held()
}

/// With no kind, the text is that of a `relativeTo`, which is a date with or without a zone.
pub fn parse(kind: Option<Kind>, text: String, options: Options) -> Fallible<Held> {
    match kind {
        Some(Kind::Duration) => Item::Duration(text.parse()?),
        Some(Kind::Instant) => Item::Instant(text.parse()?),
        Some(Kind::PlainDate) => Item::Date(text.parse()?),
        Some(Kind::PlainDateTime) => Item::DateTime(text.parse()?),
        Some(Kind::PlainMonthDay) => Item::MonthDay(text.parse()?),
        Some(Kind::PlainTime) => Item::Time(text.parse()?),
        Some(Kind::PlainYearMonth) => Item::YearMonth(text.parse()?),
        Some(Kind::ZonedDateTime) => {
            Item::Zoned(ZonedDateTime::from_utf8(text.as_bytes(), options.disambiguation(), options.offset())?)
        }
        None => match RelativeTo::try_from_str(&text)? {
            RelativeTo::PlainDate(date) => Item::Date(date),
            RelativeTo::ZonedDateTime(zoned) => Item::Zoned(zoned),
        },
    }
    .held()
}

pub fn with(item: Held, fields: Fields, options: Options) -> Fallible<Held> {
    let overflow = options.overflow();
    match &*item {
        Item::Date(it) => Item::Date(it.with(fields.date()?, Some(overflow))?),
        Item::DateTime(it) => Item::DateTime(it.with(fields.date_time(overflow)?, Some(overflow))?),
        Item::MonthDay(it) => Item::MonthDay(it.with(fields.date()?, Some(overflow))?),
        Item::Time(it) => Item::Time(it.with(fields.time(overflow), Some(overflow))?),
        Item::YearMonth(it) => Item::YearMonth(it.with(fields.date()?.into(), Some(overflow))?),
        Item::Zoned(it) => {
            let disambiguation = Some(options.disambiguation());
            Item::Zoned(it.with(fields.zoned(overflow)?, disambiguation, Some(options.offset()), Some(overflow))?)
        }
        _ => return Err(wrong_kind()),
    }
    .held()
}
