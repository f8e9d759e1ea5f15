//! A generic copy's side of deoptimisation: starting in the middle, and handing a loop back to the fast copy.

use std::collections::BTreeSet;

use inkwell::values::FunctionValue;
use tsir::internal::abi::bits::REENTER;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::prelude::*;
use tsir::internal::{Numbering, ResumePoint};

use super::blocks::Blocks;
use super::exits::{LOOP_NUMBER, LOOP_VALUES};
use super::values::{Frame, Values};
use crate::emitter::{Any, Emitter, Pointer};
use crate::runtime::Runtime;

pub(super) struct GenericCopy<'a, 'l> {
    emit: &'a Emitter<'l>,
    ir: &'a Module,
    /// Checkpoints name the copy's ops and values by these numbers.
    numbering: Numbering,
    slots: Pointer<'l>,
    /// The `ExitFrame` that says where to start, and which slot each live value goes to.
    exit_frame: Any<'l>,
    live_values: Any<'l>,
    /// The result of the inlined call that was running, if the copy starts after one.
    incoming: Any<'l>,
    /// The fast copy's buffer. It is null if this function had been inlined there, and so has no loop to go back to.
    reentry: Pointer<'l>,
}

impl<'a, 'l> GenericCopy<'a, 'l> {
    pub fn new(emit: &'a Emitter<'l>, ir: &'a Module, function: FunctionOp, native: FunctionValue<'l>) -> Self {
        let [_context, exit_frame, live_values, incoming, Any::PointerValue(reentry)] = native.get_params()[..] else {
            unreachable!("a generic copy has these parameters")
        };
        let numbering = Numbering::new(ir, function);
        let slots = emit.alloca(numbering.value_count());
        Self { emit, ir, numbering, slots, exit_frame, live_values, incoming, reentry }
    }

    pub fn frame(&self) -> Frame<'_, 'l> {
        Frame { slots: self.slots, numbering: &self.numbering }
    }

    /// The prologue: it fills the frame, and goes to one of the points. `finish_op` takes the result of an op that has
    /// run.
    pub fn resume(
        &self,
        runtime: Runtime<'_, 'l>,
        blocks: &Blocks<'_, 'l>,
        points: &BTreeSet<ResumePoint>,
        finish_op: impl Fn(OpRef, Any<'l>),
    ) {
        let emit = self.emit;
        let number = runtime.call(RuntimeFn::Unpack, &[self.exit_frame, self.live_values, self.slots.into()]);
        let start = |point: &ResumePoint| {
            let op = self.numbering.op(point.op as usize);
            if !point.has_run {
                return blocks.label_before(op);
            }
            let start = emit.new_label();
            emit.in_block(start, || {
                finish_op(op, self.incoming);
                emit.jump(blocks.label_before(op.next(self.ir).expect("a call is no terminator")));
            });
            start
        };
        emit.switch(number, points.iter().map(|point| (point.number(), start(point))));
    }

    /// At the start of an outermost loop, returns to the fast copy if that is waiting.
    pub fn hand_back_loop(&self, values: &Values<'_, 'l>, number: i64, live: &[Value]) {
        let emit = self.emit;
        let waiting = emit.new_label();
        emit.require(emit.is(emit.address(self.reentry), 0), waiting);
        emit.in_block(waiting, || {
            emit.store(self.reentry, LOOP_NUMBER, emit.word(number as u64));
            values.store_all(self.reentry, LOOP_VALUES, live);
            emit.ret(emit.word(REENTER));
        });
    }
}
