//! Passing an exception on to the caller.

use std::cell::OnceCell;

use tsir::internal::abi::bits::THREW;
use tsir::internal::prelude::*;

use crate::dwarf::Locator;
use crate::emitter::{Emitter, Label, Word};

/// The one block of a function that returns `THREW`. It is made when it is first needed.
pub(crate) struct Unwind<'a, 'l> {
    emit: &'a Emitter<'l>,
    ir: &'a Module,
    locator: &'a Locator<'a, 'l>,
    label: OnceCell<Label<'l>>,
}

impl<'a, 'l> Unwind<'a, 'l> {
    pub(super) fn new(emit: &'a Emitter<'l>, ir: &'a Module, locator: &'a Locator<'a, 'l>) -> Self {
        Self { emit, ir, locator, label: OnceCell::new() }
    }

    /// Where an op goes if it throws, unless it cannot, or its function catches that.
    pub fn label_for(&self, op: OpRef) -> Option<Label<'l>> {
        let emit = self.emit;
        let make = || {
            let label = emit.new_label();
            emit.in_block(label, || self.locator.nowhere(|| emit.ret(emit.word(THREW))));
            label
        };
        (op.opcode(self.ir).may_throw() && !op.is_caught(self.ir)).then(|| *self.label.get_or_init(make))
    }

    /// What a call has given for an op, after leaving the function if that says that the op threw.
    pub fn check(&self, op: OpRef, result: Word<'l>) -> Word<'l> {
        if let Some(label) = self.label_for(op) {
            self.emit.require(self.emit.is_not(result, THREW), label);
        }
        result
    }
}
