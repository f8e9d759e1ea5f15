//! [`Atomics`](https://tc39.es/ecma262/#sec-atomics-object). It is in this layer since `waitAsync` needs the event loop.

mod waiting;

use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::SeqCst};

use crate::abi::layout::ElementType::{self, *};
use crate::builtins::bigint::to_bigint;
use crate::builtins::binary::{self, View};
use crate::builtins::prelude::*;

pub static ATOMICS: Definition = Definition {
    methods: &[
        // https://tc39.es/ecma262/#sec-atomics.load
        Method::new("load", 2, |cx, call| {
            let place = Place::of(cx, call, Types::Integers)?;
            place.apply(cx, |_| None)
        }),
        // https://tc39.es/ecma262/#sec-atomics.store
        Method::new("store", 3, store),
        // https://tc39.es/ecma262/#sec-atomicreadmodifywrite
        Method::new("add", 3, |cx, call| modify(cx, call, u64::wrapping_add)),
        Method::new("sub", 3, |cx, call| modify(cx, call, u64::wrapping_sub)),
        Method::new("and", 3, |cx, call| modify(cx, call, |old, operand| old & operand)),
        Method::new("or", 3, |cx, call| modify(cx, call, |old, operand| old | operand)),
        Method::new("xor", 3, |cx, call| modify(cx, call, |old, operand| old ^ operand)),
        Method::new("exchange", 3, |cx, call| modify(cx, call, |_, operand| operand)),
        // https://tc39.es/ecma262/#sec-atomics.compareexchange
        Method::new("compareExchange", 4, |cx, call| {
            let place = Place::of(cx, call, Types::Integers)?;
            let expected = place.bits_of(cx, call.argument(2))?;
            let replacement = place.bits_of(cx, call.argument(3))?;
            place.apply(cx, |old| (old == expected).then_some(replacement))
        }),
        // https://tc39.es/ecma262/#sec-atomics.islockfree
        Method::new("isLockFree", 1, |cx, call| {
            Ok([1.0, 2.0, 4.0, 8.0].contains(&call.argument(0).to_integer(cx)?).into())
        }),
        // https://tc39.es/ecma262/#sec-atomics.wait
        Method::new("wait", 4, waiting::wait),
        // https://tc39.es/ecma262/#sec-atomics.waitasync
        Method::new("waitAsync", 4, waiting::wait_later),
        // https://tc39.es/ecma262/#sec-atomics.notify
        Method::new("notify", 3, waiting::notify),
        // https://tc39.es/proposal-atomics-microwait/#Atomics.pause
        Method::new("pause", 0, |cx, call| {
            if call.argument(0).defined().is_some_and(|count| count.as_number().is_none_or(|it| it.fract() != 0.0)) {
                return Err(cx.type_error("Atomics.pause takes undefined or an integral Number"));
            }
            std::hint::spin_loop();
            Ok(Value::UNDEFINED)
        }),
    ],
    tag: Some("Atomics"),
    ..Definition::EMPTY
};

/// The arrays that an operation takes.
#[derive(Clone, Copy, PartialEq)]
enum Types {
    Integers,
    Waitable,
    /// The same, in shared memory.
    SharedWaitable,
}

/// An element of a typed array.
struct Place<'a> {
    view: &'a View,
    ty: ElementType,
    index: usize,
}

impl Place<'_> {
    /// [ValidateAtomicAccessOnIntegerTypedArray](https://tc39.es/ecma262/#sec-validateatomicaccessonintegertypedarray)
    fn of(cx: &mut Context, call: &Call, types: Types) -> Completion<Self> {
        let array = call.argument(0);
        let suits = |view: &&View| match view.ty() {
            Int32 | BigInt64 => true,
            Uint8Clamped | Float16 | Float32 | Float64 => false,
            _ => types == Types::Integers,
        };
        let kind = if types == Types::Integers { "an integer" } else { "an int32 or BigInt64" };
        let unsuitable = |cx: &mut Context| cx.type_error_about(&format!("{{}} is not {kind} typed array."), array);
        let view = array.as_typed_array().filter(suits).ok_or_else(|| unsuitable(cx))?;
        let length = view.checked_len(cx)?;
        if types == Types::SharedWaitable && view.contents().block().is_none() {
            return Err(cx.type_error_about("{} is not a shared typed array.", array));
        }
        let index = binary::to_index(cx, call.argument(1), INVALID_INDEX)?;
        if index < length { Ok(Self { view, ty: view.ty(), index }) } else { Err(cx.range_error(INVALID_INDEX)) }
    }

    /// What a value is stored as, with nothing above the element's own bits.
    fn bits_of(&self, cx: &mut Context, value: Value) -> Completion<u64> {
        Ok(self.ty.encode(cx, value)? & (u64::MAX >> (64 - 8 * self.ty.size())))
    }

    /// Converting the arguments may have shrunk or detached the buffer, so this checks the index again.
    fn address(&self, cx: &mut Context) -> Completion<*mut u8> {
        let first = self.view.checked_bytes(cx)?.get(self.index * self.ty.size());
        first.map(Cell::as_ptr).ok_or_else(|| cx.range_error(INVALID_INDEX))
    }

    /// Changes the element in one step, unless the change gives nothing. It gives the bits that were there.
    fn update(&self, cx: &mut Context, change: impl Fn(u64) -> Option<u64>) -> Completion<u64> {
        let address = self.address(cx)?;
        macro_rules! as_atomic {
            ($atomic:ident) => {{
                // SAFETY: an element of this size is there, and is aligned since its buffer's start and its array's are.
                let element = unsafe { $atomic::from_ptr(address.cast()) };
                let (Ok(old) | Err(old)) = element.fetch_update(SeqCst, SeqCst, |old| change(old as _).map(|it| it as _));
                old as u64
            }};
        }
        Ok(match self.ty.size() {
            1 => as_atomic!(AtomicU8),
            2 => as_atomic!(AtomicU16),
            4 => as_atomic!(AtomicU32),
            _ => as_atomic!(AtomicU64),
        })
    }

    /// The same, but it gives the value.
    fn apply(&self, cx: &mut Context, change: impl Fn(u64) -> Option<u64>) -> Completion {
        self.update(cx, change).map(|old| self.ty.decode(cx, old))
    }
}

const INVALID_INDEX: &str = "Invalid atomic access index";

fn modify(cx: &mut Context, call: &Call, combine: fn(u64, u64) -> u64) -> Completion {
    let place = Place::of(cx, call, Types::Integers)?;
    let operand = place.bits_of(cx, call.argument(2))?;
    place.apply(cx, |old| Some(combine(old, operand)))
}

/// It gives the integer that it was asked to store, and not what fits of that.
fn store(cx: &mut Context, call: &Call) -> Completion {
    let place = Place::of(cx, call, Types::Integers)?;
    let value = match place.ty {
        BigInt64 | BigUint64 => to_bigint(cx, call.argument(2))?.into(),
        _ => (call.argument(2).to_integer(cx)? + 0.0).into(),
    };
    let bits = place.bits_of(cx, value)?;
    place.update(cx, |_| Some(bits)).and(Ok(value))
}
