//! Ordering text as a language does.

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::CollationNumericOrdering;
use icu_collator::{Collator, CollatorBorrowed, CollatorPreferences};
use icu_locale_core::Locale;

use crate::builtins::prelude::*;

/// Takes a locale's tag and the options that have been given. It gives the function that compares two strings, and what the locale
/// has made of those options: whether it is numeric, which case comes first, and whether it ignores punctuation.
pub fn comparison(cx: &mut Context, call: &Call) -> Completion {
    static COMPARE: Method = Method::closure(2, 1, compare);
    let order = Order::new(cx, call.argument(0), call.argument(1))?;
    let resolved = order.0.resolved_options();
    let order = Object::holding(cx, order);
    let parts = [
        Function::native(cx, &COMPARE, &[order.into()]).into(),
        (resolved.numeric == CollationNumericOrdering::True).into(),
        cx.string(resolved.case_first.as_str()),
        (resolved.alternate_handling == AlternateHandling::Shifted).into(),
    ];
    Ok(Array::of(cx, &parts).into())
}

struct Order(Box<CollatorBorrowed<'static>>);

trace_fields!(unsafe Order);

impl Payload for Order {}

impl Order {
    fn new(cx: &mut Context, tag: Value, given: Value) -> Completion<Self> {
        let locale = tag.to_text(cx)?.parse::<Locale>().map_err(|error| cx.range_error(&error.to_string()))?;
        let preferences = CollatorPreferences::from(locale);
        let given = given.to_object(cx)?;
        let mut options = CollatorOptions::default();
        options.alternate_handling = given.get(cx, "ignorePunctuation")?.defined().map(|ignores| match ignores {
            Value::TRUE => AlternateHandling::Shifted,
            _ => AlternateHandling::NonIgnorable,
        });
        (options.strength, options.case_level) = match &*given.get(cx, "sensitivity")?.to_text(cx)? {
            "base" => (Some(Strength::Primary), None),
            "accent" => (Some(Strength::Secondary), None),
            "case" => (Some(Strength::Primary), Some(CaseLevel::On)),
            _ => (None, None),
        };
        Collator::try_new(preferences, options)
            .map(|it| Self(it.into()))
            .map_err(|error| cx.range_error(&error.to_string()))
    }
}

fn compare(cx: &mut Context, call: &Call) -> Completion {
    let left = call.argument(0).to_str(cx)?;
    let right = call.argument(1).to_str(cx)?;
    // The collator may keep this much for each unit of the two.
    cx.afford(32 * (left.len() + right.len()))?;
    let Order(order) = call.captured(0).with_payload().ok_or(Thrown)?.1;
    let ordering = match (left.units(cx), right.units(cx)) {
        (Units::Latin1(left), Units::Latin1(right)) => order.compare_latin1(left, right),
        (Units::Latin1(left), Units::Wide(right)) => order.compare_latin1_utf16(left, right),
        (Units::Wide(left), Units::Latin1(right)) => order.compare_latin1_utf16(right, left).reverse(),
        (Units::Wide(left), Units::Wide(right)) => order.compare_utf16(left, right),
    };
    Ok((ordering as i32).into())
}
