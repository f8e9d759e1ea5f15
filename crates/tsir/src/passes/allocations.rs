//! Does without the objects, arrays and closures that are only read from, and that nothing else gets hold of.
//!
//! First each read becomes the value that the thing was made with. Later, what only checkpoints still use is left for
//! their exits to make.

use rustc_hash::FxHashMap;

use super::redundancy;
use crate::code::{Attr, Function, Inst, ValueId};
use crate::dialect::Opcode::*;

/// Whether an op makes something of its operands, and does nothing else.
fn is_allocation(inst: &Inst) -> bool {
    matches!(inst.opcode, Object | Array | MakeClosure)
        || (inst.opcode == NewObject && inst.integer(1) == 0 && !inst.caught)
}

/// For each value, whether it could be made at an exit, and is used by nothing but exits.
fn only_for_exits(function: &Function) -> Vec<bool> {
    let mut is_needed = vec![false; function.values.len()];
    let can_wait = |inst: &Inst| is_allocation(inst) || matches!(inst.opcode, TypeOf | UnitString | BoxWord);
    // Blocks are in order, so an op comes after its operands, and their users have all been seen when it is.
    let mut deferred = vec![false; function.values.len()];
    for inst in function.blocks.iter().rev().flat_map(|block| block.insts.iter().rev()) {
        match inst.result {
            Some(result) if can_wait(inst) && !is_needed[result.index()] => deferred[result.index()] = true,
            _ if inst.opcode == Checkpoint => {}
            _ => inst.uses().for_each(|value| is_needed[value.index()] = true),
        }
    }
    deferred
}

pub(super) fn defer(function: &mut Function) {
    let deferred = only_for_exits(function);
    let marker = |inst: &Inst| inst.result.filter(|it| deferred[it.index()]).map(|it| Inst::new(Defer, [], &[it]));
    for block in &mut function.blocks {
        block.insts = std::mem::take(&mut block.insts)
            .into_iter()
            .flat_map(|it| [marker(&it), Some(it)].into_iter().rev().flatten())
            .collect();
    }
}

/// What becomes of an op that looks at an allocation.
enum Answer {
    /// It gives this value.
    Value(ValueId),
    Int(i64),
    /// These checks take its place, and it gives the allocation.
    Numbers(Vec<ValueId>),
    /// It looks at the prototype instead.
    Inherited(ValueId),
}

struct Search<'a> {
    definitions: Vec<Option<&'a Inst>>,
    users: Vec<Vec<&'a Inst>>,
    deferred: Vec<bool>,
}

pub(super) fn look_into(function: &mut Function) {
    /// Each round gets at what the allocations of the last one held.
    const MOST_ROUNDS: usize = 5;
    for _ in 0..MOST_ROUNDS {
        let mut users = vec![Vec::new(); function.values.len()];
        function.insts().for_each(|inst| inst.uses().for_each(|value| users[value.index()].push(inst)));
        let search = Search { definitions: function.definitions(), users, deferred: only_for_exits(function) };
        let made = function.insts().filter(|inst| is_allocation(inst));
        let answers: FxHashMap<_, _> = made.filter_map(|made| search.answers(made)).flatten().collect();
        if answers.is_empty() {
            break;
        }
        apply(function, answers);
        redundancy::remove(function);
    }
}

impl Search<'_> {
    /// What each op that looks at an allocation gives, unless any does more than that.
    fn answers(&self, made: &Inst) -> Option<Vec<(ValueId, Answer)>> {
        let (mut answers, mut names) = (Vec::new(), vec![made.value()]);
        while let Some(name) = names.pop() {
            for user in &self.users[name.index()] {
                if user.opcode == Checkpoint || user.result.is_some_and(|result| self.deferred[result.index()]) {
                    continue;
                }
                let answer = self.answer(made, user).filter(|_| user.operands[0] == name)?;
                if matches!(answer, Answer::Numbers(_)) {
                    names.push(user.value());
                }
                answers.push((user.value(), answer));
            }
        }
        Some(answers)
    }

    /// A constant index, perhaps checked.
    fn index(&self, value: ValueId) -> Option<usize> {
        match self.definitions[value.index()]? {
            check if check.opcode == CheckIndex => self.index(check.operands[0]),
            constant => usize::try_from((constant.opcode == Int).then(|| constant.integer(0))?).ok(),
        }
    }

    fn answer(&self, made: &Inst, user: &Inst) -> Option<Answer> {
        let (keys, values) = match made.opcode {
            NewObject => (&made.attrs[4..], &made.operands[1..]),
            _ => (&made.attrs[..], &made.operands[..]),
        };
        let field = || keys.iter().position(|key| *key == user.attrs[0]).map(|slot| values[slot]);
        let has_holes = || values.iter().any(|it| self.definitions[it.index()].is_some_and(|it| it.opcode == Empty));
        Some(match (made.opcode, user.opcode) {
            (_, CheckObject | CheckPresent) | (Array, CheckArray | Elements) => Answer::Numbers(Vec::new()),
            (Array, CheckNumberArray) if !has_holes() => Answer::Numbers(values.to_vec()),
            (Array, Length) => Answer::Int(values.len() as i64),
            (Array, LoadElement) => Answer::Value(*values.get(self.index(user.operands[1])?)?),
            (Array, ReadElement) if !has_holes() => Answer::Value(*values.get(self.index(user.operands[1])?)?),
            (MakeClosure, Captured) => Answer::Value(values[user.integer(0) as usize]),
            (MakeClosure, CheckFunction) if user.attrs == made.attrs => Answer::Numbers(Vec::new()),
            (Object | NewObject, LoadCached | LoadSlot) if let Some(value) = field() => Answer::Value(value),
            (Object | NewObject, CheckLayout) if keys.starts_with(&user.attrs[2..]) => {
                let claimed = (0..user.attrs.len() - 2).filter(|slot| user.integer(0) >> slot & 1 == 1);
                Answer::Numbers(claimed.map(|slot| values[slot]).collect())
            }
            (NewObject, CheckMethod | CheckGetter) if field().is_none() => Answer::Inherited(made.operands[0]),
            _ => return None,
        })
    }
}

fn apply(function: &mut Function, mut answers: FxHashMap<ValueId, Answer>) {
    let mut replacements = FxHashMap::default();
    for block in function.block_ids() {
        for inst in std::mem::take(&mut function[block].insts) {
            let exit = || inst.operands[inst.operands.len() - 1];
            let insts = match inst.result.and_then(|result| answers.remove(&result)) {
                None => vec![inst],
                Some(Answer::Int(integer)) => vec![inst.replaced_by(Int, [integer.into()], &[])],
                Some(Answer::Value(value)) => {
                    replacements.insert(inst.value(), value);
                    Vec::new()
                }
                Some(Answer::Numbers(values)) => {
                    replacements.insert(inst.value(), inst.operands[0]);
                    values.into_iter().map(|value| function.make(CheckNumber, [], &[value, exit()])).collect()
                }
                Some(Answer::Inherited(prototype)) => {
                    let attrs = [inst.attrs[0].clone(), Attr::Integer((inst.opcode == CheckGetter).into())];
                    let load = function.make(LoadInherited, attrs, &[prototype, exit()]);
                    let check = inst.replaced_by(CheckFunction, [inst.attrs[2].clone()], &[load.value(), exit()]);
                    vec![load, check]
                }
            };
            function[block].insts.extend(insts);
        }
    }
    function.replace_uses(&replacements);
}
