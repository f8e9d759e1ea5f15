//! The equalities that convert nothing, and so run none of the program's code.

use crate::vm::context::Context;
use crate::vm::value::Value;

impl Context {
    /// `===`.
    #[inline]
    pub fn strict_equal(&mut self, left: Value, right: Value) -> bool {
        if let Some(number) = left.as_number() {
            return Some(number) == right.as_number();
        }
        if let Some((left, right)) = left.as_string().zip(right.as_string()) {
            return left.equals(self, right);
        }
        left == right || left.as_bigint().zip(right.as_bigint()).is_some_and(|(left, right)| left.equals(right))
    }

    #[inline]
    pub fn same_value_zero(&mut self, left: Value, right: Value) -> bool {
        self.strict_equal(left, right) || [left, right].iter().all(|value| value.as_number().is_some_and(f64::is_nan))
    }

    pub fn same_value(&mut self, left: Value, right: Value) -> bool {
        self.same_value_zero(left, right) && (left == right || left.as_number() != Some(0.0))
    }
}
