//! Adds the ops that show variables to a debugger. It does so only for `-g`, while the variables are as the source has them.
//!
//! A variable is shown when it is made and whenever it is stored to. All that are in scope are shown again after a
//! suspension, since the function goes on in a new frame.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::simplify::simplify;
use crate::analysis::{Dominators, Incoming, Numbering};
use crate::data::{Local, Position, Text};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::facts::Inquiry;
use crate::ir::prelude::*;

pub(super) fn show(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    if !facts.shows_variables() {
        return;
    }
    name_this(ir, function);
    let locals = Locals::of(ir, function, &facts.captured_names(&function.symbol(ir)));
    locals.show_again(ir, function);
    locals.show_changes(ir, function);
}

/// Leaves only the parameters that never change, shown once at the start. Showing more would cost a fast copy its speed.
pub(super) fn hide_all_but_constant_parameters(ir: &mut Module, function: FunctionOp) {
    let ops = function.operations(ir).into_iter().filter(|op| op.opcode(ir).is_for_debugger());
    let shown: Vec<_> = ops.filter_map(|op| Some((op, op.view(ir).shown()?))).collect();
    let changes = |(local, value): &&(Local, Value)| !function.is_given(ir, local, value.underlying(ir));
    let changing: FxHashSet<_> = shown.iter().map(|(_, it)| it).filter(changes).map(|(local, _)| local).collect();
    let mut seen = FxHashSet::default();
    let hidden = shown.iter().filter(|(_, (local, _))| changing.contains(local) || !seen.insert(local));
    ir.discard_all(&Vec::from_iter(hidden.map(|(op, _)| *op)));
    if !changing.is_empty() {
        simplify(ir, function);
    }
}

/// Gives `this` a variable if the function uses it without one.
fn name_this(ir: &mut Module, function: FunctionOp) {
    let this = function.this(ir);
    let has_variable =
        function.operations(ir).iter().any(|op| matches!(op.view(ir), Variable { name } if name.is("this")));
    if !has_variable && this.is_used(ir) {
        let mut build = ir.at_head(function.entry(ir));
        let variable = build.variable("this");
        build.store(variable, this);
    }
}

/// The variables of one function that the source names.
struct Locals(IndexMap<Value, Local>);

impl Locals {
    fn of(ir: &Module, function: FunctionOp, captured: &[Option<Text>]) -> Self {
        let header = function.header(ir);
        let ops = function.operations(ir);
        let local = |op: &OpRef| {
            let name = match op.view(ir) {
                Variable { name } => name,
                Capture { position, .. } => captured.get(position as usize)?.clone()?,
                _ => return None,
            };
            let is_written = !name.units().is_empty() && !name.to_string().contains(['<', '#', '.']);
            let start = op.position(ir);
            let end = header.provenance.scopes.get(&start).filter(|_| start != header.provenance.start);
            is_written.then(|| (op.result(ir), Local { name, parameter: 0, scope: end.map(|&end| [start, end]) }))
        };
        let mut locals: IndexMap<_, _> = ops.iter().filter_map(local).collect();

        let incoming = Incoming::new(ir, function);
        let parameters = function.entry(ir).parameters(ir);
        let is_written = |given: Value| given != function.callee(ir) && given != function.new_target(ir);
        for op in ops {
            let Store { variable, value } = op.view(ir) else { continue };
            // A parameter that has a default is one of the two ways into a block.
            let value = value.underlying(ir);
            let number = parameters.iter().position(|it| *it == value || incoming.of(value).contains(it));
            let number = number.filter(|&number| is_written(parameters[number]));
            if let Some((local, number)) = locals.get_mut(&variable).filter(|it| it.scope.is_none()).zip(number) {
                local.parameter = number as u32;
            }
        }
        Self(locals)
    }

    fn show(&self, build: &mut Builder, variable: Value, position: Position) {
        if let Some((name, parameter, scope)) = self.0.get(&variable).map(Local::spell) {
            build.cursor.origin = position.into();
            build.emit(ShowVariable { name, parameter, scope, variable });
        }
    }

    /// Parameters are also shown as they are given, before the first place at which a debugger stops.
    fn show_changes(&self, ir: &mut Module, function: FunctionOp) {
        let is_parameter = |variable: Value| self.0.get(&variable).is_some_and(|local| local.parameter > 0);
        for block in function.blocks(ir) {
            // Making a variable belongs to the line that has just run, so that it is no place to stop at.
            let mut reached =
                if let [only] = block.incoming(ir)[..] { only.terminator.position(ir) } else { Position::default() };
            for op in block.ops(ir) {
                let position = op.position(ir);
                let change = match op.view(ir) {
                    Variable { .. } | Capture { .. } if !is_parameter(op.result(ir)) => Some((op.result(ir), reached)),
                    Store { variable, .. } => Some((variable, position)),
                    _ => None,
                };
                change.into_iter().for_each(|(variable, position)| self.show(&mut ir.after(op), variable, position));
                if !op.is(ir, Opcode::Variable) {
                    reached = position;
                }
            }
        }
        let given = function.entry(ir).parameters(ir);
        let mut build = ir.at_head(function.entry(ir));
        for (name, parameter, scope) in self.0.values().filter(|local| local.parameter > 0).map(Local::spell) {
            build.emit(ShowValue { name, parameter, scope, value: given[parameter as usize] });
        }
    }

    fn show_again(&self, ir: &mut Module, function: FunctionOp) {
        let dominators = Dominators::new(ir, function);
        let numbering = Numbering::new(ir, function);
        for (next, position) in places_to_show_again(ir, function) {
            let exists = |variable: Value| match variable.defining_op() {
                Some(op) if op.block(ir) == next.block(ir) => numbering.of_op(op) < numbering.of_op(next),
                _ => dominators.dominates(variable.home(ir), next.block(ir)),
            };
            let visible = self.0.iter().filter(|(variable, local)| exists(**variable) && local.is_visible_at(position));
            for variable in Vec::from_iter(visible.map(|(&variable, _)| variable)) {
                self.show(&mut ir.exactly_before(next), variable, Position::default());
            }
        }
    }
}

/// The first op after each suspension, with the position whose variables are in scope there.
fn places_to_show_again(ir: &Module, function: FunctionOp) -> IndexMap<OpRef, Position> {
    let mut places = IndexMap::new();
    for op in function.operations(ir) {
        if !matches!(op.opcode(ir), Opcode::Await | Opcode::Yield | Opcode::Delegate | Opcode::StartCoroutine) {
            continue;
        }
        let start_of = |block: Block| block.ops(ir).into_iter().find(|op| !op.is(ir, Opcode::Catch));
        let following: Vec<_> = match op.is_caught(ir) {
            true => op.block(ir).successors(ir).into_iter().filter_map(start_of).collect(),
            false => Vec::from_iter(op.next(ir)),
        };
        following.into_iter().for_each(|next| _ = places.entry(next).or_insert(op.position(ir)));
    }
    places
}
