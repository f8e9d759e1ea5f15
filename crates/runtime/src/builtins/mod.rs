//! The built-in objects, one module each.

pub mod arguments;
pub mod array;
pub mod async_generator;
mod bigint;
pub mod binary;
mod boolean;
mod call_site;
mod checks;
mod clone;
pub mod collections;
mod console;
pub mod date;
mod disposal;
pub mod error;
mod error_stack;
pub mod function;
pub mod generator;
mod global;
pub mod inspect;
mod iterator;
mod iterator_helpers;
mod json;
pub mod library;
mod math;
mod missing;
pub mod namespace;
mod number;
pub mod object;
pub mod process;
pub mod promise;
pub mod proxy;
mod reflect;
pub mod regexp;
pub mod string;
mod support;
mod symbol;
pub mod timers;
mod uri;
pub mod wrapper;

use crate::object::{Call, Flags, Method};
use crate::realm::Definition;

/// What the built-ins' modules all use.
pub mod prelude {
    pub use std::cell::{Cell, RefCell};

    pub use super::Builtin;
    pub use crate::context::Context;
    pub(crate) use crate::gc::trace_fields;
    pub use crate::key::{IntoKey, Key};
    pub use crate::object::{Array, Call, Descriptor, Exotic, Flags, Function, Method, Object, Payload, Property};
    pub use crate::ops::Iteration;
    pub use crate::realm::Definition;
    pub use crate::string::{Str, StringBuilder, Units};
    pub use crate::value::{Completion, Thrown, Unpacked, Value};
}

macro_rules! builtins {
    ($($name:ident $definition:path,)* $([$part:ident: $($other:ident $its:path,)*])*) => {
        /// A built-in class or namespace.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Builtin { $($name,)* $($($other,)*)* }

        $(pub const $part: &[(Builtin, &Definition)] = &[$((Builtin::$other, &$its),)*];)*

        impl Builtin {
            /// Each one, with its name.
            pub const ALL: &[(&str, Self)] = &[$((stringify!($name), Self::$name),)* $($((stringify!($other), Self::$other),)*)*];

            /// Its definition, unless that is in a part which the program has not linked.
            #[inline]
            pub fn linked(self, cx: &crate::context::Context) -> Option<&'static Definition> {
                match self {
                    $(Self::$name => Some(&$definition),)*
                    _ => cx.parts.iter().flat_map(|part| part.classes).find(|class| class.0 == self).map(|class| class.1),
                }
            }

            #[inline]
            pub fn definition(self, cx: &crate::context::Context) -> &'static Definition {
                self.linked(cx).expect("a program links the parts that it can reach")
            }
        }
    };
}

builtins! {
    Object object::OBJECT,
    Function function::FUNCTION,
    Array array::ARRAY,
    String string::STRING,
    Number number::NUMBER,
    Boolean boolean::BOOLEAN,
    Symbol symbol::SYMBOL,
    BigInt bigint::BIGINT,
    Error error::ERROR,
    TypeError error::TYPE_ERROR,
    RangeError error::RANGE_ERROR,
    ReferenceError error::REFERENCE_ERROR,
    SyntaxError error::SYNTAX_ERROR,
    EvalError error::EVAL_ERROR,
    UriError error::URI_ERROR,
    AggregateError error::AGGREGATE_ERROR,
    SuppressedError error::SUPPRESSED_ERROR,
    CallSite call_site::CALL_SITE,
    Iterator iterator::ITERATOR,
    AsyncIterator iterator::ASYNC_ITERATOR,
    ArrayIterator iterator::ARRAY_ITERATOR,
    StringIterator iterator::STRING_ITERATOR,
    MapIterator iterator::MAP_ITERATOR,
    SetIterator iterator::SET_ITERATOR,
    RegExpStringIterator iterator::REGEXP_STRING_ITERATOR,
    Generator generator::GENERATOR,
    GeneratorFunction generator::GENERATOR_FUNCTION,
    AsyncFunction function::ASYNC_FUNCTION,
    AsyncGenerator async_generator::ASYNC_GENERATOR,
    AsyncGeneratorFunction async_generator::ASYNC_GENERATOR_FUNCTION,
    AsyncFromSyncIterator generator::ASYNC_FROM_SYNC_ITERATOR,
    Promise promise::PROMISE,
    Map collections::MAP,
    Set collections::SET,
    WeakMap collections::WEAK_MAP,
    WeakSet collections::WEAK_SET,
    Math math::MATH,
    Console console::CONSOLE,
    Process process::PROCESS,
    Performance timers::PERFORMANCE,
    Timeout timers::TIMEOUT,
    Immediate timers::IMMEDIATE,
    IteratorHelper iterator_helpers::ITERATOR_HELPER,

    // Those that are linked only with one of the `parts`.
    [BINARY:
        ArrayBuffer binary::ARRAY_BUFFER,
        DataView binary::DATA_VIEW,
        TypedArray binary::TYPED_ARRAY,
        Int8Array binary::INT8_ARRAY,
        Uint8Array binary::UINT8_ARRAY,
        Uint8ClampedArray binary::UINT8_CLAMPED_ARRAY,
        Int16Array binary::INT16_ARRAY,
        Uint16Array binary::UINT16_ARRAY,
        Int32Array binary::INT32_ARRAY,
        Uint32Array binary::UINT32_ARRAY,
        Float16Array binary::FLOAT16_ARRAY,
        Float32Array binary::FLOAT32_ARRAY,
        Float64Array binary::FLOAT64_ARRAY,
        BigInt64Array binary::BIG_INT64_ARRAY,
        BigUint64Array binary::BIG_UINT64_ARRAY,
    ]
    [DATES: Date date::DATE,]
    [JSON: Json json::JSON,]
    [LIBRARIES: Libraries crate::libraries::LIBRARIES,]
    [LOADER: Modules support::MODULES,]
    [NATIVE: Native crate::native::NATIVE, Reference crate::native::REFERENCE,]
    [PATTERNS: RegExp regexp::REGEXP,]
    [RARITIES:
        WeakRef collections::WEAK_REF,
        FinalizationRegistry collections::FINALIZATION_REGISTRY,
        Proxy proxy::PROXY,
        Reflect reflect::REFLECT,
        DisposableStack disposal::DISPOSABLE_STACK,
        AsyncDisposableStack disposal::ASYNC_DISPOSABLE_STACK,
        Using disposal::USING,
        Decorators support::DECORATORS,
        Scopes support::SCOPES,
    ]
    [TYPESCRIPT: Library library::LIBRARY,]
}

/// What a property of the global object holds at first.
pub enum Global {
    Builtin(Builtin),
    Function(Method),
}

const fn function(name: &'static str, length: u8, run: crate::object::NativeFn) -> (&'static str, Global) {
    (name, Global::Function(Method::new(name, length, run)))
}

macro_rules! globals {
    ($($same:ident)*; $($name:literal $builtin:ident)*; $($function:expr,)*) => {
        &[
            $((stringify!($same), Global::Builtin(Builtin::$same)),)*
            $(($name, Global::Builtin(Builtin::$builtin)),)*
            $($function,)*
        ]
    };
}

/// The attributes of a global. Those of the web's that are not classes are enumerable, unlike the language's own.
pub fn flags_of_global(name: &str) -> Flags {
    const ENUMERABLE: &str = "atob btoa clearImmediate clearInterval clearTimeout crypto navigator performance \
        queueMicrotask setImmediate setInterval setTimeout structuredClone";
    if ENUMERABLE.split(' ').any(|it| it == name) { Flags::DATA } else { Flags::HIDDEN }
}

pub static GLOBALS: &[(&str, Global)] = globals! {
    Object Function Array String Number Boolean Symbol BigInt RegExp Error TypeError RangeError ReferenceError
    SyntaxError EvalError AggregateError SuppressedError Iterator Promise Map Set WeakMap WeakSet Proxy Reflect Math
    DisposableStack AsyncDisposableStack Date ArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array
    Uint16Array Int32Array Uint32Array Float16Array Float32Array Float64Array BigInt64Array BigUint64Array WeakRef
    FinalizationRegistry;
    "URIError" UriError "JSON" Json "console" Console "process" Process "performance" Performance;
    function("parseInt", 2, global::parse_int),
    function("parseFloat", 1, global::parse_float),
    function("isNaN", 1, |cx, call| Ok(call.argument(0).to_number(cx)?.is_nan().into())),
    function("isFinite", 1, |cx, call| Ok(call.argument(0).to_number(cx)?.is_finite().into())),
    function("eval", 1, global::eval),
    function("encodeURI", 1, |cx, call| uri::encode(cx, call, uri::RESERVED)),
    function("encodeURIComponent", 1, |cx, call| uri::encode(cx, call, "")),
    function("decodeURI", 1, |cx, call| uri::decode(cx, call, uri::RESERVED)),
    function("decodeURIComponent", 1, |cx, call| uri::decode(cx, call, "")),
    function("escape", 1, uri::escape),
    function("unescape", 1, uri::unescape),
    function("structuredClone", 1, clone::structured_clone),
    function("queueMicrotask", 1, timers::queue_microtask),
    function("setTimeout", 2, |cx, call| timers::set_timeout(cx, call, false)),
    function("setInterval", 2, |cx, call| timers::set_timeout(cx, call, true)),
    function("setImmediate", 1, timers::set_immediate),
    function("clearTimeout", 1, timers::clear_timeout),
    function("clearInterval", 1, timers::clear_timeout),
    function("clearImmediate", 1, timers::clear_immediate),
};

impl Call<'_> {
    /// The receiver and its payload, or `TypeError` if it is not of this class.
    #[inline]
    pub fn receiver<'a, T: crate::object::Payload>(
        &self,
        cx: &mut crate::context::Context,
    ) -> crate::value::Completion<(crate::object::Object, &'a T)> {
        self.this.with_payload().ok_or_else(|| self.incompatible_receiver(cx))
    }

    /// The payload of an argument.
    pub fn held<'a, T: crate::object::Payload>(
        &self,
        cx: &mut crate::context::Context,
        index: usize,
    ) -> crate::value::Completion<&'a T> {
        self.argument(index).with_payload().map(|found| found.1).ok_or_else(|| self.incompatible_receiver(cx))
    }

    #[cold]
    pub fn incompatible_receiver(&self, cx: &mut crate::context::Context) -> crate::value::Thrown {
        let name = self.callee.method().map_or("", |method| method.name);
        cx.type_error_about(&format!("Method {name} called on incompatible receiver {{}}"), self.this)
    }
}

/// The getter that makes a class its own species.
const SPECIES: Method = Method::new("get [Symbol.species]", 0, |_, call| Ok(call.this));
