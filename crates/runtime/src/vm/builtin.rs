//! The names by which any layer can ask the realm for a built-in class, without knowing how that is defined.

macro_rules! builtins {
    ($($name:ident $(= $path:literal)?)*) => {
        /// A built-in class or namespace.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Builtin { $($name,)* }

        impl Builtin {
            /// Each one, with the name that `ts.intrinsic` knows it by.
            pub const ALL: &[(&str, Self)] = &[$(([$($path,)? stringify!($name)][0], Self::$name),)*];
        }
    };
}

builtins! {
    Object Function Array String Number Boolean Symbol BigInt Error TypeError RangeError ReferenceError SyntaxError
    EvalError UriError AggregateError SuppressedError CallSite Iterator AsyncIterator ArrayIterator StringIterator
    MapIterator SetIterator RegExpStringIterator Generator GeneratorFunction AsyncFunction AsyncGenerator
    AsyncGeneratorFunction AsyncFromSyncIterator Promise Map Set WeakMap WeakSet Math Console Process Performance
    Timeout Immediate IteratorHelper ArrayBuffer DataView TypedArray Int8Array Uint8Array Uint8ClampedArray Int16Array
    Uint16Array Int32Array Uint32Array Float16Array Float32Array Float64Array BigInt64Array BigUint64Array Date Json
    Libraries Modules Native Reference RegExp WeakRef FinalizationRegistry Proxy Reflect Decorators Scopes
    DisposableStack AsyncDisposableStack Using SharedArrayBuffer Atomics
    SelfHosted = "Platform"
}

impl Builtin {
    /// Whether its methods make their results with the constructor that `@@species` gives.
    pub fn has_species(self) -> bool {
        matches!(self, Self::Promise | Self::RegExp | Self::ArrayBuffer | Self::SharedArrayBuffer)
            || Self::ALL[self as usize].0.ends_with("Array")
    }
}
