//! Replaces variables by SSA values, and the reverse for a pass that needs to give a value a second definition.
//!
//! A load asks for the store that reaches it. Where several meet, their block gets a parameter, whose arguments ask in
//! turn. So only what is loaded costs anything, unlike in pliron's `mem2reg`, which takes variables times blocks.
//!
//! A variable that a closure shares is left for `convert-closures`.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::simplify::{forward, simplify};
use crate::analysis::{Dominators, Frontiers, Reaching};
use crate::dialect::{Opcode, Type, View};
use crate::ir::naming;
use crate::ir::prelude::*;

pub(super) fn promote(ir: &mut Module, function: FunctionOp) {
    function.order_blocks(ir);
    let is_own = |op: OpRef| op.deref(ir).get_parent_region(ir) == Some(function.region(ir));
    let is_plain_use =
        |op: OpRef| matches!(op.opcode(ir), Opcode::Load | Opcode::Store | Opcode::ShowVariable) && is_own(op);
    let declared = function.ops_of(ir, Opcode::Variable).into_iter().filter(|&op| is_own(op)).map(|op| op.result(ir));
    let variables: FxHashSet<_> =
        declared.filter(|variable| variable.users(ir).into_iter().all(is_plain_use)).collect();
    if !variables.is_empty() {
        replace(ir, function, &variables);
    }
    simplify(ir, function);
}

/// An op that reads a variable.
struct Read {
    op: OpRef,
    variable: Value,
    /// What its own block has last stored there.
    stored: Option<Value>,
}

fn replace(ir: &mut Module, function: FunctionOp, variables: &FxHashSet<Value>) {
    let empty = ir.at_head(function.entry(ir)).empty();
    let mut at_end = IndexMap::default();
    let mut reads = Vec::new();
    let mut writes = Vec::new();
    for op in function.operations(ir) {
        if !matches!(op.opcode(ir), Opcode::Variable | Opcode::Store | Opcode::Load | Opcode::ShowVariable) {
            continue;
        }
        match op.view(ir) {
            View::Variable { .. } if variables.contains(&op.result(ir)) => {
                at_end.insert((op.result(ir), op.block(ir)), empty);
                writes.push(op);
            }
            View::Store { variable, value } if variables.contains(&variable) => {
                at_end.insert((variable, op.block(ir)), value);
                naming::name_after(ir, value, variable);
                writes.push(op);
            }
            View::Load { variable } | View::ShowVariable { variable, .. } if variables.contains(&variable) => {
                reads.push(Read { op, variable, stored: at_end.get(&(variable, op.block(ir))).copied() })
            }
            _ => {}
        }
    }
    let sought = reads.iter().filter(|read| read.stored.is_none()).map(|read| read.variable);
    let mut search = Search::new(ir, function, empty, at_end, sought);
    let sources: Vec<_> =
        reads.iter().map(|it| it.stored.unwrap_or_else(|| search.entering(it.variable, it.op.block(ir)))).collect();
    search.fill_parameters();

    // What one load gives may be what another gave, which comes first and so has been replaced.
    let mut replaced = FxHashMap::default();
    for (Read { op, .. }, source) in reads.into_iter().zip(sources) {
        let value = replaced.get(&source).copied().unwrap_or(source);
        if let View::ShowVariable { name, parameter, scope, .. } = op.view(ir) {
            ir.rewrite(op, View::ShowValue { name, parameter, scope, value });
        } else {
            replaced.insert(op.result(ir), forward(ir, op, value));
        }
    }
    ir.discard_all(&writes);
}

struct Search<'m> {
    ir: &'m Module,
    dominators: Dominators,
    reaching: FxHashMap<Value, Reaching>,
    empty: Value,
    /// What a variable holds at the end of a block that stores to it.
    at_end: IndexMap<(Value, Block), Value, FxBuildHasher>,
    /// The parameter that a variable has been given in a block, in order.
    parameters: IndexMap<(Value, Block), Value, FxBuildHasher>,
}

impl<'m> Search<'m> {
    fn new(
        ir: &'m Module,
        function: FunctionOp,
        empty: Value,
        at_end: IndexMap<(Value, Block), Value, FxBuildHasher>,
        sought: impl Iterator<Item = Value>,
    ) -> Self {
        let dominators = Dominators::new(ir, function);
        let frontiers = Frontiers::new(&dominators);
        let mut stores: FxHashMap<_, _> = sought.map(|variable| (variable, Vec::new())).collect();
        for &(variable, block) in at_end.keys() {
            stores.entry(variable).and_modify(|blocks| blocks.push(block));
        }
        let reaching = stores
            .iter()
            .map(|(&variable, blocks)| (variable, Reaching::new(blocks, &frontiers, &dominators)))
            .collect();
        Self { ir, dominators, reaching, empty, at_end, parameters: IndexMap::default() }
    }

    /// What a variable holds at the start of a block.
    fn entering(&mut self, variable: Value, block: Block) -> Value {
        if !self.reaching[&variable].is_join(block) {
            return self.dominators.parent(block).map_or(self.empty, |parent| self.leaving(variable, parent));
        }
        *self.parameters.entry((variable, block)).or_insert_with(|| {
            let parameter = block.add_parameter(self.ir, Type::Value, variable.prediction(self.ir));
            naming::name_after(self.ir, parameter, variable);
            parameter
        })
    }

    /// What a variable holds at the end of a block.
    fn leaving(&mut self, variable: Value, block: Block) -> Value {
        let Some(source) = self.reaching[&variable].source(block, &self.dominators) else { return self.empty };
        self.at_end.get(&(variable, source)).copied().unwrap_or_else(|| self.entering(variable, source))
    }

    fn fill_parameters(mut self) {
        for next in 0.. {
            let Some((&(variable, block), _)) = self.parameters.get_index(next) else { break };
            let mut edges = block.incoming(self.ir);
            edges.sort_by_cached_key(|edge| self.dominators.cfg().rank(edge.source(self.ir)));
            for edge in edges {
                edge.push_argument(self.ir, self.leaving(variable, edge.source(self.ir)));
            }
        }
    }
}

/// Keeps each of some values in a variable, which every use loads, and gives the variables. Stores that are added to
/// those then redefine the values, once [`promote`] has run.
///
/// Until then a load or a store may part an op from its `ts.if_threw`, or come before a `ts.catch`.
pub(super) fn demote(
    ir: &mut Module,
    function: FunctionOp,
    values: impl IntoIterator<Item = Value>,
) -> FxHashMap<Value, Value> {
    let first = function.entry(ir).first(ir);
    let mut variables = FxHashMap::default();
    for value in values {
        if variables.contains_key(&value) {
            continue;
        }
        let mut build = ir.exactly_before(first);
        let variable = build.variable(naming::name(&build, value).stem.unwrap_or_default());
        variable.set_prediction(ir, value.prediction(ir));
        variables.insert(value, variable);
        for used in value.uses(ir) {
            let is_tested = used.user_op().is(ir, Opcode::IfThrew) && used.find_index(ir) == 0;
            if !is_tested {
                let loaded = ir.exactly_before(used.user_op()).load(variable);
                value.replace_use_with(ir, used, &loaded);
            }
        }
        match value.defining_op() {
            Some(op) => ir.exactly_before(op.next(ir).expect("a terminator follows")).store(variable, value),
            None if value.home(ir) == function.entry(ir) => {
                let declaration = variable.defining_op().expect("it has just been made");
                ir.after(declaration).store(variable, value)
            }
            None => ir.exactly_before(value.home(ir).first(ir)).store(variable, value),
        }
    }
    variables
}
