//! The table of functions that compiled code calls.
//!
//! Each is `extern "C"` and takes the context before the parameters listed. One with the name of a `ts` op is that
//! op's generic form, and the op's documentation says what it does. If it `throws`, it may return `THREW`.
//!
//! A function that a `ts` op reaches accepts any value but `EMPTY` for each of that op's operands, since hand-built IR
//! may pass anything. Given one of the wrong kind, it throws `TypeError`, or if it cannot throw does something harmless.

/// The machine type of a parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AbiType {
    /// A value, in an integer register.
    Value,
    /// A 64-bit integer.
    Int,
    /// A double.
    Float,
    /// An address.
    Pointer,
    /// No result.
    Void,
}

/// What a function may do beyond computing its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(non_camel_case_types)]
pub enum Behaviour {
    /// Neither touches memory nor takes the context.
    pure,
    /// Only reads memory.
    reads,
    /// Does not collect, run the program's code or throw.
    leaf,
    /// May collect, but does not run the program's code or throw. In a host's process it may stop the program, and then
    /// its result means nothing, so code that is compiled for a host polls after each call.
    allocates,
    /// May do anything.
    throws,
}

/// The signature of a [`RuntimeFn`].
#[derive(Debug)]
pub struct Signature {
    /// The linker's name for the function.
    pub symbol: &'static str,
    /// The parameters after the context.
    pub parameters: &'static [AbiType],
    /// The result.
    pub result: AbiType,
    /// What it may do.
    pub behaviour: Behaviour,
}

macro_rules! runtime_functions {
    ($($(#[$doc:meta])* $name:ident($($parameter:ident: $ty:ident),*) -> $result:ident [$behaviour:ident];)*) => {
        /// A function that compiled code can call.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[allow(missing_docs)]
        pub enum RuntimeFn { $($(#[$doc])* $name,)* }

        impl RuntimeFn {
            /// Every function.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The function's name in this table.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name),)* }
            }

            /// How to call the function.
            pub const fn signature(self) -> &'static Signature {
                match self {
                    $(Self::$name => &Signature {
                        symbol: concat!("tsir_", stringify!($name)),
                        parameters: &[$(AbiType::$ty),*],
                        result: AbiType::$result,
                        behaviour: Behaviour::$behaviour,
                    },)*
                }
            }
        }

        /// The address of the function, among those in scope, that has the name of a [`RuntimeFn`].
        #[cfg(feature = "engine")]
        macro_rules! address_of {
            ($function:expr) => {
                match $function { $(RuntimeFn::$name => $name as *const () as usize,)* }
            };
        }
        #[cfg(feature = "engine")]
        pub(crate) use address_of;
    };
}

/// The functions of `Math` that `FloatFunction` computes.
pub const MATH_FUNCTIONS: [&str; 12] =
    ["acos", "asin", "atan", "cbrt", "cos", "exp", "log", "log10", "log2", "sin", "tan", "tanh"];

runtime_functions! {
    // Operators and conversions.
    Add(left: Value, right: Value) -> Value [throws];
    Subtract(left: Value, right: Value) -> Value [throws];
    Multiply(left: Value, right: Value) -> Value [throws];
    Divide(left: Value, right: Value) -> Value [throws];
    Remainder(left: Value, right: Value) -> Value [throws];
    Power(left: Value, right: Value) -> Value [throws];
    BitAnd(left: Value, right: Value) -> Value [throws];
    BitOr(left: Value, right: Value) -> Value [throws];
    BitXor(left: Value, right: Value) -> Value [throws];
    ShiftLeft(left: Value, right: Value) -> Value [throws];
    ShiftRight(left: Value, right: Value) -> Value [throws];
    ShiftRightUnsigned(left: Value, right: Value) -> Value [throws];
    Less(left: Value, right: Value) -> Value [throws];
    LessEqual(left: Value, right: Value) -> Value [throws];
    Greater(left: Value, right: Value) -> Value [throws];
    GreaterEqual(left: Value, right: Value) -> Value [throws];
    LooseEqual(left: Value, right: Value) -> Value [throws];
    StrictEqual(left: Value, right: Value) -> Value [allocates];
    InstanceOf(value: Value, target: Value, cache: Pointer) -> Value [throws];
    /// The prototype that `instanceof target` looks for, if that can be cached, and else `EMPTY`.
    SoughtPrototype(target: Value, cache: Pointer) -> Value [allocates];
    Negate(value: Value) -> Value [throws];
    BitNot(value: Value) -> Value [throws];
    Increment(value: Value) -> Value [throws];
    Decrement(value: Value) -> Value [throws];
    TypeOf(value: Value) -> Value [allocates];
    ToNumber(value: Value) -> Value [throws];
    ToNumeric(value: Value) -> Value [throws];
    ToString(value: Value) -> Value [throws];
    ToPropertyKey(value: Value, owner: Value) -> Value [throws];
    ToObject(value: Value) -> Value [throws];
    SloppyThis(this: Value) -> Value [allocates];
    /// 1 if the value is truthy, else 0.
    ToBoolean(value: Value) -> Int [leaf];
    Concat(count: Int, strings: Pointer) -> Value [throws];
    /// The cache's name is the digits. It keeps the result, with any `input` but 0.
    BigInt(cache: Pointer) -> Value [allocates];
    /// It has no limit on the size of its result.
    BigIntOperator(left: Value, right: Value, operator: Int) -> Value [allocates];
    /// The cache's name is the pattern. It keeps a regular expression to copy.
    RegExp(cache: Pointer, flags: Value) -> Value [throws];
    /// The integers are the numbers of a `Scalar` and of a `Wrapping`.
    Convert(value: Value, to: Int) -> Value [throws];
    Wrapping(left: Value, right: Value, operator: Int, scalar: Int) -> Value [throws];
    /// The bigint that a word is, if that is signed (1) or not (0).
    BoxWord(word: Int, is_signed: Int) -> Value [allocates];
    /// `semantics::to_word`.
    FloatToWord(number: Float) -> Int [pure];
    /// `semantics::remainder`.
    FloatRemainder(dividend: Float, divisor: Float) -> Float [pure];
    /// `semantics::power`.
    FloatPower(base: Float, exponent: Float) -> Float [pure];
    /// `Math.atan2`.
    FloatAngle(y: Float, x: Float) -> Float [pure];
    /// `Math.hypot`.
    FloatHypotenuse(x: Float, y: Float) -> Float [pure];
    /// The function of `Math` that has this position in `MATH_FUNCTIONS`.
    FloatFunction(function: Int, number: Float) -> Float [pure];

    // Properties. A `cache` is a `PropertyCache`.
    GetProperty(object: Value, cache: Pointer) -> Value [throws];
    /// `GetProperty`, where the name is `length`.
    GetLength(object: Value, cache: Pointer) -> Value [throws];
    SetProperty(object: Value, value: Value, cache: Pointer) -> Value [throws];
    SloppySetProperty(object: Value, value: Value, cache: Pointer) -> Value [throws];
    DefineProperty(object: Value, value: Value, cache: Pointer) -> Value [throws];
    GetSuperProperty(home: Value, this: Value, cache: Pointer) -> Value [throws];
    GetElement(object: Value, key: Value) -> Value [throws];
    SetElement(object: Value, key: Value, value: Value) -> Value [throws];
    SloppySetElement(object: Value, key: Value, value: Value) -> Value [throws];
    DefineElement(object: Value, key: Value, value: Value) -> Value [throws];
    GetWithReceiver(object: Value, key: Value, receiver: Value) -> Value [throws];
    SetWithReceiver(object: Value, key: Value, value: Value, receiver: Value) -> Value [throws];
    SloppySetWithReceiver(object: Value, key: Value, value: Value, receiver: Value) -> Value [throws];
    Delete(object: Value, key: Value) -> Value [throws];
    SloppyDelete(object: Value, key: Value) -> Value [throws];
    HasProperty(object: Value, key: Value) -> Value [throws];
    GetPrototype(object: Value) -> Value [throws];
    SetLiteralPrototype(object: Value, prototype: Value) -> Value [throws];
    CopyProperties(target: Value, source: Value, count: Int, excluded: Pointer) -> Value [throws];
    CopyObject(source: Value) -> Value [throws];
    DefineMethod(object: Value, key: Value, function: Value, enumerable: Value) -> Value [throws];
    DefineGetter(object: Value, key: Value, function: Value, enumerable: Value) -> Value [throws];
    DefineSetter(object: Value, key: Value, function: Value, enumerable: Value) -> Value [throws];
    PrivateName(description: Value) -> Value [allocates];
    DefinePrivate(object: Value, name: Value, value: Value) -> Value [throws];
    GetPrivate(object: Value, name: Value, cache: Pointer) -> Value [throws];
    SetPrivate(object: Value, name: Value, value: Value, cache: Pointer) -> Value [throws];
    HasPrivate(object: Value, name: Value, cache: Pointer) -> Value [throws];
    /// `GetPrivate`, except that it returns `EMPTY` where that would throw.
    FindPrivate(object: Value, name: Value, cache: Pointer) -> Value [allocates];
    /// `SetPrivate` if the object has the field, and then returns 1. Otherwise it returns 0.
    ReplacePrivate(object: Value, name: Value, value: Value, cache: Pointer) -> Int [allocates];
    /// `GetProperty`, except that it returns `EMPTY` where that would throw or run the program's code.
    GetDataProperty(object: Value, cache: Pointer) -> Value [allocates];
    /// `GetDataProperty`, whose cache has for its result the offset of the property in an object's overflow.
    GetOverflowProperty(object: Value, cache: Pointer) -> Value [allocates];
    /// `GetDataProperty`, which now and then does `RememberMethod` too.
    GetMethod(object: Value, cache: Pointer, slot: Int) -> Value [allocates];
    /// Fills entry `slot` of the shape's methods if the property is missing or inherited, whether as data or as an accessor.
    RememberMethod(object: Value, name: Value, slot: Int) -> Void [allocates];
    /// A property's value, or with 1 its getter, if that is a closure of the function that has this `FunctionInfo`, and else
    /// `EMPTY`. The cache gets no other result.
    GetExpectedMember(object: Value, cache: Pointer, wants_getter: Int, info: Pointer) -> Value [allocates];
    /// The data that heirs of the prototype inherit, or with 1 the getter, if that can be cached, and else `EMPTY`.
    GetInherited(prototype: Value, cache: Pointer, wants_getter: Int) -> Value [allocates];
    /// `SetProperty` if that only stores or adds plain data, and changes nothing that other checks have found. Then it
    /// returns 1, and otherwise it does nothing and returns 0.
    SetDataProperty(object: Value, value: Value, cache: Pointer) -> Int [allocates];
    /// Moves the object to a shape that has and lists the `Layout`, if its keys and values fit. Returns 1 if so, else 0.
    AdoptLayout(object: Value, layout: Pointer) -> Int [allocates];
    /// Has the object's shape list a `KeySet` if it has those keys. Returns 1 if so, else 0.
    ListKeys(object: Value, keys: Pointer) -> Int [leaf];

    // Names that no declaration binds, and modules. A cache keeps a name's value with any `input` but 0.
    LookupName(cache: Pointer) -> Value [throws];
    LookupNameOrUndefined(cache: Pointer) -> Value [throws];
    AssignName(name: Value, value: Value) -> Value [throws];
    SloppyAssignName(name: Value, value: Value) -> Value [throws];
    Intrinsic(cache: Pointer) -> Value [throws];
    ModuleNamespace(names: Value, read: Value) -> Value [throws];
    /// Records that other programs in this context may read a module-level variable, and with 1 also write it. It
    /// returns the variable's *place*: the bits of its address, which as a value are a number.
    OfferGlobal(place: Pointer, is_writable: Int) -> Value [leaf];
    /// The value if it meets the [`Requirement`](super::Requirement) of this number. Otherwise it throws `TypeError`.
    Require(value: Value, requirement: Int) -> Value [throws];

    // Making things. A `site` is a `Site`, and an `info` a `FunctionInfo`.
    /// Makes an ordinary object with the site's keys. A `prototype` of `undefined` stands for `Object.prototype`.
    /// It runs the program's code, or throws, only if the site has assigned keys.
    NewObject(prototype: Value, site: Pointer, values: Pointer) -> Value [throws];
    /// Defines or assigns the last `count` keys of the site's layout, in order. The object can be any object.
    ExtendObject(object: Value, site: Pointer, values: Pointer) -> Value [throws];
    /// The `prototype` of `new_target` if that is an object, else `Object.prototype`. It throws if `new_target` is no
    /// object. The cache is for `"prototype"`, and keeps the result if the property can never change, as a class's.
    InstancePrototype(new_target: Value, cache: Pointer) -> Value [throws];
    /// The cache keeps the prototype for one `new_target`.
    CreateThis(new_target: Value, cache: Pointer) -> Value [throws];
    NewArray(count: Int, elements: Pointer) -> Value [allocates];
    /// Runs so many words of a [table](super::table), given where its unit's strings and sites are.
    NewTable(count: Int, words: Pointer, strings: Pointer, sites: Pointer) -> Value [throws];
    Append(array: Value, value: Value) -> Value [throws];
    AppendAll(array: Value, iterable: Value) -> Value [throws];
    NewClosure(info: Pointer, site: Pointer, captures: Pointer) -> Value [allocates];
    /// Makes a record whose slots are all `EMPTY`.
    NewRecord(slots: Int) -> Value [allocates];
    /// Stores to a record's slot, with the barrier.
    SetRecordSlot(record: Value, slot: Int, value: Value) -> Void [leaf];
    DefineClass(constructor: Value, heritage: Value) -> Value [throws];
    SetFunctionName(function: Value, key: Value) -> Value [throws];
    Arguments(array: Value) -> Value [allocates];
    /// Each of `variables` is `undefined`, or a record whose first slot is that parameter.
    MappedArguments(callee: Value, array: Value, count: Int, variables: Pointer) -> Value [allocates];
    /// What stands for an `arguments` object in a read of the key `purpose`, or in a call of that function. It is the array
    /// of the arguments if that makes no difference. If not, it is the object, which the array then holds and all later
    /// uses get. `callee` is `undefined` in strict code.
    ArgumentsFor(array: Value, callee: Value, purpose: Value) -> Value [allocates];
    TemplateObject(cooked: Value, raw: Value) -> Value [allocates];

    // Calls. `description` is a string, the source text of the callee, for the error if it is not callable. `Call` takes
    // the same registers as an `Entry`.
    Call(callee: Value, this: Value, description: Value, argc: Int, argv: Pointer) -> Value [throws];
    /// `Function.prototype.apply`, called on `callee`.
    Apply(callee: Value, this: Value, arguments: Value) -> Value [throws];
    /// The cache's name is the description, and it serves as that of `CreateThis`.
    Construct(callee: Value, new_target: Value, cache: Pointer, argc: Int, argv: Pointer) -> Value [throws];
    CallSpread(callee: Value, this: Value, arguments: Value, description: Value) -> Value [throws];
    ConstructSpread(callee: Value, new_target: Value, arguments: Value, description: Value) -> Value [throws];
    /// Makes the generator or promise for a call of `callee`, whose kind says which, and starts an async function.
    /// `resume` is the info of the resume function.
    StartCoroutine(callee: Value, frame: Value, resume: Pointer) -> Value [throws];

    // Iteration. An iteration is a source and a cursor. A cursor that is a number is an index into the source, an
    // array that is walked with no iterator object; any other cursor is the source's `next` method.
    /// The iterable's `@@iterator` method, or `EMPTY` for a plain array while `ARRAY_ITERATION_INTACT`. For a
    /// plain `Map` or `Set` it may be `null`, and then so is the cursor.
    IterationMethod(iterable: Value, description: Value) -> Value [throws];
    /// The iterable itself if `method` is `EMPTY`, else the iterator that the method returns.
    IterationSource(iterable: Value, method: Value) -> Value [throws];
    /// 0 if `method` is `EMPTY`, else the source's `next`, with `undefined` in place of a primitive. For a generator
    /// whose `next` is the built-in one, it is `true`.
    IterationCursor(source: Value, method: Value) -> Value [throws];
    /// The next value, or `EMPTY` at the end. The caches are for a result's properties.
    IterationStep(source: Value, cursor: Value, done: Pointer, value: Pointer) -> Value [throws];
    /// What `IterationStep` gives, for a running generator whose resumer has just returned this, and not at a `yield`.
    FinishStep(generator: Value, returned: Int) -> Value [throws];
    /// The same, for an iterator whose `next` has just returned this.
    FinishNext(returned: Int, done: Pointer, value: Pointer) -> Value [throws];
    /// The cursor plus one if it is a number, else the cursor.
    IterationAdvance(cursor: Value) -> Value [leaf];
    /// IteratorClose for a completion that is not a throw.
    IterationClose(source: Value, cursor: Value) -> Value [throws];
    AsyncIterator(iterable: Value, description: Value) -> Value [throws];
    Enumerate(object: Value) -> Value [throws];
    NextKey(enumeration: Value) -> Value [throws];

    // Plain arrays and collections.
    /// Whether calling `method` on `array` with `callback` would run the built-in loop of this name over a plain array.
    RunsBuiltinLoop(method: Value, array: Value, callback: Value, name: Value) -> Value [leaf];
    /// The element if the object has or inherits one, and else `EMPTY`.
    PresentElement(object: Value, index: Value) -> Value [throws];
    /// An empty array with room for this many elements.
    ArrayWithRoom(length: Value) -> Value [allocates];
    /// What a `Map` has for the key, or a `Set`'s key itself, or else `EMPTY`.
    FindEntry(collection: Value, key: Value) -> Value [allocates];
    /// Adds or replaces an entry. A `Set` ignores the value.
    PutEntry(collection: Value, key: Value, value: Value) -> Void [allocates];
    RemoveEntry(collection: Value, key: Value) -> Value [allocates];
    CountEntries(collection: Value) -> Int [leaf];
    /// An empty plain `Map` or `Set`, which has this kind.
    NewCollection(kind: Int) -> Value [allocates];

    // The world outside.
    Expose(exports: Value) -> Value [leaf];

    // Calls of C. An `address` is the function's, or 0. A `ty` is a string, the text of a `CType`.
    BindsC(address: Int, cache: Pointer) -> Value [throws];
    /// Starts a call, unless the function is missing, or `is_bound` is 1 and the host withholds C.
    EnterC(address: Int, name: Value, is_bound: Int) -> Value [throws];
    /// How many things are lent to C, which is what `EndLoans` takes.
    CountLoans() -> Int [allocates];
    /// Stores the word that C is to get. For a function, that is the address of code which calls it.
    LendToC(value: Value, ty: Value, word: Pointer) -> Value [throws];
    /// The value of a word that C has given.
    TakeFromC(word: Int, ty: Value) -> Value [throws];
    /// Takes back all but that many loans, with what C has written to them. It gives `result`, which may be `THREW`.
    EndLoans(count: Int, result: Value) -> Value [throws];

    // Exceptions.
    Throw(value: Value) -> Value [throws];
    ThrowError(constructor: Value, message: Value) -> Value [throws];
    /// Throws the `ReferenceError` for a binding that is not initialised.
    ThrowUninitialized(name: Value) -> Value [throws];
    ThrowStackOverflow() -> Value [throws];
    /// Starts to end the program, as the context's signal asks. It returns `THREW`.
    Stop() -> Value [throws];
    /// Takes the pending exception. It returns `THREW` if what is pending is the program's end, which nothing catches.
    Catch() -> Value [throws];

    // The slow halves of inline sequences.
    /// The write barrier, for a cell whose state has `NEEDS_BARRIER`.
    Remember(cell: Pointer) -> Void [leaf];
    /// The same, for an array in which one element is about to replace another, or `empty`.
    RememberElement(array: Pointer, old: Value, new: Value) -> Void [leaf];
    /// The same, for an array that is about to lose an element.
    ForgetElement(array: Pointer, old: Value) -> Void [leaf];
    /// Turns a rope into a flat string, in place.
    Flatten(string: Value) -> Void [allocates];
    /// The string of one code unit.
    UnitString(unit: Int) -> Value [allocates];
    Slice(string: Value, start: Int, end: Int) -> Value [allocates];
    /// Makes room in a dense array for one more element.
    GrowArray(array: Value) -> Void [allocates];
    /// Gives a `VALUE_ARRAY` the kind `NUMBER_ARRAY` if all its elements are numbers. Calling it again and again on an
    /// array that does not fit takes amortised constant time.
    NarrowArray(array: Value) -> Void [leaf];
    /// What `machine.float_load` gives, for any operands. Its only NaN is the canonical one.
    LoadNumberElement(array: Value, index: Float) -> Float [reads];
    /// What `machine.float_store` does, for any operands.
    StoreNumberElement(array: Value, index: Float, number: Float) -> Void [leaf];
    /// Deoptimises: continues in generic code after a failed guard. See `abi::exits`.
    Deoptimize(table: Pointer, buffer: Pointer) -> Value [throws];
    /// Copies an `ExitFrame`'s values to their slots in `frame`, and returns its point.
    Unpack(exit_frame: Pointer, values: Pointer, frame: Pointer) -> Int [leaf];
}
