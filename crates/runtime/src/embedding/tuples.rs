//! Tuples as lists of arguments.
// The traits are sealed by methods whose types no other crate can name.

use serde::Serialize;
use serde::de::DeserializeOwned;
use ts_rs::TS;

use super::declarations::Types;
use super::deserialize::from_value;
use super::error::Failure;
use super::serialize::to_value;
use crate::vm::context::Context;
use crate::vm::value::{Completion, Value};

/// What a function of the program is called with: a tuple of up to eight values that serde can serialize.
pub trait Arguments {
    #[doc(hidden)]
    fn with(&self, cx: &mut Context, call: impl FnOnce(&mut Context, &[Value]) -> Completion)
    -> Result<Value, Failure>;
}

/// What a function of the host is called with: a tuple of up to eight values that serde can deserialize. An argument
/// that is left out is `undefined`, which suits an `Option`, and further ones are ignored.
pub trait Parameters: Sized {
    #[doc(hidden)]
    fn read(cx: &mut Context, arguments: &[Value]) -> Result<Self, Failure>;
}

/// [`Parameters`] whose types can be declared to TypeScript.
pub trait TypedParameters: Parameters {
    /// Each one's type, and whether that is an `Option`.
    #[doc(hidden)]
    fn describe(types: &mut Types) -> Vec<(String, bool)>;
}

#[cold]
fn in_argument(failure: Failure, index: usize) -> Failure {
    failure.within(format_args!("arguments[{index}]"))
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Serialize),*> Arguments for ($($part,)*) {
            #[inline]
            fn with(&self, cx: &mut Context, call: impl FnOnce(&mut Context, &[Value]) -> Completion) -> Result<Value, Failure> {
                let arguments = [$(to_value(cx, &self.$index).map_err(|it| in_argument(it, $index))?),*];
                Ok(call(cx, &arguments)?)
            }
        }

        impl<$($part: DeserializeOwned),*> Parameters for ($($part,)*) {
            #[inline]
            fn read(_cx: &mut Context, _arguments: &[Value]) -> Result<Self, Failure> {
                let _at = |index: usize| _arguments.get(index).copied().unwrap_or_default();
                Ok(($(from_value::<$part>(_cx, _at($index)).map_err(|it| in_argument(it, $index))?,)*))
            }
        }

        impl<$($part: DeserializeOwned + TS + 'static),*> TypedParameters for ($($part,)*) {
            fn describe(_types: &mut Types) -> Vec<(String, bool)> {
                vec![$((_types.name::<$part>(), $part::IS_OPTION)),*]
            }
        }
    )*};
}

tuples! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
