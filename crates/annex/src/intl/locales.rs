//! The canonical names of locales and time zones, and which of them there is data for.

use icu_datetime::provider::names::DatetimeNamesMonthGregorianV1;
use icu_locale::{Locale, LocaleCanonicalizer};
use icu_time::zone::iana::IanaParserExtended;

use super::numbers::digits_of;
use super::tag::Tag;
use crate::protocol::{Fallible, operations};

operations! { dispatch:
    "canonical" => canonical,
    "isAvailable" => is_available,
    "isNumberingSystem" => |name: String| Ok(digits_of(&name).is_some()),
    "canonicalZone" => canonical_zone,
}

/// There is none if the text is no tag.
fn canonical(text: String) -> Fallible<Option<String>> {
    Ok(text.parse().ok().map(|mut locale: Locale| {
        LocaleCanonicalizer::new_common().canonicalize(&mut locale);
        locale.to_string()
    }))
}

/// ICU4X has no list of its locales. Each that it has data for names the months in its own way.
fn is_available(tag: Tag) -> Fallible<bool> {
    let names = tag.find::<DatetimeNamesMonthGregorianV1>(&icu_datetime::provider::Baked, "5");
    let is_root = names.is_none_or(|it| it.metadata.locale.is_some_and(|found| found.is_unknown()));
    Ok(!is_root && !tag.0.id.language.is_unknown())
}

fn canonical_zone(name: String) -> Fallible<Option<&'static str>> {
    let zone = IanaParserExtended::new().parse(&name);
    Ok((!zone.time_zone.is_unknown()).then_some(zone.canonical))
}
