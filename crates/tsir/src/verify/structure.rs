//! Checks each op against its row of the table, and blocks against their edges.

use pliron::builtin::op_interfaces::{IsTerminatorInterface, NoTerminatorInterface};
use pliron::context::Context;
use pliron::op::{Op, op_impls};
use pliron::operation::Operation;
use pliron::r#type::Typed;

use super::{Checked, Fault, check_foreign, each, require};
use crate::dialect::{AttrKind, Effect, Opcode, Type};
use crate::ir::prelude::*;
use crate::text::type_name;

pub(super) fn check(ir: &Module, function: FunctionOp) -> Result<(), Fault> {
    require!(!function.blocks(ir).is_empty(), "a function needs a block");
    let ops = function.operations(ir);
    for holder in [function.get_operation()].iter().chain(&ops).filter(|op| op.has_regions(ir)) {
        let needs_terminators = !op_impls::<dyn NoTerminatorInterface>(&*Operation::get_op_dyn(*holder, ir));
        for region in holder.deref(ir).regions() {
            for (number, block) in region.iter(ir).enumerate() {
                let block: Block = block;
                require!(
                    !needs_terminators || !block.ops(ir).is_empty(),
                    "block ^{number} is empty, and needs a terminator"
                );
                let takes_iteration = block.parameters(ir).iter().any(|it| it.ty(ir) == Some(Type::Iteration));
                require!(!takes_iteration, "block ^{number} cannot take an iteration");
                each(&block.ops(ir), |op| check_end(ir, op, *holder == function.get_operation(), needs_terminators))?;
            }
        }
    }
    each(&ops, |op| {
        if op.is(ir, Opcode::Foreign) {
            return check_foreign(ir, op);
        }
        check_row(ir, op)?;
        op.targets(ir).iter().try_for_each(|target| check_edge(ir, op, target))?;
        check_catching(ir, op)
    })
}

/// Only in the regions of another dialect's op may that dialect's terminators end a block.
fn check_end(ir: &Module, op: OpRef, is_in_function: bool, needs_terminators: bool) -> Checked {
    let is_terminator = match op.opcode(ir) {
        Opcode::Foreign => !is_in_function && op_impls::<dyn IsTerminatorInterface>(&*Operation::get_op_dyn(op, ir)),
        opcode => opcode.is_terminator(),
    };
    let is_last = op.next(ir).is_none();
    require!(is_terminator || !is_last || !needs_terminators, "a block must end with a terminator");
    require!(is_last || !is_terminator, "a terminator must be the last op of its block");
    Ok(())
}

fn check_count(noun: &str, found: usize, required: usize, takes_more: bool) -> Checked {
    let at_least = if takes_more { "at least " } else { "" };
    let plural = if required == 1 { "" } else { "s" };
    require!(
        found == required || takes_more && found > required,
        "it takes {at_least}{required} {noun}{plural}, but has {found}"
    );
    Ok(())
}

/// Checks all that an op's view relies on.
pub(crate) fn check_row(context: &Context, op: OpRef) -> Checked {
    let info = op.opcode(context).info();
    let attrs = op.attrs(context);
    check_count("attribute", attrs.len(), info.attrs.len(), info.more_attrs.is_some())?;
    for (attr, &(name, kind)) in attrs.iter().zip(info.attrs.iter().chain(info.more_attrs.iter().cycle())) {
        let found = AttrKind::of(attr);
        require!(found == kind, "attribute `{name}` must be of kind {kind:?}, not {found:?}");
    }

    let operands = op.operands(context);
    check_count("operand", operands.len(), info.operands.len(), info.more_operands.is_some())?;
    for (&operand, &(name, ty)) in operands.iter().zip(info.operands.iter().chain(info.more_operands.iter().cycle())) {
        require!(
            operand.ty(context) == Some(ty),
            "operand `{name}` must be of type {}, not {}",
            type_name(ty),
            spell_type(context, operand)
        );
    }

    match (info.result, &op.results(context)[..]) {
        (None, results) => require!(results.is_empty(), "it cannot have a result"),
        (Some(ty), [result]) if result.ty(context) == Some(ty) => {}
        (Some(ty), _) => return Err(format!("it must have a result of type {}", type_name(ty))),
    }
    require!(!op.has_regions(context), "it can have no region");

    let targets = op.deref(context).get_num_successors();
    match info.effect {
        Effect::Ends(count) => check_count("target", targets, count, false),
        Effect::Dispatches => check_count("target", targets, 1, true),
        _ => check_count("target", targets, 0, false),
    }
}

fn spell_type(context: &Context, value: Value) -> String {
    use pliron::printable::Printable;
    value.ty(context).map_or_else(|| value.get_type(context).disp(context).to_string(), type_name)
}

fn check_edge(ir: &Module, terminator: OpRef, Target { block, arguments }: &Target) -> Checked {
    let region = terminator.deref(ir).get_parent_region(ir);
    require!(block.deref(ir).get_parent_region() == region, "an edge must lead to a block of its own region");
    let region = region.expect("the op is in a function");
    require!(Some(*block) != region.deref(ir).get_entry_block(), "no edge may lead to the entry block");
    let number = || region.iter(ir).take_while(|other: &Block| other != block).count();
    let parameters = block.parameters(ir);
    require!(
        arguments.len() == parameters.len(),
        "the number of arguments for ^{} must be {}, not {}",
        number(),
        parameters.len(),
        arguments.len()
    );
    for (index, (&argument, &parameter)) in arguments.iter().zip(&parameters).enumerate() {
        require!(
            argument.get_type(ir) == parameter.get_type(ir),
            "argument {index} for ^{} must be of type {}, not {}",
            number(),
            spell_type(ir, parameter),
            spell_type(ir, argument)
        );
    }
    Ok(())
}

fn check_catching(ir: &Module, op: OpRef) -> Checked {
    if op.is(ir, Opcode::IfThrew) {
        let tested = op.previous(ir).filter(|before| before.is_caught(ir) && before.can_be_caught(ir));
        require!(tested.is_some(), "it must test the result of a `caught` op just before");
    }
    Ok(())
}
