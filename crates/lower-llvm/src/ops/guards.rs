//! Checks of a value's kind. All but `ts.check_initialized` deoptimise when they fail.

use tsir::internal::abi::bits::EMPTY;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::kind;
use tsir::internal::{Layout, Text, Value};

use super::OpLowering;
use crate::emitter::{Label, Word};
use crate::symbols;

impl<'l> OpLowering<'_, 'l> {
    /// Where the op goes to deoptimise.
    pub(super) fn exit(&self) -> Label<'l> {
        self.exits.label(self.op)
    }

    /// Deoptimises unless a truth holds.
    pub(super) fn guard(&self, truth: Word<'l>) {
        self.emit.require(truth, self.exit());
    }

    /// An operand, after deoptimising unless it passes a test.
    pub(super) fn check(&self, operand: Value, test: impl FnOnce(Word<'l>) -> Word<'l>) -> Word<'l> {
        let word = self.word(operand);
        self.guard(test(word));
        word
    }

    /// A value, after deoptimising if it is `empty`.
    pub(super) fn check_present(&self, value: Word<'l>) -> Word<'l> {
        self.guard(self.emit.is_not(value, EMPTY));
        value
    }

    pub(super) fn check_tag(&self, value: Value, tag: u64) -> Word<'l> {
        self.check(value, |value| self.emit.has_tag(value, tag))
    }

    pub(super) fn check_kind(&self, object: Value, kind: u8) -> Word<'l> {
        let object = self.word(object);
        self.emit.require_kind(object, kind, self.exit());
        object
    }

    /// `last` is the last kind of array that will do.
    pub(super) fn check_array(&self, array: Value, last: u8) -> Word<'l> {
        let array = self.word(array);
        self.emit.require_kinds(array, kind::NUMBER_ARRAY..=last, self.exit());
        array
    }

    /// An array that once held something else may hold only numbers by now, so the runtime has a look before this
    /// fails.
    pub(super) fn check_number_array(&self, array: Value) -> Word<'l> {
        let emit = self.emit;
        let array = self.word(array);
        let cell = emit.require_object(array, self.exit());
        let holds_numbers = || emit.is(emit.kind(cell), kind::NUMBER_ARRAY.into());
        emit.unless(holds_numbers(), || {
            self.runtime.call(RuntimeFn::NarrowArray, &[array.into()]);
            self.guard(holds_numbers());
        });
        array
    }

    /// If the object's shape does not list the layout, the runtime tries to move it to one that does.
    pub(super) fn check_layout(&self, object: Value, layout: &Layout) -> Word<'l> {
        let emit = self.emit;
        let wanted = symbols::layout(emit, layout);
        let cell = self.require_object(object, self.exit());
        let object = self.word(object);
        emit.unless(self.lists(cell, layout), || {
            self.guard(emit.is(self.runtime.call(RuntimeFn::AdoptLayout, &[object.into(), wanted.into()]), 1))
        });
        object
    }

    pub(super) fn check_initialized(&self, name: &Text, value: Value) -> Word<'l> {
        let emit = self.emit;
        let value = self.word(value);
        let present = |missing| {
            emit.require(emit.is_not(value, EMPTY), missing);
            value
        };
        let throw = || self.runtime.call(RuntimeFn::ThrowUninitialized, &[self.tables.string(name).into()]);
        let Some(unwind) = self.unwind.label_for(self.op).filter(|_| !emit.keeps_source_order.get()) else {
            return self.checked(emit.with_slow_path(present, throw).into_int_value());
        };
        let missing = emit.new_label();
        emit.in_block(missing, || {
            throw();
            emit.jump(unwind);
        });
        present(missing)
    }
}
