//! The constants that are part of an op.

use serde::{Deserialize, Serialize};

use super::primitive::canonical_bits;
use super::{Symbol, Text};

/// A constant that is part of an op.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Attr {
    /// A number, as its bits.
    Number(u64),
    /// A count, position or code.
    Integer(i64),
    /// A string of the language.
    Text(Text),
    /// A function or module-level variable.
    Symbol(Symbol),
}

impl From<f64> for Attr {
    fn from(number: f64) -> Self {
        Self::Number(canonical_bits(number))
    }
}

impl From<i64> for Attr {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl From<Text> for Attr {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Attr {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Symbol> for Attr {
    fn from(symbol: Symbol) -> Self {
        Self::Symbol(symbol)
    }
}
