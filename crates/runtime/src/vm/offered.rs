//! The module-level variables that the programs of one context offer to each other.
//!
//! A variable's *place* is its address, carried as a number. Any program can compute such a number, so code may load or
//! store through one only after finding it here.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::value::Value;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
}

#[derive(Default)]
pub struct OfferedGlobals(FxHashMap<Value, (&'static Cell<u64>, Access)>);

impl OfferedGlobals {
    /// Records a variable, and gives its place. One that is offered twice allows the more of the two.
    pub fn offer(&mut self, variable: &'static Cell<u64>, access: Access) -> Value {
        // An address has 48 bits, so these are the bits of a subnormal number.
        let place = Value::number(f64::from_bits(variable.as_ptr() as u64));
        let (_, allowed) = self.0.entry(place).or_insert((variable, access));
        *allowed = access.max(*allowed);
        place
    }

    /// The variable at a place, if it has been offered for this access.
    #[inline]
    pub fn variable(&self, place: Value, access: Access) -> Option<&'static Cell<u64>> {
        self.0.get(&place).filter(|&&(_, allowed)| allowed >= access).map(|&(variable, _)| variable)
    }
}
