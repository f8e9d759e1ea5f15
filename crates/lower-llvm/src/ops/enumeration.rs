//! `for...in` over an object that keeps its shape. Its keys are then a list, and the position of each is that of its slot.

use inkwell::IntPredicate::ULT;
use tsir::internal::View;
use tsir::internal::abi::bits::EMPTY;
use tsir::internal::abi::layout::{enumeration, kind, object};
use tsir::internal::prelude::*;

use super::OpLowering;
use crate::emitter::{Label, Pointer, Word};

impl<'l> OpLowering<'_, 'l> {
    /// Goes to the label unless the enumeration's object has the signature that is in one of its fields.
    fn require_unchanged(&self, enumeration: Pointer<'l>, field: u32, other: Label<'l>) {
        let emit = self.emit;
        let signature = emit.signature(emit.cell(emit.load(enumeration, enumeration::OBJECT)));
        emit.require(emit.equal(signature, emit.load(enumeration, field)), other);
    }

    pub(super) fn next_key(&self, enumeration: Value, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let enumeration = emit.require_kind(self.word(enumeration), kind::ENUMERATION, other);
        self.require_unchanged(enumeration, enumeration::SIGNATURE, other);
        let keys = emit.load_pointer(enumeration, enumeration::KEYS);
        let next = emit.load(enumeration, enumeration::NEXT);
        let key = |end| {
            emit.only_if(emit.compare(ULT, next, emit.array_length(keys)), end);
            emit.store(enumeration, enumeration::NEXT, emit.add(next, emit.word(1)));
            emit.load(emit.array_element(keys, next), 0)
        };
        emit.first_of(&[&key], || emit.word(EMPTY))
    }

    /// The enumeration, if a key is what that has just given.
    pub(super) fn enumeration_of(&self, key: Value) -> Option<Value> {
        match key.underlying(self.ir).definition(self.ir)? {
            View::NextKey { enumeration } if !self.values.has_frame() => Some(enumeration),
            _ => None,
        }
    }

    /// The value of the current key of an enumeration, if that is an own property of this object.
    pub(super) fn enumerated_value(&self, enumeration: Value, object: Value, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let enumeration = self.cell(enumeration);
        emit.require(emit.equal(self.word(object), emit.load(enumeration, enumeration::OBJECT)), other);
        self.require_unchanged(enumeration, enumeration::SIGNATURE_FOR_SLOTS, other);
        let after = emit.index(self.cell(object), emit.llvm.i64_type(), emit.load(enumeration, enumeration::NEXT));
        emit.load(after, object::SLOTS - 8)
    }
}
