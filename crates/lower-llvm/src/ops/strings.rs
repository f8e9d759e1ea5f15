//! The code units of strings.

use inkwell::IntPredicate::{ULE, ULT};
use tsir::internal::abi::bits::TAG_STRING;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{context, kind, string};

use super::OpLowering;
use crate::emitter::{Any, Word};

impl<'l> OpLowering<'_, 'l> {
    /// The unit at an index that is known to be in range.
    pub(super) fn code_unit(&self, value: Word<'l>, index: Word<'l>) -> Word<'l> {
        let emit = self.emit;
        let cell = emit.untagged(value, TAG_STRING);
        let lacks = |bit: u8| emit.lacks_bits(emit.kind(cell), bit.into());
        emit.unless(lacks(kind::STRING_ROPE), || _ = self.runtime.call(RuntimeFn::Flatten, &[value.into()]));
        let units = emit.load_pointer(cell, string::DATA);
        let unit = |ty| emit.widen(emit.load_as(ty, emit.index(units, ty, index), 0).into_int_value());
        let latin1 = |wide| {
            emit.require(lacks(kind::STRING_WIDE), wide);
            unit(emit.llvm.i8_type())
        };
        emit.first_of(&[&latin1], || unit(emit.llvm.i16_type()))
    }

    /// The unit at any index as a double, which is NaN out of range.
    pub(super) fn read_code_unit(&self, value: Word<'l>, index: Word<'l>) -> Any<'l> {
        let emit = self.emit;
        let in_range = |missing| {
            emit.require(emit.compare(ULT, index, emit.string_length(value)), missing);
            emit.integer_to_double(self.code_unit(value, index))
        };
        emit.with_slow_path(in_range, || emit.double(f64::NAN))
    }

    /// The string of one unit. The context keeps those of Latin-1 once they have been made.
    pub(super) fn unit_string(&self, unit: Word<'l>) -> Word<'l> {
        let emit = self.emit;
        let kept = |other| {
            emit.require(emit.compare(ULE, unit, emit.word(u8::MAX.into())), other);
            let strings = emit.load_pointer(self.runtime.context, context::UNIT_STRINGS);
            let known = emit.load(emit.index(strings, emit.word_type(), unit), 0);
            emit.require(emit.is_not(known, 0), other);
            known
        };
        emit.first_of(&[&kept], || self.runtime.call(RuntimeFn::UnitString, &[unit.into()]))
    }
}
