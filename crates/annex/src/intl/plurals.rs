//! The plural forms of numbers.

use fixed_decimal::Decimal;
use icu_plurals::{PluralCategory, PluralOperands, PluralRuleType, PluralRules, PluralRulesWithRanges};
use serde::{Deserialize, Serialize};

use super::tag::Tag;
use crate::protocol::{Fallible, Fault};

/// A number as it is shown, with its zeros at the end, and the power of ten that a word such as "million" stands for.
#[derive(Serialize, Deserialize)]
pub struct Shown(pub String, pub u8);

impl Shown {
    pub fn operands(&self) -> Fallible<PluralOperands> {
        let digits: Decimal = self.0.parse().map_err(Fault::range)?;
        Ok(PluralOperands::from_significand_and_exponent(&digits.absolute, self.1))
    }
}

pub fn cardinal_rules(tag: &Tag) -> Fallible<PluralRules> {
    Ok(PluralRules::try_new_cardinal(tag.preferences())?)
}

fn rules(tag: &Tag, is_ordinal: bool) -> Fallible<PluralRulesWithRanges<PluralRules>> {
    let ty = if is_ordinal { PluralRuleType::Ordinal } else { PluralRuleType::Cardinal };
    Ok(PluralRulesWithRanges::try_new(tag.preferences(), ty.into())?)
}

fn name_of(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

pub fn categories(tag: Tag, is_ordinal: bool) -> Fallible<Vec<&'static str>> {
    Ok(rules(&tag, is_ordinal)?.rules().categories().map(name_of).collect())
}

/// The category of a number or, with an end, of a range.
pub fn category(tag: Tag, is_ordinal: bool, start: Shown, end: Option<Shown>) -> Fallible<&'static str> {
    let rules = rules(&tag, is_ordinal)?;
    Ok(name_of(match end {
        Some(end) => rules.category_for_range(start.operands()?, end.operands()?),
        None => rules.rules().category_for(start.operands()?),
    }))
}
