//! Which built-in class an object is of, whatever its prototype says.

use crate::abi::data::FunctionKind;
use crate::builtins::arguments::Arguments;
use crate::builtins::async_generator::AsyncGenerator;
use crate::builtins::binary::{Buffer, View};
use crate::builtins::collections::{Collection, WeakTable};
use crate::builtins::date::Date;
use crate::builtins::error::ErrorData;
use crate::builtins::generator::Generator;
use crate::builtins::iterator::Cursor;
use crate::builtins::namespace::Namespace;
use crate::builtins::prelude::*;
use crate::builtins::promise::Promise;
use crate::builtins::regexp::RegExp;
use crate::vm::object::proxy::Proxy;
use crate::vm::object::wrapper::Wrapper;

pub fn class_of(object: Object) -> Option<&'static str> {
    fn named<T: Payload>(object: Object, name: &'static str) -> Option<&'static str> {
        object.payload::<T>().and(Some(name))
    }
    let of_function = |function: Function| match function.info()?.kind {
        FunctionKind::Async => Some("AsyncFunction"),
        FunctionKind::Generator => Some("GeneratorFunction"),
        FunctionKind::AsyncGenerator => Some("AsyncGeneratorFunction"),
        _ => None,
    };
    let of_wrapper = |wrapper: &Wrapper| match wrapper.0.unpack() {
        Unpacked::Number(_) => "Number",
        Unpacked::String(_) => "String",
        Unpacked::Boolean(_) => "Boolean",
        Unpacked::BigInt(_) => "BigInt",
        _ => "Symbol",
    };
    let candidates = [
        object.as_function().and_then(of_function),
        object.payload().map(of_wrapper),
        object.payload().map(|view: &View| view.element.map_or("DataView", |element| element.constructor_name())),
        object.payload().map(|it: &Collection| if it.is_map { "Map" } else { "Set" }),
        object.payload().map(|it: &WeakTable| if it.is_map { "WeakMap" } else { "WeakSet" }),
        object.payload().map(|cursor: &Cursor| Builtin::ALL[cursor.class as usize].0),
        named::<Arguments>(object, "Arguments"),
        named::<AsyncGenerator>(object, "AsyncGenerator"),
        object.payload().map(|it: &Buffer| if it.block().is_some() { "SharedArrayBuffer" } else { "ArrayBuffer" }),
        named::<Date>(object, "Date"),
        named::<ErrorData>(object, "Error"),
        named::<Generator>(object, "Generator"),
        named::<Namespace>(object, "Module"),
        named::<Promise>(object, "Promise"),
        named::<Proxy>(object, "Proxy"),
        named::<RegExp>(object, "RegExp"),
    ];
    candidates.into_iter().flatten().next()
}
