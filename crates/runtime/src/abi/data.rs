//! The static data that the compiler emits for the runtime to read and fill in.

use std::cell::Cell;
use std::ffi::c_void;

use serde::{Deserialize, Serialize};

use super::places::CallTable;

/// The symbol of a compiled program's [`Program`].
pub const PROGRAM_SYMBOL: &str = "tsir_program";

/// The generic entry of a function. `new_target` is `undefined` in a call. The callee does not write to `argv`.
///
/// A class constructor makes its own `this` and returns the final object. For [`FunctionKind::Plain`], whoever
/// constructs makes `this` beforehand and substitutes it for a result that is not an object.
pub type Entry = unsafe extern "C" fn(
    context: *mut c_void,
    callee: u64,
    this: u64,
    new_target: u64,
    argc: usize,
    argv: *const u64,
) -> u64;

/// A way to reclaim memory. Compiled code is the same for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u64)]
pub enum Collector {
    /// Tracing, mostly of the new cells alone.
    #[default]
    Generational,
    /// Counting references.
    Counting,
    /// Nothing is ever freed.
    None,
}

/// A whole program.
#[repr(C)]
pub struct Program {
    /// The function that runs the program, called with no arguments after the units are loaded.
    pub main: *const FunctionInfo,
    /// The units.
    pub units: Slice<*const Unit>,
    /// The module-level variables: roots, stored to without a barrier.
    pub globals: Slice<*const Cell<u64>>,
    /// What reclaims its memory.
    pub collector: Collector,
    /// How many bytes may be alive before the program is stopped.
    pub heap_limit: usize,
    /// Those of the [`PARTS`] that it uses.
    pub parts: Slice<*const c_void>,
    /// The name of its entry file.
    pub entry: Text,
    /// 1 if its modules run through the loader, so that it can start in any of them.
    pub has_loader: u64,
    /// The texts that its functions' sources are in.
    pub sources: Slice<Compressed>,
    /// Where each function is in those, in the order of their identities.
    pub excerpts: Slice<Excerpt>,
    /// The files that travel with it.
    pub files: Slice<CarriedFile>,
    /// The bytes of its [`Constants`](super::text::Constants), or none.
    pub constant_texts: Slice<u8>,
    /// 1 if it may compile other text.
    pub compiles_text: u64,
    /// The [compiler](super::text::LIBRARY_SYMBOL) for that, or null if it carries none.
    pub text_library: *const Slice<u8>,
    /// The services of the annex that it is linked with.
    pub annex: Slice<super::annex::Service>,
}

/// Some bytes, compressed.
#[repr(C)]
pub struct Compressed {
    /// A stream of DEFLATE.
    pub deflated: Slice<u8>,
    /// How many bytes it stands for.
    pub size: u64,
}

/// The source of one function.
#[repr(C)]
pub struct Excerpt {
    /// That of its [`FunctionInfo`].
    pub identity: u64,
    /// The position of its text among the program's.
    pub source: u32,
    /// The byte at which it starts there.
    pub start: u32,
    /// The byte after its last.
    pub end: u32,
}

/// A file in an executable.
#[repr(C)]
pub struct CarriedFile {
    /// Its path from the entry file's folder, in UTF-8.
    pub label: Slice<u8>,
    /// What is in it.
    pub contents: Compressed,
}

/// The optional parts of the runtime, each with the names that lead to it.
///
/// A part is linked, by its [`part_symbol`], only into a program that spells the part's name or one of those others. If it
/// has any others, a program that may search the global object gets it too.
pub const PARTS: &[(&str, &str)] = &[
    ("Annex", ""),
    (
        "Binary",
        "Annex ArrayBuffer BigInt64Array BigUint64Array Bytes DataView Descriptors Files Float16Array Float32Array Float64Array Hashes Int16Array \
         Int32Array Int8Array Ports SharedArrayBuffer System Uint16Array Uint32Array Uint8Array Uint8ClampedArray",
    ),
    ("Brotli", ""),
    ("Bytes", ""),
    ("Cloning", "structuredClone"),
    ("Collation", ""),
    ("Dates", "Date"),
    ("Deflate", ""),
    ("Descriptors", ""),
    ("Disposal", "AsyncDisposableStack DisposableStack Using"),
    ("Files", ""),
    ("Hashes", ""),
    ("Http", ""),
    ("Json", "JSON"),
    ("Libraries", ""),
    ("Loader", "Modules"),
    ("Machine", ""),
    ("Native", ""),
    ("Normalization", ""),
    ("Patterns", "RegExp match matchAll search"),
    ("Ports", ""),
    ("Reflection", "Decorators Proxy Reflect Scopes"),
    ("SharedMemory", "Atomics SharedArrayBuffer"),
    ("Sockets", ""),
    ("System", ""),
    ("TextCompiler", ""),
    ("Threads", ""),
    ("Tls", ""),
    ("TypeScript", "Platform"),
    ("Urls", ""),
    ("WeakReferences", "FinalizationRegistry WeakRef"),
    ("Zones", ""),
];

/// What the linker calls one of the [`PARTS`].
pub fn part_symbol(name: &str) -> String {
    format!("tsir_part_{name}")
}

/// A pointer and a length.
#[repr(C)]
pub struct Slice<T> {
    /// The first item; possibly null if there is none.
    pub start: *mut T,
    /// The number of items.
    pub length: usize,
}

impl<T> Slice<T> {
    /// One with no items.
    pub const EMPTY: Self = Self { start: std::ptr::null_mut(), length: 0 };

    /// The items. Only the compiler makes slices, and they live as long as its code.
    #[inline]
    pub(crate) fn items<'a>(&self) -> &'a [T] {
        // SAFETY: the compiler emits that many items there.
        if self.length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.start, self.length) } }
    }
}

/// The writable data of one object file. It belongs to one context.
#[repr(C)]
pub struct Unit {
    /// Loading fills them with `strings`, interned.
    pub values: Slice<Cell<u64>>,
    /// The string literals.
    pub strings: Slice<Text>,
    /// The built-ins that fast code relies on.
    pub builtins: Slice<WatchedBuiltin>,
    /// The inline caches.
    pub caches: Slice<PropertyCache>,
    /// The places that make objects or functions.
    pub sites: Slice<Site>,
    /// Where in the source its calls are.
    pub calls: CallTable,
}

/// A constant string.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text {
    /// The code units.
    pub units: *const c_void,
    /// The number of code units.
    pub length: u32,
    /// 1 for UTF-16, which is used only if a unit is above 255; 0 for Latin-1.
    pub wide: u32,
}

/// A property of a built-in object that fast code takes to be as the runtime made it.
///
/// For a prototype, the property may be inherited; shadowing it or changing the chain also counts as a change.
#[repr(C)]
pub struct WatchedBuiltin {
    /// The original object: `globalThis`, or a path from it such as `Math` or `Array.prototype`.
    pub holder: Text,
    /// The property.
    pub name: Text,
    /// Its value for as long as that is so. `EMPTY` from when it is changed or deleted, or if it does not exist.
    pub value: Cell<u64>,
}

/// What a function object is, as far as its prototype, own properties and use with `new` go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
#[non_exhaustive]
pub enum FunctionKind {
    /// `function`: can be constructed, and has a `prototype`.
    Plain,
    /// An arrow function or method.
    Method,
    /// A getter. Its `name` property is its name after `get `.
    Getter,
    /// A setter, named likewise.
    Setter,
    /// A class constructor. `ts.define_class` gives it its `prototype`.
    Class,
    /// Any generator function.
    Generator,
    /// Any async function, arrow or method.
    Async,
    /// Any async generator function.
    AsyncGenerator,
}

/// What all closures of one compiled function share. Its address is the function's identity.
#[repr(C)]
pub struct FunctionInfo {
    /// The generic entry. That of a script's function changes when the function has been compiled.
    pub entry: Cell<Entry>,
    /// The initial `name`.
    pub name: Text,
    /// The initial `length`.
    pub length: u32,
    /// How many values a closure captures.
    pub captures: u32,
    /// About how many properties the function adds to `this`. An instance gets the sum over its constructors as
    /// inline slots.
    pub instance_slots: u32,
    /// The kind.
    pub kind: FunctionKind,
    /// 1 for sloppy-mode code.
    pub sloppy: u8,
    /// What this is the start of.
    pub form: Form,
    /// What its frames are known by in a [`CallTable`], wherever it has been inlined. It is 0 if they are left out.
    pub identity: u64,
}

/// What a function's code is at first, and so which record its [`FunctionInfo`] is the start of.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Form {
    /// Machine code. Nothing follows the info.
    MachineCode,
    /// A [`LinkedBytecode`].
    LinkedBytecode,
    /// Bytecode that has been handed over while the program runs. The record starts with a [`Compilable`].
    OfScript,
}

/// What the record of any function that is bytecode starts with.
#[repr(C)]
pub struct Interpreted {
    /// Its entry is one of the interpreter's.
    pub info: FunctionInfo,
    /// Null until the function's first call. Then it is the interpreter's own.
    pub prepared: Cell<*const c_void>,
}

/// What the record of a script's function starts with.
#[repr(C)]
pub struct Compilable {
    /// The function.
    pub interpreted: Interpreted,
    /// The direct entry of its latest fast copy. Code calls that through here, so that it can be compiled anew.
    pub direct_entry: Cell<usize>,
}

/// A function whose bytecode is in the program's data.
#[repr(C)]
pub struct LinkedBytecode {
    /// The function.
    pub interpreted: Interpreted,
    /// The bytes of its [`Body`](super::bytecode::Body).
    pub body: Slice<u8>,
    /// The address of each of its links.
    pub links: Slice<usize>,
}

/// The memory of one access to a named property. The name is never an array index.
#[derive(Default)]
#[repr(C)]
pub struct PropertyCache {
    /// The name. The compiler writes the number of one of the unit's strings; loading replaces it by that string.
    pub key: Cell<u64>,
    /// The byte offset of the inline slot where the property was last found. The shape's `KEYS` say if it is there.
    pub offset: Cell<u32>,
    /// See `input`.
    pub added_at: Cell<u16>,
    /// How often the cache has missed. It wraps round.
    pub misses: Cell<u16>,
    /// 0, or what `result` is good for. The runtime clears it when a prototype changes.
    ///
    /// | Access | `input` | `result` |
    /// |---|---|---|
    /// | A load | The signature of objects that have no slot for the name | What they give |
    /// | A store | The signature of ordinary objects that gain an inline slot at `added_at` | Their new header |
    /// | Any other | The operand that decides the result | That result |
    pub input: Cell<u64>,
    /// See `input`.
    pub result: Cell<u64>,
}

/// What the objects of one shape inherit under one name. All three words are 0 in an unused entry.
///
/// The runtime clears the entry when a prototype that it depends on changes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MethodEntry {
    /// The name, if it is an inherited data property.
    pub key: u64,
    /// That property's value or, for an accessor, its getter.
    pub value: u64,
    /// The info of `value`, if that is a compiled function whose info has this very name, and which is of kind
    /// `Getter` exactly if the property is an accessor. So comparing this word checks the name too.
    pub info: *const FunctionInfo,
}

/// A sequence of keys that objects may begin with.
///
/// A shape *has* a layout if its objects are ordinary and their first inline slots hold these keys, in order, as
/// writable data, with a claim to hold a number on exactly the slots that the layout says. Such a shape may list the
/// layout at its `position`. Adding properties keeps the layouts; anything else that alters a listed slot (deleting,
/// freezing, storing a non-number against a claim) moves the object to a shape that lacks them.
///
/// Only `AdoptLayout` and the functions that take a [`Site`] make claims. Layouts say nothing about the prototype.
#[repr(C)]
pub struct Layout {
    /// The slots.
    pub slots: Slice<LayoutSlot>,
    /// Where in a shape's table this layout is listed. It replaces any other there.
    pub position: u64,
}

/// One slot of a [`Layout`].
#[repr(C)]
pub struct LayoutSlot {
    /// A root that holds the key: an interned string that is no array index, or a private name (`EMPTY` until made).
    pub key: *const u64,
    /// 1 if the slot is claimed to hold a number.
    pub holds_number: u64,
}

/// Some keys that an object is expected to have in inline slots. Unlike a [`Layout`] it may leave slots out, and claims nothing.
#[repr(C)]
pub struct KeySet {
    /// What a shape lists in place of a layout, once it is known to have them. It is odd, and so no layout's address.
    pub stamp: u64,
    /// The keys.
    pub members: Slice<KeySetMember>,
}

impl KeySet {
    /// Where in a shape's table of layouts a stamp is listed. Layouts take the last two places least often.
    pub const fn position_of(stamp: u64) -> u32 {
        super::layout::shape::LAYOUT_POSITIONS - 1 - (stamp >> 1 & 1) as u32
    }
}

/// One key of a [`KeySet`].
#[repr(C)]
pub struct KeySetMember {
    /// A root that holds the key.
    pub key: *const u64,
    /// Its slot.
    pub slot: u32,
    /// What the slot must allow.
    pub access: Access,
}

/// What code does to a slot without asking. Each allows those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u32)]
pub enum Access {
    /// It loads the value, so the property must be data.
    Load,
    /// It stores numbers, so the property must be writable.
    StoreNumber,
    /// It stores any value, so the slot must not be claimed to hold a number.
    Store,
}

/// A place that makes objects, adds several fields at once, or makes closures, and what it did last.
///
/// While `input` matches, code may do the work inline with `header`, if its values meet the layout's claims.
#[repr(C)]
pub struct Site {
    /// `NewObject`: the prototype. `ExtendObject`: the shape before. `NewClosure`: `undefined`. 0 if nothing is cached.
    pub input: Cell<u64>,
    /// The header of the result, with a collector state of 0. Its shape lists `layout`.
    pub header: Cell<u64>,
    /// The keys of the result. Null for closures.
    pub layout: *const Layout,
    /// How many inline slots a new object gets, at least the layout's. 0 means as many as its prototype's
    /// constructor wants, and then code never allocates inline.
    pub capacity: u32,
    /// How many of the layout's last slots are given values here; for `NewObject`, all.
    pub count: u32,
    /// Bit `i` is set if the `i`th value is assigned (`this.x = v`, strictly) and not defined. Then `input` is cached
    /// only while no prototype has a setter or a read-only property of that name.
    pub assigned: u64,
}

/// The protocol between the runtime and a generator or async function.
///
/// The function's state is a record, its *frame*. The runtime continues it by calling the entry of its resume function
/// with the frame as `this`, a `RESUME_` number as `new_target`, the value as `callee`, and no arguments, with `argv` at
/// that function's info. That returns `THREW`, or a value whose meaning the frame's `SIGNAL` slot gives, as a `SIGNAL_` number.
///
/// The runtime does all that the specification does between suspensions: the whole loop of `yield*`, and in an async
/// generator the awaiting of a yielded value and of a value given to `return`.
pub mod coroutine {
    /// The slot that says why the function last returned.
    pub const SIGNAL: u32 = 0;
    /// The slot that says where it continues.
    pub const STATE: u32 = 1;
    /// The slot in which the runtime keeps an async function that has been called, and so its code.
    pub const CALLEE: u32 = 2;
    /// The function has finished.
    pub const SIGNAL_RETURN: u32 = 0;
    /// `yield`.
    pub const SIGNAL_YIELD: u32 = 1;
    /// `await`. The slot has more than this: see [`await_signal`].
    pub const SIGNAL_AWAIT: u32 = 2;
    /// `yield*`, of the iterable returned.
    pub const SIGNAL_DELEGATE: u32 = 3;
    /// Start, or continue with a value.
    pub const RESUME_NEXT: u32 = 0;
    /// Throw the value at the point of suspension. Never used to start.
    pub const RESUME_THROW: u32 = 1;
    /// Return the value from the point of suspension. Never used to start.
    pub const RESUME_RETURN: u32 = 2;

    const SIGNALS: u64 = 4;
    const COLUMNS: u64 = 1 << 26;

    /// What the `SIGNAL` slot holds during an `await`. It has the line and column too, for stack traces, and so recording
    /// those costs nothing.
    pub fn await_signal(line: u32, column: u32) -> f64 {
        ((u64::from(line) * COLUMNS + u64::from(column).min(COLUMNS - 1)) * SIGNALS + u64::from(SIGNAL_AWAIT)) as f64
    }

    /// The line and column in such a signal.
    pub fn place_of_await(signal: f64) -> (u32, u32) {
        let place = signal as u64 / SIGNALS;
        ((place / COLUMNS) as u32, (place % COLUMNS) as u32)
    }
}
