//! Operators and conversions.

use std::cmp::Ordering;

use super::{Cache, Values};
use crate::abi::functions::MATH_FUNCTIONS;
use crate::builtins::regexp;
use crate::operators::{add, apply_to_integers, arithmetic, compare, loose_equal, unary};
use crate::semantics::{self, Arithmetic};
use crate::vm::context::Context;
use crate::vm::ending::stoppable;
use crate::vm::ops::Hint;
use crate::vm::string::{Str, Units};
use crate::vm::value::{Completion, Value};

macro_rules! binary_operators {
    ($($name:ident)*) => { exports! { $(
        fn $name(cx, left: Value, right: Value) -> Completion { arithmetic(cx, Arithmetic::$name, left, right) }
    )* } };
}

binary_operators!(Subtract Multiply Divide Remainder Power BitAnd BitOr BitXor ShiftLeft ShiftRight ShiftRightUnsigned);

macro_rules! comparisons {
    ($($name:ident $test:ident)*) => { exports! { $(
        fn $name(cx, left: Value, right: Value) -> Completion<bool> {
            Ok(compare(cx, left, right)?.is_some_and(Ordering::$test))
        }
    )* } };
}

comparisons!(Less is_lt LessEqual is_le Greater is_gt GreaterEqual is_ge);

exports!(@one FloatToWord [] [number: f64] i64, { semantics::to_word(number) });
exports!(@one FloatRemainder [] [dividend: f64, divisor: f64] f64, { semantics::remainder(dividend, divisor) });
exports!(@one FloatPower [] [base: f64, exponent: f64] f64, { semantics::power(base, exponent) });
exports!(@one FloatAngle [] [y: f64, x: f64] f64, { libm::atan2(y, x) });
exports!(@one FloatHypotenuse [] [x: f64, y: f64] f64, { semantics::hypotenuse(&[x, y]) });

exports!(@one FloatFunction [] [function: usize, number: f64] f64, { MATH[function](number) });

/// In the order of [`MATH_FUNCTIONS`].
const MATH: [fn(f64) -> f64; MATH_FUNCTIONS.len()] = {
    use libm::*;
    [acos, asin, atan, cbrt, cos, exp, log, log10, log2, sin, tan, tanh]
};

#[inline(never)]
extern "C" fn same_contents(cx: &mut Context, left: Value, right: Value) -> Value {
    stoppable(Value::THREW, || {
        // Compiled code puts a literal on the right, and tells from a hash that a string is not the next few literals either.
        match left.as_string().zip(right.as_string().filter(|literal| literal.is_interned())) {
            Some((string, literal)) => string.equals_interned(cx, literal).into(),
            None => cx.have_same_contents(left, right).into(),
        }
    })
}

exports! {
    fn Add(cx, left: Value, right: Value) -> Completion { add(cx, left, right) }
    fn LooseEqual(cx, left: Value, right: Value) -> Completion<bool> {
        if left.has_same_type(right) { Ok(cx.strict_equal(left, right)) } else { loose_equal(cx, left, right) }
    }
    fn StrictEqual(cx, left: Value, right: Value) -> Value {
        left.is_strictly(right).map_or_else(|| same_contents(cx, left, right), Value::from)
    }
    fn Negate(cx, value: Value) -> Completion { unary(cx, value, |x| -x, (Arithmetic::Multiply, -1)) }
    fn BitNot(cx, value: Value) -> Completion { unary(cx, value, |x| (!semantics::to_int32(x)).into(), (Arithmetic::BitXor, -1)) }
    fn Increment(cx, value: Value) -> Completion { unary(cx, value, |x| x + 1.0, (Arithmetic::Add, 1)) }
    fn Decrement(cx, value: Value) -> Completion { unary(cx, value, |x| x - 1.0, (Arithmetic::Subtract, 1)) }
    fn TypeOf(cx, value: Value) -> Value { value.type_name(cx).value() }
    fn ToNumber(cx, value: Value) -> Completion<f64> { value.to_number(cx) }
    fn ToNumeric(cx, value: Value) -> Completion { value.to_numeric(cx) }
    fn ToString(cx, value: Value) -> Completion<Str> { value.to_str(cx) }
    fn ToPropertyKey(cx, value: Value, owner: Value) -> Completion {
        if owner.is_nullish() { Ok(value) } else { value.to_primitive(cx, Hint::String) }
    }
    fn ToObject(cx, value: Value) -> Completion { value.to_object(cx).map(Value::from) }
    fn ToBoolean(_cx, value: Value) -> bool { value.is_truthy() }

    fn SloppyThis(cx, this: Value) -> Value {
        if this.is_nullish() { cx.realm.global().into() } else { this.to_object(cx).into() }
    }

    fn Concat(cx, count: usize, strings: Values) -> Completion<Str> {
        const LONGEST_COPIED: usize = 256;
        if let Some(other) = strings.take(count).iter().find(|part| part.as_string().is_none()) {
            return Err(other.is_not(cx, "a string"));
        }
        let mut parts = strings.take(count).iter().filter_map(|part| part.as_string());
        if parts.clone().map(Str::len).sum::<usize>() <= LONGEST_COPIED {
            return Str::join_with(cx, parts, Units::Latin1(&[]));
        }
        let empty = cx.names.empty.value().to_str(cx)?;
        parts.try_fold(empty, |joined, part| joined.concat(cx, part))
    }

    fn BigInt(cx, cache: Cache) -> Value {
        let digits = cache.name().value();
        cache.result_for(digits.bits()).unwrap_or_else(|| {
            let integer = digits.as_string().and_then(|digits| crate::vm::bigint::parse(cx, digits));
            let bigint = cx.bigint(integer.unwrap_or_default());
            cx.watches.fill_cache(cache, digits.bits(), bigint.bits());
            bigint
        })
    }

    fn BigIntOperator(cx, left: Value, right: Value, operator: usize) -> Value {
        use Arithmetic::*;
        let operator = [Add, Subtract, Multiply, BitAnd, BitOr, BitXor].into_iter().find(|&it| it as usize == operator);
        let (operator, (left, right)) = operator.zip(left.as_bigint().zip(right.as_bigint())).expect("guards have seen to that");
        let result = apply_to_integers(cx, operator, left, right);
        cx.bigint(result)
    }

    fn RegExp(cx, cache: Cache, flags: Value) -> Completion {
        let original = cache.result_for(flags.bits()).map(Ok).unwrap_or_else(|| {
            let original = regexp::create(cx, cache.name().value(), flags)?;
            cx.watches.fill_cache(cache, flags.bits(), original.bits());
            Ok(original)
        })?;
        Ok(regexp::copy(cx, original))
    }
}
