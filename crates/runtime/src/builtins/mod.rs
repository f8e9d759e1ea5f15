//! The built-in objects of ECMAScript, one module each, and those that its larger constructs compile to calls of.

pub mod arguments;
pub mod array;
pub mod async_generator;
pub mod bigint;
pub mod binary;
pub mod boolean;
pub mod collections;
pub mod coroutine;
pub mod date;
pub mod decorators;
pub mod disposal;
pub mod error;
mod error_stack;
pub mod function;
pub mod generator;
pub mod global;
pub mod intrinsic;
pub mod iteration;
pub mod iterator;
pub mod iterator_helpers;
pub mod json;
pub mod math;
pub mod missing;
pub mod namespace;
pub mod number;
pub mod object;
pub mod promise;
pub mod proxy;
pub mod reflect;
pub mod regexp;
pub mod scopes;
pub mod self_hosted;
pub mod string;
pub mod symbol;
pub mod uri;

use crate::vm::object::Method;

/// What the built-ins' modules all use.
pub mod prelude {
    pub use std::cell::{Cell, RefCell};

    pub use crate::builtins::iteration::Iteration;
    pub(crate) use crate::gc::trace_fields;
    pub use crate::vm::builtin::Builtin;
    pub use crate::vm::context::Context;
    pub use crate::vm::extension::Extension;
    pub use crate::vm::key::{IntoKey, Key};
    pub use crate::vm::object::{Array, Call, Descriptor, Exotic, Flags, Function, Method, Object, Payload, Property};
    pub use crate::vm::realm::Definition;
    pub use crate::vm::string::{Str, StringBuilder, Units};
    pub use crate::vm::value::{Completion, Thrown, Unpacked, Value};
}

/// The getter that makes a class its own species.
///
/// <https://tc39.es/ecma262/#sec-get-array-%symbol.species%>
const SPECIES: Method = Method::new("get [Symbol.species]", 0, |_, call| Ok(call.this));
