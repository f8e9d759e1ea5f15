//! The idioms that IR must keep for as long as passes rely on them.
//!
//! The built-in passes are then free to break them: inlining moves a `ts.capture` to another function, say.

use rustc_hash::FxHashSet;

use super::{Checked, Fault, each, require};
use crate::data::FunctionKind;
use crate::dialect::{Opcode, Type, View};
use crate::ir::edges::HANDLER;
use crate::ir::prelude::*;
use crate::passes;
use crate::summary::Form;
use crate::text::kind_name;

pub(super) fn check(ir: &Module, function: FunctionOp, ops: &[OpRef]) -> Result<(), Fault> {
    let declarations = ir.declarations();
    check_parameters(ir, function)?;
    if declarations.history.is_empty() {
        each(ops, |op| check_empty_operands(ir, op))?;
    }
    if !declarations.has_run(passes::CHECK_OPERANDS) {
        require!(!function.symbol(ir).as_str().contains('%'), "a `%` in a symbol is kept for the built-in passes");
        each(ops, |op| check_iteration(ir, op).and_then(|()| check_placement(ir, function, op)))?;
        // There is none if the parameters of a generator always throw.
        require!(
            function.ops_of(ir, Opcode::StartCoroutine).len() <= 1,
            "a function can have only one `ts.start_coroutine`"
        );
        check_coroutine_has_started(ir, function)?;
    }
    if declarations.has_run(passes::BOX_MACHINE_VALUES) && Form::of(ir, function) != Form::Fast {
        check_machine_values(ir, ops)?;
    }
    Ok(())
}

fn check_parameters(ir: &Module, function: FunctionOp) -> Result<(), Fault> {
    let parameters = function.entry(ir).parameters(ir);
    require!(
        parameters.len() >= FunctionOp::IMPLICIT_PARAMETERS,
        "the entry block must take the callee, `this` and `new.target`"
    );
    require!(parameters.iter().all(|value| value.ty(ir) == Some(Type::Value)), "the entry block can take only values");
    require!(
        !function.header(ir).signature.variadic || parameters.len() > FunctionOp::IMPLICIT_PARAMETERS,
        "a variadic function needs a parameter for the rest of its arguments"
    );
    Ok(())
}

fn check_empty_operands(ir: &Module, op: OpRef) -> Checked {
    if op.operands(ir).iter().any(|operand| operand.is_from(ir, Opcode::Empty)) {
        let must_be_present = passes::must_be_present(ir, op);
        require!(
            !must_be_present.iter().any(|operand| operand.is_from(ir, Opcode::Empty)),
            "it cannot take `ts.empty`"
        );
    }
    Ok(())
}

fn check_iteration(ir: &Module, op: OpRef) -> Checked {
    let opcode = op.opcode(ir);
    let tested = usize::from(opcode == Opcode::IfThrew);
    for value in op.used_values(ir).into_iter().skip(tested) {
        require!(
            value.is_from(ir, Opcode::Iterate) == (opcode == Opcode::Iteration),
            "`ts.iteration`, and nothing else, takes the result of `ts.iterate`"
        );
    }
    Ok(())
}

fn check_placement(ir: &Module, function: FunctionOp, op: OpRef) -> Checked {
    let header = function.header(ir);
    let kind = header.signature.kind;
    let is_async = matches!(kind, FunctionKind::Async | FunctionKind::AsyncGenerator);
    let is_generator = matches!(kind, FunctionKind::Generator | FunctionKind::AsyncGenerator);
    let fits_kind = match op.opcode(ir) {
        Opcode::StartCoroutine => is_async || is_generator,
        Opcode::Await => is_async,
        Opcode::Yield | Opcode::Delegate | Opcode::Returning => is_generator,
        _ => true,
    };
    require!(fits_kind, "it cannot be in a function of kind `{}`", kind_name(kind));
    match op.view(ir) {
        View::Catch {} => require!(op.previous(ir).is_none(), "it must be the first op of its block"),
        View::Capture { position, callee } => {
            let captures = header.signature.captures;
            require!(callee == function.callee(ir), "its operand must be the function's own callee");
            require!((0..captures.into()).contains(&position), "the function's number of captures is {captures}");
        }
        _ => {}
    }
    for (edge, target) in op.targets(ir).iter().enumerate() {
        let is_handler = target.block.starts_with(ir, Opcode::Catch);
        if op.is(ir, Opcode::IfThrew) && edge == HANDLER {
            require!(is_handler, "its first target must start with `ts.catch`");
        } else {
            require!(!is_handler, "only the first target of `ts.if_threw` may start with `ts.catch`");
        }
    }
    Ok(())
}

/// Checks that no path from the entry suspends or returns before `ts.start_coroutine`, and that none comes to it twice.
fn check_coroutine_has_started(ir: &Module, function: FunctionOp) -> Result<(), Fault> {
    if !matches!(function.kind(ir), FunctionKind::Async | FunctionKind::Generator | FunctionKind::AsyncGenerator) {
        return Ok(());
    }
    let mut seen = FxHashSet::default();
    let mut pending = vec![function.entry(ir)];
    while let Some(block) = pending.pop() {
        for op in block.ops(ir).into_iter().take_while(|op| !op.is(ir, Opcode::StartCoroutine)) {
            if matches!(op.opcode(ir), Opcode::Await | Opcode::Yield | Opcode::Delegate | Opcode::Return) {
                return Err(Fault::at(op, "it must come after `ts.start_coroutine`"));
            }
            pending.extend(op.targets(ir).into_iter().map(|target| target.block).filter(|&next| seen.insert(next)));
        }
    }
    let loops = crate::analysis::Loops::new(ir, function);
    each(&function.ops_of(ir, Opcode::StartCoroutine), |start| {
        require!(loops.depth(start.block(ir)) == 0, "it cannot be in a loop");
        Ok(())
    })
}

/// Checks that no unboxed value is live where generic code may take over.
fn check_machine_values(ir: &Module, ops: &[OpRef]) -> Result<(), Fault> {
    let mut at_hand = FxHashSet::default();
    each(ops, |op| {
        let is_lost = |value: &Value| passes::needs_box(ir, *value) && !at_hand.contains(value);
        let is_passed =
            op.opcode(ir).is_terminator() && op.used_values(ir).iter().any(|it| passes::is_unboxed(ir, *it));
        require!(
            !is_passed && !op.used_values(ir).iter().any(is_lost),
            "after `{}`, only `machine` ops may come between an unboxed value and its use",
            passes::BOX_MACHINE_VALUES
        );
        if !passes::spares_unboxed_values(op.opcode(ir)) {
            at_hand.clear();
        }
        at_hand.extend(op.try_result(ir).filter(|_| op.opcode(ir).is_machine()));
        Ok(())
    })
}
