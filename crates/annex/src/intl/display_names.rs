//! The names of languages, regions and scripts.

use icu_experimental::displaynames::multi::{LanguageDisplayNames, LocaleDisplayNamesFormatter};
use icu_experimental::displaynames::multi::{RegionDisplayNames, ScriptDisplayNames};
use icu_experimental::displaynames::{DisplayNamesOptions, LanguageDisplay, Style};

use super::tag::Tag;
use crate::protocol::{Fallible, Fault, operations};

operations! { dispatch:
    "name" => name,
}

fn name(tag: Tag, kind: String, code: String, is_short: bool, is_dialect: bool) -> Fallible<Option<String>> {
    let preferences = tag.preferences();
    let mut options = DisplayNamesOptions::default();
    options.style = is_short.then_some(Style::Short);
    options.language_display = if is_dialect { LanguageDisplay::Dialect } else { LanguageDisplay::Standard };
    Ok(match &*kind {
        "region" => {
            RegionDisplayNames::try_new(preferences, options)?.of(code.parse().map_err(Fault::range)?).map(Into::into)
        }
        "script" => {
            ScriptDisplayNames::try_new(preferences, options)?.of(code.parse().map_err(Fault::range)?).map(Into::into)
        }
        _ => {
            let Tag(named) = code.try_into().map_err(Fault::range)?;
            let is_known = LanguageDisplayNames::try_new(preferences, options)?.of(named.id.language).is_some();
            let names = LocaleDisplayNamesFormatter::try_new(preferences, options)?;
            is_known.then(|| names.of(&named).into())
        }
    })
}
