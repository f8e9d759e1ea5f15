//! A function: blocks of ops in SSA form.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::{FunctionKind, Inst, Prediction, Provenance, Symbol, Text};
use crate::dialect::Type;

/// An SSA value, by its number within its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueId(pub u32);

/// A block, by its number within its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

impl ValueId {
    /// The number, as an index into a table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    /// Where a function starts. No edge leads to it.
    pub const ENTRY: Self = Self(0);

    /// The number, as an index into a table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What is recorded about an SSA value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ValueData {
    /// Its type.
    pub ty: Type,
    /// What it probably is or, for a variable, probably holds.
    pub prediction: Prediction,
}

/// Ops that run in order. The last, and no other, is a terminator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    /// The values that each edge into the block supplies.
    pub parameters: Vec<ValueId>,
    /// The ops.
    pub insts: Vec<Inst>,
}

impl Block {
    /// The op that ends the block.
    pub fn terminator(&self) -> &Inst {
        self.insts.last().expect("a finished block has a terminator")
    }

    /// The op that ends the block, to change it.
    pub fn terminator_mut(&mut self) -> &mut Inst {
        self.insts.last_mut().expect("a finished block has a terminator")
    }

    /// The blocks that can run next, once for each edge.
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.terminator().targets.iter().map(|target| target.block)
    }
}

/// How a function looks from outside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// What kind of function object it is.
    pub kind: FunctionKind,
    /// Its `name` property; for an accessor, without the prefix.
    pub name: Text,
    /// Its `length` property.
    pub length: u32,
    /// Whether it is sloppy-mode code.
    pub sloppy: bool,
    /// How many variables its closures capture.
    pub captures: u32,
    /// Whether its last parameter is a new array of all further arguments.
    pub variadic: bool,
}

impl Signature {
    /// A strict function that captures nothing and has no rest parameter.
    pub fn new(kind: FunctionKind, name: Text, length: u32) -> Self {
        Self { kind, name, length, sloppy: false, captures: 0, variadic: false }
    }
}

/// A function.
///
/// The entry block's parameters are the callee, `this`, `new.target` and then the arguments, with `undefined` for
/// those that the caller left out. A class constructor makes its own `this`, rejects a call, and returns the finished
/// object. A `Plain` function leaves all that to whoever constructs it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    /// Its unique name.
    pub symbol: Symbol,
    /// How it looks from outside.
    pub signature: Signature,
    /// The file that its positions refer to, relative to the entry file's folder.
    pub file: Arc<str>,
    /// Where in that file it is, and what has been inlined into it.
    pub provenance: Provenance,
    /// Its blocks, the entry first.
    pub blocks: Vec<Block>,
    /// Its values. Some may have no definition left.
    pub values: Vec<ValueData>,
}

impl Function {
    /// How many of the entry block's parameters come before the arguments.
    pub const IMPLICIT_PARAMETERS: usize = 3;

    /// A function with an empty entry block that has the implicit parameters.
    pub fn new(symbol: Symbol, signature: Signature, file: Arc<str>) -> Self {
        let (provenance, blocks) = (Provenance::default(), vec![Block::default()]);
        let mut function = Self { symbol, signature, file, provenance, blocks, values: Vec::new() };
        for _ in 0..Self::IMPLICIT_PARAMETERS {
            function.add_parameter(BlockId::ENTRY, Type::Value, Prediction::Any);
        }
        function
    }

    /// The entry block's parameters.
    pub fn parameters(&self) -> &[ValueId] {
        &self[BlockId::ENTRY].parameters
    }

    /// The function object that is running.
    pub fn callee(&self) -> ValueId {
        self.parameters()[0]
    }

    /// The receiver, as the caller gave it.
    pub fn this(&self) -> ValueId {
        self.parameters()[1]
    }

    /// `new.target`.
    pub fn new_target(&self) -> ValueId {
        self.parameters()[2]
    }

    /// Adds a value that nothing defines yet.
    pub fn add_value(&mut self, ty: Type, prediction: Prediction) -> ValueId {
        self.values.push(ValueData { ty, prediction });
        ValueId(self.values.len() as u32 - 1)
    }

    /// Adds an empty block.
    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Adds a last parameter to a block.
    pub fn add_parameter(&mut self, block: BlockId, ty: Type, prediction: Prediction) -> ValueId {
        let value = self.add_value(ty, prediction);
        self[block].parameters.push(value);
        value
    }

    /// Every block's number.
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// Every op.
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// Every op, to change it.
    pub fn insts_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.iter_mut().flat_map(|block| &mut block.insts)
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block.index()]
    }
}

impl IndexMut<BlockId> for Function {
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block.index()]
    }
}

impl Index<ValueId> for Function {
    type Output = ValueData;

    fn index(&self, value: ValueId) -> &ValueData {
        &self.values[value.index()]
    }
}

impl IndexMut<ValueId> for Function {
    fn index_mut(&mut self, value: ValueId) -> &mut ValueData {
        &mut self.values[value.index()]
    }
}
