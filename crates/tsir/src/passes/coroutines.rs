//! Cuts each generator and async function in two: one that makes its frame, and a *resumer* that goes on from the frame.
//!
//! The runtime calls the resumer with the value sent as its callee, the frame as `this`, and how to go on as
//! `new.target`. `coroutine_frame` keeps the values that outlast a suspension.

use pliron::op::Op;
use rustc_hash::FxHashMap;
use tsir_runtime::internal::abi::data::coroutine::*;

use super::RESUMER;
use super::coroutine_frame::Frame;
use super::simplify::{forward, simplify};
use crate::data::{FunctionKind, Origin, Prediction, Signature};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::edges;
use crate::ir::prelude::*;

/// Among more states than this, the one to go on from is found by halving.
const MOST_STATES_TESTED_IN_TURN: usize = 4;

/// The resumer's parameters.
#[derive(Clone, Copy)]
struct Resumption {
    sent: Value,
    frame: Value,
    mode: Value,
}

pub(super) fn split(ir: &mut Module, function: FunctionOp) {
    if !matches!(function.kind(ir), FunctionKind::Async | FunctionKind::Generator | FunctionKind::AsyncGenerator) {
        return;
    }
    let Some(&start) = isolate_suspensions(ir, function).first() else { return };
    let (resumer, mapping) = function.duplicate(ir);
    resumer.get_operation().insert_after(ir, function.get_operation());
    let own_values = function.blocks(ir).into_iter().flat_map(|block| block.parameters(ir));
    let own_values = own_values.chain(function.operations(ir).into_iter().filter_map(|op| op.try_result(ir)));
    let originals: FxHashMap<_, _> = own_values.map(|value| (mapping.lookup_value_or_default(value), value)).collect();
    let fields = make_resumer(ir, resumer);

    let block = start.block(ir);
    ir.discard_all(&[start, block.terminator(ir)]);
    let resumer = resumer.symbol(ir);
    let callee = function.callee(ir);
    let mut build = ir.at_end(block);
    let frame = build.value(NewRecord { fields: fields.size() });
    set_number(&mut build, frame, STATE, 0);
    fields.store_first_values(&mut build, frame, |value| originals[&value]);
    let launched = build.value(Launch { resumer, callee, frame });
    build.ret(launched);
    simplify(ir, function);
}

fn suspensions(ir: &Module, function: FunctionOp) -> Vec<OpRef> {
    let mut ops = function.operations(ir);
    ops.retain(|op| matches!(op.opcode(ir), Opcode::StartCoroutine | Opcode::Await | Opcode::Yield | Opcode::Delegate));
    ops
}

/// Makes each suspension the last op of its block but for the terminator, and gives them. The start comes first.
fn isolate_suspensions(ir: &mut Module, function: FunctionOp) -> Vec<OpRef> {
    // From the last, so that each op is moved once.
    for op in suspensions(ir, function).into_iter().rev() {
        if !op.is_caught(ir) {
            let rest = ir.split_after(op);
            ir.at_end(op.block(ir)).jump(rest, &[]);
        }
    }
    function.order_blocks(ir);
    suspensions(ir, function)
}

fn set_number(build: &mut Builder, record: Value, field: u32, number: impl Into<f64>) {
    let value = build.number(number.into());
    build.emit(StoreField { field: field.into(), record, value });
}

fn is(build: &mut Builder, value: Value, number: u32) -> Value {
    let number = build.number(number.into());
    build.strict_equal(value, number)
}

/// Turns a copy of a coroutine into its resumer.
fn make_resumer(ir: &mut Module, function: FunctionOp) -> Frame {
    function.update_header(ir, |header| {
        header.symbol = header.symbol.derived(RESUMER);
        header.signature = Signature::new(FunctionKind::Method, header.signature.name.clone(), 0);
    });
    let ops = function.operations(ir);
    let suspensions = suspensions(ir, function);
    let mut build = ir.at_end(function.entry(ir));
    let (entry, [sent, frame, mode]) = build.add_block();
    entry.unlink(ir);
    entry.insert_at_front(function.region(ir), ir);
    let resumption = Resumption { sent, frame, mode };

    // The code before the start is about to go, but its constants are still needed.
    for op in ops.iter().filter(|op| op.opcode(ir).is_constant()) {
        op.unlink(ir);
        op.insert_at_back(entry, ir);
    }
    let mut build = ir.at_end(entry);
    let state = build.value(LoadField { field: STATE.into(), record: frame });
    state.set_prediction(&build, Prediction::Number);
    let returning = is(&mut build, mode, RESUME_RETURN);
    for op in ops {
        match op.opcode(ir) {
            Opcode::Returning => _ = forward(ir, op, returning),
            Opcode::Return => set_number(&mut ir.exactly_before(op), frame, SIGNAL, SIGNAL_RETURN),
            _ => {}
        }
    }
    let resumptions: Vec<_> =
        (0..).zip(suspensions).map(|(state, op)| (state, cut_at(ir, op, state, resumption))).collect();
    dispatch(&mut ir.at_end(entry), state, &resumptions);

    let fields = Frame::carry_values(ir, function, frame);
    simplify(ir, function);
    fields
}

/// Has the resumer return at a suspension, and gives the block that goes on from there.
fn cut_at(ir: &mut Module, suspension: OpRef, state: u32, resumption: Resumption) -> Block {
    let block = suspension.block(ir);
    let origin = suspension.origin(ir);
    let handler = suspension.handler(ir);
    ir.forget_handler(suspension);
    let jump = block.terminator(ir);
    let normal = edges::target(ir, jump, 0);
    ir.discard(jump);

    let mut build = ir.at_end(block);
    build.cursor.origin = origin;
    let (signal, value) = match suspension.view(&build) {
        Await { value } => (await_signal(origin.position.line, origin.position.column), value),
        Yield { value } => (SIGNAL_YIELD.into(), value),
        Delegate { iterable } => (SIGNAL_DELEGATE.into(), iterable),
        _ => {
            build.unreachable();
            ir.discard(suspension);
            return normal.block;
        }
    };
    set_number(&mut build, resumption.frame, STATE, state);
    set_number(&mut build, resumption.frame, SIGNAL, signal);
    build.ret(value);

    // Finding the way to go on belongs to no line.
    build.cursor.origin = Origin::default();
    let [throws, resume] = build.blocks();
    build.switch_to(resume);
    let is_throw = is(&mut build, resumption.mode, RESUME_THROW);
    build.branch_to(is_throw, throws, normal);
    build.switch_to(throws);
    build.cursor.handler = handler;
    build.throw(resumption.sent);
    build.unreachable();
    suspension.move_before(ir, resume.first(ir));
    ir.rewrite(suspension, Predict { value: resumption.sent });
    resume
}

/// Goes to the block for the frame's state, which is one of these, in order.
fn dispatch(build: &mut Builder, state: Value, resumptions: &[(u32, Block)]) {
    match *resumptions {
        [] => {}
        [(_, only)] => build.jump(only, &[]),
        [(number, first), ref rest @ ..] if resumptions.len() <= MOST_STATES_TESTED_IN_TURN => {
            let others = build.new_block();
            let is_first = is(build, state, number);
            build.branch_to(is_first, first, others);
            build.switch_to(others);
            dispatch(build, state, rest);
        }
        _ => {
            let (earlier, later) = resumptions.split_at(resumptions.len() / 2);
            let [first, second] = build.blocks();
            let middle = build.number(later[0].0.into());
            let is_earlier = build.less(state, middle);
            build.branch_to(is_earlier, first, second);
            for (block, half) in [(first, earlier), (second, later)] {
                build.switch_to(block);
                dispatch(build, state, half);
            }
        }
    }
}
