//! What `Intl.Locale` tells of a locale: its likeliest script and region, and the customs of those.

use icu_calendar::week::WeekInformation;
use icu_locale::{LocaleDirectionality, LocaleExpander};
use icu_time::zone::iana::IanaParserExtended;

use super::tag::Tag;
use crate::protocol::{Fallible, operations};

operations! { dispatch:
    "maximize" => |Tag(mut locale)| {
        LocaleExpander::new_extended().maximize(&mut locale.id);
        Ok(locale.to_string())
    },
    "minimize" => |Tag(mut locale)| {
        LocaleExpander::new_extended().minimize(&mut locale.id);
        Ok(locale.to_string())
    },
    "isRightToLeft" => |Tag(locale)| Ok(LocaleDirectionality::new_extended().is_right_to_left(&locale.id)),
    "week" => week,
    "zones" => zones,
}

/// The first day and those of the weekend, where Monday is 1.
fn week(tag: Tag) -> Fallible<(u8, Vec<u8>)> {
    let week = WeekInformation::try_new(tag.preferences())?;
    Ok((week.first_weekday as u8, week.weekend().map(|day| day as u8).collect()))
}

/// Those of the places in a region, or in any. CLDR's own name for a zone starts with its region.
fn zones(region: String) -> Fallible<Vec<&'static str>> {
    let is_place = |name: &&str| name.contains('/') && !name.starts_with("Etc/");
    let within = IanaParserExtended::new().iter().filter(|it| it.time_zone.as_str().starts_with(&region));
    Ok(within.map(|it| it.canonical).filter(is_place).collect())
}
