//! Dates and times. ICU4X offers a few sets of fields in three lengths, and ECMA-402 any mixture. So the platform asks for the
//! pattern of the nearest set, in the syntax of UTS #35, adjusts that, and has it filled in.

use icu_calendar::cal::{self, AnyCalendar};
use icu_calendar::{Calendar, Date, Iso};
use icu_datetime::DateTimeFormatter;
use icu_datetime::fieldsets::builder::{DateFields, FieldSetBuilder};
use icu_datetime::fieldsets::enums::CompositeDateTimeFieldSet;
use icu_datetime::options::{Length, SubsecondDigits, TimePrecision, YearStyle};
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames};
use icu_time::{DateTime, Time};
use serde::Deserialize;
use writeable::{Part, TryWriteable};

use super::parts::Parts;
use super::tag::Tag;
use crate::protocol::{Fallible, Fault, operations};

operations! { dispatch:
    "calendar" => |tag: Tag| Ok(calendar_of(&tag)?.calendar_algorithm().map(|it| it.as_str())),
    "pattern" => pattern,
    "format" => format,
}

/// One of ICU4X's sets.
#[derive(Deserialize)]
pub struct Fields {
    /// As ICU4X names them, such as `YMDE`.
    date: Option<String>,
    /// `hour`, `minute`, `second`, or the number of decimals of the second.
    time: Option<String>,
    length: String,
    /// `auto` lets a short year have two digits, and `era` adds that.
    year: Option<String>,
}

impl Fields {
    pub fn build(&self) -> Fallible<CompositeDateTimeFieldSet> {
        let mut builder = FieldSetBuilder::new();
        builder.date_fields = self.date.as_deref().map(|date| match date {
            "D" => DateFields::D,
            "MD" => DateFields::MD,
            "DE" => DateFields::DE,
            "MDE" => DateFields::MDE,
            "YMDE" => DateFields::YMDE,
            "E" => DateFields::E,
            "M" => DateFields::M,
            "YM" => DateFields::YM,
            "Y" => DateFields::Y,
            _ => DateFields::YMD,
        });
        builder.time_precision = self.time.as_deref().map(|time| match time {
            "hour" => TimePrecision::Hour,
            "minute" => TimePrecision::Minute,
            _ => time
                .parse()
                .ok()
                .and_then(SubsecondDigits::try_from_int)
                .map_or(TimePrecision::Second, TimePrecision::Subsecond),
        });
        builder.length = Some(match &*self.length {
            "long" => Length::Long,
            "medium" => Length::Medium,
            _ => Length::Short,
        });
        builder.year_style = self.year.as_deref().map(|year| match year {
            "auto" => YearStyle::Auto,
            "era" => YearStyle::WithEra,
            _ => YearStyle::Full,
        });
        builder.build_composite_datetime().map_err(Fault::range)
    }
}

/// What a clock on the wall shows, as the milliseconds since the epoch if it were in Greenwich.
#[derive(Deserialize)]
pub struct WallTime(i64);

impl WallTime {
    pub fn date_time(&self) -> Fallible<DateTime<Iso>> {
        const DAY: i64 = 86_400_000;
        let epoch = Date::try_new_iso(1970, 1, 1).map_err(Fault::range)?.to_rata_die();
        let of_day = self.0.rem_euclid(DAY) as u32;
        let [hour, minute, second] = [of_day / 3_600_000, of_day / 60_000 % 60, of_day / 1000 % 60].map(|it| it as u8);
        Ok(DateTime {
            date: Date::from_rata_die(epoch + self.0.div_euclid(DAY), Iso),
            time: Time::try_new(hour, minute, second, of_day % 1000 * 1_000_000).map_err(Fault::range)?,
        })
    }
}

fn formatter(tag: &Tag, fields: &Fields) -> Fallible<DateTimeFormatter<CompositeDateTimeFieldSet>> {
    DateTimeFormatter::try_new(tag.preferences(), fields.build()?).map_err(Fault::range)
}

fn calendar_of(tag: &Tag) -> Fallible<AnyCalendar> {
    let fields = Fields { date: Some("D".into()), time: None, length: String::new(), year: None };
    Ok(formatter(tag, &fields)?.calendar().0.clone())
}

fn pattern(tag: Tag, fields: Fields) -> Fallible<String> {
    /// In this year no calendar needs its era or century to be clear.
    const SAMPLE: WallTime = WallTime(1_700_000_000_000);
    Ok(formatter(&tag, &fields)?.format(&SAMPLE.date_time()?).pattern().to_string())
}

/// What ECMA-402 calls a piece that is within some parts.
pub fn type_of(within: &[Part]) -> &'static str {
    let field = within.iter().rfind(|it| it.category == "datetime" && !it.value.ends_with("Range"));
    match within.last().map(|it| it.value) {
        Some("fraction") => "fractionalSecond",
        Some("decimal") => "literal",
        _ => field.map_or("literal", |it| it.value),
    }
}

/// `is_gregorian` saves looking the calendar up.
fn format(tag: Tag, pattern: String, time: WallTime, is_gregorian: bool) -> Fallible<Vec<(&'static str, String)>> {
    let pattern: DateTimePattern = pattern.parse().map_err(Fault::range)?;
    let DateTime { date, time } = time.date_time()?;
    let mut parts = Parts::default();
    macro_rules! write_in {
        ($ty:ty, $calendar:expr) => {{
            let mut names = FixedCalendarDateTimeNames::<$ty>::try_new(tag.preferences())?;
            let formatter = names.include_for_pattern(&pattern).map_err(Fault::range)?;
            let written = formatter.format(&DateTime { date: date.to_calendar($calendar), time });
            written.try_write_to_parts(&mut parts).map_err(Fault::error)?.map_err(Fault::range)?
        }};
    }
    match if is_gregorian { AnyCalendar::Gregorian(cal::Gregorian) } else { calendar_of(&tag)? } {
        AnyCalendar::Buddhist(it) => write_in!(cal::Buddhist, it),
        AnyCalendar::Chinese(it) => write_in!(cal::ChineseTraditional, it),
        AnyCalendar::Coptic(it) => write_in!(cal::Coptic, it),
        AnyCalendar::Dangi(it) => write_in!(cal::KoreanTraditional, it),
        AnyCalendar::Ethiopian(it) => write_in!(cal::Ethiopian, it),
        AnyCalendar::Hebrew(it) => write_in!(cal::Hebrew, it),
        AnyCalendar::HijriTabular(it) => write_in!(cal::Hijri<cal::hijri::TabularAlgorithm>, it),
        AnyCalendar::HijriUmmAlQura(it) => write_in!(cal::Hijri<cal::hijri::UmmAlQura>, it),
        AnyCalendar::Indian(it) => write_in!(cal::Indian, it),
        AnyCalendar::Japanese(it) => write_in!(cal::Japanese, it),
        AnyCalendar::Persian(it) => write_in!(cal::Persian, it),
        AnyCalendar::Roc(it) => write_in!(cal::Roc, it),
        _ => write_in!(cal::Gregorian, cal::Gregorian),
    }
    Ok(parts.pieces.into_iter().map(|(within, text)| (type_of(&within), text)).collect())
}
