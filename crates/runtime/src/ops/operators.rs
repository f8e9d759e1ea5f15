//! The arithmetic operators and `instanceof`, on any values.

use num_traits::{Signed, ToPrimitive, Zero};

use super::Hint;
use crate::bigint::Integer;
use crate::builtins::function;
use crate::context::Context;
use crate::semantics::Arithmetic;
use crate::value::{Completion, Value};

/// The most bits that a bigint can have, as in V8.
const MOST_BITS: u64 = 1 << 30;

impl Context {
    #[inline]
    pub fn arithmetic(&mut self, operator: Arithmetic, left: Value, right: Value) -> Completion {
        match left.as_number().zip(right.as_number()) {
            Some((left, right)) => Ok(operator.apply(left, right).into()),
            None => self.converting_arithmetic(operator, left, right),
        }
    }

    /// `left + right`.
    #[inline]
    pub fn add(&mut self, left: Value, right: Value) -> Completion {
        match left.as_string().zip(right.as_string()) {
            Some((left, right)) => left.concat(self, right).map(Value::from),
            None => self.arithmetic(Arithmetic::Add, left, right),
        }
    }

    #[inline(never)]
    fn converting_arithmetic(&mut self, operator: Arithmetic, mut left: Value, mut right: Value) -> Completion {
        if operator == Arithmetic::Add {
            (left, right) = (left.to_primitive(self, Hint::Default)?, right.to_primitive(self, Hint::Default)?);
            if left.as_string().or(right.as_string()).is_some() {
                let (left, right) = (left.to_str(self)?, right.to_str(self)?);
                return Ok(left.concat(self, right)?.into());
            }
        }
        let (left, right) = (left.to_numeric(self)?, right.to_numeric(self)?);
        match (left.as_bigint(), right.as_bigint()) {
            (None, None) => self.arithmetic(operator, left, right),
            (Some(left), Some(right)) => {
                let result = self.bigint_arithmetic(operator, &left.integer(), &right.integer())?;
                Ok(self.bigint(result))
            }
            _ => Err(self.type_error("Cannot mix BigInt and other types, use explicit conversions")),
        }
    }

    fn bigint_arithmetic(&mut self, operator: Arithmetic, left: &Integer, right: &Integer) -> Completion<Integer> {
        use Arithmetic::*;
        let count = right.magnitude().to_u64().unwrap_or(u64::MAX);
        let shifts_left = (operator == ShiftLeft) != right.is_negative();
        let bits = match operator {
            Multiply => left.bits() + right.bits(),
            Power if !right.is_negative() => left.bits().saturating_sub(1).saturating_mul(count),
            ShiftLeft | ShiftRight if shifts_left && !left.is_zero() => left.bits().saturating_add(count),
            _ => 0,
        };
        Ok(match operator {
            _ if bits > MOST_BITS => return Err(self.range_error("Maximum BigInt size exceeded")),
            Divide | Remainder if right.is_zero() => return Err(self.range_error("Division by zero")),
            Power if right.is_negative() => return Err(self.range_error("Exponent must be non-negative")),
            ShiftRightUnsigned => return Err(self.type_error("BigInts have no unsigned right shift, use >> instead")),
            Add => left + right,
            Subtract => left - right,
            Multiply => left * right,
            Divide => left / right,
            Remainder => left % right,
            Power => num_traits::Pow::pow(left, right.magnitude()),
            BitAnd => left & right,
            BitOr => left | right,
            BitXor => left ^ right,
            ShiftLeft | ShiftRight if shifts_left => left << count,
            ShiftLeft | ShiftRight => left >> count.min(left.bits()),
        })
    }

    /// Applies a unary operator to the value after ToNumeric.
    #[inline]
    pub fn unary(&mut self, value: Value, on_number: fn(f64) -> f64, on_bigint: fn(&Integer) -> Integer) -> Completion {
        let numeric = value.to_numeric(self)?;
        match numeric.as_bigint() {
            Some(bigint) => Ok(self.bigint(on_bigint(&bigint.integer()))),
            None => Ok(on_number(numeric.to_number(self)?).into()),
        }
    }

    /// `value instanceof target`.
    pub fn instance_of(&mut self, value: Value, target: Value) -> Completion<bool> {
        if !target.is_object() {
            return Err(self.type_error("Right-hand side of 'instanceof' is not an object"));
        }
        match self.get_method(target, self.symbols.has_instance)? {
            Some(test) if function::is_usual_has_instance(test) => function::ordinary_has_instance(self, target, value),
            Some(test) => Ok(self.call(test, target, &[value])?.is_truthy()),
            None if target.is_callable() => function::ordinary_has_instance(self, target, value),
            None => Err(self.type_error("Right-hand side of 'instanceof' is not callable")),
        }
    }
}
