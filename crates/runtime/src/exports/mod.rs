//! The functions that compiled code calls: one for each row of [`RuntimeFn`], which
//! says what it does. A function that disagrees with its row does not compile.
//!
//! The commonest are *stubs*: they have their usual cases inline and leave the rest to a tail call, so that they need to
//! save no registers. That is why their slow halves return a plain value, as they do themselves.
#![allow(non_snake_case)]

use crate::abi::data::{PropertyCache, Slice};
use crate::abi::functions::{AbiType, RuntimeFn, Signature, address_of};
use crate::vm::value::{Completion, Value};

impl RuntimeFn {
    /// Where the function is in this process.
    pub fn address(self) -> usize {
        address_of!(self)
    }
}

/// A Rust type that travels in one register.
pub trait Machine {
    const TYPE: AbiType;
}

macro_rules! machine_types {
    ($($ty:ty => $abi:ident),*) => { $(impl Machine for $ty { const TYPE: AbiType = AbiType::$abi; })* };
}

machine_types!(Value => Value, usize => Int, i64 => Int, f64 => Float, () => Void, Values => Pointer, *mut u64 => Pointer);

impl<T> Machine for &T {
    const TYPE: AbiType = AbiType::Pointer;
}

type Cache = &'static PropertyCache;

/// Where compiled code has put some values.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Values(*mut Value);

impl Values {
    #[inline]
    pub fn of(values: &[Value]) -> Self {
        Self(values.as_ptr().cast_mut())
    }

    #[inline]
    fn take<'a>(self, length: usize) -> &'a [Value] {
        Slice { start: self.0, length }.items()
    }
}

/// What an exported function's body gives, and how that is returned.
pub trait Outcome {
    type Returned: Machine;

    /// What is returned if the body gives up. Compiled code that does not look for this polls before it uses a result.
    const STOPPED: Self::Returned;

    fn returned(self) -> Self::Returned;
}

impl<T: Into<Value>> Outcome for Completion<T> {
    type Returned = Value;

    const STOPPED: Value = Value::THREW;

    #[inline]
    fn returned(self) -> Value {
        self.into()
    }
}

macro_rules! plain_outcomes {
    ($($ty:ty => $returned:ty, $stopped:expr;)*) => {$(
        impl Outcome for $ty {
            type Returned = $returned;

            const STOPPED: $returned = $stopped;

            #[inline]
            fn returned(self) -> $returned {
                self.into()
            }
        }
    )*};
}

plain_outcomes! {
    Value => Value, Value::THREW;
    bool => usize, 0;
    usize => usize, 0;
    i64 => i64, 0;
    f64 => f64, 0.0;
    () => (), ();
}

const fn agrees(signature: &Signature, parameters: &[AbiType], result: AbiType) -> bool {
    let mut same = signature.parameters.len() == parameters.len() && signature.result as u8 == result as u8;
    let mut index = 0;
    while same && index < parameters.len() {
        same = signature.parameters[index] as u8 == parameters[index] as u8;
        index += 1;
    }
    same
}

macro_rules! exports {
    ($(fn $name:ident($cx:ident $(, $parameter:ident: $ty:ty)*) -> $outcome:ty $body:block)*) => {$(
        exports!(@one $name [$cx: &mut $crate::vm::context::Context,] [$($parameter: $ty),*] $outcome, $body);
    )*};
    (@one $name:ident [$($cx:tt)*] [$($parameter:ident: $ty:ty),*] $outcome:ty, $body:block) => {
        #[unsafe(export_name = concat!("tsir_", stringify!($name)))]
        pub extern "C" fn $name($($cx)* $($parameter: $ty),*) -> <$outcome as super::Outcome>::Returned {
            #[allow(unused_mut)]
            let mut body = || -> $outcome { $body };
            $crate::vm::ending::stoppable(<$outcome as super::Outcome>::STOPPED, || super::Outcome::returned(body()))
        }

        const _: () = assert!(super::agrees(
            $crate::abi::functions::RuntimeFn::$name.signature(),
            &[$(<$ty as super::Machine>::TYPE),*],
            <<$outcome as super::Outcome>::Returned as super::Machine>::TYPE,
        ));
    };
}

mod collections;
mod control;
mod creation;
mod elements;
mod native;
mod operators;
mod properties;
mod slow_paths;
mod tables;
#[cfg(test)]
mod tests;
mod units;

pub use collections::*;
pub use control::*;
pub use creation::*;
pub use elements::*;
pub use native::*;
pub use operators::*;
pub use properties::*;
pub use slow_paths::*;
pub use tables::*;
pub use units::load_unit;
