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

/// A place that makes an object, or adds fields to one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ObjectSite {
    /// The keys of the result.
    pub layout: Layout,
    /// How many inline slots a new object gets. 0 leaves that to the runtime, which asks the prototype's constructor.
    pub capacity: u32,
    /// How many of the layout's last slots are given values here.
    pub count: u32,
    /// A bit for each of those that is assigned, and not defined.
    pub assigned: i64,
}

impl ObjectSite {
    /// The bits of what the runtime takes for `Object.prototype` when it makes an object.
    pub const USUAL_PROTOTYPE: u64 = tsir_runtime::internal::abi::bits::UNDEFINED;

    /// That of an object literal. An empty one is probably about to be given properties.
    pub fn of_literal(layout: Layout) -> Self {
        let count = layout.keys.len() as u32;
        Self { layout, capacity: if count == 0 { 4 } else { count }, count, assigned: 0 }
    }
}
