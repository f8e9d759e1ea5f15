//! Checks each op against its row of the table, and blocks against their edges.

use super::{Checked, Fault, each_inst, require};
use crate::code::{BlockId, Function, Inst, Target, ValueId};
use crate::dialect::{Effect, Opcode, Type};
use crate::text::type_name;

pub(super) fn check(function: &Function) -> Result<(), Fault> {
    require!(!function.blocks.is_empty(), "a function needs a block");
    for (number, block) in function.blocks.iter().enumerate() {
        require!(!block.insts.is_empty(), "block ^{number} is empty, and needs a terminator");
        for &parameter in &block.parameters {
            require!(type_of(function, parameter)? != Type::Iteration, "block ^{number} cannot take an iteration");
        }
    }
    each_inst(function, |block, index, inst| {
        let insts = &function[block].insts;
        let (is_last, is_terminator) = (index + 1 == insts.len(), inst.opcode.is_terminator());
        require!(is_terminator || !is_last, "a block must end with a terminator");
        require!(is_last || !is_terminator, "a terminator must be the last op of its block");
        check_attrs(inst)?;
        check_operands(function, inst)?;
        check_result(function, inst)?;
        check_targets(function, inst)?;
        check_catching(insts, index)
    })
}

fn type_of(function: &Function, value: ValueId) -> Result<Type, String> {
    function.values.get(value.index()).map(|data| data.ty).ok_or_else(|| "a value is of another function".into())
}

fn check_count(noun: &str, found: usize, required: usize, takes_more: bool) -> Checked {
    let (at_least, plural) = (if takes_more { "at least " } else { "" }, if required == 1 { "" } else { "s" });
    require!(
        found == required || takes_more && found > required,
        "it takes {at_least}{required} {noun}{plural}, but has {found}"
    );
    Ok(())
}

fn check_attrs(inst: &Inst) -> Checked {
    let info = inst.opcode.info();
    check_count("attribute", inst.attrs.len(), info.attrs.len(), info.more_attrs.is_some())?;
    let kinds = info.attrs.iter().chain(info.more_attrs.iter().cycle());
    for (attr, &(name, kind)) in inst.attrs.iter().zip(kinds) {
        require!(attr.kind() == kind, "attribute `{name}` must be of kind {kind:?}, not {:?}", attr.kind());
    }
    Ok(())
}

fn check_operands(function: &Function, inst: &Inst) -> Checked {
    let info = inst.opcode.info();
    check_count("operand", inst.operands.len(), info.operands.len(), info.more_operands.is_some())?;
    for (&operand, &(name, ty)) in
        inst.operands.iter().zip(info.operands.iter().chain(info.more_operands.iter().cycle()))
    {
        let found = type_of(function, operand)?;
        require!(found == ty, "operand `{name}` must be of type {}, not {}", type_name(ty), type_name(found));
    }
    Ok(())
}

fn check_result(function: &Function, inst: &Inst) -> Checked {
    let found = inst.result.map(|result| type_of(function, result)).transpose()?;
    match inst.opcode.info().result {
        None => require!(found.is_none(), "it cannot have a result"),
        Some(_) if inst.opcode == Opcode::Custom && found.is_none() => {}
        Some(ty) => require!(found == Some(ty), "it must have a result of type {}", type_name(ty)),
    }
    Ok(())
}

fn check_targets(function: &Function, inst: &Inst) -> Checked {
    let (required, takes_more) = match inst.opcode.effect() {
        Effect::Ends(count) => (count, false),
        Effect::Dispatches => (1, true),
        _ => (0, false),
    };
    check_count("target", inst.targets.len(), required, takes_more)?;
    inst.targets.iter().try_for_each(|target| check_edge(function, target))
}

fn check_edge(function: &Function, Target { block, arguments }: &Target) -> Checked {
    let number = block.0;
    require!(block.index() < function.blocks.len(), "there is no block ^{number}");
    require!(*block != BlockId::ENTRY, "no edge may lead to the entry block");
    let parameters = &function[*block].parameters;
    let (given, taken) = (arguments.len(), parameters.len());
    require!(given == taken, "the number of arguments for ^{number} must be {taken}, not {given}");
    for (index, (&argument, &parameter)) in arguments.iter().zip(parameters).enumerate() {
        let (found, ty) = (type_of(function, argument)?, function[parameter].ty);
        require!(
            found == ty,
            "argument {index} for ^{number} must be of type {}, not {}",
            type_name(ty),
            type_name(found)
        );
    }
    Ok(())
}

fn check_catching(insts: &[Inst], index: usize) -> Checked {
    let inst = &insts[index];
    if inst.caught {
        require!(inst.opcode.may_throw() && inst.opcode != Opcode::Catch, "this op cannot be `caught`");
        require!(insts[index + 1].opcode == Opcode::IfThrew, "a `caught` op must be followed by `ts.if_threw`");
    }
    if inst.opcode == Opcode::IfThrew {
        let tests_caught_op = |before: &Inst| before.caught && before.result == Some(inst.operands[0]);
        require!(
            insts[..index].last().is_some_and(tests_caught_op),
            "it must test the result of a `caught` op just before"
        );
    }
    Ok(())
}
