//! `Temporal`, on temporal_rs. Each of its objects holds an [`Item`]. The platform reads the arguments in the order that the
//! specification gives, and hands them over as plain data.

mod arithmetic;
mod conversion;
mod creation;
mod fields;
mod options;

use temporal_rs::error::ErrorKind;
use temporal_rs::{Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth};
use temporal_rs::{TemporalError, ZonedDateTime};

use crate::protocol::{Fallible, Fault, Handle, operations};

operations! { dispatch:
    "calendar" => creation::calendar,
    "zone" => creation::zone,
    "checkOffset" => creation::check_offset,
    "checkZoned" => creation::check_zoned,
    "fromIso" => creation::from_iso,
    "fromEpoch" => creation::from_epoch,
    "fromFields" => creation::from_fields,
    "duration" => creation::duration,
    "parse" => creation::parse,
    "with" => creation::with,
    "fields" => fields::of,
    "hoursInDay" => |item: Held| Ok(item.zoned()?.hours_in_day()?),
    "add" => arithmetic::add,
    "difference" => arithmetic::difference,
    "round" => arithmetic::round,
    "total" => arithmetic::total,
    "compare" => arithmetic::compare,
    "equals" => arithmetic::equals,
    "transition" => arithmetic::transition,
    "convert" => conversion::convert,
    "withTime" => conversion::with_time,
    "withCalendar" => conversion::with_calendar,
    "inZone" => conversion::in_zone,
    "completeDate" => conversion::complete_date,
    "text" => conversion::text,
}

pub enum Item {
    Duration(Duration),
    Instant(Instant),
    Date(PlainDate),
    DateTime(PlainDateTime),
    MonthDay(PlainMonthDay),
    Time(PlainTime),
    YearMonth(PlainYearMonth),
    Zoned(ZonedDateTime),
}

type Held = Handle<Item>;

/// The classes, by their names.
#[derive(Clone, Copy, serde::Deserialize)]
pub enum Kind {
    Duration,
    Instant,
    PlainDate,
    PlainDateTime,
    PlainMonthDay,
    PlainTime,
    PlainYearMonth,
    ZonedDateTime,
}

fn wrong_kind() -> Fault {
    Fault::of_type("the operation is not for this kind of Temporal object")
}

impl Item {
    fn held(self) -> Fallible<Held> {
        Ok(Handle::new(self))
    }

    fn duration(&self) -> Fallible<&Duration> {
        if let Self::Duration(it) = self { Ok(it) } else { Err(wrong_kind()) }
    }

    fn time(&self) -> Fallible<PlainTime> {
        if let Self::Time(it) = self { Ok(*it) } else { Err(wrong_kind()) }
    }

    fn zoned(&self) -> Fallible<&ZonedDateTime> {
        if let Self::Zoned(it) = self { Ok(it) } else { Err(wrong_kind()) }
    }
}

impl From<TemporalError> for Fault {
    fn from(error: TemporalError) -> Self {
        let make = if error.kind() == ErrorKind::Type { Self::of_type } else { Self::range };
        make(format!("Temporal error: {}", error.into_message()))
    }
}
