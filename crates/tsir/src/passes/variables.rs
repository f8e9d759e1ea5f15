//! Replaces variables by SSA values, and the reverse for a pass that needs to give a value a second definition.
//!
//! A load asks for the store that reaches it. Where several meet, their block gets a parameter, whose arguments ask in
//! turn. So only what is loaded costs anything.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::simplify::simplify;
use crate::analysis::{Dominators, Frontiers, Reaching};
use crate::code::{BlockId, Function, Inst, Prediction, ValueId};
use crate::dialect::Opcode::*;
use crate::dialect::Type;

pub(super) fn promote(function: &mut Function) {
    function.order_blocks();
    let empty = function.make(Empty, [], &[]);
    let (mut at_end, mut exposed) = (FxHashMap::default(), Vec::new());
    for block in function.block_ids() {
        function[block].insts.retain_mut(|inst| {
            match inst.opcode {
                Variable => _ = at_end.insert((inst.value(), block), empty.value()),
                Store => _ = at_end.insert((inst.operands[0], block), inst.operands[1]),
                Load => match at_end.get(&(inst.operands[0], block)) {
                    Some(&value) => *inst = inst.replaced_by(Predict, [], &[value]),
                    None => exposed.push(Exposed { load: inst.value(), variable: inst.operands[0], block }),
                },
                _ => {}
            }
            !matches!(inst.opcode, Variable | Store)
        });
    }
    if !exposed.is_empty() {
        let sought = exposed.iter().map(|load| load.variable);
        Search::new(function, empty.value(), at_end, sought).replace(function, &exposed);
    }
    function[BlockId::ENTRY].insts.insert(0, empty);
    tidy(function);
}

/// Simplifies a function in which ops have been replaced by `ts.predict`.
pub(super) fn tidy(function: &mut Function) {
    // Twice, since each makes work for the other.
    for _ in 0..2 {
        drop_idle_predictions(function);
        simplify(function);
    }
}

/// Removes each `ts.predict` that says nothing new.
fn drop_idle_predictions(function: &mut Function) {
    let mut replacements = FxHashMap::default();
    for inst in function.insts().filter(|inst| inst.opcode == Predict) {
        let source = replacements.get(&inst.operands[0]).copied().unwrap_or(inst.operands[0]);
        if [&Prediction::Any, &function[source].prediction].contains(&&function[inst.value()].prediction) {
            replacements.insert(inst.value(), source);
        }
    }
    function.replace_uses(&replacements);
    for block in &mut function.blocks {
        block.insts.retain(|inst| inst.result.is_none_or(|result| !replacements.contains_key(&result)));
    }
}

/// A load with no store before it in its block.
struct Exposed {
    load: ValueId,
    variable: ValueId,
    block: BlockId,
}

struct Search {
    predecessors: Vec<SmallVec<[BlockId; 2]>>,
    dominators: Dominators,
    reaching: FxHashMap<ValueId, Reaching>,
    empty: ValueId,
    /// What a variable holds at the end of a block that stores to it.
    at_end: FxHashMap<(ValueId, BlockId), ValueId>,
    parameters: FxHashMap<(ValueId, BlockId), ValueId>,
    /// The variable and block of each new parameter, in order.
    unfilled: Vec<(ValueId, BlockId)>,
}

impl Search {
    fn new(
        function: &Function,
        empty: ValueId,
        at_end: FxHashMap<(ValueId, BlockId), ValueId>,
        sought: impl Iterator<Item = ValueId>,
    ) -> Self {
        let (predecessors, dominators) = (function.predecessors(), Dominators::new(function));
        let frontiers = Frontiers::new(&predecessors, &dominators);
        let mut stores: FxHashMap<_, _> = sought.map(|variable| (variable, Vec::new())).collect();
        for &(variable, block) in at_end.keys() {
            stores.entry(variable).and_modify(|blocks| blocks.push(block));
        }
        let reaching = stores
            .iter()
            .map(|(&variable, blocks)| (variable, Reaching::new(blocks, &frontiers, &dominators)))
            .collect();
        Self {
            predecessors,
            dominators,
            reaching,
            empty,
            at_end,
            parameters: FxHashMap::default(),
            unfilled: Vec::new(),
        }
    }

    fn replace(mut self, function: &mut Function, loads: &[Exposed]) {
        let found: FxHashMap<_, _> =
            loads.iter().map(|it| (it.load, self.entering(function, it.variable, it.block))).collect();
        self.fill_parameters(function);
        for load in function.insts_mut().filter(|inst| inst.opcode == Load) {
            *load = load.replaced_by(Predict, [], &[found[&load.value()]]);
        }
    }

    /// What a variable holds at the start of a block.
    fn entering(&mut self, function: &mut Function, variable: ValueId, block: BlockId) -> ValueId {
        if !self.reaching[&variable].is_join(block) {
            return self.dominators.parent(block).map_or(self.empty, |parent| self.leaving(function, variable, parent));
        }
        *self.parameters.entry((variable, block)).or_insert_with(|| {
            self.unfilled.push((variable, block));
            function.add_parameter(block, Type::Value, function[variable].prediction.clone())
        })
    }

    /// What a variable holds at the end of a block.
    fn leaving(&mut self, function: &mut Function, variable: ValueId, block: BlockId) -> ValueId {
        let Some(source) = self.reaching[&variable].source(block, &self.dominators) else { return self.empty };
        self.at_end.get(&(variable, source)).copied().unwrap_or_else(|| self.entering(function, variable, source))
    }

    fn fill_parameters(&mut self, function: &mut Function) {
        for next in 0.. {
            let Some(&(variable, block)) = self.unfilled.get(next) else { break };
            let mut predecessors = self.predecessors[block.index()].clone();
            predecessors.dedup();
            for from in predecessors {
                let value = self.leaving(function, variable, from);
                let edges = function[from].terminator_mut().targets.iter_mut().filter(|target| target.block == block);
                edges.for_each(|edge| edge.arguments.push(value));
            }
        }
    }
}

/// Keeps each of some values in a variable, which every use loads, and gives the variables. Stores that are added to
/// those then redefine the values, once [`promote`] has run.
pub(super) fn demote(
    function: &mut Function,
    values: impl IntoIterator<Item = ValueId>,
) -> FxHashMap<ValueId, ValueId> {
    let (mut variables, mut declarations) = (FxHashMap::default(), Vec::new());
    for value in values {
        variables.entry(value).or_insert_with(|| {
            let variable = function.make(Variable, ["".into()], &[]);
            function[variable.value()].prediction = function[value].prediction.clone();
            declarations.push(variable.clone());
            variable.value()
        });
    }
    let store = |value: &ValueId| variables.get(value).map(|&variable| Inst::new(Store, [], &[variable, *value]));
    for block in function.block_ids() {
        let mut insts: Vec<_> = std::mem::take(&mut declarations)
            .into_iter()
            .chain(function[block].parameters.iter().filter_map(store))
            .collect();
        // Loads and stores are gone again before anything minds that they part an op from its `ts.if_threw`.
        for mut inst in std::mem::take(&mut function[block].insts) {
            let tested = usize::from(inst.opcode == IfThrew);
            for used in inst.uses_mut().skip(tested).filter(|used| variables.contains_key(used)) {
                insts.push(function.make(Load, [], &[variables[used]]));
                *used = insts[insts.len() - 1].value();
            }
            let stored = inst.result.as_ref().and_then(store);
            insts.extend([inst].into_iter().chain(stored));
        }
        function[block].insts = insts;
    }
    variables
}
