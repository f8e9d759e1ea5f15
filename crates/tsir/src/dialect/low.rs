//! The `low` dialect: the runtime's layout, guards and machine arithmetic. It is ours, and not API.
//!
//! An op that has an `exit` is a *guard*. If its condition fails it *deoptimises*: it does nothing, and the generic copy of
//! the function goes on from that checkpoint. A check hands its operand back, and what relies on the check takes that
//! result, so it cannot move above it.

macro_rules! low_ops {
    ($($callback:ident)::+ ! $($first:tt)*) => { $($callback)::+! { $($first)*
        // What variables, coroutines, iterations and constructors become.

        /// A record with this many fields, all `empty`.
        NewRecord "low.new_record" [fields: Integer] () -> Value, Allocates = NewRecord;
        /// A record's field.
        LoadField "low.load_field" [field: Integer] (record: Value) -> Value, Reads[Field];
        /// Changes a record's field.
        StoreField "low.store_field" [field: Integer] (record: Value, value: Value), Writes[Field] = SetRecordSlot;
        /// A new function object that holds these values.
        MakeClosure "low.make_closure" [function: Symbol] (; captures: Value) -> Value, Allocates = NewClosure;
        /// One of the values that a function object holds.
        Captured "low.captured" [position: Integer] (callee: Value) -> Value, Pure;
        /// An `arguments` object whose first elements are the fields of the parameters' records.
        MappedArguments "low.mapped_arguments" [] (callee: Value, array: Value; records: Value) -> Value, Allocates = MappedArguments;
        /// The runtime's `ArgumentsFor`.
        ArgumentsFor "low.arguments_for" [] (array: Value, callee: Value, purpose: Value) -> Value, Anything = ArgumentsFor;
        /// The generator or promise for a call of `callee`, which the named function continues from the record `frame`.
        Launch "low.launch" [resumer: Symbol] (callee: Value, frame: Value) -> Value, Anything = StartCoroutine;
        /// The runtime's `IterationMethod`.
        IterationMethod "low.iteration_method" [spelling: Text] (iterable: Value) -> Value, Anything = IterationMethod;
        /// The runtime's `IterationSource`.
        IterationSource "low.iteration_source" [] (iterable: Value, method: Value) -> Value, Anything = IterationSource;
        /// The runtime's `IterationCursor`.
        IterationCursor "low.iteration_cursor" [] (source: Value, method: Value) -> Value, Anything = IterationCursor;
        /// The runtime's `IterationStep`.
        IterationStep "low.iteration_step" [] (source: Value, cursor: Value) -> Value, Anything = IterationStep;
        /// The runtime's `IterationAdvance`.
        IterationAdvance "low.iteration_advance" [] (cursor: Value) -> Value, Pure = IterationAdvance;
        /// The runtime's `IterationClose`.
        IterationClose "low.iteration_close" [] (source: Value, cursor: Value) -> Value, Anything = IterationClose;
        /// The runtime's `InstancePrototype`.
        InstancePrototype "low.instance_prototype" [] (new_target: Value) -> Value, Anything = InstancePrototype;
        /// Makes an object of a layout. The numbers are the site's capacity and its mask of assigned keys; then comes
        /// the layout: its mask of number claims, its position, and its keys.
        NewObject "low.new_object" [capacity: Integer, assigned: Integer, claims: Integer, position: Integer; keys: Text] (prototype: Value; values: Value) -> Value, Anything;
        /// Gives an object the last keys of a layout. The attributes are as for `low.new_object`.
        ExtendObject "low.extend_object" [capacity: Integer, assigned: Integer, claims: Integer, position: Integer; keys: Text] (object: Value; values: Value) -> Value, Anything;
        /// A new literal of constants, with all the arrays and objects in it. `TableContents` reads it.
        Table "low.table" [steps: Text; strings: Text] () -> Value, Allocates;

        /// Its operand, which is about to be called, and is probably a closure of one of these functions. If the number
        /// is 1, nothing else has been seen to flow here.
        ExpectFunction "low.expect_function" [is_sure: Integer; functions: Symbol] (value: Value) -> Value, Pure;
        /// The runtime's `RunsBuiltinLoop`.
        RunsBuiltinLoop "low.runs_builtin_loop" [name: Text] (method: Value, array: Value, callback: Value) -> Value, Reads[Shapes] = RunsBuiltinLoop;
        /// The runtime's `PresentElement`.
        PresentElement "low.present_element" [] (object: Value, index: Value) -> Value, Anything = PresentElement;
        /// The runtime's `ArrayWithRoom`.
        ArrayWithRoom "low.array_with_room" [] (length: Value) -> Value, Allocates = ArrayWithRoom;

        /// Its operand, if that meets the `Requirement` of this number. Otherwise it throws `TypeError`.
        Require "low.require" [requirement: Integer] (value: Value) -> Value, Throws = Require;

        // For debuggers. The attributes are a `Local`.

        /// Says that a variable of the source is shown as what this one holds now or, if closures change it, holds later.
        ShowVariable "low.show_variable" [name: Text, parameter: Integer; scope: Integer] (variable: Variable), Writes;
        /// Says that a variable of the source now holds the value.
        ShowValue "low.show_value" [name: Text, parameter: Integer; scope: Integer] (value: Value), Writes;
        /// Says that a variable of the source is now the first field of the record.
        ShowField "low.show_field" [name: Text, parameter: Integer; scope: Integer] (record: Value), Writes;

        // Between the fast copy and the generic copy.

        /// Starts the block before an outermost loop, whose parameters are all that is live. Here the generic copy hands
        /// them back to the fast copy, under this number.
        LoopEntry "low.loop_entry" [number: Integer] (; live: Value), Writes;
        /// Ends the entry block of a fast copy. It goes to its first target; the generic copy comes back to the others.
        Enter "low.enter" [] (), Dispatches;
        /// One of the values that the generic copy has handed back.
        HandedBack "low.handed_back" [position: Integer] () -> Value, Writes;
        /// What the checkpoints of a function that is not inlined have for their caller.
        Outermost "low.outermost" [] () -> Checkpoint, Pure;
        /// A place in a generic copy, by the numbers there of an op and of the values that are live. As a caller, it
        /// is the op that made the call.
        Checkpoint "low.checkpoint" [copy: Symbol, op: Integer; numbers: Integer] (caller: Checkpoint; live: Value) -> Checkpoint, Pure;
        /// Always deoptimises. It stands for code that has never been seen to run.
        Deoptimize "low.deoptimize" [] (exit: Checkpoint), Writes;
        /// Says that the rest of the block runs so seldom that it had best be compact.
        Cold "low.cold" [] (), Writes;
        /// Starts a function that has no fast copy, and yet runs often enough for the common cases of its ops to be inline.
        Warm "low.warm" [] (), Writes;
        /// Marks where the checks that are hoisted out of the next loop go.
        Preheader "low.preheader" [] (state: Checkpoint), Writes;
        /// Says that only exits need the value, so each makes it for itself, and its own op does nothing.
        Defer "low.defer" [] (value: Value), Writes;
        /// Keeps an object alive up to here, for the sake of a pointer to its elements.
        KeepAlive "low.keep_alive" [] (owner: Value), Writes;
        /// The collector's write barrier, for the stores to an object up to the next op that may collect.
        Barrier "low.barrier" [] (object: Value), Writes;
        /// The same, for a record.
        RecordBarrier "low.record_barrier" [] (record: Value), Writes;
        /// The same, for the one store to an element that follows.
        ElementBarrier "low.element_barrier" [] (array: Value, elements: Pointer, index: Int, value: Value), Writes;

        // Checks.

        /// The number that the value is.
        CheckNumber "low.check_number" [] (value: Value, exit: Checkpoint) -> Float, Guards;
        /// The integer that the number is. It deoptimises for `-0`, and for any past 32 bits that is not known to be whole.
        CheckInteger "low.check_integer" [] (number: Float, exit: Checkpoint) -> Int, Guards;
        /// The integer that the number is, if it has at most 40 bits. It bounds a counter whose steps may be large.
        CheckRange "low.check_range" [] (number: Float, exit: Checkpoint) -> Int, Guards;
        /// The same, for an integer.
        CheckIntRange "low.check_int_range" [] (integer: Int, exit: Checkpoint) -> Int, Guards;
        /// `left % right`, if `low.check_integer` would let that through.
        CheckRemainder "low.check_remainder" [] (left: Float, right: Float, exit: Checkpoint) -> Int, Guards;
        /// `left * right`, if that is a 32-bit integer and, as a number, would not be `-0`.
        CheckProduct "low.check_product" [] (left: Int, right: Int, exit: Checkpoint) -> Int, Guards;
        /// An index from 0 up to the length.
        CheckIndex "low.check_index" [] (index: Int, length: Int, exit: Checkpoint) -> Int, Guards;
        /// A value that is not `empty`.
        CheckPresent "low.check_present" [] (value: Value, exit: Checkpoint) -> Value, Guards;
        /// A value that has the same bits as another.
        CheckSame "low.check_same" [] (value: Value, expected: Value, exit: Checkpoint) -> Value, Guards;
        /// What a global that is stored to only once holds, if that has happened.
        CheckGlobal "low.check_global" [global: Symbol] (exit: Checkpoint) -> Value, Guards;
        /// That the context's byte at this offset is 1.
        CheckFlag "low.check_flag" [offset: Integer] (exit: Checkpoint), Guards[Shapes];
        /// A property of a built-in, by holder and name, if it is as the runtime made it.
        CheckBuiltin "low.check_builtin" [holder: Text, name: Text] (exit: Checkpoint) -> Value, Guards[Shapes];
        /// An object that has a layout: its mask of number claims, its position, and its keys.
        CheckLayout "low.check_layout" [claims: Integer, position: Integer; keys: Text] (object: Value, exit: Checkpoint) -> Value, Guards[Shapes];
        /// An object that has the keys of a `KeySet`, given as its stamp and its slots.
        CheckKeys "low.check_keys" [stamp: Integer, slots: Text; keys: Text] (object: Value, exit: Checkpoint) -> Value, Guards[Shapes];
        /// An object.
        CheckObject "low.check_object" [] (object: Value, exit: Checkpoint) -> Value, Guards;
        /// A plain array.
        CheckArray "low.check_array" [] (array: Value, exit: Checkpoint) -> Value, Guards[Shapes];
        /// An array that is plain, or would be if it were not frozen.
        CheckPristineArray "low.check_pristine_array" [] (array: Value, exit: Checkpoint) -> Value, Guards[Shapes];
        /// A plain array that holds only numbers.
        CheckNumberArray "low.check_number_array" [] (array: Value, exit: Checkpoint) -> Value, Guards[ArrayKinds];
        /// A string.
        CheckString "low.check_string" [] (string: Value, exit: Checkpoint) -> Value, Guards;
        /// It is a plain typed array, whose type of element has this number.
        CheckTypedArray "low.check_typed_array" [element: Integer] (array: Value, exit: Checkpoint) -> Value, Guards[Shapes];
        /// A plain `Map` or `Set`, which has this kind.
        CheckCollection "low.check_collection" [kind: Integer] (collection: Value, exit: Checkpoint) -> Value, Guards[Shapes];
        /// A closure of this function.
        CheckFunction "low.check_function" [expected: Symbol] (function: Value, exit: Checkpoint) -> Value, Guards;
        /// The method that the object inherits under a name, at this entry of its method table, if it is a
        /// closure of this function.
        CheckMethod "low.check_method" [name: Text, entry: Integer, expected: Symbol] (object: Value, exit: Checkpoint) -> Value, Guards[Shapes, Slot];
        /// The same, for a getter.
        CheckGetter "low.check_getter" [name: Text, entry: Integer, expected: Symbol] (object: Value, exit: Checkpoint) -> Value, Guards[Shapes, Slot];
        /// The property's value or, if the number is 1, its getter, if that is a closure of this function.
        CheckMember "low.check_member" [name: Text, is_getter: Integer, expected: Symbol] (object: Value, exit: Checkpoint) -> Value, Guards[Shapes, Slot];
        /// A data property that is expected to be inherited, through this entry of the method table.
        LoadMethod "low.load_method" [name: Text, entry: Integer] (object: Value, exit: Checkpoint) -> Value, Guards[Shapes, Slot];
        /// The data that the heirs of a prototype inherit under a name or, if the number is 1, the getter.
        LoadInherited "low.load_inherited" [name: Text, is_getter: Integer] (prototype: Value, exit: Checkpoint) -> Value, Guards[Shapes];
        /// The prototype that `instanceof class` looks for.
        SoughtPrototype "low.sought_prototype" [] (class: Value, exit: Checkpoint) -> Value, Guards[Shapes];
        /// Whether the value inherits from the prototype. It deoptimises at a proxy.
        Inherits "low.inherits" [] (value: Value, prototype: Value, exit: Checkpoint) -> Bool, Guards[Shapes];
        /// An object that has a private field. No object ever loses one.
        CheckPrivate "low.check_private" [] (object: Value, name: Value, exit: Checkpoint) -> Value, Guards;
        /// A private field.
        LoadPrivate "low.load_private" [] (object: Value, name: Value, exit: Checkpoint) -> Value, Guards[PrivateFields];
        /// Changes a private field.
        StorePrivate "low.store_private" [] (object: Value, name: Value, value: Value, exit: Checkpoint), Writes[PrivateFields];
        /// A data property, through an inline cache. The integers are the `Way`s to try, if those are known.
        LoadCached "low.load_cached" [name: Text; ways: Integer] (object: Value, exit: Checkpoint) -> Value, Guards[Shapes, Slot];
        /// Stores or adds a data property, through an inline cache. The integers are the same.
        StoreCached "low.store_cached" [name: Text; ways: Integer] (object: Value, value: Value, exit: Checkpoint), Writes[Slot];
        /// Whether the value is an object whose shape lists a layout. The attributes are as for `low.check_layout`.
        HasLayout "low.has_layout" [claims: Integer, position: Integer; keys: Text] (value: Value) -> Bool, Reads[Shapes];
        /// This inline slot if the object has the layout, and else what `low.load_cached` gives.
        LoadExpected "low.load_expected" [name: Text, slot: Integer] (object: Value, has_layout: Bool, exit: Checkpoint) -> Value, Guards[Shapes, Slot];
        /// The same, for a store.
        StoreExpected "low.store_expected" [name: Text, slot: Integer] (object: Value, has_layout: Bool, value: Value, exit: Checkpoint), Writes[Slot];

        // Memory that has been checked.

        /// The inline slot that has this key and number.
        LoadSlot "low.load_slot" [key: Text, slot: Integer] (object: Value) -> Value, Reads[Slot];
        /// Changes an inline slot.
        StoreSlot "low.store_slot" [key: Text, slot: Integer] (object: Value, value: Value), Writes[Slot];
        /// The prototype of an object that is no proxy.
        LoadPrototype "low.load_prototype" [] (object: Value) -> Value, Reads[Shapes];
        /// The `prototype` of a class.
        ClassPrototype "low.class_prototype" [] (class: Value) -> Value, Pure;
        /// An array's length.
        Length "low.length" [] (array: Value) -> Int, Reads[Lengths];
        /// Where an array's elements are.
        Elements "low.elements" [] (array: Value) -> Pointer, Reads[Lengths];
        /// An element or hole.
        LoadElement "low.load_element" [] (elements: Pointer, index: Int) -> Value, Reads[Elements];
        /// An element, or `undefined` for a hole or an index out of range.
        ReadElement "low.read_element" [] (elements: Pointer, index: Int, length: Int) -> Value, Reads[Elements];
        /// Changes an element, and the array's kind if need be.
        StoreElement "low.store_element" [] (array: Value, elements: Pointer, index: Int, value: Value), Writes[Elements, ArrayKinds];
        /// Changes an element, or adds one if the index is the length.
        PutElement "low.put_element" [] (array: Value, index: Int, value: Value, exit: Checkpoint), Writes[Elements, Lengths, ArrayKinds];
        /// Adds an element, and gives the new length.
        Push "low.push" [] (array: Value, value: Value) -> Int, Writes[Elements, Lengths, ArrayKinds];
        /// Removes the last element, and gives it; for a hole or none, `undefined`.
        Pop "low.pop" [] (array: Value) -> Value, Writes[Lengths];
        /// The runtime's `FindEntry`.
        FindEntry "low.find_entry" [] (collection: Value, key: Value) -> Value, Reads[Entries] = FindEntry;
        /// The runtime's `PutEntry`.
        PutEntry "low.put_entry" [] (collection: Value, key: Value, value: Value), Writes[Entries] = PutEntry;
        /// The runtime's `RemoveEntry`.
        RemoveEntry "low.remove_entry" [] (collection: Value, key: Value) -> Value, Writes[Entries] = RemoveEntry;
        /// The runtime's `CountEntries`.
        CountEntries "low.count_entries" [] (collection: Value) -> Int, Reads[Entries] = CountEntries;
        /// A new plain `Map` or `Set`, which has this kind.
        NewCollection "low.new_collection" [kind: Integer] () -> Value, Allocates = NewCollection;
        /// A string's length.
        StringLength "low.string_length" [] (string: Value) -> Int, Pure;
        /// The length of a plain typed array.
        TypedLength "low.typed_length" [] (array: Value) -> Int, Pure;
        /// Where the elements of a plain typed array are.
        TypedData "low.typed_data" [] (array: Value) -> Pointer, Pure;
        /// An element of a typed array of integers. Here and below, the attribute numbers the type of element.
        LoadInteger "low.load_integer" [element: Integer] (data: Pointer, index: Int) -> Int, Reads[Buffers];
        /// An element of a typed array of floats.
        LoadFloat "low.load_float" [element: Integer] (data: Pointer, index: Int) -> Float, Reads[Buffers];
        /// An element of a typed array, or `undefined` for an index out of range.
        ReadTyped "low.read_typed" [element: Integer] (data: Pointer, index: Int, length: Int) -> Value, Reads[Buffers];
        /// Stores an integer's low bits.
        StoreInteger "low.store_integer" [element: Integer] (data: Pointer, index: Int, integer: Int), Writes[Buffers];
        /// Stores a float, rounded to fit.
        StoreFloat "low.store_float" [element: Integer] (data: Pointer, index: Int, number: Float), Writes[Buffers];
        /// A string's code unit.
        CodeUnit "low.code_unit" [] (string: Value, index: Int) -> Int, Pure;
        /// A string's code unit, or NaN for an index out of range.
        ReadCodeUnit "low.read_code_unit" [] (string: Value, index: Int) -> Float, Pure;
        /// `string.slice(start, end)`.
        Slice "low.slice" [] (string: Value, start: Int, end: Int) -> Value, Allocates = Slice;
        /// The string of one code unit.
        UnitString "low.unit_string" [] (unit: Int) -> Value, Pure;
        /// Whether the value is a closure of this function.
        IsFunction "low.is_function" [function: Symbol] (value: Value) -> Bool, Pure;
        /// Whether `typeof value` is `undefined`, `boolean`, `number`, `string`, `object` or `function`.
        HasType "low.has_type" [name: Text] (value: Value) -> Bool, Pure;
        /// Calls a function's fast copy, with one value for each of its parameters.
        CallDirect "low.call" [function: Symbol] (; parameters: Value) -> Value, Anything;

        // Conversions.

        /// A value's bits, as a number. For any other value that is a NaN.
        Unbox "low.unbox" [] (value: Value) -> Float, Pure;
        /// A truth, as a value.
        BoxBool "low.box_bool" [] (truth: Bool) -> Value, Pure;
        /// ToBoolean.
        Truthy "low.truthy" [] (value: Value) -> Bool, Pure;
        /// An integer of at most 53 bits, as a number.
        ToFloat "low.to_float" [] (integer: Int) -> Float, Pure;
        /// The number truncated, modulo 2^64. NaN and the infinities give 0.
        Truncate "low.truncate" [] (number: Float) -> Int, Pure;
        /// The 32-bit integer that the number is equal to, or else a larger one.
        CaseNumber "low.case_number" [] (number: Float) -> Int, Pure;
        /// The number as an element of a `Uint8ClampedArray`.
        Clamp "low.clamp" [] (number: Float) -> Int, Pure;
        /// A number as a limit for integers: rounded up if the first attribute is 1 and else down, and for NaN a
        /// huge integer, which is positive if the second is 1.
        Limit "low.limit" [rounds_up: Integer, nan_is_high: Integer] (number: Float) -> Int, Pure;

        // Numbers.

        /// `left % right`.
        FloatRemainder "low.float_remainder" [] (left: Float, right: Float) -> Float, Pure;
        /// `Math.floor(left / right)`.
        FloatFloorDivide "low.float_floor_divide" [] (left: Float, right: Float) -> Float, Pure;
        /// `left ** right`.
        FloatPower "low.float_power" [] (left: Float, right: Float) -> Float, Pure;
        /// A function of `Math`: `abs`, `ceil`, `floor`, `fround`, `round`, `sign`, `sqrt`, `trunc`, one of the runtime's
        /// `MATH_FUNCTIONS`, or with two `atan2`, `hypot`, `max` or `min`.
        Math "low.math" [function: Text] (; numbers: Float) -> Float, Pure;
        /// `left < right`.
        FloatLess "low.float_less" [] (left: Float, right: Float) -> Bool, Pure;
        /// `left <= right`.
        FloatLessEqual "low.float_less_equal" [] (left: Float, right: Float) -> Bool, Pure;
        /// `left === right`.
        FloatEqual "low.float_equal" [] (left: Float, right: Float) -> Bool, Pure;

        // Integers. Arithmetic never overflows, and the bit operators read the low 32 bits of their operands.

        /// A constant.
        Int "low.int" [value: Integer] () -> Int, Pure;
        /// `left + right`.
        IntAdd "low.int_add" [] (left: Int, right: Int) -> Int, Pure;
        /// `left - right`.
        IntSubtract "low.int_subtract" [] (left: Int, right: Int) -> Int, Pure;
        /// `left * right`.
        IntMultiply "low.int_multiply" [] (left: Int, right: Int) -> Int, Pure;
        /// `left % right`, where neither is negative and `right` is not 0.
        IntRemainder "low.int_remainder" [] (left: Int, right: Int) -> Int, Pure;
        /// `left / right`, rounded towards 0, where `right` is above 0.
        IntDivide "low.int_divide" [] (left: Int, right: Int) -> Int, Pure;
        /// The same, rounded down.
        IntFloorDivide "low.int_floor_divide" [] (left: Int, right: Int) -> Int, Pure;
        /// The lesser.
        IntMin "low.int_min" [] (left: Int, right: Int) -> Int, Pure;
        /// The greater.
        IntMax "low.int_max" [] (left: Int, right: Int) -> Int, Pure;
        /// `left & right`.
        IntAnd "low.int_and" [] (left: Int, right: Int) -> Int, Pure;
        /// `left | right`.
        IntOr "low.int_or" [] (left: Int, right: Int) -> Int, Pure;
        /// `left ^ right`.
        IntXor "low.int_xor" [] (left: Int, right: Int) -> Int, Pure;
        /// `left << right`.
        IntShiftLeft "low.int_shift_left" [] (left: Int, right: Int) -> Int, Pure;
        /// `left >> right`.
        IntShiftRight "low.int_shift_right" [] (left: Int, right: Int) -> Int, Pure;
        /// `left >>> right`.
        IntShiftRightUnsigned "low.int_shift_right_unsigned" [] (left: Int, right: Int) -> Int, Pure;
        /// `Math.imul(left, right)`.
        IntWrappingMultiply "low.int_wrapping_multiply" [] (left: Int, right: Int) -> Int, Pure;
        /// `Math.clz32(integer)`.
        IntLeadingZeros "low.int_leading_zeros" [] (integer: Int) -> Int, Pure;
        /// `left < right`.
        IntLess "low.int_less" [] (left: Int, right: Int) -> Bool, Pure;
        /// `left <= right`.
        IntLessEqual "low.int_less_equal" [] (left: Int, right: Int) -> Bool, Pure;
        /// `left === right`.
        IntEqual "low.int_equal" [] (left: Int, right: Int) -> Bool, Pure;

        // Sized integers, as words of 64 bits that are extended by their sign.
        /// A word's low bits.
        Wrap "low.wrap" [bits: Integer, is_signed: Integer] (word: Int) -> Int, Pure;
        /// What `ts.wrapping` does to words. Only their low bits count.
        WordOperator "low.word_operator" [operator: Text, integer: Text] (left: Int, right: Int) -> Int, Pure;
        /// `left < right`.
        WordLess "low.word_less" [is_signed: Integer] (left: Int, right: Int) -> Bool, Pure;
        /// The nearest number.
        WordToFloat "low.word_to_float" [is_signed: Integer] (word: Int) -> Float, Pure;
        /// A bigint.
        CheckBigInt "low.check_bigint" [] (value: Value, exit: Checkpoint) -> Value, Guards;
        /// A bigint's low 64 bits.
        LowWord "low.low_word" [] (bigint: Value) -> Int, Pure;
        /// A word, as a bigint.
        BoxWord "low.box_word" [is_signed: Integer] (word: Int) -> Value, Allocates;
        /// A word on its way to or from a clone. It is its own bits, unless those could be taken for a bigint or for a throw, and
        /// then it is boxed. It must never be stored.
        PackWord "low.pack_word" [is_signed: Integer] (word: Int) -> Value, Allocates;
        /// The word that has been packed, or that of a bigint.
        UnpackWord "low.unpack_word" [] (packed: Value) -> Int, Pure;
        /// An operator, by its number as an `Arithmetic`, on two bigints. It must be one that takes any two.
        BigIntOperator "low.bigint_operator" [operator: Integer] (left: Value, right: Value) -> Value, Allocates = BigIntOperator;

        // Truths.

        /// Whether two values have the same bits.
        Same "low.same" [] (left: Value, right: Value) -> Bool, Pure;
        /// The opposite.
        Invert "low.invert" [] (truth: Bool) -> Bool, Pure;
        /// `truth ? then : otherwise`.
        Select "low.select" [] (truth: Bool, then: Value, otherwise: Value) -> Value, Pure;
        /// Goes to the first target if the truth holds, and else to the second. If a profile says how often it does, the
        /// integers are the weights of the two.
        If "low.if" [; weights: Integer] (truth: Bool), Ends(2);
    } };
}

pub(crate) use low_ops;
