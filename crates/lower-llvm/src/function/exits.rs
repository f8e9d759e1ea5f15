//! A fast copy's side of deoptimisation. See [`exits`](tsir::internal::abi::exits).
//!
//! A guard that fails branches to the *stub* of its checkpoint, which puts the live values in a buffer. All stubs then
//! share one call of `Deoptimize`, which runs the generic copy. If that comes to the start of an outermost loop, it
//! puts the loop's number and live values in the same buffer and returns `REENTER`, and the fast copy takes the loop up
//! again.
//!
//! Neighbouring checkpoints have mostly the same values. So the commonest values come first in the buffer, and the stubs form a
//! tree, in which those that start with the same values share the code that stores them.

use std::cell::RefCell;
use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use tsir::internal::abi::bits::REENTER;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::prelude::*;
use tsir::internal::{Opcode, View};

use super::Values;
use super::exit_table::{ExitTable, constant_number, frames};
use crate::dwarf::Locator;
use crate::emitter::{Any, Emitter, Label, Pointer, Word};
use crate::runtime::Runtime;

/// Where the offset of an exit's record is in the buffer, or a loop's number when the loop is handed back.
pub(super) const LOOP_NUMBER: u32 = 0;
/// Where the values start.
pub(super) const LOOP_VALUES: u32 = 8;

/// What a failed guard runs before the call that all share.
struct Stub<'l> {
    label: Label<'l>,
    guard: OpRef,
    /// The offset of its record.
    record: usize,
    /// What it puts in the buffer, in order.
    stored: Vec<Value>,
    /// How common each of those is, from 0 for the commonest, up to the first that the stub makes for itself.
    ranks: Vec<usize>,
}

pub(crate) struct Exits<'a, 'l> {
    emit: &'a Emitter<'l>,
    ir: &'a Module,
    buffer: Pointer<'l>,
    /// For each checkpoint that is used: the start of its stub, and the first guard that goes there from a known place.
    stubs: RefCell<IndexMap<Value, (Label<'l>, OpRef), FxBuildHasher>>,
    /// The allocations that only exits need. Each stub makes those that it needs, and the fast path makes none.
    deferred: FxHashSet<OpRef>,
}

impl<'a, 'l> Exits<'a, 'l> {
    /// Reserves a buffer that fits every checkpoint among some ops, and any loop with so many values.
    pub(super) fn new(emit: &'a Emitter<'l>, ir: &'a Module, ops: &[OpRef], most_handed_back: Option<usize>) -> Self {
        let mut words = most_handed_back.map_or(0, |count| 1 + count);
        let mut deferred = FxHashSet::default();
        for op in ops {
            if op.is(ir, Opcode::Checkpoint) {
                words = words.max(1 + frames(ir, op.result(ir)).iter().map(|frame| frame.live.len()).sum::<usize>());
            } else if op.is(ir, Opcode::Defer)
                && let View::Defer { value } = op.view(ir)
            {
                deferred.extend(value.defining_op());
            }
        }
        Self { emit, ir, buffer: emit.alloca(words), stubs: RefCell::default(), deferred }
    }

    /// Whether an op is left for the stubs to lower.
    pub(super) fn defers(&self, op: OpRef) -> bool {
        self.deferred.contains(&op)
    }

    /// Where a guard goes when it fails.
    pub fn label(&self, guard: OpRef) -> Label<'l> {
        let checkpoint = guard.exit(self.ir).expect("only a guard deoptimises");
        let mut stubs = self.stubs.borrow_mut();
        let (label, first) = stubs.entry(checkpoint).or_insert_with(|| (self.emit.new_label(), guard));
        if !first.position(self.ir).is_known() {
            *first = guard;
        }
        *label
    }

    /// One of the values that the generic copy has handed back with a loop.
    pub(super) fn handed_back(&self, position: i64) -> Word<'l> {
        self.emit.load(self.buffer, LOOP_VALUES + 8 * position as u32)
    }

    /// Emits the stubs once all guards have been lowered, and what they all end in: the call of `Deoptimize`, and the ways back
    /// into the loops, given in their order. `lower` gives the result of an op that has been deferred.
    pub(super) fn finish(
        &self,
        values: &Values<'_, 'l>,
        runtime: Runtime<'_, 'l>,
        locator: &Locator,
        lower: impl Fn(OpRef) -> Any<'l>,
        loops: impl Iterator<Item = Label<'l>>,
    ) {
        let emit = self.emit;
        let mut table = ExitTable::default();
        let mut stubs = self.plan_stubs(locator, &mut table);
        stubs.sort_by(|left, right| left.ranks.cmp(&right.ranks));
        let [common, finished] = [(); 2].map(|()| emit.new_label());
        self.emit_stubs(&stubs, 0, common, values, &|stub| {
            locator.at(self.ir, stub.guard);
            let mut made = FxHashSet::default();
            for &value in &stub.stored[stub.ranks.len()..] {
                self.materialize(value, &mut made, &|op| values.define(op.result(self.ir), lower(op)));
            }
        });

        emit.position_at(common);
        locator.at_deoptimization();
        let result = runtime.call(RuntimeFn::Deoptimize, &[table.define(emit).into(), self.buffer.into()]);
        emit.require(emit.is(result, REENTER), finished);
        emit.switch(emit.load(self.buffer, LOOP_NUMBER), (0..).zip(loops));
        emit.position_at(finished);
        emit.ret(result);
    }

    /// Chooses the order of each stub's values, and adds its record to the table.
    fn plan_stubs(&self, locator: &Locator, table: &mut ExitTable) -> Vec<Stub<'l>> {
        let ir = self.ir;
        let with_values = |(checkpoint, (label, guard)): (Value, (Label<'l>, OpRef))| {
            let mut frames = frames(ir, checkpoint);
            // Only statistics show the innermost place. A guard that has left its loop says more than its checkpoint.
            if guard.position(ir).is_known() {
                frames[0].position = guard.position(ir);
            }
            let live = frames.iter().flat_map(|frame| &frame.live).copied();
            (label, guard, IndexSet::from_iter(live.filter(|&value| constant_number(ir, value).is_none())), frames)
        };
        let exits = Vec::from_iter(self.stubs.take().into_iter().map(with_values));
        let mut counts = IndexMap::<Value, usize, FxBuildHasher>::default();
        let is_at_hand = |value: &&Value| value.defining_op().is_none_or(|op| !self.defers(op));
        for &value in exits.iter().flat_map(|(_, _, stored, _)| stored).filter(is_at_hand) {
            *counts.entry(value).or_default() += 1;
        }
        counts.sort_by_key(|_, count| Reverse(*count));
        let mut stubs = Vec::new();
        for (label, guard, mut stored, frames) in exits {
            stored.sort_by_key(|value| counts.get_index_of(value).unwrap_or(usize::MAX));
            let record = table.add(ir, locator, &frames, &stored);
            let ranks = stored.iter().map_while(|value| counts.get_index_of(value)).collect();
            stubs.push(Stub { label, guard, record, stored: stored.into_iter().collect(), ranks });
        }
        stubs
    }

    /// Emits some stubs, in order, whose first values are the same and are stored by the code at `then`.
    fn emit_stubs(
        &self,
        stubs: &[Stub<'l>],
        shared: usize,
        then: Label<'l>,
        values: &Values<'_, 'l>,
        start: &dyn Fn(&Stub),
    ) {
        let emit = self.emit;
        let store =
            |stored: &[Value]| values.store_all(self.buffer, LOOP_VALUES + 8 * shared as u32, &stored[shared..]);
        for group in
            stubs.chunk_by(|left, right| left.ranks.get(shared).is_some_and(|it| right.ranks.get(shared) == Some(it)))
        {
            if let [first, .., last] = group {
                let common = first.ranks.iter().zip(&last.ranks).take_while(|(first, last)| first == last).count();
                let label = emit.new_label();
                self.emit_stubs(group, common, label, values, start);
                emit.move_to_end(label);
                emit.position_at(label);
                store(&first.stored[..common]);
            } else {
                emit.position_at(group[0].label);
                start(&group[0]);
                store(&group[0].stored);
                emit.store(self.buffer, LOOP_NUMBER, emit.word(group[0].record as u64));
            }
            emit.jump(then);
        }
    }

    /// Makes a value and those that it is made of, if they have been deferred and this stub has not made them yet.
    fn materialize(&self, value: Value, made: &mut FxHashSet<OpRef>, make: &dyn Fn(OpRef)) {
        if let Some(op) = value.defining_op().filter(|&op| self.defers(op) && made.insert(op)) {
            op.operands(self.ir).into_iter().for_each(|operand| self.materialize(operand, made, make));
            make(op);
        }
    }
}
