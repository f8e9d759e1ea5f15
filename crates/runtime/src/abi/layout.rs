//! The byte offsets that compiled code uses to reach into cells, shapes and the context.

/// The word at the start of every cell: `shape << 16 | kind << 8 | collector state`.
pub mod header {
    /// The offset of the collector's byte. It is 0 in a new cell.
    pub const STATE: u32 = 0;
    /// Before storing a pointer into a cell whose state has this bit, code must call `Remember` or `RememberElement`.
    pub const NEEDS_BARRIER: u8 = 1;
    /// The offset of the [`kind`](super::kind) byte.
    pub const KIND: u32 = 1;
    /// The header shifted right by this is an object's shape, or a record's slot count.
    pub const SHAPE_SHIFT: u32 = 16;
    /// The header shifted right by this is an object's *signature*: its shape, and its kind but for the lowest bit.
    /// Objects with one signature find a named property in the same way.
    pub const SIGNATURE_SHIFT: u32 = 9;
    /// Stands for strings where a signature is expected. No shape is at address 0.
    pub const SIGNATURE_OF_STRINGS: u64 = 1;
}

/// The kinds of cell that compiled code knows. The runtime numbers its others from [`kind::FIRST_PRIVATE`].
///
/// A *plain* array or collection has its built-in prototype and no own named property, and is extensible with every
/// element writable. One that stops being plain moves to another kind. The one exception to "no named property" is an
/// array's writable `length`.
pub mod kind {
    /// A record: slots that programs never see, such as a captured variable or a coroutine's frame.
    pub const RECORD: u8 = 1;
    /// An ordinary object.
    pub const OBJECT: u8 = 2;
    /// A compiled, native or bound function; not a proxy.
    pub const FUNCTION: u8 = 3;
    /// A plain dense array whose elements up to its length are all numbers.
    pub const NUMBER_ARRAY: u8 = 4;
    /// A plain dense array of any values and holes. It differs from [`NUMBER_ARRAY`] in the lowest bit alone.
    pub const VALUE_ARRAY: u8 = 5;
    /// A dense array that has been frozen, and is otherwise plain. This and the plain kinds are *pristine*.
    pub const FROZEN_ARRAY: u8 = 6;
    /// Any other dense array.
    pub const OTHER_ARRAY: u8 = 7;
    /// A string. Its kind is this with any of the `STRING_` bits.
    pub const STRING: u8 = 8;
    /// The string's units are 16 bits wide, not Latin-1.
    pub const STRING_WIDE: u8 = 1;
    /// The string is a rope: it has a length but no `DATA` until `Flatten`.
    pub const STRING_ROPE: u8 = 2;
    /// The string is the one interned copy of its text. Literals and the context's unit strings are.
    pub const STRING_INTERNED: u8 = 4;
    /// A plain typed array: this plus its [`ElementType`](super::ElementType). Its buffer cannot be resized, and it
    /// inherits the built-in `length`, as the instances of a subclass such as `Buffer` do too.
    pub const TYPED_ARRAY: u8 = 16;
    /// The kind after that of the last typed array.
    pub const TYPED_ARRAY_END: u8 = 28;
    /// A plain `Map`.
    pub const MAP: u8 = 28;
    /// A plain `Set`.
    pub const SET: u8 = 29;
    /// A `DataView` whose buffer cannot be resized. It has the fields of a [`typed_array`](super::typed_array) of bytes.
    pub const DATA_VIEW: u8 = 30;
    /// A `for...in` in progress.
    pub const ENUMERATION: u8 = 31;
    /// The first kind that is the runtime's own.
    pub const FIRST_PRIVATE: u8 = 32;
}

/// What a typed array holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[repr(u8)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum ElementType {
    Int8,
    Uint8,
    Uint8Clamped,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Float32,
    Float64,
    Float16,
    BigInt64,
    BigUint64,
}

impl ElementType {
    /// Every element type, in the order of its number.
    #[doc(hidden)]
    pub const ALL: [Self; 12] = [
        Self::Int8,
        Self::Uint8,
        Self::Uint8Clamped,
        Self::Int16,
        Self::Uint16,
        Self::Int32,
        Self::Uint32,
        Self::Float32,
        Self::Float64,
        Self::Float16,
        Self::BigInt64,
        Self::BigUint64,
    ];

    /// The name of the global constructor.
    pub const fn constructor_name(self) -> &'static str {
        match self {
            Self::Int8 => "Int8Array",
            Self::Uint8 => "Uint8Array",
            Self::Uint8Clamped => "Uint8ClampedArray",
            Self::Int16 => "Int16Array",
            Self::Uint16 => "Uint16Array",
            Self::Int32 => "Int32Array",
            Self::Uint32 => "Uint32Array",
            Self::Float32 => "Float32Array",
            Self::Float64 => "Float64Array",
            Self::Float16 => "Float16Array",
            Self::BigInt64 => "BigInt64Array",
            Self::BigUint64 => "BigUint64Array",
        }
    }

    /// The least and greatest element, if elements are integers that a number holds.
    #[doc(hidden)]
    pub const fn range(self) -> Option<(i64, i64)> {
        let count = 1 << (8 * self.size() % 64);
        match self {
            Self::Int8 | Self::Int16 | Self::Int32 => Some((-count / 2, count / 2 - 1)),
            Self::Uint8 | Self::Uint8Clamped | Self::Uint16 | Self::Uint32 => Some((0, count - 1)),
            _ => None,
        }
    }

    /// The bytes in one element.
    pub const fn size(self) -> usize {
        match self {
            Self::Int8 | Self::Uint8 | Self::Uint8Clamped => 1,
            Self::Int16 | Self::Uint16 | Self::Float16 => 2,
            Self::Int32 | Self::Uint32 | Self::Float32 => 4,
            Self::Float64 | Self::BigInt64 | Self::BigUint64 => 8,
        }
    }
}

/// A record.
pub mod record {
    /// The first slot.
    pub const SLOTS: u32 = 8;
}

/// What every object starts with.
pub mod object {
    /// The runtime's pointer to the properties that are not inline. It is null in a new object.
    pub const OVERFLOW: u32 = 8;
    /// The first inline slot of an ordinary object. The shape says how many there are; unused ones hold `undefined`.
    pub const SLOTS: u32 = 16;
}

/// A function.
pub mod function {
    /// The generic entry, an [`Entry`](crate::abi::data::Entry).
    pub const ENTRY: u32 = 16;
    /// A compiled function's [`FunctionInfo`](crate::abi::data::FunctionInfo). In others, a word with [`NOT_COMPILED`].
    pub const INFO: u32 = 24;
    /// A bit that the address of no `FunctionInfo` has.
    pub const NOT_COMPILED: u64 = 1;
    /// A compiled function's first captured value. Captures never change.
    pub const CAPTURES: u32 = 32;
}

/// An array.
///
/// The barrier for an element is on the array, not on its storage. Elements past the length are never read and may be
/// garbage. Code keeps no `ELEMENTS` pointer across a call that may collect, so it needs the array afterwards.
pub mod array {
    /// A pointer to the first element.
    pub const ELEMENTS: u32 = 16;
    /// The length, a `u32`.
    pub const LENGTH: u32 = 24;
    /// How many elements fit at `ELEMENTS`, a `u32`.
    pub const CAPACITY: u32 = 28;
    /// Where `ELEMENTS` points when the elements share the array's cell, as they do in a small literal.
    pub const INLINE_ELEMENTS: u32 = 32;
    /// The most elements that share the array's cell.
    pub const MOST_INLINE_ELEMENTS: u32 = 16;
    /// The capacity of `[]`.
    pub const EMPTY_CAPACITY: u32 = 4;
}

/// A plain typed array, while [`context::TYPED_ARRAYS_INTACT`] holds.
pub mod typed_array {
    /// A pointer to the first element.
    pub const DATA: u32 = 32;
    /// The length, a `u32`.
    pub const LENGTH: u32 = 40;
}

/// A `for...in` in progress.
pub mod enumeration {
    /// The object, as a value.
    pub const OBJECT: u32 = 32;
    /// A pointer to the array of keys.
    pub const KEYS: u32 = 40;
    /// The position of the next key, a word.
    pub const NEXT: u32 = 48;
    /// While the object has this signature, it has all the keys, and they are strings. It may be 0.
    pub const SIGNATURE: u32 = 56;
    /// The same, if each key is also that of data in the inline slot of its position.
    pub const SIGNATURE_FOR_SLOTS: u32 = 64;
}

/// A plain `Map` or `Set`.
///
/// Its storage is the entries, and then, unless it is small, an index of twice as many `u32` buckets. A bucket is 0, or an entry's
/// position plus one beneath the high bits of its hash.
pub mod collection {
    /// A pointer to the first entry.
    pub const ENTRIES: u32 = 40;
    /// How many entries fit, a `u32`. It is 0 or a power of two.
    pub const CAPACITY: u32 = 48;
    /// How many entries there are, deleted ones included, a `u32`.
    pub const USED: u32 = 52;
    /// A table of no greater capacity has no index.
    pub const LARGEST_UNINDEXED: u32 = 4;
    /// The bytes in an entry.
    pub const ENTRY_SIZE: u32 = 24;
    /// An entry's key, which is never `-0`.
    pub const KEY: u32 = 0;
    /// An entry's value. That of a set is its key.
    pub const VALUE: u32 = 8;
    /// The hash of a key that is no string or bigint is the high half of `(bits ^ bits >> 32)` times this.
    pub const HASH_FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;
}

/// A generator.
pub mod generator {
    /// A pointer to the record that is its frame.
    pub const FRAME: u32 = 32;
    /// A pointer to the [`FunctionInfo`](crate::abi::data::FunctionInfo) of its resumer.
    pub const RESUMER: u32 = 40;
    /// A byte that says what it is doing.
    pub const STATE: u32 = 48;
    /// It waits at a plain `yield`.
    pub const SUSPENDED: u8 = 0;
    /// Its resumer has been called, and has not returned.
    pub const RUNNING: u8 = 1;
}

/// A string.
pub mod string {
    /// The length in code units, a `u32`.
    pub const LENGTH: u32 = 8;
    /// A hash of the code units, a `u32`. It is 0 until it is needed, and never 0 in an interned string.
    pub const HASH: u32 = 12;
    /// A pointer to the first code unit, unless the string is a rope.
    pub const DATA: u32 = 16;
}

/// A shape. Every object has one, whatever its kind.
pub mod shape {
    /// A table of [`LAYOUT_POSITIONS`] words. Each is 0, or the address of a [`Layout`](crate::abi::data::Layout) or the stamp of a
    /// [`KeySet`](crate::abi::data::KeySet) that the shape has.
    pub const LAYOUTS: u32 = 8;
    /// The length of that table.
    pub const LAYOUT_POSITIONS: u32 = 8;
    /// A pointer, never null, to [`METHOD_SLOTS`] entries of [`MethodEntry`](crate::abi::data::MethodEntry).
    pub const METHODS: u32 = LAYOUTS + 8 * LAYOUT_POSITIONS;
    /// The length of that table.
    pub const METHOD_SLOTS: u32 = 32;
    /// The prototype, as a value: an object or `null`. In a proxy's shape it is `EMPTY`.
    pub const PROTOTYPE: u32 = METHODS + 8;
    /// A pointer, never null, to [`KEYED_BYTES`] bytes that mirror an object of the shape: where it has an inline slot
    /// with data, they have 0 or that slot's key, with the two bits below. So one test serves all shapes that have a key
    /// in the same place.
    pub const KEYS: u32 = PROTOTYPE + 8;
    /// The length of that table.
    pub const KEYED_BYTES: u32 = 512;
    /// The slot is claimed to hold a number.
    pub const KEY_OF_NUMBER: u64 = 1;
    /// Assigning or defining the property takes more than a store.
    pub const KEY_OF_SPECIAL: u64 = 2;
}

/// The start of the context, which every compiled function receives.
pub mod context {
    /// The lowest address that the stack may reach before a function throws `RangeError`.
    pub const STACK_LIMIT: u32 = 0;
    /// A byte that is 1 while `Array.prototype`, `String.prototype` and `Object.prototype` have their first prototypes
    /// and no key that spells an integer, negative or not. Then holes and indexes out of range read as `undefined`.
    pub const PROTOTYPES_HAVE_NO_ELEMENTS: u32 = 8;
    /// A byte that is 1 while iterating a plain array is the same as counting up to its length.
    pub const ARRAY_ITERATION_INTACT: u32 = 9;
    /// A byte that is 1 while no built-in's `constructor` or `@@species` has been changed.
    pub const SPECIES_INTACT: u32 = 10;
    /// A byte that is 1 while plain typed arrays have their bytes and their first `length`.
    pub const TYPED_ARRAYS_INTACT: u32 = 11;
    /// The header of a new plain array of kind `NUMBER_ARRAY`.
    pub const ARRAY_HEADER: u32 = 16;
    /// A pointer to 256 values: the interned string of each Latin-1 unit, or 0 until `UnitString` has made it.
    pub const UNIT_STRINGS: u32 = 24;
    /// A pointer to a byte that any thread may set. Code that is compiled to be stopped calls `Stop` unless it is 0.
    pub const SIGNAL: u32 = 32;
    /// For each cell size in words, up to [`LARGEST_INLINE_CELL`]: a cursor, then a limit.
    ///
    /// Code allocates by moving the cursor up by the size if that does not pass the limit, and else asks the runtime.
    /// It fills in the header and all that the collector traces before anything else can collect.
    pub const ALLOCATORS: u32 = 40;
    /// The size in bytes of the largest cell that code allocates inline. The smallest is 16.
    pub const LARGEST_INLINE_CELL: u32 = 256;
}

/// A bigint.
pub mod bigint {
    /// Its low 64 bits, in two's complement.
    pub const WORD: u32 = 8;
    /// The next 64, in one whose magnitude has no more than that. The header of such a one has 1 for its shape if it is negative, and
    /// else 0.
    pub const HIGH_WORD: u32 = 16;
    /// The bytes in such a one.
    pub const SMALL_SIZE: u32 = 24;
    /// The kind of its cell.
    pub const KIND: u8 = super::kind::FIRST_PRIVATE + 7;
}
