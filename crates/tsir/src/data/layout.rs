//! What compiled code assumes of an object's first slots.

use serde::{Deserialize, Serialize};

use super::Text;

/// The keys that an object starts with, in the order of its slots.
///
/// A shape lists the layouts that its objects have, so one comparison checks all these keys at once.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layout {
    /// A bit for each slot that is claimed to hold a number.
    pub claims: i64,
    /// Where a shape lists it.
    pub position: i64,
    /// The keys.
    pub keys: Vec<Text>,
}

impl Layout {
    /// That of an object literal.
    pub fn of_literal(keys: Vec<Text>) -> Self {
        Self { claims: 0, position: 0, keys }
    }

    /// Whether a slot is claimed to hold a number.
    pub fn holds_number(&self, slot: usize) -> bool {
        slot < i64::BITS as usize && self.claims >> slot & 1 == 1
    }
}
