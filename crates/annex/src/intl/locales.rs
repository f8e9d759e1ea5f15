//! Tags, and what is known of a locale or a time zone besides its formats.

use icu_calendar::week::WeekInformation;
use icu_datetime::provider::names::DatetimeNamesMonthGregorianV1;
use icu_locale::{Locale, LocaleCanonicalizer, LocaleDirectionality, LocaleExpander};
use icu_time::zone::iana::IanaParserExtended;

use super::numbers::digits_of;
use super::tag::Tag;
use crate::protocol::{Fallible, operations};

operations! { dispatch:
    "canonical" => canonical,
    "maximize" => |Tag(mut locale)| {
        LocaleExpander::new_extended().maximize(&mut locale.id);
        Ok(locale.to_string())
    },
    "minimize" => |Tag(mut locale)| {
        LocaleExpander::new_extended().minimize(&mut locale.id);
        Ok(locale.to_string())
    },
    "isAvailable" => is_available,
    "isNumberingSystem" => |name: String| Ok(digits_of(&name).is_some()),
    "isRightToLeft" => |Tag(locale)| Ok(LocaleDirectionality::new_extended().is_right_to_left(&locale.id)),
    "week" => week,
    "canonicalZone" => canonical_zone,
    "zones" => zones,
}

/// There is none if the text is no tag.
fn canonical(text: String) -> Fallible<Option<String>> {
    Ok(text.parse().ok().map(|mut locale: Locale| {
        LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
        locale.to_string()
    }))
}

/// ICU4X has no list of its locales. Each that it has data for names the months in its own way.
fn is_available(tag: Tag) -> Fallible<bool> {
    let names = tag.find::<DatetimeNamesMonthGregorianV1>(&icu_datetime::provider::Baked, "5");
    let is_root = names.is_none_or(|it| it.metadata.locale.is_some_and(|found| found.is_unknown()));
    Ok(!is_root && !tag.0.id.language.is_unknown())
}

/// The first day and those of the weekend, where Monday is 1.
fn week(tag: Tag) -> Fallible<(u8, Vec<u8>)> {
    let week = WeekInformation::try_new(tag.preferences())?;
    Ok((week.first_weekday as u8, week.weekend().map(|day| day as u8).collect()))
}

fn canonical_zone(name: String) -> Fallible<Option<&'static str>> {
    let zone = IanaParserExtended::new().parse(&name);
    Ok((!zone.time_zone.is_unknown()).then_some(zone.canonical))
}

/// Those of the places in a region, or in any. CLDR's own name for a zone starts with its region.
fn zones(region: String) -> Fallible<Vec<&'static str>> {
    let is_place = |name: &&str| name.contains('/') && !name.starts_with("Etc/");
    let within = IanaParserExtended::new().iter().filter(|it| it.time_zone.as_str().starts_with(&region));
    Ok(within.map(|it| it.canonical).filter(is_place).collect())
}
