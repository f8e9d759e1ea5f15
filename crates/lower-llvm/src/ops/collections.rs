//! Looks a key up in a plain `Map` or `Set`, inline for as long as that takes one probe. See [`collection`].

use inkwell::IntPredicate::{ULE, ULT};
use tsir::internal::abi::bits::{EMPTY, TAG_OBJECT, TAG_STRING};
use tsir::internal::abi::layout::collection;
use tsir::internal::{Prediction, Value, View};

use super::OpLowering;
use crate::emitter::{Label, Pointer, Word};

/// A key as a table has it.
#[derive(Clone, Copy)]
struct Key<'l> {
    bits: Word<'l>,
    hash: Word<'l>,
}

impl<'l> OpLowering<'_, 'l> {
    /// What the collection has for the key, or else `empty`.
    pub(super) fn find_entry(&self, view: &View, collection: Value, key: Value) -> Word<'l> {
        let emit = self.emit;
        let cell = self.cell(collection);
        let inline = |other| {
            let key = self.require_key(key, other);
            let capacity = emit.load_u32(cell, collection::CAPACITY);
            let indexed = |small| {
                emit.only_if(emit.compare(ULT, emit.word(collection::LARGEST_UNINDEXED.into()), capacity), small);
                self.probe(cell, capacity, key, other)
            };
            emit.first_of(&[&indexed], || self.search_list(cell, key, other))
        };
        emit.first_of(&[&inline], || self.generic(view))
    }

    /// A key of the sort that is predicted. A string that has no hash yet goes to the label.
    fn require_key(&self, key: Value, other: Label<'l>) -> Key<'l> {
        let emit = self.emit;
        let bits = self.word(key);
        match self.prediction(key) {
            Prediction::String => {
                emit.require(emit.has_tag(bits, TAG_STRING), other);
                let hash = emit.string_hash(bits);
                emit.require(emit.is_not(hash, 0), other);
                return Key { bits, hash };
            }
            Prediction::Instance(_) | Prediction::Object(_) => emit.require(emit.has_tag(bits, TAG_OBJECT), other),
            _ => {
                emit.require(emit.is_not_nan(emit.double_of_bits(bits)), other);
                emit.require(emit.is_not(bits, (-0f64).to_bits()), other);
            }
        }
        let folded = emit.xor(bits, emit.shift_right(bits, emit.word(32)));
        Key { bits, hash: emit.shift_right(emit.multiply(folded, emit.word(collection::HASH_FACTOR)), emit.word(32)) }
    }

    fn entry(&self, cell: Pointer<'l>, position: Word<'l>) -> Pointer<'l> {
        let ty = self.emit.llvm.i8_type().array_type(collection::ENTRY_SIZE);
        self.emit.index(self.emit.load_pointer(cell, collection::ENTRIES), ty, position)
    }

    /// The answer, if the key's first bucket is free or leads to that very key.
    fn probe(&self, cell: Pointer<'l>, capacity: Word<'l>, key: Key<'l>, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let mask = emit.subtract(emit.add(capacity, capacity), emit.word(1));
        let bucket =
            emit.load_u32(emit.index(self.entry(cell, capacity), emit.llvm.i32_type(), emit.and(key.hash, mask)), 0);
        let present = |free| {
            emit.only_if(emit.is_not(bucket, 0), free);
            emit.require(emit.compare(ULE, emit.xor(bucket, key.hash), mask), other);
            let entry = self.entry(cell, emit.subtract(emit.and(bucket, mask), emit.word(1)));
            emit.require(emit.equal(emit.load(entry, collection::KEY), key.bits), other);
            emit.load(entry, collection::VALUE)
        };
        emit.first_of(&[&present], || emit.word(EMPTY))
    }

    /// The answer from a table with no index, if that very key is among its first entries.
    fn search_list(&self, cell: Pointer<'l>, key: Key<'l>, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let used = emit.load_u32(cell, collection::USED);
        let at = |position: u64| {
            move |next| {
                emit.require(emit.compare(ULT, emit.word(position), used), other);
                let entry = self.entry(cell, emit.word(position));
                emit.only_if(emit.equal(emit.load(entry, collection::KEY), key.bits), next);
                emit.load(entry, collection::VALUE)
            }
        };
        emit.first_of(&[&at(0), &at(1)], || at(2)(other))
    }
}
