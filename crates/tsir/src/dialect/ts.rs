//! The `ts` dialect: ops that mean what the language means, on any value.
//!
//! An op that may throw leaves its function when it does, unless it is marked `caught`; then the next op is
//! `ts.if_threw`, which leads to the handler. Where such an op has nothing to give, its result is unspecified.
//! Stores and deletes are strict unless their name says `sloppy`.

macro_rules! ts_ops {
    ($($callback:ident)::+ ! $($first:tt)*) => { $($callback)::+! { $($first)*
        // Constants.

        /// `undefined`.
        Undefined "ts.undefined" [] () -> Value, Pure;
        /// `null`.
        Null "ts.null" [] () -> Value, Pure;
        /// `true`.
        True "ts.true" [] () -> Value, Pure;
        /// `false`.
        False "ts.false" [] () -> Value, Pure;
        /// The marker for no value: a hole, an uninitialised binding, the end of an iteration. It may only be stored in
        /// a variable or global, passed to a block, or given to an op that says it takes it.
        Empty "ts.empty" [] () -> Value, Pure;
        /// A number.
        Number "ts.number" [value: Number] () -> Value, Pure;
        /// A string.
        String "ts.string" [value: Text] () -> Value, Pure;
        /// A bigint, from its decimal digits.
        BigInt "ts.bigint" [digits: Text] () -> Value, Allocates = BigInt;
        /// A new regular expression, from its pattern and flags.
        RegExp "ts.regexp" [pattern: Text, flags: Text] () -> Value, Throws = RegExp;
        /// Its operand, under another prediction.
        Predict "ts.predict" [] (value: Value) -> Value, Pure;

        // Operators.

        /// `left + right`.
        Add "ts.add" [] (left: Value, right: Value) -> Value, Anything = Add;
        /// `left - right`.
        Subtract "ts.subtract" [] (left: Value, right: Value) -> Value, Anything = Subtract;
        /// `left * right`.
        Multiply "ts.multiply" [] (left: Value, right: Value) -> Value, Anything = Multiply;
        /// `left / right`.
        Divide "ts.divide" [] (left: Value, right: Value) -> Value, Anything = Divide;
        /// `left % right`.
        Remainder "ts.remainder" [] (left: Value, right: Value) -> Value, Anything = Remainder;
        /// `left ** right`.
        Power "ts.power" [] (left: Value, right: Value) -> Value, Anything = Power;
        /// `left & right`.
        BitAnd "ts.bit_and" [] (left: Value, right: Value) -> Value, Anything = BitAnd;
        /// `left | right`.
        BitOr "ts.bit_or" [] (left: Value, right: Value) -> Value, Anything = BitOr;
        /// `left ^ right`.
        BitXor "ts.bit_xor" [] (left: Value, right: Value) -> Value, Anything = BitXor;
        /// `left << right`.
        ShiftLeft "ts.shift_left" [] (left: Value, right: Value) -> Value, Anything = ShiftLeft;
        /// `left >> right`.
        ShiftRight "ts.shift_right" [] (left: Value, right: Value) -> Value, Anything = ShiftRight;
        /// `left >>> right`.
        ShiftRightUnsigned "ts.shift_right_unsigned" [] (left: Value, right: Value) -> Value, Anything = ShiftRightUnsigned;
        /// `left < right`.
        Less "ts.less" [] (left: Value, right: Value) -> Value, Anything = Less;
        /// `left <= right`.
        LessEqual "ts.less_equal" [] (left: Value, right: Value) -> Value, Anything = LessEqual;
        /// `left > right`.
        Greater "ts.greater" [] (left: Value, right: Value) -> Value, Anything = Greater;
        /// `left >= right`.
        GreaterEqual "ts.greater_equal" [] (left: Value, right: Value) -> Value, Anything = GreaterEqual;
        /// `left == right`.
        LooseEqual "ts.loose_equal" [] (left: Value, right: Value) -> Value, Anything = LooseEqual;
        /// `left === right`.
        StrictEqual "ts.strict_equal" [] (left: Value, right: Value) -> Value, Pure = StrictEqual;
        /// `value instanceof target`.
        InstanceOf "ts.instance_of" [] (value: Value, target: Value) -> Value, Anything = InstanceOf;
        /// `-value`.
        Negate "ts.negate" [] (value: Value) -> Value, Anything = Negate;
        /// `~value`.
        BitNot "ts.bit_not" [] (value: Value) -> Value, Anything = BitNot;
        /// The value after ToNumeric, plus one.
        Increment "ts.increment" [] (value: Value) -> Value, Anything = Increment;
        /// The value after ToNumeric, minus one.
        Decrement "ts.decrement" [] (value: Value) -> Value, Anything = Decrement;
        /// `!value`.
        Not "ts.not" [] (value: Value) -> Value, Pure;
        /// `typeof value`.
        TypeOf "ts.type_of" [] (value: Value) -> Value, Pure = TypeOf;
        /// Whether the value is `undefined` or `null`.
        IsNullish "ts.is_nullish" [] (value: Value) -> Value, Pure;
        /// Whether the value is an object or function.
        IsObject "ts.is_object" [] (value: Value) -> Value, Pure;
        /// Whether the value is the `empty` marker.
        IsEmpty "ts.is_empty" [] (value: Value) -> Value, Pure;
        /// ToNumber, which is `+value`.
        ToNumber "ts.to_number" [] (value: Value) -> Value, Anything = ToNumber;
        /// ToNumeric.
        ToNumeric "ts.to_numeric" [] (value: Value) -> Value, Anything = ToNumeric;
        /// ToString.
        ToString "ts.to_string" [] (value: Value) -> Value, Anything = ToString;
        /// A primitive that names the same property: an object is converted by ToPropertyKey, and a primitive may be.
        /// If `owner`, whose property it is to name, is `undefined` or `null`, the value is left as it is.
        ToPropertyKey "ts.to_property_key" [] (value: Value, owner: Value) -> Value, Anything = ToPropertyKey;
        /// ToObject.
        ToObject "ts.to_object" [] (value: Value) -> Value, Throws = ToObject;
        /// What sloppy code sees as `this`: the global object for `undefined` and `null`, else ToObject.
        SloppyThis "ts.sloppy_this" [] (this: Value) -> Value, Allocates = SloppyThis;
        /// The operands, which must be strings, joined. It throws if the result is too long.
        Concat "ts.concat" [] (; strings: Value) -> Value, Throws = Concat;
        /// The value converted to a sized type: `i8` to `i64`, `u8` to `u64`, `index`, `f16`, `f32`, `f64` or `char`. An `i64`
        /// or `u64` is a bigint, a `char` is a string, and the others are numbers.
        Convert "ts.convert" [to: Text] (value: Value) -> Value, Anything = Convert;
        /// Converts both operands to an integer type, and works in that: `add`, `subtract`, `multiply`, `divide`, `remainder`,
        /// `and`, `or`, `xor`, `shift_left` or `shift_right`. The result wraps, and a zero divisor gives 0.
        Wrapping "ts.wrapping" [operator: Text, integer: Text] (left: Value, right: Value) -> Value, Anything = Wrapping;

        // Bindings.

        /// A new binding with this source name, holding `empty`. Each run of the op makes another.
        Variable "ts.variable" [name: Text] () -> Variable, Allocates;
        /// What the variable holds.
        Load "ts.load" [] (variable: Variable) -> Value, Reads[Variables];
        /// Changes what the variable holds.
        Store "ts.store" [] (variable: Variable, value: Value), Writes[Variables];
        /// The variable that the running function's closure captured at this position. `callee` is the function's own.
        Capture "ts.capture" [position: Integer] (callee: Value) -> Variable, Pure;
        /// What a module-level variable holds. It starts as `empty`.
        LoadGlobal "ts.load_global" [global: Symbol] () -> Value, Reads[Global];
        /// Changes what a module-level variable holds.
        StoreGlobal "ts.store_global" [global: Symbol] (value: Value), Writes[Global, Offered];
        /// The place of a module-level variable, for a program that is compiled apart from this one. That may store there only
        /// if `is_writable` is 1. A place is good for nothing but the next two ops.
        OfferGlobal "ts.offer_global" [global: Symbol, is_writable: Integer] () -> Value, Pure = OfferGlobal;
        /// What the variable at a place holds, which may be `empty`. The operand must be a place.
        LoadOffered "ts.load_offered" [] (place: Value) -> Value, Reads[Offered];
        /// Changes what the variable at a place holds. The place must have been offered as writable.
        StoreOffered "ts.store_offered" [] (place: Value, value: Value), Writes[All];
        /// Its operand; but if that is `empty`, throws the `ReferenceError` for a binding of this name.
        CheckInitialized "ts.check_initialized" [name: Text] (value: Value) -> Value, Throws;
        /// The global object's property, for a name that nothing declares. It throws `ReferenceError` if there is none.
        LookupName "ts.lookup_name" [name: Text] () -> Value, Anything = LookupName;
        /// As `ts.lookup_name`, but `undefined` if there is none.
        LookupNameOrUndefined "ts.lookup_name_or_undefined" [name: Text] () -> Value, Anything = LookupNameOrUndefined;
        /// Assigns to a name that nothing declares. It throws `ReferenceError` if the global object lacks it.
        AssignName "ts.assign_name" [name: Text] (value: Value) -> Value, Anything = AssignName;
        /// Assigns to a name that nothing declares, creating it on the global object if need be.
        SloppyAssignName "ts.sloppy_assign_name" [name: Text] (value: Value) -> Value, Anything = SloppyAssignName;
        /// A built-in as the runtime made it, whatever the program has replaced, by its path from the global object:
        /// `globalThis`, `Promise`, `Symbol.iterator`, `Object.defineProperty`. A path may also start at the namespace of one of
        /// Node's modules: `node:fs`, `node:fs.readFileSync`.
        Intrinsic "ts.intrinsic" [path: Text] () -> Value, Throws = Intrinsic;
        /// A module namespace object. `names` is a sorted array of strings, and `read(i)` gives the `i`th export's
        /// current value or throws.
        ModuleNamespace "ts.module_namespace" [] (names: Value, read: Value) -> Value, Throws = ModuleNamespace;

        // Properties. A `key` is any value, and is converted by ToPropertyKey.

        /// `object.name`.
        GetProperty "ts.get_property" [name: Text] (object: Value) -> Value, Anything = GetProperty;
        /// `object.name = value`.
        SetProperty "ts.set_property" [name: Text] (object: Value, value: Value) -> Value, Anything = SetProperty;
        /// `object.name = value`, ignoring failure.
        SloppySetProperty "ts.sloppy_set_property" [name: Text] (object: Value, value: Value) -> Value, Anything = SloppySetProperty;
        /// CreateDataPropertyOrThrow, as a class field or a literal's member does.
        DefineProperty "ts.define_property" [name: Text] (object: Value, value: Value) -> Value, Anything = DefineProperty;
        /// `object[key]`.
        GetElement "ts.get_element" [] (object: Value, key: Value) -> Value, Anything = GetElement;
        /// `object[key] = value`.
        SetElement "ts.set_element" [] (object: Value, key: Value, value: Value) -> Value, Anything = SetElement;
        /// `object[key] = value`, ignoring failure.
        SloppySetElement "ts.sloppy_set_element" [] (object: Value, key: Value, value: Value) -> Value, Anything = SloppySetElement;
        /// CreateDataPropertyOrThrow with a computed key.
        DefineElement "ts.define_element" [] (object: Value, key: Value, value: Value) -> Value, Anything = DefineElement;
        /// `super.name`, in a method whose home object is `home`.
        GetSuperProperty "ts.get_super_property" [name: Text] (home: Value, this: Value) -> Value, Anything = GetSuperProperty;
        /// `object.[[Get]](key, receiver)`. It throws `TypeError` if `object` is `null`.
        GetWithReceiver "ts.get_with_receiver" [] (object: Value, key: Value, receiver: Value) -> Value, Anything = GetWithReceiver;
        /// `object.[[Set]](key, value, receiver)`. It throws `TypeError` if that fails or `object` is `null`.
        SetWithReceiver "ts.set_with_receiver" [] (object: Value, key: Value, value: Value, receiver: Value) -> Value, Anything = SetWithReceiver;
        /// As `ts.set_with_receiver`, ignoring failure.
        SloppySetWithReceiver "ts.sloppy_set_with_receiver" [] (object: Value, key: Value, value: Value, receiver: Value) -> Value, Anything = SloppySetWithReceiver;
        /// `delete object[key]`.
        Delete "ts.delete" [] (object: Value, key: Value) -> Value, Anything = Delete;
        /// `delete object[key]`, giving `false` on failure.
        SloppyDelete "ts.sloppy_delete" [] (object: Value, key: Value) -> Value, Anything = SloppyDelete;
        /// `key in object`.
        HasProperty "ts.has_property" [] (object: Value, key: Value) -> Value, Anything = HasProperty;
        /// `object.[[GetPrototypeOf]]()`. On a constructor's `callee`, it is what `super(...)` constructs.
        GetPrototype "ts.get_prototype" [] (object: Value) -> Value, Anything = GetPrototype;
        /// A literal's `__proto__: prototype`, which does nothing unless that is an object or `null`.
        SetLiteralPrototype "ts.set_literal_prototype" [] (object: Value, prototype: Value) -> Value, Anything = SetLiteralPrototype;
        /// CopyDataProperties, as `...source` does in an object literal or pattern.
        CopyProperties "ts.copy_properties" [] (target: Value, source: Value; excluded: Value) -> Value, Anything = CopyProperties;
        /// Defines a writable, configurable method. It does not name the function.
        DefineMethod "ts.define_method" [] (object: Value, key: Value, function: Value, enumerable: Value) -> Value, Anything = DefineMethod;
        /// Defines the getter of a configurable accessor, keeping its setter.
        DefineGetter "ts.define_getter" [] (object: Value, key: Value, function: Value, enumerable: Value) -> Value, Anything = DefineGetter;
        /// Defines the setter of a configurable accessor, keeping its getter.
        DefineSetter "ts.define_setter" [] (object: Value, key: Value, function: Value, enumerable: Value) -> Value, Anything = DefineSetter;
        /// A new private name, with a description such as `#x`. Private methods and accessors are plain functions,
        /// guarded by one private field a class that serves as its brand.
        PrivateName "ts.private_name" [description: Text] () -> Value, Allocates = PrivateName;
        /// Adds a private field. It throws `TypeError` if the object has it already.
        DefinePrivate "ts.define_private" [] (object: Value, name: Value, value: Value) -> Value, Anything = DefinePrivate;
        /// `object.#name`.
        GetPrivate "ts.get_private" [] (object: Value, name: Value) -> Value, Anything = GetPrivate;
        /// `object.#name = value`.
        SetPrivate "ts.set_private" [] (object: Value, name: Value, value: Value) -> Value, Anything = SetPrivate;
        /// `#name in object`.
        HasPrivate "ts.has_private" [] (object: Value, name: Value) -> Value, Anything = HasPrivate;

        // Making things.

        /// An object literal with one value for each key. The keys are distinct, and none is an array index.
        Object "ts.object" [; keys: Text] (; values: Value) -> Value, Allocates;
        /// `{ ...source }`.
        CopyObject "ts.copy_object" [] (source: Value) -> Value, Anything = CopyObject;
        /// An array literal. An `empty` element is a hole.
        Array "ts.array" [] (; elements: Value) -> Value, Allocates = NewArray;
        /// Adds an element, or for `empty` a hole, to an array from `ts.array` that the program has not yet seen.
        Append "ts.append" [] (array: Value, value: Value) -> Value, Throws[Elements, Lengths, ArrayKinds] = Append;
        /// Adds all that `...iterable` gives to such an array.
        AppendAll "ts.append_all" [] (array: Value, iterable: Value) -> Value, Anything = AppendAll;
        /// A new function object that shares these variables.
        Closure "ts.closure" [function: Symbol] (; captures: Variable) -> Value, Allocates;
        /// Makes a new closure of kind `class` into a class that extends `heritage` (`empty` for none), and gives its
        /// prototype.
        DefineClass "ts.define_class" [] (constructor: Value, heritage: Value) -> Value, Anything = DefineClass;
        /// The `this` of a base class's constructor: an empty object with the prototype of `new_target`.
        CreateThis "ts.create_this" [] (new_target: Value) -> Value, Anything = CreateThis;
        /// Names a new anonymous function after a computed key. A getter or setter gets its prefix.
        SetFunctionName "ts.set_function_name" [] (function: Value, key: Value) -> Value, Anything = SetFunctionName;
        /// An unmapped `arguments` object with the elements of an array.
        Arguments "ts.arguments" [] (array: Value) -> Value, Allocates = Arguments;
        /// A mapped `arguments` object, whose first elements are tied to the parameters' variables.
        SloppyArguments "ts.sloppy_arguments" [] (callee: Value, array: Value; parameters: Variable) -> Value, Allocates;
        /// Makes two new arrays into a tagged template's frozen object. The caller keeps it for the next time.
        TemplateObject "ts.template_object" [] (cooked: Value, raw: Value) -> Value, Allocates = TemplateObject;

        // Calls.

        /// Calls a function. `spelling` is the callee as the source has it, for the error if it cannot be called.
        Call "ts.call" [spelling: Text] (callee: Value, this: Value; arguments: Value) -> Value, Anything = Call;
        /// `new callee(...)`, or `super(...)`.
        Construct "ts.construct" [spelling: Text] (callee: Value, new_target: Value; arguments: Value) -> Value, Anything = Construct;
        /// Calls a function with the elements of an array that the program has not seen.
        CallSpread "ts.call_spread" [spelling: Text] (callee: Value, this: Value, arguments: Value) -> Value, Anything = CallSpread;
        /// Constructs with the elements of an array that the program has not seen.
        ConstructSpread "ts.construct_spread" [spelling: Text] (callee: Value, new_target: Value, arguments: Value) -> Value, Anything = ConstructSpread;
        /// Calls the C function of this name, which has a signature such as `(bytes, usize) -> u32`, made of the
        /// C types. It throws `TypeError` for an argument that does not fit its type. Nothing checks the
        /// signature against the C function.
        CallC "ts.call_c" [name: Text, signature: Text] (; arguments: Value) -> Value, Anything;
        /// Whether a name stands for a C function: one is linked, the host allows it, and the global object lacks the name.
        BindsC "ts.binds_c" [name: Text] () -> Value, Anything;
        /// Whether a library that the user has linked the program with, and so not the C library, defines a name.
        IsLinked "ts.is_linked" [name: Text] () -> Value, Anything;
        /// As `ts.call_c`, but the program loads even if the function is missing or withheld. Then this throws `ReferenceError`.
        CallBoundC "ts.call_bound_c" [name: Text, signature: Text] (; arguments: Value) -> Value, Anything;
        /// Offers an object's properties to the Rust program that has loaded this one, as its exports.
        Expose "ts.expose" [] (exports: Value), Writes = Expose;

        // Iteration. `spelling` is the iterable as the source spells it, for the error if it is not one.

        /// GetIterator, for a synchronous iteration. Unlike other ops that may throw, it is two: `ts.iterate` checks
        /// and opens, and `ts.iteration` names the open iteration. The result is good for nothing else.
        Iterate "ts.iterate" [spelling: Text] (iterable: Value) -> Value, Anything;
        /// The iteration that a `ts.iterate` opened.
        Iteration "ts.iteration" [] (opened: Value) -> Iteration, Pure;
        /// The next value, or `empty` at the end. After the end, or a throw, the iteration is not used again.
        Step "ts.step" [] (iteration: Iteration) -> Value, Anything;
        /// IteratorClose, for a completion that is not a throw. To close after a throw, catch and drop what this throws.
        Close "ts.close" [] (iteration: Iteration) -> Value, Anything;
        /// The iterator object for `for await`: from `@@asyncIterator`, else a wrapper round that of `@@iterator`.
        AsyncIterator "ts.async_iterator" [spelling: Text] (iterable: Value) -> Value, Anything = AsyncIterator;
        /// Starts a `for...in`. The result is good only for `ts.next_key`. `undefined` and `null` have no keys.
        Enumerate "ts.enumerate" [] (object: Value) -> Value, Anything = Enumerate;
        /// The next key of a `for...in`, or `empty` at the end.
        NextKey "ts.next_key" [] (enumeration: Value) -> Value, Anything = NextKey;

        // Generators and async functions.

        /// Gives the caller its generator or promise; what follows runs as the coroutine. A function of such a kind
        /// has exactly one, outside any loop or handler: first if it is `async`, after the parameters if a generator.
        StartCoroutine "ts.start_coroutine" [] (), Writes[All];
        /// `await value`.
        Await "ts.await" [] (value: Value) -> Value, Anything;
        /// `yield value`, with all the awaiting that an async generator adds. `ts.returning` must be asked next.
        Yield "ts.yield" [] (value: Value) -> Value, Anything;
        /// `yield* iterable`. `ts.returning` must be asked next.
        Delegate "ts.delegate" [] (iterable: Value) -> Value, Anything;
        /// Whether the latest `ts.yield` or `ts.delegate` ended by a request to return its result from the generator.
        Returning "ts.returning" [] () -> Value, Reads[All];

        // Exceptions and control.

        /// Throws the value.
        Throw "ts.throw" [] (value: Value) -> Value, Throws = Throw;
        /// Throws a new error, given the name of its built-in constructor and its message.
        ThrowError "ts.throw_error" [constructor: Text, message: Text] () -> Value, Throws = ThrowError;
        /// Takes the exception, as the first op of a handler. It is never `caught`: if the program is ending, it leaves
        /// the function.
        Catch "ts.catch" [] () -> Value, Throws = Catch;
        /// Goes to the first target, a handler, if the op just before threw, and else to the second.
        IfThrew "ts.if_threw" [] (result: Value), Ends(2);
        /// Goes to the target.
        Jump "ts.jump" [] (), Ends(1);
        /// Goes to the first target if the value is truthy, and else to the second.
        Branch "ts.branch" [] (condition: Value), Ends(2);
        /// Returns the value.
        Return "ts.return" [] (value: Value), Ends(0);
        /// Is never reached, as after `ts.throw`.
        Unreachable "ts.unreachable" [] (), Ends(0);
    } };
}

pub(crate) use ts_ops;
