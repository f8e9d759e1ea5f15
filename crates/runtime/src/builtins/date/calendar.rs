//! Time values, which count milliseconds from 1970, and the fields of the calendar.

use super::zone::local_offset;

const DAY: f64 = 86_400_000.0;

/// Year, month from 0, day from 1, hour, minute, second and millisecond.
pub type Fields = [f64; 7];

pub const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
pub const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/// The days from 1970 to the start of a month. Years are counted from March, so that a leap day comes last.
fn days_before(year: i64, month: i64) -> i64 {
    let year = year - i64::from(month < 2);
    let month = (month + 10) % 12;
    year * 365 + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400) + (153 * month + 2) / 5 - 719_468
}

/// The time of some fields, each of which may be out of its range.
pub fn time_of(fields: Fields) -> f64 {
    let [year, month, day, hour, minute, second, millisecond] = fields.map(f64::trunc);
    let year = year + (month / 12.0).floor();
    if !fields.iter().all(|field| field.is_finite()) || year.abs() > 1e6 {
        return f64::NAN;
    }
    let days = days_before(year as i64, month.rem_euclid(12.0) as i64) as f64 + day - 1.0;
    days * DAY + (hour * 3_600_000.0 + minute * 60_000.0 + second * 1000.0 + millisecond)
}

pub fn fields_of(time: f64) -> Fields {
    let days = (time as i64).div_euclid(DAY as i64);
    let within = (time as i64).rem_euclid(DAY as i64);
    let latest = (days * 400).div_euclid(146_097) + 1971;
    let year = (latest - 3..=latest).rfind(|&year| days_before(year, 0) <= days).unwrap_or(latest);
    // No month has 32 days, and together they fall short of that by less than one month.
    let earliest = (days - days_before(year, 0)) / 32;
    let month = earliest + i64::from(earliest < 11 && days_before(year, earliest + 1) <= days);
    let day = days - days_before(year, month) + 1;
    [year, month, day, within / 3_600_000, within / 60_000 % 60, within / 1000 % 60, within % 1000]
        .map(|field| field as f64)
}

pub fn weekday(time: f64) -> usize {
    ((time as i64).div_euclid(DAY as i64) + 4).rem_euclid(7) as usize
}

/// [TimeClip](https://tc39.es/ecma262/#sec-timeclip).
pub fn clip(time: f64) -> f64 {
    if time.abs() <= 1e8 * DAY { time.trunc() + 0.0 } else { f64::NAN }
}

pub fn to_local(time: f64) -> f64 {
    time + local_offset(time)
}

/// A local time that is skipped or repeated is read with the offset from before the change.
pub fn from_local(local: f64) -> f64 {
    let before = local_offset(local - DAY);
    let after = local_offset(local + DAY);
    local
        - if before != after && local_offset(local - before) != before && local_offset(local - after) == after {
            after
        } else {
            before
        }
}
