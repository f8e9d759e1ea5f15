//! Adds the ops that show variables to a debugger. It runs only for `-g`, while the variables are as the source has them.
//!
//! A variable is shown when it is made and whenever it is stored to. All that are in scope are shown again after a
//! suspension, since the function goes on in a new frame.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::simplify::simplify;
use crate::analysis::Dominators;
use crate::code::{BlockId, Function, Inst, Local, Position, Program, Symbol, Text, ValueId};
use crate::dialect::Opcode::*;

pub(crate) fn show(program: &mut Program) {
    let captured = captured_names(program);
    for function in program.functions.values_mut() {
        name_this(function);
        let locals = Locals::of(function, captured.get(&function.symbol).map_or(&[], Vec::as_slice));
        locals.show_again(function);
        locals.show_changes(function);
    }
}

/// Leaves only the parameters that never change, shown once at the start. Showing more would cost a fast copy its speed.
pub(super) fn hide_all_but_constant_parameters(function: &mut Function) {
    let (definitions, mut changing, mut seen) = (function.definitions(), FxHashSet::default(), FxHashSet::default());
    for inst in function.insts().filter(|inst| inst.opcode.is_for_debugger()) {
        let local = Local::of(inst);
        if !local.is_given(function, Function::origin(&definitions, inst.operands[0])) {
            changing.insert(local);
        }
    }
    let mut stays = |local: Local| !changing.contains(&local) && seen.insert(local);
    for block in &mut function.blocks {
        block.insts.retain(|inst| !inst.opcode.is_for_debugger() || stays(Local::of(inst)));
    }
    if !changing.is_empty() {
        simplify(function);
    }
}

/// Gives `this` a variable if the function uses it without one.
fn name_this(function: &mut Function) {
    let this = function.this();
    let has_variable = function.insts().any(|inst| inst.opcode == Variable && inst.text(0).is("this"));
    if !has_variable && function.insts().flat_map(Inst::uses).any(|value| value == this) {
        let variable = function.make(Variable, ["this".into()], &[]);
        let store = Inst::new(Store, [], &[variable.value(), this]);
        function[BlockId::ENTRY].insts.splice(..0, [variable, store]);
    }
}

/// The name of the variable that an op makes or captures, given those that its function captures.
fn name_of(inst: &Inst, captured: &[Text]) -> Option<Text> {
    match inst.opcode {
        Variable => Some(inst.text(0).clone()),
        Capture => captured.get(inst.integer(0) as usize).cloned(),
        _ => None,
    }
}

/// The names of what each function captures, which only the function that makes its closures knows.
fn captured_names(program: &Program) -> FxHashMap<Symbol, Vec<Text>> {
    let mut names = FxHashMap::<Symbol, Vec<Text>>::default();
    let mut pending: Vec<_> = program.functions.values().filter(|it| it.signature.captures == 0).collect();
    while let Some(function) = pending.pop() {
        let (definitions, own) = (function.definitions(), names.get(&function.symbol).cloned().unwrap_or_default());
        for closure in function.insts().filter(|inst| inst.opcode == Closure && !inst.operands.is_empty()) {
            names.entry(closure.symbol(0).clone()).or_insert_with(|| {
                pending.push(&program.functions[closure.symbol(0)]);
                let name = |variable: &ValueId| definitions[variable.index()].and_then(|inst| name_of(inst, &own));
                closure.operands.iter().map(|variable| name(variable).unwrap_or_default()).collect()
            });
        }
    }
    names
}

/// The variables of one function that the source names.
struct Locals(IndexMap<ValueId, Local>);

impl Locals {
    fn of(function: &Function, captured: &[Text]) -> Self {
        let provenance = &function.provenance;
        let local = |inst: &Inst| {
            let is_written = |name: &Text| !name.units().is_empty() && !name.to_string().contains(['<', '#', '.']);
            let name = name_of(inst, captured).filter(is_written)?;
            let end = provenance.scopes.get(&inst.position).filter(|_| inst.position != provenance.start);
            Some((inst.value(), Local { name, parameter: 0, scope: end.map(|&end| [inst.position, end]) }))
        };
        let mut locals: IndexMap<_, _> = function.insts().filter_map(local).collect();
        let (definitions, incoming) = (function.definitions(), function.incoming());
        for store in function.insts().filter(|inst| inst.opcode == Store) {
            // A parameter that has a default is one of the two ways into a block.
            let value = Function::origin(&definitions, store.operands[1]);
            let is_source = |given: &ValueId| *given == value || incoming[value.index()].contains(given);
            let number = function.parameters().iter().position(is_source).filter(|&number| is_written(number));
            if let Some((local, number)) =
                locals.get_mut(&store.operands[0]).filter(|it| it.scope.is_none()).zip(number)
            {
                local.parameter = number as u32;
            }
        }
        Self(locals)
    }

    fn shown(&self, variable: ValueId, position: Position) -> Option<Inst> {
        self.0.get(&variable).map(|local| Inst { position, ..Inst::new(ShowVariable, local.attrs(), &[variable]) })
    }

    /// Parameters are also shown as they are given, before the first place at which a debugger stops.
    fn show_changes(&self, function: &mut Function) {
        let is_parameter = |variable: ValueId| self.0.get(&variable).is_some_and(|local| local.parameter > 0);
        for (block, predecessors) in function.block_ids().zip(function.predecessors()) {
            // Making a variable belongs to the line that has just run, so that it is no place to stop at.
            let mut reached =
                if let [only] = predecessors[..] { function[only].terminator().position } else { Position::default() };
            let with_change = |inst: Inst| {
                let change = match inst.opcode {
                    Variable | Capture if !is_parameter(inst.value()) => self.shown(inst.value(), reached),
                    Store => self.shown(inst.operands[0], inst.position),
                    _ => None,
                };
                if inst.opcode != Variable {
                    reached = inst.position;
                }
                [Some(inst), change].into_iter().flatten()
            };
            function[block].insts = function[block].insts.clone().into_iter().flat_map(with_change).collect();
        }
        let parameters = self.0.values().filter(|local| local.parameter > 0);
        let given =
            |local: &Local| Inst::new(ShowValue, local.attrs(), &[function.parameters()[local.parameter as usize]]);
        let given: Vec<_> = parameters.map(given).collect();
        function[BlockId::ENTRY].insts.splice(..0, given);
    }

    fn show_again(&self, function: &mut Function) {
        let (dominators, mut made_at) = (Dominators::new(function), FxHashMap::default());
        for block in function.block_ids() {
            made_at.extend(
                function[block].insts.iter().zip(0..).filter_map(|(inst, at)| Some((inst.result?, (block, at)))),
            );
        }
        let mut places = places_to_show_again(function);
        // Later places first, so that the earlier ones stay where they are.
        places.sort_by_key(|&(block, index, _)| std::cmp::Reverse((block, index)));
        for (block, index, position) in places {
            let exists = |variable: &ValueId| match made_at[variable] {
                (home, at) if home == block => at < index,
                (home, _) => dominators.dominates(home, block),
            };
            let visible = self.0.iter().filter(|(variable, local)| exists(variable) && local.is_visible_at(position));
            let shown: Vec<_> =
                visible.filter_map(|(&variable, _)| self.shown(variable, Position::default())).collect();
            function[block].insts.splice(index..index, shown);
        }
    }
}

/// Whether the source can have a parameter for the entry block's parameter at a position: `this`, or an argument.
fn is_written(position: usize) -> bool {
    position == 1 || position >= Function::IMPLICIT_PARAMETERS
}

/// Each place is a block, an index in it, and the position whose variables are in scope there.
fn places_to_show_again(function: &Function) -> Vec<(BlockId, usize, Position)> {
    let (mut places, mut seen) = (Vec::new(), FxHashSet::default());
    let mut start_of = |block: BlockId, position: Position| {
        seen.insert(block).then(|| (block, usize::from(function[block].insts[0].opcode == Catch), position))
    };
    for block in function.block_ids() {
        for (index, inst) in function[block].insts.iter().enumerate() {
            match inst.opcode {
                Await | Yield | Delegate if inst.caught => {
                    places.extend(function[block].successors().filter_map(|next| start_of(next, inst.position)))
                }
                Await | Yield | Delegate | StartCoroutine => places.push((block, index + 1, inst.position)),
                _ => {}
            }
        }
    }
    places
}
