//! The language's operators on primitives, for all that evaluates them at compile time.
//!
//! What they do with numbers, and between numbers and text, is the runtime's own code.

use std::cmp::Ordering;

use tsir_runtime::internal::semantics::{self, Arithmetic};

use super::{Attr, Inst, Text};
use crate::dialect::Opcode;

/// `==` on this type is the language's `===`.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Primitive {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(Text),
}

impl Primitive {
    /// What an op gives, if it is a constant.
    pub(crate) fn of(inst: &Inst) -> Option<Self> {
        Some(match inst.opcode {
            Opcode::Undefined => Self::Undefined,
            Opcode::Null => Self::Null,
            Opcode::True | Opcode::False => Self::Boolean(inst.opcode == Opcode::True),
            Opcode::Number => Self::Number(inst.number(0)),
            Opcode::String => Self::String(inst.text(0).clone()),
            _ => return None,
        })
    }

    /// The op that gives it.
    pub(crate) fn op(&self) -> (Opcode, Option<Attr>) {
        match self {
            Self::Undefined => (Opcode::Undefined, None),
            Self::Null => (Opcode::Null, None),
            Self::Boolean(truth) => (if *truth { Opcode::True } else { Opcode::False }, None),
            Self::Number(number) => (Opcode::Number, Some((*number).into())),
            Self::String(text) => (Opcode::String, Some(text.clone().into())),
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
