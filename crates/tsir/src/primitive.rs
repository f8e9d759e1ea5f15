//! The language's operators on primitives, for all that evaluates them at compile time.
//!
//! What they do with numbers, and between numbers and text, is the runtime's own code.

use std::cmp::Ordering;

use tsir_runtime::internal::semantics::{self, Arithmetic};

use crate::code::Text;

/// `==` on this type is the language's `===`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Primitive {
    Boolean(bool),
    Number(f64),
    String(Text),
}

impl Primitive {
    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Boolean(truth) => *truth,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.units().is_empty(),
        }
    }

    pub fn to_number(&self) -> f64 {
        match self {
            Self::Boolean(truth) => (*truth).into(),
            Self::Number(number) => *number,
            Self::String(text) => {
                let is_space = |it: char| u16::try_from(it).is_ok_and(semantics::is_white_space);
                semantics::parse_number(text.to_string().trim_matches(is_space))
            }
        }
    }

    pub fn to_text(&self) -> Text {
        match self {
            Self::Boolean(truth) => truth.to_string().as_str().into(),
            Self::Number(number) => semantics::number_text(*number).as_str().into(),
            Self::String(text) => text.clone(),
        }
    }

    /// An operator on the two as numbers.
    pub fn arithmetic(&self, operator: Arithmetic, other: &Self) -> f64 {
        operator.apply(self.to_number(), other.to_number())
    }

    /// How `<` and its kin order the two.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::String(left), Self::String(right)) => Some(left.cmp(right)),
            _ => self.to_number().partial_cmp(&other.to_number()),
        }
    }
}
