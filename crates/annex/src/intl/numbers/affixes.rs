//! Signs, and the patterns of percentages and of money.

use icu_decimal::provider::DecimalSymbolsV1;
use icu_experimental::dimension::provider::currency::essentials::CurrencyEssentialsV1;
use icu_experimental::dimension::provider::currency::fractions::CurrencyFractionsV1;
use icu_experimental::dimension::provider::currency::symbols::CurrencySymbolsV1;
use icu_experimental::dimension::provider::percent::PercentEssentialsV1;
use icu_experimental::provider::Baked;
use icu_provider::prelude::*;
use serde::Serialize;

use crate::intl::tag::Tag;
use crate::protocol::{Fallible, Fault};

/// The signs for minus, for plus and for an approximation.
pub fn signs(tag: Tag) -> Fallible<[String; 3]> {
    let symbols = tag.load::<DecimalSymbolsV1>(&icu_decimal::provider::Baked)?;
    let percent = tag.load::<PercentEssentialsV1>(&Baked)?;
    let symbols = symbols.get();
    Ok([symbols.minus_sign_prefix(), symbols.plus_sign_prefix(), &percent.get().approximately_sign].map(Into::into))
}

/// That for a number with no sign, and that with `{1}` for its sign.
pub fn percent_patterns(tag: Tag) -> Fallible<[String; 2]> {
    let percent = tag.load::<PercentEssentialsV1>(&Baked)?;
    let percent = percent.get();
    Ok([
        percent.unsigned_pattern.interpolate(["{0}"]).to_string(),
        percent.signed_pattern.interpolate(["{0}", "{1}"]).to_string(),
    ])
}

pub fn currency_digits(code: String) -> Fallible<u8> {
    let fractions: DataPayload<CurrencyFractionsV1> = Baked.load(DataRequest::default())?.payload;
    Ok(fractions.get().resolve(code.parse().map_err(Fault::range)?).digits)
}

/// In the patterns, `{1}` is the symbol.
#[derive(Serialize)]
pub struct Currency {
    symbol: String,
    positive: String,
    /// Without it, the sign goes before the positive one.
    negative: Option<String>,
}

pub fn currency(tag: Tag, code: String, display: String, is_accounting: bool) -> Fallible<Currency> {
    let find = |width| tag.find::<CurrencySymbolsV1>(&Baked, &format!("{width}/{code}")).map(|it| it.payload);
    let symbol = match &*display {
        "narrowSymbol" => find(CurrencySymbolsV1::NARROW).or_else(|| find(CurrencySymbolsV1::SHORT)),
        "symbol" => find(CurrencySymbolsV1::SHORT),
        _ => None,
    };
    let (text, starts, ends) = match symbol.as_ref().map(DataPayload::get) {
        Some(it) => (it.as_str(), it.starts_with_letter(), it.ends_with_letter()),
        None => (&*code, true, true),
    };
    let patterns = tag.load::<CurrencyEssentialsV1>(&Baked)?;
    let patterns = patterns.get();
    let (positive, negative) = match is_accounting {
        true => (patterns.get_positive_accounting(starts, ends), patterns.get_negative_accounting(starts, ends)),
        false => (patterns.get_positive(starts, ends), patterns.get_negative(starts, ends)),
    };
    Ok(Currency {
        symbol: text.into(),
        positive: positive.interpolate(["{0}", "{1}"]).to_string(),
        negative: negative.map(|it| it.interpolate(["{0}", "{1}"]).to_string()),
    })
}
