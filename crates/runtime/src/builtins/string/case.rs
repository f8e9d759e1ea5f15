//! Changing the case of a string.

use super::this;
use crate::builtins::prelude::*;
use crate::vm::scan;

pub fn lower(cx: &mut Context, call: &Call) -> Completion {
    // What a capital sigma becomes depends on whether it ends a word.
    let of_character = |character: char| only(character.to_lowercase()).filter(|_| character != 'Σ');
    change_case(cx, call, u8::to_ascii_lowercase, of_character, str::to_lowercase)
}

pub fn upper(cx: &mut Context, call: &Call) -> Completion {
    change_case(cx, call, u8::to_ascii_uppercase, |character| only(character.to_uppercase()), str::to_uppercase)
}

fn only(mut characters: impl ExactSizeIterator<Item = char>) -> Option<char> {
    characters.next().filter(|_| characters.len() == 0)
}

/// Maps unit by unit if `of_character` gives one unit for each that is not ASCII, and otherwise as a whole.
#[inline]
fn change_case(
    cx: &mut Context,
    call: &Call,
    of_ascii: impl Fn(&u8) -> u8,
    of_character: fn(char) -> Option<char>,
    of_text: fn(&str) -> String,
) -> Completion {
    let string = this(cx, call)?;
    let mut is_mapped = true;
    let mapped = match string.units(cx) {
        Units::Latin1(units)
            if scan::position(units, |unit| !unit.is_ascii() | (of_ascii(unit) != *unit)).is_none() =>
        {
            string
        }
        Units::Latin1(units) => Str::latin1_with(cx, units.len(), |target| {
            target.iter_mut().zip(units).for_each(|(place, unit)| *place = of_ascii(unit));
            is_mapped = map_beyond_ascii(target, of_character).is_some();
        }),
        Units::Wide(units) => Str::wide_with(cx, units.len(), |target| {
            let of_unit = |unit: u16| u8::try_from(unit).map_or(unit, |byte| of_ascii(&byte).into());
            target.iter_mut().zip(units).for_each(|(place, &unit)| *place = of_unit(unit));
            is_mapped = map_beyond_ascii(target, of_character).is_some();
        }),
    };
    // What a character becomes depends on nothing past the white space around its word.
    if is_mapped { Ok(mapped.into()) } else { map_text(cx, string, of_text, char::is_whitespace) }
}

/// Maps the units that are not ASCII in place, and gives up at one whose result is not a unit of the same width.
fn map_beyond_ascii<U: Copy + Into<u32> + TryFrom<u32>>(
    mut units: &mut [U],
    map: fn(char) -> Option<char>,
) -> Option<()> {
    while let Some(at) = scan::position(units, |&unit| unit.into() >= 0x80) {
        let mapped = map(char::from_u32(units[at].into())?)?;
        units[at] = u32::from(mapped).try_into().ok()?;
        units = &mut units[at + 1..];
    }
    Some(())
}

/// Maps each stretch of well-formed text, and keeps the lone surrogates between them. A long stretch is mapped in parts,
/// each of which starts with a character that `may_start` one.
pub fn map_text(cx: &mut Context, string: Str, map: fn(&str) -> String, may_start: fn(char) -> bool) -> Completion {
    const USUAL_PART: usize = 1 << 12;
    /// Normalising can make a text eleven times as long, and that is then held in two more forms.
    const MOST_GROWTH: usize = 33;
    let mut text = StringBuilder::default();
    let mut part = String::new();
    let flush = |cx: &mut Context, part: &mut String, text: &mut StringBuilder| {
        cx.afford(MOST_GROWTH * part.len())?;
        text.push_str(&map(part));
        part.clear();
        text.check_room(cx, 0)
    };
    for decoded in char::decode_utf16(string.units(cx).iter()) {
        match decoded {
            Ok(character) if part.len() < USUAL_PART => part.push(character),
            Ok(character) => {
                if may_start(character) {
                    flush(cx, &mut part, &mut text)?;
                }
                cx.poll().and_then(|()| cx.afford(part.len()))?;
                part.push(character);
            }
            Err(lone) => flush(cx, &mut part, &mut text).map(|()| text.push_unit(lone.unpaired_surrogate()))?,
        }
    }
    flush(cx, &mut part, &mut text).and_then(|()| text.finish(cx))
}

/// Changes case by the rules of the locale in the first argument. `name` is the platform's function for that, which gives nothing
/// for a language that has no rules of its own.
pub fn in_locale(cx: &mut Context, call: &Call, name: &str, change: crate::vm::object::NativeFn) -> Completion {
    let this = super::this(cx, call)?.into();
    let changed = crate::builtins::self_hosted::call(cx, name, Value::UNDEFINED, &[this, call.argument(0)])?;
    changed.defined().map_or_else(|| change(cx, &Call { this, ..*call }), Ok)
}
