//! The names of currencies.

use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_experimental::dimension::provider::currency::extended::CurrencyExtendedDataV1;
use icu_experimental::dimension::provider::currency::patterns::CurrencyPatternsDataV1;
use icu_experimental::provider::Baked;

use super::plurals::{Shown, cardinal_rules};
use super::tag::Tag;
use crate::protocol::{Fallible, operations};

operations! { dispatch:
    "name" => |tag: Tag, code: String| Ok(name(&tag, &code)),
    "amount" => amount,
    "codes" => codes,
}

fn name(tag: &Tag, code: &str) -> Option<String> {
    Some(tag.find::<CurrencyDisplaynameV1>(&Baked, code)?.payload.get().to_string())
}

/// The pattern for an amount, and the name that goes in the place of its `{1}`.
fn amount(tag: Tag, code: String, shown: Shown) -> Fallible<(String, String)> {
    let rules = cardinal_rules(&tag)?;
    let operands = shown.operands()?;
    let patterns = tag.load::<CurrencyPatternsDataV1>(&Baked)?;
    let names = tag.find::<CurrencyExtendedDataV1>(&Baked, &code);
    let name = names.map_or(code, |it| it.payload.get().get(operands, &rules).into());
    Ok((patterns.get().get(operands, &rules).interpolate(["{0}", "{1}"]).to_string(), name))
}

/// Those that have a name in a locale.
fn codes(tag: Tag) -> Fallible<Vec<String>> {
    let letters = || 'A'..='Z';
    let all = letters().flat_map(|a| letters().flat_map(move |b| letters().map(move |c| String::from_iter([a, b, c]))));
    Ok(all.filter(|code| name(&tag, code).is_some()).collect())
}
