//! Equality and order.

use std::cmp::Ordering;

use num_traits::FromPrimitive;

use super::Hint;
use crate::bigint::{self, Integer};
use crate::context::Context;
use crate::value::{Completion, Unpacked, Value};

fn compare_with_number(integer: &Integer, number: f64) -> Option<Ordering> {
    match Integer::from_f64(number.trunc()) {
        Some(whole) => Some(integer.cmp(&whole).then(0.0.partial_cmp(&number.fract())?)),
        None => 0.0.partial_cmp(&number),
    }
}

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
        left == right
            || left.as_bigint().zip(right.as_bigint()).is_some_and(|(left, right)| left.integer() == right.integer())
    }

    #[inline]
    pub fn same_value_zero(&mut self, left: Value, right: Value) -> bool {
        self.strict_equal(left, right) || [left, right].iter().all(|value| value.as_number().is_some_and(f64::is_nan))
    }

    pub fn same_value(&mut self, left: Value, right: Value) -> bool {
        self.same_value_zero(left, right) && (left == right || left.as_number() != Some(0.0))
    }

    /// `==`.
    pub fn loose_equal(&mut self, left: Value, right: Value) -> Completion<bool> {
        use Unpacked::{Number, Object, String, Symbol};
        match (left.unpack(), right.unpack()) {
            _ if left.is_nullish() || right.is_nullish() => Ok(left.is_nullish() && right.is_nullish()),
            (Object(_), Object(_)) | (String(_), String(_)) | (Number(_), Number(_)) => {
                Ok(self.strict_equal(left, right))
            }
            (Object(_), _) | (_, Object(_)) => {
                let (left, right) = (left.to_primitive(self, Hint::Default)?, right.to_primitive(self, Hint::Default)?);
                self.loose_equal(left, right)
            }
            (Symbol(_), _) | (_, Symbol(_)) => Ok(left == right),
            _ => Ok(self.compare(left, right)? == Some(Ordering::Equal)),
        }
    }

    /// How `<` and its kin order two values, which it converts left to right.
    #[inline]
    pub fn compare(&mut self, left: Value, right: Value) -> Completion<Option<Ordering>> {
        match left.as_number().zip(right.as_number()) {
            Some((left, right)) => Ok(left.partial_cmp(&right)),
            None => self.compare_others(left, right),
        }
    }

    fn compare_others(&mut self, left: Value, right: Value) -> Completion<Option<Ordering>> {
        match left.as_string().zip(right.as_string()) {
            Some((left, right)) => Ok(Some(left.units(self).compare(right.units(self)))),
            None => self.compare_converted(left, right),
        }
    }

    #[inline(never)]
    fn compare_converted(&mut self, left: Value, right: Value) -> Completion<Option<Ordering>> {
        use Unpacked::{BigInt, String};
        let (left, right) = (left.to_primitive(self, Hint::Number)?, right.to_primitive(self, Hint::Number)?);
        Ok(match (left.unpack(), right.unpack()) {
            (String(left), String(right)) => Some(left.units(self).compare(right.units(self))),
            (BigInt(left), BigInt(right)) => Some((*left.integer()).cmp(&right.integer())),
            (BigInt(left), String(right)) => {
                bigint::parse(right.units(self)).map(|right| (*left.integer()).cmp(&right))
            }
            (BigInt(left), _) => compare_with_number(&left.integer(), right.to_number(self)?),
            (_, BigInt(_)) => self.compare_others(right, left)?.map(Ordering::reverse),
            _ => left.to_number(self)?.partial_cmp(&right.to_number(self)?),
        })
    }
}
