//! What a caller gives for a parameter.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny};

use crate::Text;
use crate::om::Value;
use crate::om::model::ValueId;
use crate::om::text::from_wtf8;

/// What is given for a parameter. It has no type of its own, but is read as the parameter's.
///
/// Make one with `into` from a number, a boolean, a string, a `Vec` of those, or a [`Value`] that the same evaluator
/// has made, which is how objects and paths are passed. A base path can also be given as a string.
#[derive(Clone, Debug)]
pub struct Argument(pub(super) Vec<Token>);

/// A part of an argument. Lists are bracketed by `Open` and `Close` tokens, so that no depth of nesting needs
/// recursion.
#[derive(Clone, Debug)]
pub(super) enum Token {
    Unknown,
    Boolean(bool),
    /// An integer in decimal, perhaps with a sign. It stays as text until the parameter's type says how to read it.
    Digits(String),
    Float(f64),
    String(Text),
    Open,
    Close,
    /// A value from an earlier instantiation, with the serial number of the graph that holds it.
    Made(u64, ValueId),
    /// The start of a JSON object, which no parameter accepts.
    JsonObject,
    /// Why a text is not JSON.
    Malformed(String),
}

impl Argument {
    /// An unknown value, which a parameter of any type accepts.
    pub fn unknown() -> Self {
        Self(vec![Token::Unknown])
    }

    /// One JSON text. Its integers are exact, and `null` is unknown. If it is malformed, instantiating says so.
    pub fn json(text: &str) -> Self {
        Self(tokens(text).unwrap_or_else(|error| vec![Token::Malformed(error.to_string())]))
    }
}

/// Splits a JSON text into tokens. serde_json checks the syntax and decodes the strings, but its `Value` is not used,
/// since that rounds large integers and is a recursive type.
fn tokens(text: &str) -> Result<Vec<Token>, serde_json::Error> {
    serde_json::from_str::<IgnoredAny>(text)?;
    let mut tokens = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',']);
        let (token, length) = match rest.bytes().next() {
            None => return Ok(tokens),
            Some(b'{') => return Ok([tokens, vec![Token::JsonObject]].concat()),
            Some(b'[') => (Token::Open, 1),
            Some(b']') => (Token::Close, 1),
            Some(b'n') => (Token::Unknown, "null".len()),
            Some(b't') => (Token::Boolean(true), "true".len()),
            Some(b'f') => (Token::Boolean(false), "false".len()),
            Some(b'"') => {
                let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
                let JsonString(string) = strings.next().transpose()?.unwrap_or_default();
                (Token::String(string), strings.byte_offset())
            }
            Some(_) => {
                let number = rest.split([' ', '\t', '\r', '\n', ',', ']']).next().unwrap_or(rest);
                let float = || number.parse().map(Token::Float).map_err(de::Error::custom);
                (if number.contains(['.', 'e', 'E']) { float()? } else { Token::Digits(number.into()) }, number.len())
            }
        };
        tokens.push(token);
        rest = &rest[length..];
    }
}

/// A JSON string. It is deserialized as bytes, since it may have lone surrogates, which a Rust `String` cannot hold.
#[derive(Default)]
struct JsonString(Text);

impl<'de> Deserialize<'de> for JsonString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self::default())
    }
}

impl de::Visitor<'_> for JsonString {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self, E> {
        from_wtf8(bytes).map(Self).ok_or_else(|| E::custom("a string is not UTF-8"))
    }
}

macro_rules! from {
    ($($($ty:ty),+ => |$it:ident| $token:expr;)*) => {$($(
        impl From<$ty> for Argument {
            fn from($it: $ty) -> Self {
                Self(vec![$token])
            }
        }
    )+)*};
}

from! {
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => |integer| Token::Digits(integer.to_string());
    f64 => |number| Token::Float(number);
    bool => |truth| Token::Boolean(truth);
    &str, String => |text| Token::String(text[..].into());
    Value<'_> => |value| Token::Made(value.graph.serial, value.id);
}

impl<T: Into<Self>> From<Vec<T>> for Argument {
    fn from(elements: Vec<T>) -> Self {
        let inner = elements.into_iter().flat_map(|element| element.into().0);
        Self([Token::Open].into_iter().chain(inner).chain([Token::Close]).collect())
    }
}
