//! How values are boxed, and what the header of a cell says. See [`bits`](tsir::internal::abi::bits).

use std::ops::RangeInclusive;

use inkwell::IntPredicate::{UGT, ULE, ULT};
use tsir::internal::abi::bits::*;
use tsir::internal::abi::layout::{array, bigint, header, shape, string};

use super::{Emitter, Label, Pointer, Word};

impl<'l> Emitter<'l> {
    fn tag(&self, value: Word<'l>) -> Word<'l> {
        self.shift_right(value, self.word(TAG_SHIFT.into()))
    }

    pub fn has_tag(&self, value: Word<'l>, tag: u64) -> Word<'l> {
        self.is(self.tag(value), tag)
    }

    /// Whether a value's top bits are outside the range of the tags.
    pub fn is_number(&self, value: Word<'l>) -> Word<'l> {
        self.compare(UGT, self.subtract(self.tag(value), self.word(TAG_SPECIAL)), self.word(TAG_OBJECT - TAG_SPECIAL))
    }

    /// Whether a value is a number whose integer part fits in a word. Doubling the bits drops the sign.
    pub fn fits_in_word(&self, value: Word<'l>) -> Word<'l> {
        self.compare(ULT, self.add(value, value), self.word((i64::MAX as f64).to_bits() << 1))
    }

    pub fn box_truth(&self, truth: Word<'l>) -> Word<'l> {
        self.or(self.widen(truth), self.word(FALSE))
    }

    /// The value that points to a cell.
    pub fn tagged(&self, cell: Pointer<'l>, tag: u64) -> Word<'l> {
        self.add(self.address(cell), self.word(tag << TAG_SHIFT))
    }

    /// The cell of a value that has this tag. Subtracting the tag, unlike masking it, also serves to test it.
    pub fn untagged(&self, value: Word<'l>, tag: u64) -> Pointer<'l> {
        self.pointer(self.subtract(value, self.word(tag << TAG_SHIFT)))
    }

    /// The cell of a value that is known to be an object.
    pub fn cell(&self, value: Word<'l>) -> Pointer<'l> {
        self.untagged(value, TAG_OBJECT)
    }

    /// The cell of an object. Any other value goes to the label.
    pub fn require_object(&self, value: Word<'l>, otherwise: Label<'l>) -> Pointer<'l> {
        let cell = self.cell(value);
        self.require(self.compare(ULE, self.address(cell), self.word(PAYLOAD_MASK)), otherwise);
        cell
    }

    /// The cell of an object of one kind. Any other value goes to the label.
    pub fn require_kind(&self, value: Word<'l>, kind: u8, otherwise: Label<'l>) -> Pointer<'l> {
        let cell = self.require_object(value, otherwise);
        self.require(self.is(self.kind(cell), kind.into()), otherwise);
        cell
    }

    /// The same, for a range of kinds.
    pub fn require_kinds(&self, value: Word<'l>, kinds: RangeInclusive<u8>, otherwise: Label<'l>) -> Pointer<'l> {
        let cell = self.require_object(value, otherwise);
        self.require(self.is_between(self.kind(cell), kinds), otherwise);
        cell
    }

    pub fn kind(&self, cell: Pointer<'l>) -> Word<'l> {
        self.load_u8(cell, header::KIND)
    }

    /// The address of an object's shape.
    pub fn shape(&self, cell: Pointer<'l>) -> Word<'l> {
        self.shift_right(self.load_structure(cell, 0), self.word(header::SHAPE_SHIFT.into()))
    }

    /// The word at an offset in an object's shape.
    pub fn shape_field(&self, cell: Pointer<'l>, offset: u32) -> Word<'l> {
        self.load_structure(self.pointer(self.shape(cell)), offset)
    }

    /// An object's prototype, or for a proxy `empty`.
    pub fn prototype(&self, cell: Pointer<'l>) -> Word<'l> {
        self.shape_field(cell, shape::PROTOTYPE)
    }

    /// Gives an object another shape and kind, keeping the collector's byte of its header.
    pub fn replace_header(&self, cell: Pointer<'l>, new_header: Word<'l>) {
        self.store(cell, 0, self.or(new_header, self.load_u8(cell, header::STATE)));
    }

    pub fn array_length(&self, cell: Pointer<'l>) -> Word<'l> {
        self.load_u32(cell, array::LENGTH)
    }

    /// The address of one of an array's elements.
    pub fn array_element(&self, cell: Pointer<'l>, index: Word<'l>) -> Pointer<'l> {
        self.index(self.load_pointer(cell, array::ELEMENTS), self.word_type(), index)
    }

    pub fn string_length(&self, value: Word<'l>) -> Word<'l> {
        self.load_u32(self.untagged(value, TAG_STRING), string::LENGTH)
    }

    /// An object's shape and kind.
    pub fn signature(&self, cell: Pointer<'l>) -> Word<'l> {
        self.shift_right(self.load_structure(cell, 0), self.word(header::SIGNATURE_SHIFT.into()))
    }

    pub fn string_hash(&self, value: Word<'l>) -> Word<'l> {
        self.load_u32(self.untagged(value, TAG_STRING), string::HASH)
    }

    /// A bigint's low 64 bits.
    pub fn low_word(&self, value: Word<'l>) -> Word<'l> {
        self.load(self.untagged(value, TAG_BIGINT), bigint::WORD)
    }
}
