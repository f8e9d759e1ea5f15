//! Does without the objects, arrays and closures that are only read from, and that nothing else gets hold of.
//!
//! First each read becomes the value that the thing was made with. Later, what only checkpoints still use is left for
//! their exits to make.

use rustc_hash::{FxHashMap, FxHashSet};

use super::redundancy;
use crate::data::{KeySet, KeySetMember, Text};
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::ir::prelude::*;

/// Whether an op makes something of its operands, and does nothing else.
fn is_allocation(ir: &Module, op: OpRef) -> bool {
    match op.opcode(ir) {
        Opcode::Object | Opcode::Array | Opcode::MakeClosure => true,
        Opcode::NewObject => matches!(op.view(ir), NewObject { assigned: 0, .. }) && !op.is_caught(ir),
        _ => false,
    }
}

/// The ops whose results could be made at an exit, and are used by nothing but exits.
fn only_for_exits(ir: &Module, ops: &[OpRef]) -> FxHashSet<OpRef> {
    let can_wait = |op: OpRef| {
        is_allocation(ir, op)
            || matches!(op.opcode(ir), Opcode::TypeOf | Opcode::UnitString | Opcode::BoxWord | Opcode::BigIntOperator)
    };
    let mut deferred = FxHashSet::default();
    // Blocks are in order, so from the last op backwards, all the users of each have been seen.
    for &op in ops.iter().rev().filter(|&&op| can_wait(op)) {
        if op.result(ir).users(ir).iter().all(|user| user.is(ir, Opcode::Checkpoint) || deferred.contains(user)) {
            deferred.insert(op);
        }
    }
    deferred
}

pub(super) fn defer(ir: &mut Module, function: FunctionOp) {
    let ops = function.operations(ir);
    let deferred = only_for_exits(ir, &ops);
    for op in ops.into_iter().filter(|op| deferred.contains(op)) {
        let value = op.result(ir);
        ir.after(op).emit(Defer { value });
    }
}

/// What becomes of an op that looks at an allocation.
enum Answer {
    /// It gives this value.
    Value(Value),
    Int(i64),
    /// It gives the allocation, once these values have been checked to be numbers.
    Itself(Vec<Value>),
    /// Only the other ops that look at the allocation use it.
    Unneeded,
    /// It looks at this prototype instead.
    Inherited(Value),
}

pub(super) fn look_into(ir: &mut Module, function: FunctionOp) {
    /// Each round gets at what the allocations of the last one held.
    const MOST_ROUNDS: usize = 5;
    for _ in 0..MOST_ROUNDS {
        let ops = function.operations(ir);
        let deferred = only_for_exits(ir, &ops);
        let made = ops.iter().filter(|&&op| is_allocation(ir, op));
        let mut answers: FxHashMap<_, _> = made.filter_map(|&made| answers(ir, made, &deferred)).flatten().collect();
        if answers.is_empty() {
            break;
        }
        let mut replaced = FxHashMap::default();
        for (op, answer) in ops.into_iter().filter_map(|op| answers.remove_entry(&op)) {
            replaced.insert(op.result(ir), apply(ir, op, answer, &replaced));
        }
        redundancy::remove(ir, function);
    }
}

/// What each op that looks at an allocation gives, unless any does more than that.
fn answers(ir: &Module, made: OpRef, deferred: &FxHashSet<OpRef>) -> Option<Vec<(OpRef, Answer)>> {
    let allocation = made.view(ir);
    let mut answers = Vec::new();
    let mut names = vec![made.result(ir)];
    while let Some(name) = names.pop() {
        for user in
            name.users(ir).into_iter().filter(|user| !user.is(ir, Opcode::Checkpoint) && !deferred.contains(user))
        {
            let answer = answer(ir, &allocation, user.view(ir))?;
            if matches!(answer, Answer::Itself(_)) {
                names.push(user.result(ir));
            }
            answers.push((user, answer));
        }
    }
    Some(answers)
}

/// A constant index, perhaps checked.
fn constant_index(ir: &Module, index: Value) -> Option<usize> {
    match index.definition(ir)? {
        CheckIndex { index, .. } => constant_index(ir, index),
        Int { value } => value.try_into().ok(),
        _ => None,
    }
}

/// Each op that has an answer can take the allocation, or its elements, in only one way.
fn answer(ir: &Module, allocation: &View, user: View) -> Option<Answer> {
    let has_holes = |elements: &[Value]| elements.iter().any(|element| element.is_from(ir, Opcode::Empty));
    let field =
        |keys: &[Text], values: &[Value], name: &Text| values.get(keys.iter().position(|key| key == name)?).copied();
    Some(match (allocation, user) {
        (_, CheckObject { .. } | CheckPresent { .. })
        | (Array { .. }, CheckArray { .. } | CheckPristineArray { .. } | Elements { .. }) => Answer::Itself(Vec::new()),
        (Array { elements }, CheckNumberArray { .. }) if !has_holes(elements) => Answer::Itself(elements.clone()),
        (Array { elements }, Length { .. }) => Answer::Int(elements.len() as i64),
        (Array { elements }, LoadElement { index, .. }) => Answer::Value(*elements.get(constant_index(ir, index)?)?),
        (Array { elements }, ReadElement { index, .. }) if !has_holes(elements) => {
            Answer::Value(*elements.get(constant_index(ir, index)?)?)
        }
        (MakeClosure { captures, .. }, Captured { position, .. }) => Answer::Value(*captures.get(position as usize)?),
        (MakeClosure { function, .. }, CheckFunction { expected, .. }) if *function == expected => {
            Answer::Itself(Vec::new())
        }
        (
            Object { keys, values } | NewObject { keys, values, .. },
            LoadCached { name, .. } | LoadExpected { name, .. } | LoadSlot { key: name, .. },
        ) => Answer::Value(field(keys, values, &name)?),
        (_, HasLayout { .. }) => Answer::Unneeded,
        (Object { keys, values } | NewObject { keys, values, .. }, check @ CheckLayout { .. }) => {
            let layout = check.layout().filter(|layout| keys.starts_with(&layout.keys))?;
            Answer::Itself(
                (0..layout.keys.len()).filter(|&slot| layout.holds_number(slot)).map(|slot| values[slot]).collect(),
            )
        }
        (Object { keys, .. } | NewObject { keys, .. }, CheckKeys { slots, keys: wanted, .. }) => {
            let has = |member: &KeySetMember| keys.get(member.slot as usize) == Some(&member.key);
            KeySet::read(&slots, &wanted).members.iter().all(has).then_some(Answer::Itself(Vec::new()))?
        }
        (
            NewObject { keys, prototype, .. },
            CheckMethod { name, .. } | CheckGetter { name, .. } | CheckMember { name, .. },
        ) if !keys.contains(&name) && !prototype.is_from(ir, Opcode::Undefined) => Answer::Inherited(*prototype),
        _ => return None,
    })
}

/// Replaces an op, and gives what stands for its result now. An answer may name a result that has been replaced since.
fn apply(ir: &mut Module, op: OpRef, answer: Answer, replaced: &FxHashMap<Value, Value>) -> Value {
    let current = |value: Value| replaced.get(&value).copied().unwrap_or(value);
    let value = match (answer, op.view(ir)) {
        (Answer::Int(value), _) => return ir.rewrite(op, Int { value }).result(ir),
        (Answer::Unneeded, _) => return op.result(ir),
        (Answer::Value(value), _) => current(value),
        (Answer::Itself(numbers), _) => {
            for (value, exit) in numbers.into_iter().map(current).zip(op.exit(ir).into_iter().cycle()) {
                ir.before(op).emit(CheckNumber { value, exit });
            }
            *op.inputs(ir).first().expect("it takes the allocation")
        }
        (
            Answer::Inherited(prototype),
            CheckMethod { name, expected, exit, .. }
            | CheckGetter { name, expected, exit, .. }
            | CheckMember { name, expected, exit, .. },
        ) => {
            let is_getter = matches!(op.view(ir), CheckGetter { .. } | CheckMember { is_getter: 1, .. }).into();
            let function = ir.before(op).value(LoadInherited { name, is_getter, prototype: current(prototype), exit });
            return ir.rewrite(op, CheckFunction { expected, function, exit }).result(ir);
        }
        (Answer::Inherited(_), _) => unreachable!("only a check of a member gets that answer"),
    };
    ir.substitute(op, value);
    value
}
