//! The pliron attribute in which an op, a block, a function or a program keeps all that pliron has no field for.
//!
//! Each has just one, since pliron stores one attribute without a table.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use pliron::attribute::{Attribute, AttributeDict};
use pliron::context::Context;
use pliron::derive::pliron_attr;
use pliron::identifier::Identifier;
use pliron::printable::Printable;
use smallvec::SmallVec;

use crate::data::{Attr, Header, Name, Prediction, SourceText, Span, Symbol};
use crate::dialect::Opcode;

/// The attributes of an op of the tables.
pub(crate) type Attrs = SmallVec<[Attr; 1]>;

/// What is noted about a value besides its type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Notes {
    /// What it probably is or, for a variable, probably holds.
    pub prediction: Prediction,
    pub name: Name,
}

/// Of an op. One that was made with pliron's own functions has none until something is noted about it.
#[pliron_attr(name = "ts.op_details", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OpDetails {
    pub opcode: Opcode,
    pub attrs: Attrs,
    /// For each result, as far as anything is noted.
    pub results: SmallVec<[Notes; 1]>,
    /// For each edge but the last, how many arguments it has. They follow the op's own operands.
    pub edge_sizes: SmallVec<[u32; 2]>,
    // The parts of its origin that a pliron location has no room for.
    pub inlined: u32,
    pub span: Span,
    pub site: u32,
}

impl OpDetails {
    pub fn new(opcode: Opcode, attrs: Attrs) -> Self {
        Self {
            opcode,
            attrs,
            results: SmallVec::new(),
            edge_sizes: SmallVec::new(),
            inlined: 0,
            span: Span::default(),
            site: 0,
        }
    }
}

/// Of a block.
#[pliron_attr(name = "ts.block_details", verifier = "succ")]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BlockDetails {
    /// Its number in the text form, once it has one.
    pub label: Option<u32>,
    /// For each parameter, as far as anything is noted.
    pub parameters: Vec<Notes>,
    /// Who those notes are about. pliron's own passes remove parameters without telling.
    pub owners: Vec<super::Value>,
}

/// Of a `ts.function`.
#[pliron_attr(name = "ts.function_details", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FunctionDetails(pub Arc<Header>);

/// All that a program has besides its functions.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Declarations {
    /// The function that runs the program. It captures nothing.
    pub main: Symbol,
    /// The module-level variables, with what each probably holds.
    pub globals: IndexMap<Symbol, Prediction>,
    /// The names of the built-in passes that have run on it. The pipeline keeps this.
    pub history: Vec<String>,
    /// The source of the functions whose `toString` may be called.
    pub sources: Vec<SourceText>,
}

impl Declarations {
    pub(crate) fn new(main: Symbol) -> Self {
        Self { main, globals: IndexMap::new(), history: Vec::new(), sources: Vec::new() }
    }

    pub(crate) fn has_run(&self, pass: &str) -> bool {
        self.history.iter().any(|name| name == pass)
    }
}

/// Gives an attribute pliron's syntax, which serves for debugging only: the text form is that of [`crate::text`].
macro_rules! shown_for_debugging {
    ($($ty:ident)*) => {$(
        impl pliron::printable::Printable for $ty {
            fn fmt(&self, _: &Context, _: &pliron::printable::State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{self:?}")
            }
        }

        impl pliron::parsable::Parsable for $ty {
            type Arg = ();
            type Parsed = Self;

            fn parse<'a>(stream: &mut pliron::parsable::StateStream<'a>, (): ()) -> pliron::parsable::ParseResult<'a, Self> {
                use pliron::combine::{Parser, unexpected_any};
                unexpected_any("tsir's IR in pliron's syntax").parse_stream(stream).into()
            }
        }
    )*};
}

pub(crate) use shown_for_debugging;

shown_for_debugging!(OpDetails BlockDetails FunctionDetails);

static KEY: Identifier = pliron::ident!("ts_details");

pub(super) fn get<T: Attribute>(attributes: &AttributeDict) -> Option<&T> {
    attributes.get(&KEY)
}

pub(super) fn set(attributes: &mut AttributeDict, details: impl Attribute) {
    attributes.set(KEY.clone(), details);
}

/// The details, to change them. If there are none, they start as these.
pub(super) fn get_or_insert<T: Attribute>(attributes: &mut AttributeDict, first: impl FnOnce() -> T) -> &mut T {
    if get::<T>(attributes).is_none() {
        set(attributes, first());
    }
    attributes.get_mut(&KEY).expect("they have just been set")
}

/// An op's other attributes, as pliron writes them.
pub(super) fn spell_others(context: &Context, attributes: &AttributeDict) -> String {
    let others = attributes.0.iter().filter(|(key, _)| **key != KEY).map(|(key, value)| (key.clone(), value.clone()));
    AttributeDict(others.collect()).disp(context).to_string()
}
