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
        unary!("abs", f64::abs),
        unary!("acos", libm::acos),
        unary!("acosh", libm::acosh),
        unary!("asin", libm::asin),
        unary!("asinh", libm::asinh),
        unary!("atan", libm::atan),
        unary!("atanh", libm::atanh),
        binary!("atan2", libm::atan2),
        unary!("ceil", f64::ceil),
        unary!("cbrt", libm::cbrt),
        unary!("expm1", libm::expm1),
        unary!("clz32", |x| semantics::to_int32(x).leading_zeros().into()),
        unary!("cos", libm::cos),
        unary!("cosh", libm::cosh),
        unary!("exp", libm::exp),
        unary!("floor", f64::floor),
        unary!("fround", |x| (x as f32).into()),
        unary!("f16round", |x| super::binary::to_float16(x).to_f64()),
        Method::new("hypot", 2, hypot),
        binary!("imul", |x, y| semantics::to_int32(x).wrapping_mul(semantics::to_int32(y)).into()),
        unary!("log", libm::log),
        unary!("log1p", libm::log1p),
        unary!("log2", libm::log2),
        unary!("log10", libm::log10),
        Method::new("max", 2, |cx, call| extreme(cx, call, f64::NEG_INFINITY, std::cmp::Ordering::is_gt)),
        Method::new("min", 2, |cx, call| extreme(cx, call, f64::INFINITY, std::cmp::Ordering::is_lt)),
        binary!("pow", semantics::power),
        Method::new("random", 0, |_, _| Ok(random().into())),
        unary!("round", semantics::round),
        unary!("sign", |x: f64| if x == 0.0 { x } else { x.signum() }),
        unary!("sin", libm::sin),
        unary!("sinh", libm::sinh),
        unary!("sqrt", f64::sqrt),
        unary!("tan", libm::tan),
        unary!("tanh", libm::tanh),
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

/// Scales by the largest term, and adds the squares with Kahan's compensation.
fn hypot(cx: &mut Context, call: &Call) -> Completion {
    let terms: Vec<f64> = call.arguments.iter().map(|term| Ok(term.to_number(cx)?.abs())).collect::<Completion<_>>()?;
    let largest = terms.iter().fold(0.0, |largest: f64, &term| largest.max(term));
    if largest.is_infinite() || terms.iter().all(|&term| term == 0.0) {
        return Ok(largest.into());
    }
    let (sum, _) = terms.iter().fold((0.0, 0.0), |(sum, lost): (f64, f64), term| {
        let square = (term / largest) * (term / largest) - lost;
        (sum + square, ((sum + square) - sum) - square)
    });
    Ok((sum.sqrt() * largest).into())
}

/// SplitMix64, seeded by the system.
fn random() -> f64 {
    thread_local!(static STATE: Cell<u64> = Cell::new(RandomState::new().hash_one(0)));
    STATE.set(STATE.get().wrapping_add(0x9E37_79B9_7F4A_7C15));
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    let bits = mix(mix(mix(STATE.get(), 30, 0xBF58_476D_1CE4_E5B9), 27, 0x94D0_49BB_1331_11EB), 31, 1);
    (bits >> 11) as f64 / (1u64 << 53) as f64
}
