//! What the edges to each block give its parameters.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::ir::prelude::*;

/// For each parameter of a block other than the entry, its arguments, in the order of the blocks that give them.
pub(crate) struct Incoming(IndexMap<Value, SmallVec<[Value; 2]>, FxBuildHasher>);

impl Incoming {
    pub fn new(ir: &Module, function: FunctionOp) -> Self {
        let mut incoming = IndexMap::<_, SmallVec<_>, _>::default();
        let terminators = function.blocks(ir).into_iter().map(|block| block.terminator(ir));
        for terminator in terminators.filter(|op| op.used_values(ir).len() > op.opcode(ir).info().operands.len()) {
            for Target { block, arguments } in terminator.targets(ir) {
                for (parameter, argument) in block.parameters(ir).into_iter().zip(arguments) {
                    incoming.entry(parameter).or_default().push(argument);
                }
            }
        }
        Self(incoming)
    }

    /// It is empty for any other value.
    pub fn of(&self, parameter: Value) -> &[Value] {
        self.0.get(&parameter).map_or(&[], |arguments| arguments)
    }

    /// The parameters that are given anything.
    pub fn parameters(&self) -> impl Iterator<Item = Value> {
        self.0.keys().copied()
    }

    /// Each parameter with each of its arguments.
    pub fn pairs(&self) -> impl Iterator<Item = (Value, Value)> {
        self.0.iter().flat_map(|(&parameter, arguments)| arguments.iter().map(move |&argument| (parameter, argument)))
    }
}
