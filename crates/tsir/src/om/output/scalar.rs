//! The JSON of values that are neither lists nor objects.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use tsir_runtime::internal::semantics::number_text;

use crate::om::model::ValueId;
use crate::om::{Kind, Value};

/// Adds a string as `JSON.stringify` writes it.
pub(super) fn write_string(out: &mut String, units: impl Iterator<Item = u16>) {
    out.push('"');
    for character in char::decode_utf16(units) {
        match character.map_err(|error| error.unpaired_surrogate()) {
            Ok('"') => out.push_str("\\\""),
            Ok('\\') => out.push_str("\\\\"),
            Ok('\u{8}') => out.push_str("\\b"),
            Ok('\u{C}') => out.push_str("\\f"),
            Ok('\n') => out.push_str("\\n"),
            Ok('\r') => out.push_str("\\r"),
            Ok('\t') => out.push_str("\\t"),
            Ok(control @ ..' ') => _ = write!(out, "\\u{:04x}", u32::from(control)),
            Ok(plain) => out.push(plain),
            Err(half) => _ = write!(out, "\\u{half:04x}"),
        }
    }
    out.push('"');
}

/// A value that JSON cannot express. It is written as an object with one key, such as `{"$number": "NaN"}`.
pub(super) enum Tagged {
    Text(&'static str, String),
    Pair(&'static str, [String; 2]),
}

/// Writes scalars. It keeps the digits of big integers, which are slow to work out.
#[derive(Default)]
pub(super) struct Scalars(FxHashMap<ValueId, String>);

impl Scalars {
    /// Appends a value if JSON can express it. Otherwise it appends nothing, and gives the tagged form for the caller
    /// to lay out.
    pub fn write(&mut self, out: &mut String, value: Value<'_>) -> Option<Tagged> {
        match value.kind() {
            Kind::Boolean(truth) => out.push_str(if truth { "true" } else { "false" }),
            Kind::Integer(small) if small.heap_size() == 0 => _ = write!(out, "{small}"),
            Kind::Integer(big) => out.push_str(self.0.entry(value.id).or_insert_with(|| big.to_string())),
            Kind::Float(zero @ 0.0) if zero.is_sign_negative() => return Some(Tagged::Text("$number", "-0".into())),
            Kind::Float(number) if number.is_finite() => out.push_str(&number_text(number)),
            Kind::Float(number) => return Some(Tagged::Text("$number", number_text(number))),
            Kind::String(text) => write_string(out, text.units().iter().copied()),
            Kind::Unknown => return Some(Tagged::Text("$unknown", value.ty().to_string())),
            Kind::Path(path) => return Some(Tagged::Text("$path", path)),
            Kind::BasePath(path) => return Some(Tagged::Text("$basepath", path)),
            Kind::Symbol(name) => return Some(Tagged::Text("$symbol", name.into())),
            Kind::InnerRef(module, name) => return Some(Tagged::Pair("$innerRef", [module.into(), name.into()])),
            Kind::List | Kind::Object => unreachable!("it has parts"),
        }
        None
    }
}
