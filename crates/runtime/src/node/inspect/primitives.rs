//! How primitives and keys are shown.

use std::fmt::Write;

use super::options::{Compact, Options};
use crate::builtins::prelude::*;

/// With an indentation, a long string is broken after its line ends.
pub fn show(cx: &mut Context, value: Value, options: &Options, indentation: Option<usize>) -> Completion<String> {
    let digits = |text: String| if options.separates_digits { separated(&text) } else { text };
    let (kind, text) = match value.unpack() {
        Unpacked::String(string) => return show_string(cx, string, options, indentation),
        Unpacked::Number(number) if number == 0.0 && number.is_sign_negative() => ("number", "-0".into()),
        Unpacked::Number(_) => ("number", digits(cx.describe(value))),
        Unpacked::BigInt(bigint) => ("bigint", digits(bigint.integer().to_string()) + "n"),
        Unpacked::Boolean(_) => ("boolean", cx.describe(value)),
        Unpacked::Symbol(_) => ("symbol", cx.describe(value)),
        _ if value == Value::NULL => ("null", "null".into()),
        _ => ("undefined", "undefined".into()),
    };
    options.paint(cx, kind, text)
}

fn show_string(cx: &mut Context, string: Str, options: &Options, indentation: Option<usize>) -> Completion<String> {
    const LONGEST_UNBROKEN: usize = 16;
    let units: Vec<u16> = string.units(cx).iter().take(options.longest_string).collect();
    let is_long =
        |indentation: &usize| units.len() > LONGEST_UNBROKEN.max(options.line_width.saturating_sub(indentation + 4));
    let mut line = |units| options.paint(cx, "string", quoted(units));
    let shown = match indentation.filter(|indentation| is_long(indentation) && options.compact != Compact::All) {
        Some(indentation) => {
            let lines =
                units.split_inclusive(|&unit| unit == b'\n'.into()).map(line).collect::<Completion<Vec<_>>>()?;
            lines.join(&format!(" +\n{}", " ".repeat(indentation + 2)))
        }
        None => line(&units)?,
    };
    Ok(if string.len() > units.len() { shown + &more(string.len() - units.len(), "character") } else { shown })
}

/// A number with its digits in threes, counted from the point.
fn separated(number: &str) -> String {
    let point = number.find('.').unwrap_or(number.len());
    let mut text = String::new();
    for (at, digit) in number.char_indices() {
        let starts_group = if at < point { (point - at).is_multiple_of(3) } else { (at - point) % 3 == 1 };
        text.extend(
            (starts_group && text.ends_with(|last: char| last.is_ascii_digit()) && !number.contains('e'))
                .then_some('_'),
        );
        text.push(digit);
    }
    text
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn more(count: usize, noun: &str) -> String {
    format!("... {}", plural(count, &format!("more {noun}")))
}

fn quoted(units: &[u16]) -> String {
    let lossy = String::from_utf16_lossy(units);
    let usable = |quote: &char| !(lossy.contains(*quote) || (*quote == '`' && lossy.contains("${")));
    let quote = ['\'', '"', '`'].into_iter().find(usable).unwrap_or('\'');
    format!("{quote}{}{quote}", escaped(units, quote))
}

fn escaped(units: &[u16], quote: char) -> String {
    let mut text = String::new();
    for decoded in char::decode_utf16(units.iter().copied()) {
        // Writing to a string cannot fail.
        let _ = match decoded {
            Ok('\n') => write!(text, "\\n"),
            Ok('\t') => write!(text, "\\t"),
            Ok('\r') => write!(text, "\\r"),
            Ok('\x08') => write!(text, "\\b"),
            Ok('\x0C') => write!(text, "\\f"),
            Ok(special) if special == quote || special == '\\' => write!(text, "\\{special}"),
            Ok(control) if control.is_control() => write!(text, "\\x{:02X}", u32::from(control)),
            Ok(character) => write!(text, "{character}"),
            Err(lone) => write!(text, "\\u{:04x}", lone.unpaired_surrogate()),
        };
    }
    text
}

pub fn key(cx: &mut Context, key: Key, enumerable: bool, options: &Options) -> Completion<String> {
    let text = key.text(cx);
    let is_word = text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    let label = if key.as_symbol().is_some() {
        options.paint(cx, "symbol", escaped(&text.encode_utf16().collect::<Vec<_>>(), '\''))?
    } else if text == "__proto__" {
        return Ok("['__proto__']".into());
    } else if is_word {
        options.paint(cx, "name", text)?
    } else {
        let name = key.visible(cx);
        show(cx, name, &Options { longest_string: usize::MAX, ..*options }, None)?
    };
    Ok(if enumerable { label } else { format!("[{label}]") })
}
