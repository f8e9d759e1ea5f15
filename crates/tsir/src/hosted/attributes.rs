//! The pliron types of values, and the attributes that carry what else an op knows.

use std::fmt;
use std::sync::{Arc, LazyLock};

use pliron::attribute::{Attribute, AttributeDict};
use pliron::combine::{Parser, unexpected_any};
use pliron::context::Context;
use pliron::derive::{pliron_attr, pliron_type};
use pliron::identifier::Identifier;
use pliron::parsable::{Parsable, ParseResult, StateStream};
use pliron::printable::{Printable, State};
use pliron::r#type::TypeHandle;

use crate::code::{Attr, Prediction, Provenance, Signature, Symbol};
use crate::dialect::Type;

macro_rules! types {
    ($($variant:ident $ty:ident $name:literal)*) => {
        $(
            #[pliron_type(name = $name, format, generate_get = true, verifier = "succ")]
            #[derive(Hash, PartialEq, Eq, Debug)]
            pub struct $ty;
        )*

        /// The handle of each type, in the order of [`Type::ALL`].
        pub(super) fn type_handles(context: &Context) -> Vec<TypeHandle> {
            Type::ALL.iter().map(|ty| match ty { $(Type::$variant => $ty::get(context).into(),)* }).collect()
        }
    };
}

types! {
    Value ValueType "ts.value"
    Variable VariableType "ts.variable"
    Iteration IterationType "ts.iteration"
    Float FloatType "low.float"
    Int IntType "low.int"
    Bool BoolType "low.bool"
    Pointer PointerType "low.pointer"
    Checkpoint CheckpointType "low.checkpoint"
}

/// Of a `ts.program`.
#[pliron_attr(name = "ts.program_details", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProgramDetails {
    pub main: Symbol,
    pub globals: Vec<(Symbol, Prediction)>,
    pub history: Vec<String>,
    pub sources: std::sync::Arc<[crate::code::SourceText]>,
}

/// Of a `ts.function`.
#[pliron_attr(name = "ts.function_details", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionDetails {
    pub symbol: Symbol,
    pub signature: Signature,
    pub file: Arc<str>,
    pub provenance: Provenance,
}

/// Of a block: those of its parameters.
#[pliron_attr(name = "ts.predictions", verifier = "succ")]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Predictions(pub Vec<Prediction>);

/// Of an op of the tables. Its operands are its own, and then the arguments of each successor.
#[pliron_attr(name = "ts.op_details", verifier = "succ")]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct OpDetails {
    pub attrs: Vec<Attr>,
    pub caught: bool,
    pub prediction: Prediction,
    /// The part of its position that a pliron location has no room for.
    pub inlined: u32,
}

/// pliron's own syntax serves for debugging only: the text form is that of [`crate::text`].
macro_rules! shown_for_debugging {
    ($($ty:ident)*) => {$(
        impl Printable for $ty {
            fn fmt(&self, _: &Context, _: &State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{self:?}")
            }
        }

        impl Parsable for $ty {
            type Arg = ();
            type Parsed = Self;

            fn parse<'a>(stream: &mut StateStream<'a>, (): ()) -> ParseResult<'a, Self> {
                unexpected_any("tsir's IR in pliron's syntax").parse_stream(stream).into()
            }
        }
    )*};
}

shown_for_debugging!(ProgramDetails FunctionDetails Predictions OpDetails);

static DETAILS: LazyLock<Identifier> = LazyLock::new(|| "ts_details".try_into().expect("it is an identifier"));

pub(super) fn set_details(attributes: &mut AttributeDict, details: impl Attribute) {
    attributes.set(DETAILS.clone(), details);
}

/// An op's other attributes, as pliron writes them.
pub(super) fn other_attributes(context: &Context, attributes: &AttributeDict) -> String {
    let others =
        attributes.0.iter().filter(|(key, _)| **key != *DETAILS).map(|(key, value)| (key.clone(), value.clone()));
    AttributeDict(others.collect()).disp(context).to_string()
}

/// The details, to change them. If there are none, they start as the default ones.
pub(super) fn details_mut<T: Attribute + Default>(attributes: &mut AttributeDict) -> &mut T {
    if details::<T>(attributes).is_none() {
        set_details(attributes, T::default());
    }
    attributes.get_mut(&DETAILS).expect("they have just been set")
}

/// A copy of the details that a `ts.program` or `ts.function` is made with.
pub(super) fn required<T: Attribute + Clone>(attributes: &AttributeDict) -> T {
    details::<T>(attributes).expect("it was made with its details").clone()
}

pub(super) fn details<T: Attribute>(attributes: &AttributeDict) -> Option<&T> {
    attributes.get(&DETAILS)
}
