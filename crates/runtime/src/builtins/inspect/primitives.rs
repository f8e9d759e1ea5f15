//! How primitives and keys are shown.

use std::fmt::Write;

use super::arrange::LINE_WIDTH;
use crate::builtins::prelude::*;

/// With an indentation, a long string is broken after its line ends.
pub fn show(cx: &mut Context, value: Value, indentation: Option<usize>) -> String {
    const LONGEST_SHOWN: usize = 10_000;
    const LONGEST_UNBROKEN: usize = 16;
    match value.unpack() {
        Unpacked::Number(number) if number == 0.0 && number.is_sign_negative() => "-0".into(),
        Unpacked::BigInt(bigint) => format!("{}n", bigint.integer),
        Unpacked::String(string) => {
            let units: Vec<u16> = string.units(cx).iter().take(LONGEST_SHOWN).collect();
            let shown = match indentation
                .filter(|indentation| units.len() > LONGEST_UNBROKEN.max(LINE_WIDTH.saturating_sub(indentation + 4)))
            {
                Some(indentation) => {
                    let lines: Vec<_> = units.split_inclusive(|&unit| unit == b'\n'.into()).map(quoted).collect();
                    lines.join(&format!(" +\n{}", " ".repeat(indentation + 2)))
                }
                None => quoted(&units),
            };
            if string.len() > units.len() { shown + &more(string.len() - units.len(), "character") } else { shown }
        }
        _ => cx.describe(value),
    }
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
    let mut text = String::from(quote);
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
    text.push(quote);
    text
}

pub fn key(cx: &mut Context, key: Key, enumerable: bool) -> String {
    let text = key.text(cx);
    let is_word = text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    match text.as_str() {
        _ if !enumerable => format!("[{text}]"),
        "__proto__" => "['__proto__']".into(),
        _ if is_word || key.as_symbol().is_some() => text,
        _ => {
            let name = key.visible(cx);
            show(cx, name, None)
        }
    }
}
