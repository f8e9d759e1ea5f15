//! One op, with its attributes, operands and targets.

use smallvec::SmallVec;
use tsir_runtime::internal::semantics::{Scalar, Wrapping};

use super::{BlockId, Position, Symbol, Text, ValueId};
use crate::dialect::{AttrKind, Opcode};

/// A constant that is part of an op.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    /// A number, as its bits.
    Number(u64),
    /// A count, position or code.
    Integer(i64),
    /// A string of the language.
    Text(Text),
    /// A function or module-level variable.
    Symbol(Symbol),
}

impl Attr {
    /// The kind of attribute that this is.
    pub fn kind(&self) -> AttrKind {
        match self {
            Self::Number(_) => AttrKind::Number,
            Self::Integer(_) => AttrKind::Integer,
            Self::Text(_) => AttrKind::Text,
            Self::Symbol(_) => AttrKind::Symbol,
        }
    }
}

impl From<f64> for Attr {
    fn from(number: f64) -> Self {
        Self::Number(if number.is_nan() { f64::NAN } else { number }.to_bits())
    }
}

impl From<i64> for Attr {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl From<Text> for Attr {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Attr {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Symbol> for Attr {
    fn from(symbol: Symbol) -> Self {
        Self::Symbol(symbol)
    }
}

/// Where a terminator may go, and the values for that block's parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The block.
    pub block: BlockId,
    /// One value for each of its parameters.
    pub arguments: Vec<ValueId>,
}

impl From<BlockId> for Target {
    fn from(block: BlockId) -> Self {
        Self { block, arguments: Vec::new() }
    }
}

/// One op in a block.
///
/// The accessors for attributes panic on the wrong kind, which the verifier rules out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    /// Which op it is.
    pub opcode: Opcode,
    /// Its attributes.
    pub attrs: SmallVec<[Attr; 1]>,
    /// Its operands.
    pub operands: SmallVec<[ValueId; 4]>,
    /// The value that it defines.
    pub result: Option<ValueId>,
    /// A terminator's targets.
    pub targets: Vec<Target>,
    /// Whether a throw goes on to the `ts.if_threw` that follows, and does not leave the function.
    pub caught: bool,
    /// Where it comes from.
    pub position: Position,
}

impl Inst {
    /// An op with no result, targets or position yet.
    pub fn new(opcode: Opcode, attrs: impl IntoIterator<Item = Attr>, operands: &[ValueId]) -> Self {
        Self {
            opcode,
            attrs: attrs.into_iter().collect(),
            operands: operands.into(),
            result: None,
            targets: Vec::new(),
            caught: false,
            position: Position::default(),
        }
    }

    /// The value that the op defines, for an op that has one.
    pub fn value(&self) -> ValueId {
        self.result.unwrap_or_else(|| panic!("{:?} has no result", self.opcode))
    }

    /// The operands, then the arguments of every target.
    pub fn uses(&self) -> impl Iterator<Item = ValueId> {
        self.operands.iter().chain(self.targets.iter().flat_map(|target| &target.arguments)).copied()
    }

    /// As [`Self::uses`], to change them.
    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut ValueId> {
        self.operands.iter_mut().chain(self.targets.iter_mut().flat_map(|target| &mut target.arguments))
    }

    /// The number that is attribute `index`.
    pub fn number(&self, index: usize) -> f64 {
        let Attr::Number(bits) = self.attrs[index] else { self.wrong_attr(index) };
        f64::from_bits(bits)
    }

    /// The integer that is attribute `index`.
    pub fn integer(&self, index: usize) -> i64 {
        let Attr::Integer(integer) = self.attrs[index] else { self.wrong_attr(index) };
        integer
    }

    /// The text that is attribute `index`.
    pub fn text(&self, index: usize) -> &Text {
        let Attr::Text(text) = &self.attrs[index] else { self.wrong_attr(index) };
        text
    }

    /// The sized type that attribute `index` names.
    pub fn scalar(&self, index: usize) -> Scalar {
        Scalar::named(&self.text(index).to_string()).unwrap_or_else(|| self.wrong_attr(index))
    }

    /// The operator on sized integers that attribute `index` names.
    pub fn wrapping(&self, index: usize) -> Wrapping {
        Wrapping::named(&self.text(index).to_string()).unwrap_or_else(|| self.wrong_attr(index))
    }

    /// The symbol that is attribute `index`.
    pub fn symbol(&self, index: usize) -> &Symbol {
        let Attr::Symbol(symbol) = &self.attrs[index] else { self.wrong_attr(index) };
        symbol
    }

    /// The attributes that are symbols.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.attrs.iter().filter_map(|attr| if let Attr::Symbol(symbol) = attr { Some(symbol) } else { None })
    }

    fn wrong_attr(&self, index: usize) -> ! {
        panic!("attribute {index} of {:?} is {:?}", self.opcode, self.attrs[index])
    }
}
