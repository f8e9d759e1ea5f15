//! The language's operators on primitives, for all that evaluates them at compile time.
//!
//! What they do with numbers, and between numbers and text, is the runtime's own code.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use tsir_runtime::internal::semantics::{self, Arithmetic};

use super::Text;

/// A value that is known at compile time. Two are equal if nothing can tell them apart, as for `Object.is`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Primitive {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(Text),
}

impl PartialEq for Primitive {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => canonical_bits(*left) == canonical_bits(*right),
            _ => self.is_strictly_equal(other),
        }
    }
}

impl Eq for Primitive {}

impl Hash for Primitive {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Undefined | Self::Null => {}
            Self::Boolean(truth) => truth.hash(state),
            Self::Number(number) => canonical_bits(*number).hash(state),
            Self::String(text) => text.hash(state),
        }
    }
}

/// A number's bits, with one pattern for all NaNs. Some of the others are the tags of values that are not numbers.
pub(crate) fn canonical_bits(number: f64) -> u64 {
    if number.is_nan() { f64::NAN } else { number }.to_bits()
}

impl Primitive {
    /// Its bits as a value, unless it is a string.
    #[doc(hidden)]
    pub fn bits(&self) -> Option<u64> {
        use tsir_runtime::internal::abi::bits::{FALSE, NULL, TRUE, UNDEFINED};
        Some(match *self {
            Self::Undefined => UNDEFINED,
            Self::Null => NULL,
            Self::Boolean(truth) => {
                if truth {
                    TRUE
                } else {
                    FALSE
                }
            }
            Self::Number(number) => canonical_bits(number),
            Self::String(_) => return None,
        })
    }

    /// The language's `===`.
    pub(crate) fn is_strictly_equal(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Undefined, Self::Undefined) | (Self::Null, Self::Null) => true,
            (Self::Boolean(left), Self::Boolean(right)) => left == right,
            (Self::Number(left), Self::Number(right)) => left == right,
            (Self::String(left), Self::String(right)) => left == right,
            _ => false,
        }
    }

    /// What `typeof` says.
    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Undefined => "undefined",
            Self::Null => "object",
            Self::Boolean(_) => "boolean",
            Self::Number(_) => "number",
            Self::String(_) => "string",
        }
    }

    pub(crate) fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    pub(crate) fn is_truthy(&self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Boolean(truth) => *truth,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.units().is_empty(),
        }
    }

    pub(crate) fn to_number(&self) -> f64 {
        match self {
            Self::Undefined => f64::NAN,
            Self::Null => 0.0,
            Self::Boolean(truth) => (*truth).into(),
            Self::Number(number) => *number,
            Self::String(text) => {
                let is_space = |it: char| u16::try_from(it).is_ok_and(semantics::is_white_space);
                semantics::parse_number(text.to_string().trim_matches(is_space))
            }
        }
    }

    pub(crate) fn to_text(&self) -> Text {
        match self {
            Self::Undefined => "undefined".into(),
            Self::Null => "null".into(),
            Self::Boolean(truth) => truth.to_string().as_str().into(),
            Self::Number(number) => semantics::number_text(*number).as_str().into(),
            Self::String(text) => text.clone(),
        }
    }

    /// An operator on the two as numbers.
    pub(crate) fn arithmetic(&self, operator: Arithmetic, other: &Self) -> f64 {
        operator.apply(self.to_number(), other.to_number())
    }

    /// How `<` and its kin order the two.
    pub(crate) fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::String(left), Self::String(right)) => Some(left.cmp(right)),
            _ => self.to_number().partial_cmp(&other.to_number()),
        }
    }
}
