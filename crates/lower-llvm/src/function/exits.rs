//! A fast copy's side of deoptimisation. See [`Exit`](tsir::internal::abi::data::Exit).
//!
//! A guard that fails branches to the *stub* of its checkpoint, which puts the live values in a buffer. All stubs then
//! share one call of `Deoptimize`, which runs the generic copy. If that comes to the start of an outermost loop, it
//! puts the loop's number and live values in the same buffer and returns `REENTER`, and the fast copy takes the loop up
//! again.

use std::cell::RefCell;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use tsir::internal::abi::bits::REENTER;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::places::Place;
use tsir::internal::prelude::*;
use tsir::internal::{Opcode, Position, ResumePoint, Symbol, View};

use super::Values;
use crate::dwarf::Locator;
use crate::emitter::{Any, Emitter, Label, Pointer, Word};
use crate::runtime::Runtime;
use crate::symbols;

/// Where a loop's number is in the buffer, when the loop is handed back.
pub(super) const LOOP_NUMBER: u32 = 0;
/// Where its values start.
pub(super) const LOOP_VALUES: u32 = 8;

/// The state of one function that is running at a checkpoint: the fast copy's own, or one that has been inlined.
struct VirtualFrame {
    copy: Symbol,
    point: ResumePoint,
    position: Position,
    live: Vec<Value>,
    /// For each live value, its slot in the generic copy's frame.
    slots: Vec<i64>,
}

/// The frames of a checkpoint, innermost first.
fn frames(ir: &Module, mut checkpoint: Value) -> Vec<VirtualFrame> {
    let mut frames = Vec::new();
    while let Some(definition) = checkpoint.defining_op()
        && let View::Checkpoint { copy, op, numbers, caller, live } = definition.view(ir)
    {
        let point = ResumePoint { op: op as u32, has_run: !frames.is_empty() };
        frames.push(VirtualFrame { copy, point, position: definition.position(ir), live, slots: numbers });
        checkpoint = caller;
    }
    frames
}

/// The end of a stub that has filled the buffer, and the address of its `Exit`.
pub(super) struct Stub<'l> {
    end: Label<'l>,
    exit: Pointer<'l>,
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
                words = words.max(frames(ir, op.result(ir)).iter().map(|frame| frame.live.len()).sum());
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

    /// Emits the stubs, once all guards have been lowered. `lower` gives the result of an op that has been deferred.
    pub(super) fn emit_stubs(
        &self,
        values: &Values<'_, 'l>,
        locator: &Locator,
        lower: impl Fn(OpRef) -> Any<'l>,
    ) -> Vec<Stub<'l>> {
        let emit = self.emit;
        let emit_stub = |(checkpoint, (label, guard)): (Value, (Label<'l>, OpRef))| {
            emit.position_at(label);
            locator.at(self.ir, guard);
            let mut frames = frames(self.ir, checkpoint);
            // Only statistics show the innermost place. A guard that has left its loop says more than its checkpoint.
            if guard.position(self.ir).is_known() {
                frames[0].position = guard.position(self.ir);
            }
            let live = Vec::from_iter(frames.iter().flat_map(|frame| &frame.live).copied());
            let mut made = FxHashSet::default();
            for &value in &live {
                self.materialize(value, &mut made, &|op| values.define(op.result(self.ir), lower(op)));
            }
            values.store_all(self.buffer, 0, &live);
            let records = Vec::from_iter(frames.iter().map(|frame| self.exit_frame(frame, locator)));
            Stub { end: emit.current_label(), exit: emit.constant(emit.slice(&records)) }
        };
        self.stubs.take().into_iter().map(emit_stub).collect()
    }

    /// Makes a value and those that it is made of, if they have been deferred and this stub has not made them yet.
    fn materialize(&self, value: Value, made: &mut FxHashSet<OpRef>, make: &dyn Fn(OpRef)) {
        if let Some(op) = value.defining_op().filter(|&op| self.defers(op) && made.insert(op)) {
            op.operands(self.ir).into_iter().for_each(|operand| self.materialize(operand, made, make));
            make(op);
        }
    }

    /// An `ExitFrame`.
    fn exit_frame(&self, frame: &VirtualFrame, locator: &Locator) -> Any<'l> {
        let emit = self.emit;
        let Place { function, line, column } = locator.place(frame.position);
        emit.record(&[
            symbols::generic_copy(emit, &frame.copy).as_global_value().as_pointer_value().into(),
            emit.u64(frame.point.number()),
            emit.slice(&Vec::from_iter(frame.slots.iter().map(|&slot| emit.u32(slot as u32)))),
            emit.record(&[function, line, column].map(|number| emit.u32(number))),
        ])
    }

    /// Emits what all stubs end in: the call of `Deoptimize`, and the ways back into the loops, given in their order.
    pub(super) fn emit_deoptimization(
        &self,
        stubs: &[Stub<'l>],
        runtime: Runtime<'_, 'l>,
        locator: &Locator,
        loops: impl Iterator<Item = Label<'l>>,
    ) {
        let emit = self.emit;
        let common = emit.new_label();
        let finished = emit.new_label();
        emit.position_at(common);
        let exit = emit.phi(emit.pointer_type());
        for stub in stubs {
            exit.add_incoming(&[(&stub.exit, stub.end)]);
            emit.in_block(stub.end, || emit.jump(common));
        }
        locator.at_deoptimization();
        let result = runtime.call(RuntimeFn::Deoptimize, &[exit.as_basic_value(), self.buffer.into()]);
        emit.require(emit.is(result, REENTER), finished);
        emit.switch(emit.load(self.buffer, LOOP_NUMBER), (0..).zip(loops));
        emit.position_at(finished);
        emit.ret(result);
    }
}
