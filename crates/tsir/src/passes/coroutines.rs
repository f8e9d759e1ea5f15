//! Cuts each generator and async function in two: one that makes its frame, and one that continues from the frame.
//!
//! Each value that is live across a suspension has a field of the frame, and is stored there when it is defined. The
//! runtime calls the second with the value sent as its callee, the frame as `this`, and how to go on as
//! `new.target`.

use indexmap::IndexSet;
use tsir_runtime::internal::abi::data::coroutine::*;

use super::simplify::simplify;
use super::variables::{demote, promote};
use crate::analysis::Liveness;
use crate::code::{
    Attr, BlockId, Builder, Function, FunctionKind, Inst, Position, Program, Signature, Target, ValueId,
};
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
    /// The values that the frame keeps meanwhile.
    live: Vec<ValueId>,
}

const FIRST_SAVED: u32 = STATE + 1;

fn suspends(inst: &Inst) -> bool {
    matches!(inst.opcode, StartCoroutine | Await | Yield | Delegate)
}

/// The start comes first.
fn isolate_suspensions(function: &mut Function) -> Vec<Suspension> {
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
    let liveness = Liveness::new(function);
    let at = |block: BlockId| {
        let index = function[block].insts.iter().position(suspends)?;
        Some(Suspension { block, live: liveness.across(function, block, index).into_iter().collect() })
    };
    function.block_ids().filter_map(at).collect()
}

fn split_one(function: &mut Function) -> Function {
    let suspensions = isolate_suspensions(function);
    let kept = Kept(suspensions.iter().flat_map(|it| it.live.iter().copied()).collect());
    let resumer = resumer(function.clone(), &suspensions, &kept);
    let (start, fields) = (&suspensions[0], FIRST_SAVED as usize + kept.0.len());
    let mut builder = Builder::new(function.clone());
    let insts = &mut builder.function[start.block].insts;
    insts.truncate(insts.len() - 2);
    builder.switch_to(start.block);
    let frame = builder.op_with(NewRecord, [(fields as i64).into()], &[]);
    set_number(&mut builder, frame, STATE, 0);
    start.live.iter().filter_map(|&value| kept.store(frame, value)).for_each(|store| builder.append(store));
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

/// The values that the frame has fields for, after its first ones.
struct Kept(IndexSet<ValueId>);

impl Kept {
    fn field(&self, value: ValueId) -> Option<Attr> {
        self.0.get_index_of(&value).map(|index| (i64::from(FIRST_SAVED) + index as i64).into())
    }

    fn store(&self, frame: ValueId, value: ValueId) -> Option<Inst> {
        self.field(value).map(|field| Inst::new(StoreField, [field], &[frame, value]))
    }

    fn store_when_defined(&self, function: &mut Function, frame: ValueId) {
        for block in function.block_ids() {
            let mut due: Vec<_> = function[block].parameters.iter().filter_map(|&it| self.store(frame, it)).collect();
            for mut inst in std::mem::take(&mut function[block].insts) {
                // A handler starts with its `ts.catch`, and nothing may part an op from its `ts.if_threw`.
                if inst.opcode == IfThrew && !due.is_empty() {
                    let way = function.add_block();
                    function[way].insts = due.drain(..).chain([Inst::jump(inst.targets[1].clone())]).collect();
                    inst.targets[1] = way.into();
                } else if inst.opcode != Catch {
                    function[block].insts.append(&mut due);
                }
                due.extend(inst.result.and_then(|result| self.store(frame, result)));
                function[block].insts.push(inst);
            }
        }
    }
}

fn is(builder: &mut Builder, value: ValueId, number: u32) -> ValueId {
    let number = builder.number(number.into());
    builder.op(StrictEqual, &[value, number])
}

fn resumer(mut function: Function, suspensions: &[Suspension], kept: &Kept) -> Function {
    function.symbol = function.symbol.derived("resume");
    function.signature = Signature::new(FunctionKind::Method, function.signature.name.clone(), 0);
    let [sent, frame, mode] = [(); 3].map(|()| function.add_value(crate::dialect::Type::Value, Default::default()));
    kept.store_when_defined(&mut function, frame);
    let variables = demote(&mut function, kept.0.iter().copied());
    // The old entry block is set aside, though its constants and variables are still needed.
    let old_entry = function.add_block();
    function[old_entry] = std::mem::take(&mut function[BlockId::ENTRY]);
    let shared: Vec<_> = function
        .blocks
        .iter_mut()
        .flat_map(|block| block.insts.extract_if(.., |inst| inst.opcode.is_constant() || inst.opcode == Variable))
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
    let mut dispatch = BlockId::ENTRY;
    for (number, Suspension { block, live }) in (0..).zip(suspensions) {
        let block = if *block == BlockId::ENTRY { old_entry } else { *block };
        let index = builder.function[block].insts.iter().position(suspends).expect("the block has its suspension");
        let mut after = builder.function[block].insts.split_off(index);
        let suspension = after.remove(0);
        builder.switch_to(block);
        builder.position = suspension.position;
        suspend(&mut builder, &suspension, frame, number);
        // Finding the place to go on from belongs to no line.
        builder.position = Position::default();

        let [resume, next] = [(); 2].map(|()| builder.function.add_block());
        builder.switch_to(std::mem::replace(&mut dispatch, next));
        let chosen = is(&mut builder, state, number);
        builder.branch(chosen, resume, next);
        builder.switch_to(resume);
        for (variable, field) in live.iter().map(|&value| (variables[&value], kept.field(value))) {
            let value = builder.op_with(LoadField, field, &[frame]);
            builder.predict(value, builder.function[variable].prediction.clone());
            builder.effect(Store, [], &[variable, value]);
        }
        go_on(&mut builder, &suspension, after, [sent, mode]);
    }
    let mut function = builder.finish();
    promote(&mut function);
    function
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
