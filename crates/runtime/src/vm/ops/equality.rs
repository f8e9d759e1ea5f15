//! The equalities that convert nothing, and so run none of the program's code.

use crate::vm::context::Context;
use crate::vm::value::Value;

impl Value {
    /// `===`, unless that depends on what is inside two strings or two bigints.
    #[inline(always)]
    pub fn is_strictly(self, other: Self) -> Option<bool> {
        match self.as_string().zip(other.as_string()) {
            _ if self.is_number() => Some(f64::from_bits(self.bits()) == f64::from_bits(other.bits())),
            _ if self == other => Some(true),
            Some((left, right)) => {
                (left.len() != right.len() || (left.is_interned() && right.is_interned())).then_some(false)
            }
            None => self.as_bigint().and(other.as_bigint()).is_none().then_some(false),
        }
    }
}

impl Context {
    /// `===`.
    #[inline]
    pub fn strict_equal(&mut self, left: Value, right: Value) -> bool {
        left.is_strictly(right).unwrap_or_else(|| self.have_same_contents(left, right))
    }

    /// Compares two strings or two bigints.
    #[inline(never)]
    pub fn have_same_contents(&mut self, left: Value, right: Value) -> bool {
        match left.as_string().zip(right.as_string()) {
            Some((left, right)) => left.equals(self, right),
            None => left.as_bigint().zip(right.as_bigint()).is_some_and(|(left, right)| left.equals(right)),
        }
    }

    #[inline]
    pub fn same_value_zero(&mut self, left: Value, right: Value) -> bool {
        self.strict_equal(left, right) || [left, right].iter().all(|value| value.as_number().is_some_and(f64::is_nan))
    }

    pub fn same_value(&mut self, left: Value, right: Value) -> bool {
        self.same_value_zero(left, right) && (left == right || left.as_number() != Some(0.0))
    }
}
