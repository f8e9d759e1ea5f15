//! The elements of arrays and strings.

use inkwell::IntPredicate::{ULE, ULT};
use tsir::internal::Inst;
use tsir::internal::Opcode::*;
use tsir::internal::abi::bits::{EMPTY, TAG_STRING, UNDEFINED};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{array, context, header, kind, string};

use crate::emitter::{self, Any, Pointer};
use crate::function::Lowering;

impl<'l> Lowering<'_, 'l> {
    pub(super) fn array_op(&self, inst: &Inst) -> Option<Any<'l>> {
        let (emit, operand) = (self.emit, |position| self.operand(inst, position));
        let cell = || emit.cell(operand(0));
        let element = |position: usize| {
            emit.index(self.any(inst.operands[position]).into_pointer_value(), emit.word_type(), operand(position + 1))
        };
        let word = match inst.opcode {
            CheckIndex => self.checked(inst, emit.compare(ULT, operand(0), operand(1))),
            CheckArray => self.checked(inst, self.is_plain_array(emit.object(operand(0), self.exit(inst)))),
            CheckNumberArray => self.check_number_array(inst),
            CheckString => self.checked(inst, emit.has_tag(operand(0), TAG_STRING)),
            Length => emit.load_u32(cell(), array::LENGTH),
            Elements => return Some(emit.load_pointer(cell(), array::ELEMENTS).into()),
            LoadElement => emit.load(element(0), 0),
            ReadElement => {
                let usual = |missing| {
                    emit.require(emit.compare(ULT, operand(1), operand(2)), missing);
                    let value = emit.load(element(0), 0);
                    emit.require(emit.not(emit.is(value, EMPTY)), missing);
                    value
                };
                return Some(emit.either(usual, || emit.word(UNDEFINED)));
            }
            StoreElement => self.store_element(inst, element(1), 3),
            PutElement => {
                let (index, length) = (operand(1), emit.load_u32(cell(), array::LENGTH));
                emit.unless(emit.compare(ULT, index, length), || {
                    emit.require(emit.compare(ULE, index, length), self.exit(inst));
                    self.lengthen(inst, length);
                });
                self.store_element(inst, self.element_of(cell(), index), 2)
            }
            Push => {
                let length = emit.load_u32(cell(), array::LENGTH);
                let longer = self.lengthen(inst, length);
                self.store_element(inst, self.element_of(cell(), length), 1);
                longer
            }
            Pop => {
                let length = emit.load_u32(cell(), array::LENGTH);
                let usual = |missing| {
                    emit.require(emit.not(emit.is(length, 0)), missing);
                    let last = emit.subtract(length, emit.word(1));
                    emit.store(cell(), array::LENGTH, emit.narrow(last, emit.llvm.i32_type()));
                    let value = emit.load(self.element_of(cell(), last), 0);
                    emit.require(emit.not(emit.is(value, EMPTY)), missing);
                    value
                };
                emit.first_of(&[&usual], || emit.word(UNDEFINED))
            }
            ReadCodeUnit => {
                let usual = |missing| {
                    let length = emit.load_u32(emit.untagged(operand(0), TAG_STRING), string::LENGTH);
                    emit.require(emit.compare(ULT, operand(1), length), missing);
                    emit.to_float(self.code_unit(operand(0), operand(1)).into_int_value())
                };
                return Some(emit.either(usual, || emit.float(f64::NAN)));
            }
            StringLength => emit.load_u32(emit.untagged(operand(0), TAG_STRING), string::LENGTH),
            CodeUnit => return Some(self.code_unit(operand(0), operand(1))),
            UnitString => return Some(self.unit_string(operand(0))),
            _ => return None,
        };
        Some(word.into())
    }

    pub(super) fn is_plain_array(&self, cell: Pointer<'l>) -> emitter::Int<'l> {
        self.emit.is(self.emit.or(self.emit.kind(cell), self.emit.word(1)), kind::VALUE_ARRAY.into())
    }

    fn check_number_array(&self, inst: &Inst) -> emitter::Int<'l> {
        let (emit, value) = (self.emit, self.operand(inst, 0));
        let cell = emit.object(value, self.exit(inst));
        let holds_numbers = || emit.is(emit.kind(cell), kind::NUMBER_ARRAY.into());
        emit.unless(holds_numbers(), || {
            self.call(RuntimeFn::NarrowArray, &[value.into()]);
            emit.require(holds_numbers(), self.exit(inst));
        });
        value
    }

    pub(super) fn element_of(&self, array: Pointer<'l>, index: emitter::Int<'l>) -> Pointer<'l> {
        self.emit.index(self.emit.load_pointer(array, array::ELEMENTS), self.emit.word_type(), index)
    }

    /// Adds an element, which must be stored at once, to the array that is an op's first operand.
    fn lengthen(&self, inst: &Inst, length: emitter::Int<'l>) -> emitter::Int<'l> {
        let (emit, value) = (self.emit, self.operand(inst, 0));
        let (cell, longer) = (emit.cell(value), emit.add(length, emit.word(1)));
        emit.unless(emit.compare(ULT, length, emit.load_u32(cell, array::CAPACITY)), || {
            _ = self.call(RuntimeFn::GrowArray, &[value.into()])
        });
        emit.store(cell, array::LENGTH, emit.narrow(longer, emit.llvm.i32_type()));
        longer
    }

    /// Stores an operand into the array that is the first.
    pub(super) fn store_element(&self, inst: &Inst, place: Pointer<'l>, position: usize) -> emitter::Int<'l> {
        let (emit, value) = (self.emit, self.operand(inst, position));
        emit.store_data(place, 0, value);
        if self.source(inst, position) != Some(Box) {
            let cell = emit.cell(self.operand(inst, 0));
            let widened = emit.or(emit.kind(cell), emit.widen(emit.not(emit.is_number(value))));
            emit.store(cell, header::KIND, emit.narrow(widened, emit.llvm.i8_type()));
            if self.may_be_cell(inst, position) {
                self.barrier(cell);
            }
        }
        value
    }

    fn code_unit(&self, value: emitter::Int<'l>, index: emitter::Int<'l>) -> Any<'l> {
        let (emit, cell) = (self.emit, self.emit.untagged(value, TAG_STRING));
        let lacks = |bit: u8| emit.is(emit.and(emit.kind(cell), emit.word(bit.into())), 0);
        emit.unless(lacks(kind::STRING_ROPE), || _ = self.call(RuntimeFn::Flatten, &[value.into()]));
        let units = emit.load_pointer(cell, string::DATA);
        let unit = |ty| emit.widen(emit.load_as(ty, emit.index(units, ty, index), 0).into_int_value());
        let narrow = |wide| {
            emit.require(lacks(kind::STRING_WIDE), wide);
            unit(emit.llvm.i8_type())
        };
        emit.either(narrow, || unit(emit.llvm.i16_type()))
    }

    fn unit_string(&self, unit: emitter::Int<'l>) -> Any<'l> {
        let emit = self.emit;
        let usual = |other| {
            emit.require(emit.compare(ULE, unit, emit.word(u8::MAX.into())), other);
            let known = emit
                .load(emit.index(emit.load_pointer(self.context(), context::UNIT_STRINGS), emit.word_type(), unit), 0);
            emit.require(emit.not(emit.is(known, 0)), other);
            known
        };
        emit.either(usual, || self.call(RuntimeFn::UnitString, &[unit.into()]))
    }
}
