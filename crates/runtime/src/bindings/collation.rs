//! Ordering text as a language does.

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::{Collator, CollatorBorrowed, CollatorPreferences};
use icu_locale_core::Locale;

use crate::builtins::prelude::*;

/// Takes locales and options, and gives the function that compares two strings by those.
pub fn comparison(cx: &mut Context, call: &Call) -> Completion {
    static COMPARE: Method = Method::closure(2, 1, compare);
    let order = Order::new(cx, call.argument(0), call.argument(1))?;
    let order = Object::holding(cx, order);
    Ok(Function::native(cx, &COMPARE, &[order.into()]).into())
}

struct Order(Box<CollatorBorrowed<'static>>);

trace_fields!(unsafe Order);

impl Payload for Order {}

impl Order {
    fn new(cx: &mut Context, locales: Value, given: Value) -> Completion<Self> {
        let first = if locales.as_array().is_some() { cx.get(locales, 0u32.into())? } else { locales };
        let name = first.defined().map_or(Ok("en".into()), |name| name.to_text(cx))?;
        let locale: Locale =
            name.parse().map_err(|_| cx.range_error(&format!("Incorrect locale information provided: {name}")))?;
        let mut preferences = CollatorPreferences::from(locale);
        let mut options = CollatorOptions::default();
        let given = given.defined().map(|given| given.to_object(cx)).transpose()?;
        let option = |cx: &mut Context, name| given.map_or(Ok(None), |given| given.get(cx, name).map(Value::defined));
        if option(cx, "numeric")?.is_some_and(Value::is_truthy) {
            preferences.numeric_ordering = Some(CollationNumericOrdering::True);
        }
        options.alternate_handling =
            option(cx, "ignorePunctuation")?.filter(|it| it.is_truthy()).and(Some(AlternateHandling::Shifted));
        for name in ["caseFirst", "sensitivity"] {
            match (name, option(cx, name)?.map(|value| value.to_text(cx)).transpose()?.as_deref()) {
                (_, None) | ("caseFirst", Some("false")) | ("sensitivity", Some("variant")) => {}
                ("caseFirst", Some("upper")) => preferences.case_first = Some(CollationCaseFirst::Upper),
                ("caseFirst", Some("lower")) => preferences.case_first = Some(CollationCaseFirst::Lower),
                ("sensitivity", Some("base")) => options.strength = Some(Strength::Primary),
                ("sensitivity", Some("accent")) => options.strength = Some(Strength::Secondary),
                ("sensitivity", Some("case")) => {
                    (options.strength, options.case_level) = (Some(Strength::Primary), Some(CaseLevel::On))
                }
                (_, Some(value)) => {
                    return Err(cx.range_error(&format!(
                        "Value {value} out of range for Intl.Collator options property {name}"
                    )));
                }
            }
        }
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
