//! 64-bit integers on their way into and out of bigints.

use inkwell::IntPredicate::SLT;
use tsir::internal::abi::bits::{TAG_BIGINT, THREW};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{bigint, header};

use super::OpLowering;
use crate::emitter::Word;

impl<'l> OpLowering<'_, 'l> {
    fn ask_for_box(&self, word: Word<'l>, is_signed: bool) -> Word<'l> {
        self.runtime.call(RuntimeFn::BoxWord, &[word.into(), self.emit.u64(is_signed.into())])
    }

    /// A word, as a bigint.
    pub(super) fn box_word(&self, word: Word<'l>, is_signed: bool) -> Word<'l> {
        let emit = self.emit;
        if !self.is_fast() {
            return self.ask_for_box(word, is_signed);
        }
        let inline = |otherwise| {
            let cell = self.runtime.allocate(bigint::SMALL_SIZE, otherwise);
            let is_negative = emit.widen(emit.and(emit.truth(is_signed), emit.compare(SLT, word, emit.word(0))));
            let sign = emit.shift_left(is_negative, emit.word(header::SHAPE_SHIFT.into()));
            emit.store(cell, 0, emit.or(sign, emit.word(u64::from(bigint::KIND) << (8 * header::KIND))));
            emit.store(cell, bigint::WORD, word);
            emit.store(cell, bigint::HIGH_WORD, emit.subtract(emit.word(0), is_negative));
            emit.tagged(cell, TAG_BIGINT)
        };
        emit.first_of(&[&inline], || self.ask_for_box(word, is_signed))
    }

    pub(super) fn pack_word(&self, word: Word<'l>, is_signed: bool) -> Word<'l> {
        let emit = self.emit;
        let as_it_is = |ambiguous| {
            emit.require(emit.not(emit.has_tag(word, TAG_BIGINT)), ambiguous);
            emit.require(emit.is_not(word, THREW), ambiguous);
            word
        };
        emit.first_of(&[&as_it_is], || self.ask_for_box(word, is_signed))
    }

    pub(super) fn unpack_word(&self, packed: Word<'l>) -> Word<'l> {
        let emit = self.emit;
        let as_it_is = |boxed| {
            emit.require(emit.not(emit.has_tag(packed, TAG_BIGINT)), boxed);
            packed
        };
        emit.first_of(&[&as_it_is], || emit.low_word(packed))
    }
}
