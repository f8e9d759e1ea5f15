//! Time zones, from the system's database.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use tz::{LocalTimeType, TimeZone};

/// The zone of the programs on a thread, which is read when it is first needed.
struct Local {
    /// The value of `TZ`.
    setting: Option<String>,
    zone: OnceCell<TimeZone>,
}

thread_local! {
    static LOCAL: RefCell<Local> = RefCell::new(Local { setting: std::env::var("TZ").ok(), zone: OnceCell::new() });
}

/// Follows a change of `TZ`.
pub fn set_local(setting: Option<String>) {
    LOCAL.set(Local { setting, zone: OnceCell::new() });
}

/// How many milliseconds the zone of a name is ahead at a time, if there is one. Each zone's file is read once.
pub fn named_offset(name: String, time: f64) -> Option<f64> {
    thread_local!(static READ: RefCell<BTreeMap<String, TimeZone>> = const { RefCell::new(BTreeMap::new()) });
    READ.with_borrow_mut(|read| {
        if !read.contains_key(&name) {
            read.insert(name.clone(), named(&name)?);
        }
        Some(offset(&read[&name], time))
    })
}

fn named(name: &str) -> Option<TimeZone> {
    if name.eq_ignore_ascii_case("UTC") {
        return Some(TimeZone::utc());
    }
    TimeZone::from_posix_tz(name).ok().filter(|_| !name.contains('.') && !name.starts_with('/'))
}

pub fn local_name() -> String {
    let linked = || Some(std::fs::read_link("/etc/localtime").ok()?.to_str()?.split_once("zoneinfo/")?.1.to_owned());
    let name = LOCAL.with_borrow(|local| local.setting.clone()).or_else(linked);
    name.filter(|name| !name.is_empty() && name != "Etc/UTC").unwrap_or("UTC".into())
}

fn in_force(zone: &TimeZone, time: f64) -> Option<&LocalTimeType> {
    zone.find_local_time_type((time / 1000.0).floor() as i64).ok()
}

/// How many milliseconds a zone is ahead at a time.
fn offset(zone: &TimeZone, time: f64) -> f64 {
    in_force(zone, time).map_or(0.0, |it| f64::from(it.ut_offset()) * 1000.0)
}

/// How many milliseconds a zone is ahead at a time, and its short name then.
fn at(zone: &TimeZone, time: f64) -> (f64, String) {
    let name = in_force(zone, time).map(|it| it.time_zone_designation()).filter(|name| !name.is_empty());
    (offset(zone, time), name.unwrap_or("UTC").into())
}

fn with_local<R>(take: impl FnOnce(&TimeZone) -> R) -> R {
    LOCAL.with_borrow(|Local { setting, zone }| {
        let read =
            || setting.as_deref().map_or_else(TimeZone::local, TimeZone::from_posix_tz).unwrap_or(TimeZone::utc());
        take(zone.get_or_init(read))
    })
}

pub fn local_offset(time: f64) -> f64 {
    with_local(|zone| offset(zone, time))
}

pub fn local_at(time: f64) -> (f64, String) {
    with_local(|zone| at(zone, time))
}

/// What a date's text calls the local zone, given its short name and whether it is ahead of Greenwich.
pub fn long_name(short: &str, is_ahead: bool) -> Option<String> {
    let (region, season) = match (short, is_ahead) {
        ("UTC", _) => return Some("Coordinated Universal Time".into()),
        ("GMT", _) => return Some("Greenwich Mean Time".into()),
        ("BST", _) => ("British", "Summer"),
        ("CST", true) => ("China", "Standard"),
        ("JST", _) => ("Japan", "Standard"),
        ("KST", _) => ("Korean", "Standard"),
        ("MSK", _) => ("Moscow", "Standard"),
        ("IST", _) if local_name().ends_with("ta") => ("India", "Standard"),
        _ => {
            const NORTH: &[(&str, &str)] = &[
                ("E", "Eastern"),
                ("C", "Central"),
                ("M", "Mountain"),
                ("P", "Pacific"),
                ("A", "Atlantic"),
                ("AK", "Alaska"),
            ];
            const SOUTH: &[(&str, &str)] = &[
                ("AE", "Australian Eastern"),
                ("AC", "Australian Central"),
                ("AW", "Australian Western"),
                ("NZ", "New Zealand"),
            ];
            const EUROPE: &[(&str, &str)] =
                &[("CE", "Central European"), ("EE", "Eastern European"), ("WE", "Western European")];
            let others = if is_ahead { SOUTH } else { NORTH };
            let forms = [
                (EUROPE, "T", "Standard"),
                (EUROPE, "ST", "Summer"),
                (others, "ST", "Standard"),
                (others, "DT", "Daylight"),
            ];
            forms.into_iter().find_map(|(regions, ending, season)| {
                Some((regions.iter().find(|region| short.strip_suffix(ending) == Some(region.0))?.1, season))
            })?
        }
    };
    Some(format!("{region} {season} Time"))
}
