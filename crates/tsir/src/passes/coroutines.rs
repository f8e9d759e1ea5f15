//! Cuts each generator and async function in two: one that makes its frame, and one that continues from the frame.
//!
//! The runtime calls the second with the value sent as its callee, the frame as `this`, and how to go on as
//! `new.target`. `coroutine_frame` keeps the values that outlast a suspension.

use tsir_runtime::internal::abi::data::coroutine::*;

use super::coroutine_frame::Frame;
use super::simplify::simplify;
use super::variables::tidy;
use crate::code::{
    BlockId, Builder, Function, FunctionKind, Inst, Position, Prediction, Program, Signature, Target, ValueId,
};
use crate::dialect::Opcode::*;

/// Among more states than this, the one to go on from is found by halving.
const MOST_STATES_TESTED_IN_TURN: usize = 4;

pub(super) fn split(program: &mut Program) {
    let coroutines =
        program.functions.values_mut().filter(|function| function.insts().any(|inst| inst.opcode == StartCoroutine));
    let resumers: Vec<_> = coroutines.map(split_one).collect();
    resumers.into_iter().for_each(|resumer| program.add(resumer));
}

fn suspends(inst: &Inst) -> bool {
    matches!(inst.opcode, StartCoroutine | Await | Yield | Delegate)
}

/// Makes each suspension the last op of its block but for the terminator, and gives those blocks. The start comes first.
fn isolate_suspensions(function: &mut Function) -> Vec<BlockId> {
    for block in function.block_ids() {
        // From the last, so that each op is moved once.
        let mut end = function[block].insts.len();
        while let Some(index) = function[block].insts[..end].iter().rposition(|inst| suspends(inst) && !inst.caught) {
            let rest = function.add_block();
            function[rest].insts = function[block].insts.split_off(index + 1);
            function[block].insts.push(Inst::jump(rest.into()));
            end = index;
        }
    }
    function.order_blocks();
    function.block_ids().filter(|&block| function[block].insts.iter().any(suspends)).collect()
}

fn split_one(function: &mut Function) -> Function {
    let suspensions = isolate_suspensions(function);
    let (resumer, fields) = resumer(function.clone(), &suspensions);
    let start = suspensions[0];
    let mut builder = Builder::new(function.clone());
    let insts = &mut builder.function[start].insts;
    insts.truncate(insts.len() - 2);
    builder.switch_to(start);
    let frame = builder.op_with(NewRecord, [(fields.size() as i64).into()], &[]);
    set_number(&mut builder, frame, STATE, 0);
    fields.first_stores(function, start, frame).into_iter().for_each(|store| builder.append(store));
    let launched = builder.op_with(Launch, [resumer.symbol.clone().into()], &[function.callee(), frame]);
    builder.terminate(Return, &[launched], []);
    *function = builder.finish();
    simplify(function);
    resumer
}

fn set_number(builder: &mut Builder, frame: ValueId, field: u32, number: impl Into<f64>) {
    let number = builder.number(number.into());
    builder.effect(StoreField, [i64::from(field).into()], &[frame, number]);
}

fn is(builder: &mut Builder, value: ValueId, number: u32) -> ValueId {
    let number = builder.number(number.into());
    builder.op(StrictEqual, &[value, number])
}

fn resumer(mut function: Function, suspensions: &[BlockId]) -> (Function, Frame) {
    function.symbol = function.symbol.derived("resume");
    function.signature = Signature::new(FunctionKind::Method, function.signature.name.clone(), 0);
    let [sent, frame, mode] = [(); 3].map(|()| function.add_value(crate::dialect::Type::Value, Default::default()));
    // The old entry block is set aside, though its constants are still needed.
    let old_entry = function.add_block();
    function[old_entry] = std::mem::take(&mut function[BlockId::ENTRY]);
    let shared: Vec<_> = function
        .blocks
        .iter_mut()
        .flat_map(|block| block.insts.extract_if(.., |inst| inst.opcode.is_constant()))
        .collect();
    function[BlockId::ENTRY].insts = shared;
    function[BlockId::ENTRY].parameters = vec![sent, frame, mode];
    let mut builder = Builder::new(function);
    let state = builder.op_with(LoadField, [i64::from(STATE).into()], &[frame]);
    let returning = is(&mut builder, mode, RESUME_RETURN);
    for block in builder.function.block_ids().skip(1) {
        let insts = &mut builder.function[block].insts;
        insts
            .iter_mut()
            .filter(|inst| inst.opcode == Returning)
            .for_each(|inst| *inst = inst.replaced_by(Predict, [], &[returning]));
        if let Some(last) = insts.pop_if(|last| last.opcode == Return) {
            builder.switch_to(block);
            set_number(&mut builder, frame, SIGNAL, SIGNAL_RETURN);
            builder.append(last);
        }
    }
    let mut resumptions = Vec::new();
    for (number, &block) in (0..).zip(suspensions) {
        let block = if block == BlockId::ENTRY { old_entry } else { block };
        let index = builder.function[block].insts.iter().position(suspends).expect("the block has its suspension");
        let mut after = builder.function[block].insts.split_off(index);
        let suspension = after.remove(0);
        builder.switch_to(block);
        builder.position = suspension.position;
        suspend(&mut builder, &suspension, frame, number);
        // Finding the place to go on from belongs to no line.
        builder.position = Position::default();
        let resume = builder.function.add_block();
        builder.switch_to(resume);
        go_on(&mut builder, &suspension, after, [sent, mode]);
        resumptions.push((number, resume));
    }
    builder.switch_to(BlockId::ENTRY);
    builder.predict(state, Prediction::Number);
    dispatch(&mut builder, state, &resumptions);
    let mut function = builder.finish();
    let fields = Frame::carry_values(&mut function, frame);
    tidy(&mut function);
    (function, fields)
}

/// Goes to the block for the frame's state, which is one of these, in order.
fn dispatch(builder: &mut Builder, state: ValueId, resumptions: &[(u32, BlockId)]) {
    match *resumptions {
        [] => {}
        [(_, only)] => builder.jump(only, &[]),
        [(number, first), ..] if resumptions.len() <= MOST_STATES_TESTED_IN_TURN => {
            let others = builder.function.add_block();
            let is_first = is(builder, state, number);
            builder.branch(is_first, first, others);
            builder.switch_to(others);
            dispatch(builder, state, &resumptions[1..]);
        }
        _ => {
            let (earlier, later) = resumptions.split_at(resumptions.len() / 2);
            let blocks = [(); 2].map(|()| builder.function.add_block());
            let middle = builder.number(later[0].0.into());
            let is_earlier = builder.op(Less, &[state, middle]);
            builder.branch(is_earlier, blocks[0], blocks[1]);
            for (block, half) in blocks.into_iter().zip([earlier, later]) {
                builder.switch_to(block);
                dispatch(builder, state, half);
            }
        }
    }
}

fn suspend(builder: &mut Builder, suspension: &Inst, frame: ValueId, state: u32) {
    let signal = match suspension.opcode {
        Await => await_signal(suspension.position.line, suspension.position.column),
        Yield => SIGNAL_YIELD.into(),
        Delegate => SIGNAL_DELEGATE.into(),
        _ => return,
    };
    set_number(builder, frame, STATE, state);
    set_number(builder, frame, SIGNAL, signal);
    builder.terminate(Return, &suspension.operands, []);
}

/// Gives a suspension its result, or throws there, and continues with the rest of its block.
fn go_on(builder: &mut Builder, suspension: &Inst, mut after: Vec<Inst>, [sent, mode]: [ValueId; 2]) {
    let mut targets: Vec<Target> = after.pop().expect("a block has a terminator").targets;
    if suspension.result.is_some() {
        builder.append(Inst { caught: false, ..suspension.replaced_by(Predict, [], &[sent]) });
    }
    after.into_iter().for_each(|inst| builder.append(inst));
    let (normal, throws) = (targets.pop().expect("the block goes on"), builder.function.add_block());
    if suspension.result.is_none() {
        return builder.append(Inst::jump(normal));
    }
    let is_throw = is(builder, mode, RESUME_THROW);
    builder.branch(is_throw, throws, normal);
    builder.switch_to(throws);
    builder.handler = targets.pop();
    builder.op(Throw, &[sent]);
    builder.handler = None;
}
