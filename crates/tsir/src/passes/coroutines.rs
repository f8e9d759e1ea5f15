//! Cuts each generator and async function in two: one that makes its frame, and one that continues from the frame.
//!
//! The runtime calls the second with the value sent as its callee, the frame as `this`, and how to go on as
//! `new.target`.

use tsir_runtime::internal::abi::data::coroutine::*;

use super::simplify::simplify;
use super::variables::{demote, promote};
use crate::analysis::Liveness;
use crate::code::{BlockId, Builder, Function, FunctionKind, Inst, Program, Signature, Target, ValueId};
use crate::dialect::Opcode::*;

pub(super) fn split(program: &mut Program) {
    let coroutines =
        program.functions.values_mut().filter(|function| function.insts().any(|inst| inst.opcode == StartCoroutine));
    let resumers: Vec<_> = coroutines.map(split_one).collect();
    resumers.into_iter().for_each(|resumer| program.add(resumer));
}

/// A place where a coroutine stops. It is the last op of its block but for the terminator.
struct Suspension {
    block: BlockId,
    /// The values that the frame keeps meanwhile, after its first fields.
    live: Vec<ValueId>,
}

const FIRST_SAVED: u32 = STATE + 1;

fn suspends(inst: &Inst) -> bool {
    matches!(inst.opcode, StartCoroutine | Await | Yield | Delegate)
}

/// The start comes first.
fn isolate_suspensions(function: &mut Function) -> Vec<Suspension> {
    let mut block = BlockId::ENTRY;
    while block.index() < function.blocks.len() {
        if let Some(index) = function[block].insts.iter().position(|inst| suspends(inst) && !inst.caught) {
            let rest = function.add_block();
            function[rest].insts = function[block].insts.split_off(index + 1);
            function[block].insts.push(Inst::jump(rest.into()));
        }
        block.0 += 1;
    }
    function.order_blocks();
    let liveness = Liveness::new(function);
    let at = |block: BlockId| {
        let index = function[block].insts.iter().position(suspends)?;
        Some(Suspension { block, live: liveness.across(function, block, index).into_iter().collect() })
    };
    function.block_ids().filter_map(at).collect()
}

fn split_one(function: &mut Function) -> Function {
    let suspensions = isolate_suspensions(function);
    let resumer = resumer(function.clone(), &suspensions);
    let (start, fields) =
        (&suspensions[0], FIRST_SAVED as usize + suspensions.iter().map(|it| it.live.len()).max().unwrap_or(0));
    let mut builder = Builder::new(function.clone());
    let insts = &mut builder.function[start.block].insts;
    insts.truncate(insts.len() - 2);
    builder.switch_to(start.block);
    let frame = builder.op_with(NewRecord, [(fields as i64).into()], &[]);
    save(&mut builder, frame, 0, &start.live);
    let launched = builder.op_with(Launch, [resumer.symbol.clone().into()], &[function.callee(), frame]);
    builder.terminate(Return, &[launched], []);
    *function = builder.finish();
    simplify(function);
    resumer
}

fn set_number(builder: &mut Builder, frame: ValueId, field: u32, number: u32) {
    let number = builder.number(number.into());
    builder.effect(StoreField, [i64::from(field).into()], &[frame, number]);
}

fn save(builder: &mut Builder, frame: ValueId, state: u32, values: &[ValueId]) {
    set_number(builder, frame, STATE, state);
    for (&value, field) in values.iter().zip(i64::from(FIRST_SAVED)..) {
        builder.effect(StoreField, [field.into()], &[frame, value]);
    }
}

fn is(builder: &mut Builder, value: ValueId, number: u32) -> ValueId {
    let number = builder.number(number.into());
    builder.op(StrictEqual, &[value, number])
}

fn resumer(mut function: Function, suspensions: &[Suspension]) -> Function {
    function.symbol = function.symbol.derived("resume");
    function.signature = Signature::new(FunctionKind::Method, function.signature.name.clone(), 0);
    let variables = demote(&mut function, suspensions.iter().flat_map(|it| it.live.iter().copied()));
    // The old entry block is set aside, though its constants and variables are still needed.
    let old_entry = function.add_block();
    function[old_entry] = std::mem::take(&mut function[BlockId::ENTRY]);
    let shared: Vec<_> = function
        .blocks
        .iter_mut()
        .flat_map(|block| block.insts.extract_if(.., |inst| inst.opcode.is_constant() || inst.opcode == Variable))
        .collect();
    function[BlockId::ENTRY].insts = shared;
    let [sent, frame, mode] =
        [(); 3].map(|()| function.add_parameter(BlockId::ENTRY, crate::dialect::Type::Value, Default::default()));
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
    let mut dispatch = BlockId::ENTRY;
    for (number, Suspension { block, live }) in (0..).zip(suspensions) {
        let block = if *block == BlockId::ENTRY { old_entry } else { *block };
        let index = builder.function[block].insts.iter().position(suspends).expect("the block has its suspension");
        let mut after = builder.function[block].insts.split_off(index);
        let suspension = after.remove(0);
        let variables: Vec<_> = live.iter().map(|value| variables[value]).collect();
        builder.switch_to(block);
        builder.position = suspension.position;
        suspend(&mut builder, &suspension, frame, number, &variables);

        let [resume, next] = [(); 2].map(|()| builder.function.add_block());
        builder.switch_to(std::mem::replace(&mut dispatch, next));
        let chosen = is(&mut builder, state, number);
        builder.branch(chosen, resume, next);
        builder.switch_to(resume);
        for (&variable, field) in variables.iter().zip(i64::from(FIRST_SAVED)..) {
            let value = builder.op_with(LoadField, [field.into()], &[frame]);
            builder.predict(value, builder.function[variable].prediction.clone());
            builder.effect(Store, [], &[variable, value]);
        }
        go_on(&mut builder, &suspension, after, [sent, mode]);
    }
    let mut function = builder.finish();
    promote(&mut function);
    function
}

fn suspend(builder: &mut Builder, suspension: &Inst, frame: ValueId, state: u32, variables: &[ValueId]) {
    let signal = match suspension.opcode {
        Await => SIGNAL_AWAIT,
        Yield => SIGNAL_YIELD,
        Delegate => SIGNAL_DELEGATE,
        _ => return,
    };
    let values: Vec<_> = variables.iter().map(|&variable| builder.op(Load, &[variable])).collect();
    save(builder, frame, state, &values);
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
