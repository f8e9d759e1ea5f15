//! The list of all built-ins. It is the one place that names them all, so the layers below need not know each other's.

use super::exhaustion::run_out_of_memory;
use super::libraries;
use crate::bindings::self_hosted;
use crate::builtins::{
    array, async_generator, bigint, binary, boolean, collections, date, decorators, disposal, error, function,
    generator, global, iterator, iterator_helpers, json, math, number, object, promise, proxy, reflect, regexp, scopes,
    string, symbol, uri,
};
use crate::native;
use crate::node::globals::flags_of_global;
use crate::node::{atomics, call_site, console, messages, modules, process, timers};
use crate::vm::builtin::Builtin;
use crate::vm::object::Method;
use crate::vm::realm::{Catalogue, Classes, Global};

pub static CATALOGUE: Catalogue = Catalogue {
    classes: ALWAYS_LINKED,
    globals: GLOBALS,
    flags_of_global,
    new_error: error::new,
    out_of_memory: run_out_of_memory,
};

macro_rules! classes {
    ($($name:ident $definition:path,)*) => { &[$((Builtin::$name, &$definition),)*] };
}

const ALWAYS_LINKED: Classes = classes! {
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
};

// Each of these lists is linked only with the part that has it.

pub const BINARY: Classes = classes! {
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
};

pub const DATES: Classes = classes! {
    Date date::DATE,
};

pub const JSON: Classes = classes! {
    Json json::JSON,
};

pub const LIBRARIES: Classes = classes! {
    Libraries libraries::LIBRARIES,
};

pub const LOADER: Classes = classes! {
    Modules modules::MODULES,
};

pub const NATIVE: Classes = classes! {
    Native native::NATIVE,
    Reference native::REFERENCE,
};

pub const PATTERNS: Classes = classes! {
    RegExp regexp::REGEXP,
};

pub const SELF_HOSTED: Classes = classes! {
    SelfHosted self_hosted::SELF_HOSTED,
};

pub const SHARED_MEMORY: Classes = classes! {
    SharedArrayBuffer binary::SHARED_ARRAY_BUFFER,
    Atomics atomics::ATOMICS,
};

pub const WEAK_REFERENCES: Classes = classes! {
    WeakRef collections::WEAK_REF,
    FinalizationRegistry collections::FINALIZATION_REGISTRY,
};

pub const REFLECTION: Classes = classes! {
    Proxy proxy::PROXY,
    Reflect reflect::REFLECT,
    Decorators decorators::DECORATORS,
    Scopes scopes::SCOPES,
};

pub const DISPOSAL: Classes = classes! {
    DisposableStack disposal::DISPOSABLE_STACK,
    AsyncDisposableStack disposal::ASYNC_DISPOSABLE_STACK,
    Using disposal::USING,
};

const fn function(name: &'static str, length: u8, run: crate::vm::object::NativeFn) -> (&'static str, Global) {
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

const GLOBALS: &[(&str, Global)] = globals! {
    Object Function Array String Number Boolean Symbol BigInt RegExp Error TypeError RangeError ReferenceError
    SyntaxError EvalError AggregateError SuppressedError Iterator Promise Map Set WeakMap WeakSet Proxy Reflect Math
    DisposableStack AsyncDisposableStack Date ArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array
    Uint16Array Int32Array Uint32Array Float16Array Float32Array Float64Array BigInt64Array BigUint64Array WeakRef
    FinalizationRegistry SharedArrayBuffer Atomics;
    "URIError" UriError "JSON" Json "console" Console "process" Process "performance" Performance;
    // https://tc39.es/ecma262/#sec-parseint-string-radix
    function("parseInt", 2, global::parse_int),
    // https://tc39.es/ecma262/#sec-parsefloat-string
    function("parseFloat", 1, global::parse_float),
    // https://tc39.es/ecma262/#sec-isnan-number
    function("isNaN", 1, |cx, call| Ok(call.argument(0).to_number(cx)?.is_nan().into())),
    // https://tc39.es/ecma262/#sec-isfinite-number
    function("isFinite", 1, |cx, call| Ok(call.argument(0).to_number(cx)?.is_finite().into())),
    // https://tc39.es/ecma262/#sec-eval-x
    function("eval", 1, global::eval),
    // https://tc39.es/ecma262/#sec-encodeuri-uri
    function("encodeURI", 1, |cx, call| uri::encode(cx, call, uri::RESERVED)),
    // https://tc39.es/ecma262/#sec-encodeuricomponent-uricomponent
    function("encodeURIComponent", 1, |cx, call| uri::encode(cx, call, "")),
    // https://tc39.es/ecma262/#sec-decodeuri-encodeduri
    function("decodeURI", 1, |cx, call| uri::decode(cx, call, uri::RESERVED)),
    // https://tc39.es/ecma262/#sec-decodeuricomponent-encodeduricomponent
    function("decodeURIComponent", 1, |cx, call| uri::decode(cx, call, "")),
    // https://tc39.es/ecma262/#sec-escape-string
    function("escape", 1, uri::escape),
    // https://tc39.es/ecma262/#sec-unescape-string
    function("unescape", 1, uri::unescape),
    // https://html.spec.whatwg.org/multipage/structured-data.html#dom-structuredclone
    function("structuredClone", 1, messages::structured_clone),
    // https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#dom-queuemicrotask
    function("queueMicrotask", 1, timers::queue_microtask),
    // https://nodejs.org/api/timers.html
    function("setTimeout", 2, |cx, call| timers::set_timeout(cx, call, false)),
    function("setInterval", 2, |cx, call| timers::set_timeout(cx, call, true)),
    function("setImmediate", 1, timers::set_immediate),
    function("clearTimeout", 1, timers::clear_timeout),
    function("clearInterval", 1, timers::clear_timeout),
    function("clearImmediate", 1, timers::clear_immediate),
};
