//! The elements of arrays that have been checked to be plain.

use inkwell::IntPredicate::{ULE, ULT};
use tsir::internal::abi::bits::{EMPTY, UNDEFINED};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{array, header};
use tsir::internal::{Value, may_change_references};

use super::OpLowering;
use crate::emitter::{Label, Pointer, Word};

impl<'l> OpLowering<'_, 'l> {
    /// The address of an element.
    pub(super) fn element(&self, elements: Value, index: Value) -> Pointer<'l> {
        self.emit.index(self.pointer(elements), self.emit.word_type(), self.word(index))
    }

    /// The element at the address that a path gives, or `undefined` if the path gives none or that is a hole.
    fn element_or_undefined(&self, find: impl Fn(Label<'l>) -> Pointer<'l>) -> Word<'l> {
        let emit = self.emit;
        let present = |missing| {
            let value = emit.load(find(missing), 0);
            emit.require(emit.is_not(value, EMPTY), missing);
            value
        };
        emit.first_of(&[&present], || emit.word(UNDEFINED))
    }

    pub(super) fn read_element(&self, elements: Value, index: Value, length: Value) -> Word<'l> {
        self.element_or_undefined(|missing| {
            self.emit.require(self.emit.compare(ULT, self.word(index), self.word(length)), missing);
            self.element(elements, index)
        })
    }

    /// The write barrier for an element that is about to replace the one at an address, or else to be added.
    pub(super) fn element_barrier(&self, cell: Pointer<'l>, address: Option<Pointer<'l>>, operand: Value) {
        if may_change_references(self.ir, operand) {
            self.emit.unless(self.runtime.needs_no_barrier(cell), || {
                let old = address.map_or_else(|| self.emit.word(EMPTY), |address| self.emit.load(address, 0));
                self.runtime.call(RuntimeFn::RememberElement, &[cell.into(), old.into(), self.word(operand).into()]);
            });
        }
    }

    /// Stores at an address among an array's elements, with no barrier. Anything but a number makes it a `VALUE_ARRAY`.
    pub(super) fn store_element(&self, cell: Pointer<'l>, address: Pointer<'l>, operand: Value) {
        let emit = self.emit;
        let value = self.word(operand);
        emit.store_data(address, 0, value);
        if !self.is_certainly_number(operand) {
            let widened = emit.or(emit.kind(cell), emit.widen(emit.not(emit.is_number(value))));
            emit.store(cell, header::KIND, emit.narrow(widened, emit.llvm.i8_type()));
        }
    }

    pub(super) fn put_element(&self, array: Value, index: Value, value: Value) {
        let emit = self.emit;
        let index = self.word(index);
        let length = emit.array_length(self.cell(array));
        let replaces = |past_end| {
            emit.require(emit.compare(ULT, index, length), past_end);
            let cell = self.cell(array);
            self.element_barrier(cell, Some(emit.array_element(cell, index)), value);
            length
        };
        emit.first_of(&[&replaces], || {
            self.guard(emit.compare(ULE, index, length));
            self.lengthen(array, length, value)
        });
        let cell = self.cell(array);
        self.store_element(cell, emit.array_element(cell, index), value);
    }

    pub(super) fn push(&self, array: Value, value: Value) -> Word<'l> {
        let length = self.emit.array_length(self.cell(array));
        let longer = self.lengthen(array, length, value);
        let cell = self.cell(array);
        self.store_element(cell, self.emit.array_element(cell, length), value);
        longer
    }

    pub(super) fn pop(&self, array: Value) -> Word<'l> {
        let emit = self.emit;
        let cell = self.cell(array);
        let length = emit.array_length(cell);
        self.element_or_undefined(|missing| {
            emit.require(emit.is_not(length, 0), missing);
            let last = emit.subtract(length, emit.word(1));
            let address = emit.array_element(cell, last);
            let element = emit.load(address, 0);
            emit.unless(emit.or(self.runtime.needs_no_barrier(cell), emit.is_number(element)), || {
                self.runtime.call(RuntimeFn::ForgetElement, &[cell.into(), element.into()]);
            });
            self.set_length(cell, last);
            address
        })
    }

    /// Adds a place for an element, and gives the new length. The element must be stored before anything can collect.
    fn lengthen(&self, array: Value, length: Word<'l>, element: Value) -> Word<'l> {
        let emit = self.emit;
        let cell = self.cell(array);
        let longer = emit.add(length, emit.word(1));
        emit.unless(emit.compare(ULT, length, emit.load_u32(cell, array::CAPACITY)), || {
            self.runtime.call(RuntimeFn::GrowArray, &[self.word(array).into()]);
        });
        self.element_barrier(cell, None, element);
        self.set_length(cell, longer);
        longer
    }

    fn set_length(&self, cell: Pointer<'l>, length: Word<'l>) {
        self.emit.store(cell, array::LENGTH, self.emit.narrow(length, self.emit.llvm.i32_type()));
    }
}
