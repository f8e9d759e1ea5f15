//! The bytecode that the compiler hands to the interpreter. Only the build that wrote it can read it.
//!
//! A function's code is a [`Body`], which has no addresses in it. It names what is outside it by position among its
//! [`Link`]s, which the system's linker resolves in an executable, and the runtime anywhere else.

mod instruction;

pub use instruction::{Instruction, Operand};
use serde::{Deserialize, Serialize};

use super::data::{FunctionKind, Text};
use super::feedback::Role;

/// The symbol of the generic entry of the functions that are bytecode.
pub const ENTRY_SYMBOL: &str = "tsir_interpret";
/// The same for the resumer of a coroutine.
pub const RESUMER_ENTRY_SYMBOL: &str = "tsir_interpret_resumer";
/// The symbol of the function that goes on in a generic copy which is bytecode. It takes the arguments of `resume` in an
/// [`ExitFrame`](super::exits::ExitFrame), and then the copy's `FunctionInfo`.
pub const EXIT_SYMBOL: &str = "tsir_interpret_from_exit";

/// The code of one function.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Body {
    /// Each [`Instruction`], followed by its words.
    pub code: Vec<u32>,
    /// How many registers its frame has.
    pub registers: u32,
    /// How many arguments it takes in registers of their own. Those follow the callee, `this` and `new.target`.
    pub parameters: u32,
    /// Whether the register after those gets an array of all further arguments.
    pub is_variadic: bool,
    /// The *pool*: what its operands that are constants stand for.
    pub constants: Vec<Constant>,
    /// Its places that make objects and closures.
    pub sites: Vec<SiteDescription>,
    /// Its handlers, in the order of the code.
    pub handlers: Vec<Handler>,
    /// What a stack trace calls it.
    pub name: Literal,
    /// The file that it is written in.
    pub file: Literal,
    /// Where in that file its code is, in the order of the code.
    pub places: Vec<CodePlace>,
    /// For a generic copy, how to start in the middle.
    pub resumption: Option<Resumption>,
    /// For each loop, the number of the first op of its header, and the word after its `Loop` instruction.
    pub loops: Vec<(u32, u32)>,
    /// If it has probes, the symbol of the function that they speak of.
    pub observed: Option<String>,
}

impl Body {
    /// What an executable has of it.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("memory takes any bytes")
    }
}

/// A word of the pool.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Constant {
    /// A value that has no cell, or an integer.
    Bits(#[serde(with = "tag_last")] u64),
    /// An interned string.
    String(Literal),
    /// The address of a new `PropertyCache`, whose name is the string at this earlier position.
    Cache(u32),
    /// The address of the site at this position.
    Site(u32),
    /// The address of the link at this position.
    Link(u32),
    /// The address of the `RuntimeFn` of this number.
    Runtime(u8),
    /// The address of the words of a [table](super::table).
    Table(Vec<u64>),
    /// The address of the pool, which is where a table finds its strings.
    Pool,
    /// The address of the probe for an op.
    Probe {
        /// The ordinal of the op's site.
        site: u32,
        /// What sort of op it is.
        role: Role,
        /// For a property, the earlier position of its name.
        name: Option<u32>,
    },
}

/// Most values differ only in their top bits. Those are written last, so that the integer that is written is a short one.
mod tag_last {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bits: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(bits.rotate_left(16))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        u64::deserialize(deserializer).map(|bits| bits.rotate_right(16))
    }
}

/// The code units of a string.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Literal {
    /// It has no unit above 255.
    Latin1(Vec<u8>),
    /// It has one.
    Wide(Vec<u16>),
}

impl Literal {
    /// The one that has these units.
    pub fn new(units: &[u16]) -> Self {
        let narrow: Result<_, _> = units.iter().map(|&unit| u8::try_from(unit)).collect();
        narrow.map_or_else(|_| Self::Wide(units.to_vec()), Self::Latin1)
    }

    /// It, for as long as it is not dropped.
    pub fn as_text(&self) -> Text {
        match self {
            Self::Latin1(units) => Text { units: units.as_ptr().cast(), length: units.len() as u32, wide: 0 },
            Self::Wide(units) => Text { units: units.as_ptr().cast(), length: units.len() as u32, wide: 1 },
        }
    }
}

impl Default for Literal {
    fn default() -> Self {
        Self::Latin1(Vec::new())
    }
}

impl From<&str> for Literal {
    fn from(text: &str) -> Self {
        Self::new(&Vec::from_iter(text.encode_utf16()))
    }
}

/// The fields of a [`Site`](super::data::Site) that never change.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct SiteDescription {
    /// By its position among the links. A site that makes closures has none.
    pub layout: Option<u32>,
    pub capacity: u32,
    pub count: u32,
    pub assigned: u64,
}

/// Where to go on if an instruction throws.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Handler {
    /// The first word that it covers.
    pub start: u32,
    /// The word after the last.
    pub end: u32,
    /// Its own first word.
    pub target: u32,
}

/// Where the instructions from one word on, up to the next such place, are in the source.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct CodePlace {
    /// The word.
    pub start: u32,
    /// The line, from 1. It is 0 for code that the source does not have.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

/// What a checkpoint's numbers mean in the bytecode of a generic copy.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Resumption {
    /// For each op, its first word and the operand that takes its result.
    pub ops: Vec<(u32, Operand)>,
    /// For each value, the operand that takes it.
    pub values: Vec<Operand>,
}

/// Something of the program that a body needs the address of.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Link {
    /// The `FunctionInfo` of the function that has this symbol.
    Function(String),
    /// The module-level variable that has this symbol.
    Global(String),
    /// A `Layout`.
    Layout(LayoutDescription),
}

/// The contents of a [`Layout`](super::data::Layout).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LayoutDescription {
    /// Each key, and whether its slot is claimed to hold a number.
    pub slots: Vec<(Literal, bool)>,
    /// Where a shape lists it.
    pub position: u64,
}

/// A body with its links.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Routine {
    pub body: Body,
    pub links: Vec<Link>,
}

/// The fields of a [`FunctionInfo`](super::data::FunctionInfo) that the compiler decides.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Declaration {
    pub name: Literal,
    pub length: u32,
    pub captures: u32,
    pub instance_slots: u32,
    pub kind: FunctionKind,
    pub is_sloppy: bool,
    /// Whether it is the resumer of a coroutine.
    pub is_resumer: bool,
    pub identity: u64,
}
