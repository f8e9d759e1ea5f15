//! [Math](https://tc39.es/ecma262/#sec-math-object).

use std::f64::consts;
use std::hash::{BuildHasher, RandomState};

use super::prelude::*;
use crate::semantics;

macro_rules! unary {
    ($name:literal, $function:expr) => {
        Method::new($name, 1, |cx, call| Ok(Value::number($function(call.argument(0).to_number(cx)?))))
    };
}

macro_rules! binary {
    ($name:literal, $function:expr) => {
        Method::new($name, 2, |cx, call| {
            Ok(Value::number($function(call.argument(0).to_number(cx)?, call.argument(1).to_number(cx)?)))
        })
    };
}

// The transcendental functions are fdlibm's, as V8's are, so that the last bit agrees.
pub static MATH: Definition = Definition {
    statics: &[
        // https://tc39.es/ecma262/#sec-math.abs
        unary!("abs", f64::abs),
        // https://tc39.es/ecma262/#sec-math.acos
        unary!("acos", libm::acos),
        // https://tc39.es/ecma262/#sec-math.acosh
        unary!("acosh", libm::acosh),
        // https://tc39.es/ecma262/#sec-math.asin
        unary!("asin", libm::asin),
        // https://tc39.es/ecma262/#sec-math.asinh
        unary!("asinh", libm::asinh),
        // https://tc39.es/ecma262/#sec-math.atan
        unary!("atan", libm::atan),
        // https://tc39.es/ecma262/#sec-math.atanh
        unary!("atanh", libm::atanh),
        // https://tc39.es/ecma262/#sec-math.atan2
        binary!("atan2", libm::atan2),
        // https://tc39.es/ecma262/#sec-math.ceil
        unary!("ceil", f64::ceil),
        // https://tc39.es/ecma262/#sec-math.cbrt
        unary!("cbrt", libm::cbrt),
        // https://tc39.es/ecma262/#sec-math.expm1
        unary!("expm1", libm::expm1),
        // https://tc39.es/ecma262/#sec-math.clz32
        unary!("clz32", |x| semantics::to_int32(x).leading_zeros().into()),
        // https://tc39.es/ecma262/#sec-math.cos
        unary!("cos", libm::cos),
        // https://tc39.es/ecma262/#sec-math.cosh
        unary!("cosh", libm::cosh),
        // https://tc39.es/ecma262/#sec-math.exp
        unary!("exp", libm::exp),
        // https://tc39.es/ecma262/#sec-math.floor
        unary!("floor", f64::floor),
        // https://tc39.es/ecma262/#sec-math.fround
        unary!("fround", |x| (x as f32).into()),
        // https://tc39.es/ecma262/#sec-math.f16round
        unary!("f16round", |x| super::binary::to_float16(x).to_f64()),
        // https://tc39.es/ecma262/#sec-math.hypot
        Method::new("hypot", 2, hypot),
        // https://tc39.es/ecma262/#sec-math.imul
        binary!("imul", |x, y| semantics::to_int32(x).wrapping_mul(semantics::to_int32(y)).into()),
        // https://tc39.es/ecma262/#sec-math.log
        unary!("log", libm::log),
        // https://tc39.es/ecma262/#sec-math.log1p
        unary!("log1p", libm::log1p),
        // https://tc39.es/ecma262/#sec-math.log2
        unary!("log2", libm::log2),
        // https://tc39.es/ecma262/#sec-math.log10
        unary!("log10", libm::log10),
        // https://tc39.es/ecma262/#sec-math.max
        Method::new("max", 2, |cx, call| extreme(cx, call, f64::NEG_INFINITY, std::cmp::Ordering::is_gt)),
        // https://tc39.es/ecma262/#sec-math.min
        Method::new("min", 2, |cx, call| extreme(cx, call, f64::INFINITY, std::cmp::Ordering::is_lt)),
        // https://tc39.es/ecma262/#sec-math.pow
        binary!("pow", semantics::power),
        // https://tc39.es/ecma262/#sec-math.random
        Method::new("random", 0, |_, _| Ok(random().into())),
        // https://tc39.es/ecma262/#sec-math.round
        unary!("round", semantics::round),
        // https://tc39.es/ecma262/#sec-math.sign
        unary!("sign", |x: f64| if x == 0.0 { x } else { x.signum() }),
        // https://tc39.es/ecma262/#sec-math.sin
        unary!("sin", libm::sin),
        // https://tc39.es/ecma262/#sec-math.sinh
        unary!("sinh", libm::sinh),
        // https://tc39.es/ecma262/#sec-math.sqrt
        unary!("sqrt", f64::sqrt),
        // https://tc39.es/ecma262/#sec-math.tan
        unary!("tan", libm::tan),
        // https://tc39.es/ecma262/#sec-math.tanh
        unary!("tanh", libm::tanh),
        // https://tc39.es/ecma262/#sec-math.trunc
        unary!("trunc", f64::trunc),
    ],
    tag: Some("Math"),
    finish: |cx, made| {
        let constants = [
            ("E", consts::E),
            ("LN10", consts::LN_10),
            ("LN2", consts::LN_2),
            ("LOG10E", consts::LOG10_E),
            ("LOG2E", consts::LOG2_E),
            ("PI", consts::PI),
            ("SQRT1_2", consts::FRAC_1_SQRT_2),
            ("SQRT2", consts::SQRT_2),
        ];
        constants.into_iter().for_each(|(name, value)| made.constructor.put(cx, name, value, Flags::NONE));
    },
    ..Definition::EMPTY
};

fn extreme(cx: &mut Context, call: &Call, mut best: f64, beats: fn(std::cmp::Ordering) -> bool) -> Completion {
    for argument in call.arguments {
        let number = argument.to_number(cx)?;
        if !best.is_nan() && (number.is_nan() || beats(number.total_cmp(&best))) {
            best = number;
        }
    }
    Ok(best.into())
}

fn hypot(cx: &mut Context, call: &Call) -> Completion {
    let length = match *call.arguments {
        [x, y] => semantics::hypotenuse(&[x.to_number(cx)?, y.to_number(cx)?]),
        [x, y, z] => semantics::hypotenuse(&[x.to_number(cx)?, y.to_number(cx)?, z.to_number(cx)?]),
        ref terms => {
            semantics::hypotenuse(&terms.iter().map(|term| term.to_number(cx)).collect::<Completion<Vec<_>>>()?)
        }
    };
    Ok(length.into())
}

/// SplitMix64, seeded by the system.
fn random() -> f64 {
    thread_local!(static STATE: Cell<u64> = Cell::new(RandomState::new().hash_one(0)));
    STATE.set(STATE.get().wrapping_add(0x9E37_79B9_7F4A_7C15));
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    let bits = mix(mix(mix(STATE.get(), 30, 0xBF58_476D_1CE4_E5B9), 27, 0x94D0_49BB_1331_11EB), 31, 1);
    (bits >> 11) as f64 / (1u64 << 53) as f64
}
