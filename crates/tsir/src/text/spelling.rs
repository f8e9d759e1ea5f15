//! How the smallest things are written: keywords, strings, symbols, numbers and predictions.

use std::fmt::{self, Display, Formatter, Write};

use crate::data::{Attr, FunctionKind, Prediction, Symbol, Text};
use crate::dialect::Type;

pub(super) const KINDS: [(FunctionKind, &str); 8] = [
    (FunctionKind::Plain, "plain"),
    (FunctionKind::Method, "method"),
    (FunctionKind::Getter, "getter"),
    (FunctionKind::Setter, "setter"),
    (FunctionKind::Class, "class"),
    (FunctionKind::Generator, "generator"),
    (FunctionKind::Async, "async"),
    (FunctionKind::AsyncGenerator, "async_generator"),
];

/// The predictions that are one word, apart from typed arrays.
pub(super) const WORD_PREDICTIONS: [(Prediction, &str); 8] = [
    (Prediction::Any, "any"),
    (Prediction::Number, "number"),
    (Prediction::String, "string"),
    (Prediction::Boolean, "boolean"),
    (Prediction::BigInt, "bigint"),
    (Prediction::Map, "Map"),
    (Prediction::Set, "Set"),
    (Prediction::Function, "Function"),
];

pub(crate) fn kind_name(kind: FunctionKind) -> &'static str {
    KINDS.iter().find(|(listed, _)| *listed == kind).expect("every kind is listed").1
}

pub(crate) fn type_name(ty: Type) -> String {
    format!("{ty:?}").to_lowercase()
}

/// Whether a character may be in a keyword, an op's name, or the name of a value or block.
pub(super) fn is_word_char(char: char) -> bool {
    char.is_ascii_alphanumeric() || matches!(char, '_' | '$' | '.')
}

/// Whether a character may be in a symbol that has no quotes.
pub(super) fn is_symbol_char(char: char) -> bool {
    is_word_char(char) || matches!(char, ':' | '/' | '%' | '#' | '-' | '~' | '<' | '>' | '*' | '+')
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(|c| is_word_char(c) && c != '.')
}

/// Shows its content as the text form has it.
pub(crate) struct Spelled<'a, T: ?Sized>(pub &'a T);

/// Only printable ASCII is written as it is, so the text does not depend on a version of Unicode.
fn write_quoted(f: &mut Formatter<'_>, units: impl Iterator<Item = u16>) -> fmt::Result {
    f.write_char('"')?;
    for unit in units {
        match u8::try_from(unit) {
            Ok(b'"') => f.write_str("\\\"")?,
            Ok(b'\\') => f.write_str("\\\\")?,
            Ok(b'\n') => f.write_str("\\n")?,
            Ok(b'\t') => f.write_str("\\t")?,
            Ok(byte @ b' '..=b'~') => f.write_char(byte.into())?,
            _ => write!(f, "\\u{unit:04x}")?,
        }
    }
    f.write_char('"')
}

impl Display for Spelled<'_, str> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_quoted(f, self.0.encode_utf16())
    }
}

impl Display for Spelled<'_, Text> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_quoted(f, self.0.units().iter().copied())
    }
}

impl Display for Spelled<'_, Symbol> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.0.as_str();
        if !name.is_empty() && name.chars().all(is_symbol_char) {
            write!(f, "@{name}")
        } else {
            write!(f, "@{}", Spelled(name))
        }
    }
}

impl Display for Spelled<'_, Attr> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Attr::Number(bits) => write_number(f, *bits),
            // What is this large is a pattern of bits.
            Attr::Integer(integer) if integer.unsigned_abs() >> 40 != 0 => write!(f, "{integer:#x}"),
            Attr::Integer(integer) => write!(f, "{integer}"),
            Attr::Text(text) => Spelled(text).fmt(f),
            Attr::Symbol(symbol) => Spelled(symbol).fmt(f),
        }
    }
}

fn write_number(f: &mut Formatter<'_>, bits: u64) -> fmt::Result {
    let number = f64::from_bits(bits);
    if number.is_nan() && bits != f64::NAN.to_bits() {
        return write!(f, "{bits:#x}");
    }
    let shortest = format!("{number:?}");
    f.write_str(shortest.strip_suffix(".0").unwrap_or(&shortest))
}

impl Display for Spelled<'_, Prediction> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Prediction::Array(element) => write!(f, "{}[]", Spelled(&**element)),
            Prediction::Nullable(inner) => write!(f, "{}?", Spelled(&**inner)),
            Prediction::TypedArray(element) => f.write_str(element.constructor_name()),
            Prediction::Instance(class) => Spelled(class).fmt(f),
            Prediction::Object(keys) => write_keys(f, keys),
            word => {
                let listed = WORD_PREDICTIONS.iter().find(|(listed, _)| listed == word);
                f.write_str(listed.expect("every other prediction is listed").1)
            }
        }
    }
}

fn write_keys(f: &mut Formatter<'_>, keys: &[Text]) -> fmt::Result {
    f.write_char('{')?;
    for (index, key) in keys.iter().enumerate() {
        if index > 0 {
            f.write_str(", ")?;
        }
        let name = key.to_string();
        if is_identifier(&name) { f.write_str(&name)? } else { Spelled(key).fmt(f)? }
    }
    f.write_char('}')
}
