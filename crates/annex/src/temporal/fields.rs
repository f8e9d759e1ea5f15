//! What an item's getters give.

use serde::{Serialize, Serializer};
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{PlainDate, PlainTime};

use super::{Held, Item};
use crate::protocol::Fallible;

#[derive(Serialize)]
#[serde(untagged)]
enum Field {
    Number(Option<f64>),
    Text(Option<String>),
    Flag(bool),
}

/// By the getters' names. `wallTime` is the milliseconds that `Intl` formats a plain item as, in Greenwich.
#[derive(Default)]
pub struct Fields(Vec<(&'static str, Field)>);

impl Serialize for Fields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, field)| (name, field)))
    }
}

macro_rules! numbers {
    ($fields:expr, $item:expr; $($name:literal $getter:ident)*) => {
        $fields.0.extend([$(($name, Field::Number(Some($item.$getter() as f64)))),*])
    };
}

/// Adds what a date and a month have in common.
macro_rules! month_fields {
    ($fields:expr, $item:expr) => {{
        numbers!($fields, $item; "year" year "month" month "daysInMonth" days_in_month "daysInYear" days_in_year
            "monthsInYear" months_in_year);
        $fields.text("calendarId", $item.calendar().identifier());
        $fields.text("monthCode", $item.month_code().as_str());
        $fields.0.extend([
            ("era", Field::Text($item.era().map(|it| it.to_string()))),
            ("eraYear", Field::Number($item.era_year().map(f64::from))),
            ("inLeapYear", Field::Flag($item.in_leap_year())),
        ]);
    }};
}

impl Fields {
    fn text(&mut self, name: &'static str, text: impl ToString) {
        self.0.push((name, Field::Text(Some(text.to_string()))));
    }

    fn date(&mut self, date: &PlainDate) {
        month_fields!(self, date);
        numbers!(self, date; "day" day "dayOfWeek" day_of_week "dayOfYear" day_of_year "daysInWeek" days_in_week);
        self.0.push(("weekOfYear", Field::Number(date.week_of_year().map(f64::from))));
        self.0.push(("yearOfWeek", Field::Number(date.year_of_week().map(f64::from))));
    }

    fn time(&mut self, time: PlainTime) {
        numbers!(self, time; "hour" hour "minute" minute "second" second "millisecond" millisecond
            "microsecond" microsecond "nanosecond" nanosecond);
    }

    fn wall_time(&mut self, time: EpochNanoseconds) {
        self.0.push(("wallTime", Field::Number(Some(time.as_i128().div_euclid(1_000_000) as f64))));
    }

    fn instant(&mut self, instant: temporal_rs::Instant) {
        numbers!(self, instant; "epochMilliseconds" epoch_milliseconds);
        self.text("epochNanoseconds", instant.as_i128());
    }
}

pub fn of(item: Held) -> Fallible<Fields> {
    let mut fields = Fields::default();
    match &*item {
        Item::Duration(it) => {
            numbers!(fields, it; "years" years "months" months "weeks" weeks "days" days "hours" hours "minutes" minutes
                "seconds" seconds "milliseconds" milliseconds "microseconds" microseconds "nanoseconds" nanoseconds);
            fields.0.push(("sign", Field::Number(Some((it.sign() as i8).into()))));
            fields.0.push(("blank", Field::Flag(it.is_zero())));
        }
        Item::Instant(it) => fields.instant(*it),
        Item::Date(it) => {
            fields.date(it);
            fields.wall_time(it.epoch_ns_for_utc());
        }
        Item::DateTime(it) => {
            fields.date(&it.to_plain_date());
            fields.time(it.to_plain_time());
            fields.wall_time(it.epoch_ns_for_utc());
        }
        Item::MonthDay(it) => {
            numbers!(fields, it; "day" day);
            fields.text("calendarId", it.calendar_id());
            fields.text("monthCode", it.month_code().as_str());
            fields.wall_time(it.epoch_ns_for_utc());
        }
        Item::Time(it) => {
            fields.time(*it);
            fields.wall_time(it.epoch_ns_for_utc());
        }
        Item::YearMonth(it) => {
            month_fields!(fields, it);
            fields.wall_time(it.epoch_ns_for_utc());
        }
        Item::Zoned(it) => {
            fields.date(&it.to_plain_date());
            fields.time(it.to_plain_time());
            fields.instant(it.to_instant());
            numbers!(fields, it; "offsetNanoseconds" offset_nanoseconds);
            fields.text("offset", it.offset());
            fields.text("timeZoneId", it.time_zone().identifier()?);
        }
    }
    Ok(fields)
}
