//! The idioms that `ts` IR must keep until the first built-in pass runs.
//!
//! The passes rely on them, and are then free to break them: inlining moves a `ts.capture` to another function, say.

use super::{Checked, Fault, each_inst, require};
use crate::code::{BlockId, Function, FunctionKind, Inst};
use crate::dialect::{Opcode, Type};
use crate::text::kind_name;

pub(super) fn check(function: &Function) -> Result<(), Fault> {
    require!(!function.symbol.as_str().contains('%'), "a `%` in a symbol is kept for the built-in passes");
    check_parameters(function)?;
    let mut definers = vec![None; function.values.len()];
    for inst in function.insts() {
        if let Some(result) = inst.result {
            definers[result.index()] = Some(inst.opcode);
        }
    }
    each_inst(function, |_, index, inst| {
        check_sources(inst, &definers)?;
        check_placement(function, inst, index)
    })?;
    let starts = function.insts().filter(|inst| inst.opcode == Opcode::StartCoroutine).count();
    // There is none if the parameters of a generator always throw.
    require!(starts <= 1, "a function can have only one `ts.start_coroutine`");
    check_coroutine_has_started(function)
}

fn check_parameters(function: &Function) -> Result<(), Fault> {
    let parameters = function.parameters();
    require!(
        parameters.len() >= Function::IMPLICIT_PARAMETERS,
        "the entry block must take the callee, `this` and `new.target`"
    );
    require!(parameters.iter().all(|&value| function[value].ty == Type::Value), "the entry block can take only values");
    require!(
        !function.signature.variadic || parameters.len() > Function::IMPLICIT_PARAMETERS,
        "a variadic function needs a parameter for the rest of its arguments"
    );
    Ok(())
}

/// Checks the ops whose results are not ordinary values against their users.
fn check_sources(inst: &Inst, definers: &[Option<Opcode>]) -> Checked {
    for (position, operand) in inst.operands.iter().enumerate() {
        let definer = definers[operand.index()];
        let is_tested = inst.opcode == Opcode::IfThrew;
        require!(
            is_tested || (definer == Some(Opcode::Iterate)) == (inst.opcode == Opcode::Iteration),
            "`ts.iteration`, and nothing else, takes the result of `ts.iterate`"
        );
        require!(definer != Some(Opcode::Empty) || takes_empty(inst.opcode, position), "it cannot take `ts.empty`");
    }
    Ok(())
}

fn takes_empty(opcode: Opcode, position: usize) -> bool {
    use Opcode::*;
    match opcode {
        Store | StoreGlobal | IsEmpty | CheckInitialized | Array | Predict => true,
        Append | DefineClass => position == 1,
        _ => false,
    }
}

fn check_placement(function: &Function, inst: &Inst, index: usize) -> Checked {
    let kind = function.signature.kind;
    let is_async = matches!(kind, FunctionKind::Async | FunctionKind::AsyncGenerator);
    let is_generator = matches!(kind, FunctionKind::Generator | FunctionKind::AsyncGenerator);
    let fits_kind = match inst.opcode {
        Opcode::StartCoroutine => is_async || is_generator,
        Opcode::Await => is_async,
        Opcode::Yield | Opcode::Delegate | Opcode::Returning => is_generator,
        _ => true,
    };
    require!(fits_kind, "it cannot be in a function of kind `{}`", kind_name(kind));
    match inst.opcode {
        Opcode::Catch => require!(index == 0, "it must be the first op of its block"),
        Opcode::IfThrew => {
            let handler = &function[inst.targets[0].block];
            require!(handler.insts[0].opcode == Opcode::Catch, "its first target must start with `ts.catch`");
        }
        Opcode::Capture => {
            let captures = function.signature.captures;
            require!(inst.operands[0] == function.callee(), "its operand must be the function's own callee");
            require!(
                (0..captures.into()).contains(&inst.integer(0)),
                "the function's number of captures is {captures}"
            );
        }
        _ => {}
    }
    let mut ordinary_targets = inst.targets.iter().skip(usize::from(inst.opcode == Opcode::IfThrew));
    require!(
        ordinary_targets.all(|target| function[target.block].insts[0].opcode != Opcode::Catch),
        "only the first target of `ts.if_threw` may start with `ts.catch`"
    );
    Ok(())
}

/// Checks that no path from the entry suspends or returns before `ts.start_coroutine`.
fn check_coroutine_has_started(function: &Function) -> Result<(), Fault> {
    if !matches!(function.signature.kind, FunctionKind::Async | FunctionKind::Generator | FunctionKind::AsyncGenerator)
    {
        return Ok(());
    }
    let mut seen = vec![false; function.blocks.len()];
    let mut pending = vec![BlockId::ENTRY];
    while let Some(block) = pending.pop() {
        let before_start = function[block].insts.iter().take_while(|inst| inst.opcode != Opcode::StartCoroutine);
        for (index, inst) in before_start.enumerate() {
            if matches!(inst.opcode, Opcode::Await | Opcode::Yield | Opcode::Delegate | Opcode::Return) {
                return Err(Fault {
                    inst: Some((block, index)),
                    ..Fault::new("it must come after `ts.start_coroutine`")
                });
            }
            let successors = inst.targets.iter().map(|target| target.block);
            pending.extend(successors.filter(|next| !std::mem::replace(&mut seen[next.index()], true)));
        }
    }
    Ok(())
}
