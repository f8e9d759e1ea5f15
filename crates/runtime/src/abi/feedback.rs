//! What the interpreter tells the compiler of the values that a function's ops have met.
//!
//! Profiles store these types, so their fields and the order of their variants are part of that format.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

use super::layout::ElementType;

/// A set of sorts of value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ValueKinds(u32);

#[allow(missing_docs)]
impl ValueKinds {
    /// `undefined` or `null`.
    pub const NULLISH: Self = Self(1);
    pub const BOOLEAN: Self = Self(1 << 1);
    /// A number that is a 32-bit integer, and not `-0`.
    pub const INTEGER: Self = Self(1 << 2);
    /// Any other number.
    pub const FLOAT: Self = Self(1 << 3);
    pub const STRING: Self = Self(1 << 4);
    pub const BIGINT: Self = Self(1 << 5);
    /// A symbol, or something that programs never see.
    pub const OTHER_PRIMITIVE: Self = Self(1 << 6);
    /// The marker for no value.
    pub const EMPTY: Self = Self(1 << 7);

    // The objects, by the [kinds](super::layout::kind) of their cells.
    pub const ORDINARY: Self = Self(1 << 8);
    pub const FUNCTION: Self = Self(1 << 9);
    pub const NUMBER_ARRAY: Self = Self(1 << 10);
    pub const VALUE_ARRAY: Self = Self(1 << 11);
    pub const FROZEN_ARRAY: Self = Self(1 << 12);
    pub const MAP: Self = Self(1 << 13);
    pub const SET: Self = Self(1 << 14);
    pub const OTHER_OBJECT: Self = Self(1 << 15);
    const FIRST_TYPED_ARRAY: u32 = 16;

    pub const NUMBER: Self = Self(Self::INTEGER.0 | Self::FLOAT.0);
    pub const PLAIN_ARRAY: Self = Self(Self::NUMBER_ARRAY.0 | Self::VALUE_ARRAY.0);
    pub const OBJECT: Self = Self(!(Self::ORDINARY.0 - 1));

    pub const fn typed_array(element: ElementType) -> Self {
        Self(1 << (Self::FIRST_TYPED_ARRAY + element as u32))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has any of some kinds.
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    /// Whether it has something, and nothing but some kinds.
    pub fn is_only(self, allowed: Self) -> bool {
        !self.is_empty() && self.without(allowed).is_empty()
    }

    #[must_use]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for ValueKinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What sort of op is watched. The ops that a pass makes of one op share its site, and this tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// The start of the function. Its operands are the parameters, and the site counts groups of [`MOST_OPERANDS`] of those.
    Entry,
    /// A branch.
    Branch,
    /// An op of which only the kinds of its operands and its result matter.
    Operator,
    /// The read of a named property.
    Load,
    /// The assignment to a named property.
    Store,
    /// The read of an element.
    ElementLoad,
    /// The assignment to an element.
    ElementStore,
    /// A call or a construction.
    Call,
    /// The making of an object, which is the one operand.
    Allocation,
    /// The start of an iteration.
    Iterate,
}

/// An op's later operands are not watched.
pub const MOST_OPERANDS: usize = 4;

/// One way in which an op has gone. `F` names a function of the program.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome<F = String> {
    /// Nothing below.
    Other,
    /// A branch's condition was truthy.
    Truthy,
    /// It was falsy.
    Falsy,
    /// An index was past the end of its array or string, or negative. A plain array may be stored to at its length.
    OutOfRange,
    /// A closure of this function was called, or was the inherited property.
    Function(F),
    /// The property was an accessor with this getter.
    Getter(F),
    /// The property was in this inline slot.
    Slot(u32),
    /// The property was in this slot, which was beyond the inline ones.
    Overflow(u32),
    /// The property was missing, or some inherited function. One answer then serves all objects of the shape.
    Inherited,
    /// The property was some other data.
    Data,
    /// The property was added.
    Added,
    /// Objects have come to need so many slots, when their constructors had asked for fewer.
    Room {
        /// How many those had asked for. It is 0 for a literal.
        asked: u32,
        /// The most that one had or used.
        needed: u32,
    },
}

impl<F> Outcome<F> {
    /// The same, with another name for any function.
    pub fn map<G>(&self, name: impl FnOnce(&F) -> G) -> Outcome<G> {
        match *self {
            Self::Function(ref function) => Outcome::Function(name(function)),
            Self::Getter(ref function) => Outcome::Getter(name(function)),
            Self::Other => Outcome::Other,
            Self::Truthy => Outcome::Truthy,
            Self::Falsy => Outcome::Falsy,
            Self::OutOfRange => Outcome::OutOfRange,
            Self::Slot(slot) => Outcome::Slot(slot),
            Self::Overflow(slot) => Outcome::Overflow(slot),
            Self::Inherited => Outcome::Inherited,
            Self::Data => Outcome::Data,
            Self::Added => Outcome::Added,
            Self::Room { asked, needed } => Outcome::Room { asked, needed },
        }
    }
}

/// The keys that all the objects at one site have had.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SoleLayout {
    /// Sites of one run that have seen the same keys have the same number. The keys themselves may be the program's data.
    pub number: u32,
    /// How many keys there are.
    pub length: u32,
    /// The site's own, which the source spells.
    pub key: String,
}

/// What one op has met.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Observation {
    /// The ordinal of its site.
    pub site: u32,
    /// What sort of op it is.
    pub role: Role,
    /// How often it has run, which is never 0.
    pub count: u64,
    /// The kinds of its first operands.
    pub operands: [ValueKinds; MOST_OPERANDS],
    /// The kinds of its result, if that is watched.
    pub result: ValueKinds,
    /// How often it has gone each way.
    pub outcomes: Vec<(Outcome, u64)>,
    /// For a property, how often the object's shape was another than the time before.
    pub switches: u64,
    /// For a property, the objects' keys, if all had the same and were no dictionaries.
    pub layout: Option<SoleLayout>,
}
