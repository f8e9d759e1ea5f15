//! The types of SSA values.

use pliron::context::Context;
use pliron::derive::pliron_type;
use pliron::r#type::TypeHandle;
use serde::{Deserialize, Serialize};

macro_rules! types {
    ($($(#[doc = $doc:literal])+ $variant:ident $ty:ident $name:literal;)*) => {
        /// One of our own types.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Type { $($(#[doc = $doc])+ $variant,)* }

        impl Type {
            /// Every type.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The pliron type of each, in order.
            pub(crate) fn handles(context: &Context) -> Vec<TypeHandle> {
                vec![$($ty::get(context).into(),)*]
            }
        }

        $(
            $(#[doc = $doc])+
            #[pliron_type(name = $name, format, generate_get = true, verifier = "succ")]
            #[derive(Hash, PartialEq, Eq, Debug)]
            pub struct $ty;
        )*
    };
}

types! {
    /// Any value of the language, or the `empty` marker.
    Value ValueType "ts.value";
    /// A mutable binding, which closures can share.
    Variable VariableType "ts.variable";
    /// An iteration in progress. It is used only as an operand, never passed to a block or stored.
    Iteration IterationType "ts.iteration";
    /// An unboxed number.
    Float FloatType "machine.float";
    /// Four unboxed numbers.
    Vector VectorType "machine.vector";
    /// A 64-bit integer.
    Int IntType "low.int";
    /// A truth value.
    Bool BoolType "low.bool";
    /// An address.
    Pointer PointerType "low.pointer";
    /// The state from which generic code can take over when a guard fails.
    Checkpoint CheckpointType "low.checkpoint";
}
