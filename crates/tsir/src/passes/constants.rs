//! Evaluates the operators whose operands are constants, and takes the branches that those decide.
//!
//! A global that one op stores, with a constant, holds that or is still `empty`. So a `const` is known in every module,
//! while the check that it has been initialised stays. That is what pliron's `sccp` could not know.

use rustc_hash::{FxHashMap, FxHashSet};

use super::simplify::simplify;
use crate::analysis::Cfg;
use crate::data::{Primitive, Symbol};
use crate::dialect::View::{self, *};
use crate::dialect::{Opcode, folding};
use crate::facts::Inquiry;
use crate::ir::prelude::*;

pub(super) fn fold(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    let cfg = Cfg::new(ir, function);
    let mut folder =
        Folder { ir, facts, known: FxHashMap::default(), initialized: FxHashSet::default(), has_changed: false };
    // For each block, the arguments of the edges that may be taken to it. Nothing is known of a loop's.
    let mut arrivals = FxHashMap::<Block, Vec<Vec<Value>>>::from_iter([(function.entry(folder.ir), Vec::new())]);
    for &block in cfg.blocks() {
        match arrivals.get(&block) {
            _ if cfg.repeats(block) => {}
            Some(edges) => folder.merge(block, edges),
            None => continue,
        }
        folder.block(block);
        for Target { block, arguments } in block.terminator(folder.ir).targets(folder.ir) {
            arrivals.entry(block).or_default().push(arguments);
        }
    }
    if folder.has_changed {
        simplify(ir, function);
    }
}

#[derive(Clone)]
struct Known {
    value: Primitive,
    /// The global that it was loaded from, if it may be `empty` instead. No operator is given that.
    unchecked: Option<Symbol>,
}

impl Known {
    fn certain(value: Primitive) -> Self {
        Self { value, unchecked: None }
    }
}

struct Folder<'a> {
    ir: &'a mut Module,
    facts: &'a Inquiry<'a>,
    known: FxHashMap<Value, Known>,
    /// The constant globals that the current block has stored or checked.
    initialized: FxHashSet<Symbol>,
    has_changed: bool,
}

impl Folder<'_> {
    fn certain(&self, value: Value) -> Option<&Primitive> {
        self.known.get(&value).filter(|known| known.unchecked.is_none()).map(|known| &known.value)
    }

    /// Learns the parameters that all edges give the same constant.
    fn merge(&mut self, block: Block, edges: &[Vec<Value>]) {
        let Some((first, others)) = edges.split_first() else { return };
        for (index, parameter) in block.parameters(self.ir).into_iter().enumerate() {
            let agreed = self
                .certain(first[index])
                .filter(|&it| others.iter().all(|edge| self.certain(edge[index]) == Some(it)));
            if let Some(value) = agreed.cloned() {
                self.known.insert(parameter, Known::certain(value));
            }
        }
    }

    fn block(&mut self, block: Block) {
        self.initialized.clear();
        // Folding a `caught` op replaces the `ts.if_threw` after it.
        let mut ops = block.ops(self.ir);
        ops.retain(|op| !op.is(self.ir, Opcode::IfThrew));
        ops.into_iter().for_each(|op| self.op(op));
    }

    fn op(&mut self, op: OpRef) {
        let opcode = op.opcode(self.ir);
        let operands = op.operands(self.ir);
        let is_open =
            opcode.is_constant() || matches!(opcode, Opcode::LoadGlobal | Opcode::StoreGlobal | Opcode::Foreign);
        if !is_open && !operands.first().is_some_and(|first| self.known.contains_key(first)) {
            return;
        }
        let known = match op.view(self.ir) {
            view if let Some(value) = view.as_constant() => Known::certain(value),
            LoadGlobal { global } if let Some(value) = self.facts.constant(&global) => {
                if self.initialized.contains(&global) {
                    return self.replace(op, value);
                }
                Known { value, unchecked: Some(global) }
            }
            StoreGlobal { global, .. } => {
                self.initialized.insert(global);
                return;
            }
            Predict { value } => self.known[&value].clone(),
            CheckInitialized { value, .. } => {
                let Known { value, unchecked } = self.known[&value].clone();
                self.initialized.extend(unchecked);
                Known::certain(value)
            }
            Branch { condition } => {
                self.ir.take_edge(op, usize::from(!self.known[&condition].value.is_truthy()));
                return self.has_changed = true;
            }
            _ => {
                let operands: Option<Vec<_>> =
                    operands.iter().map(|operand| Some(&self.known.get(operand)?.value)).collect();
                let value = operands.and_then(|operands| folding::evaluate_op(self.ir, op, &operands));
                return value.into_iter().for_each(|value| self.replace(op, value));
            }
        };
        self.known.insert(op.result(self.ir), known);
    }

    fn replace(&mut self, op: OpRef, value: Primitive) {
        let constant = self.ir.rewrite(op, View::constant(value.clone()));
        self.known.insert(constant.result(self.ir), Known::certain(value));
        self.has_changed = true;
    }
}
