//! The accesses to properties that are told where to look, by a profile or by the layout that is expected.

use inkwell::IntPredicate::ULE;
use tsir::internal::abi::data::{KeySet as KeySetRecord, MethodEntry, PropertyCache};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::shape::{KEY_OF_NUMBER, KEY_OF_SPECIAL};
use tsir::internal::abi::layout::{object, shape};
use tsir::internal::prelude::*;
use tsir::internal::{KeySet, Layout, Opcode, Symbol, Text, Way};

use super::properties::{InlineCache, table_method};
use super::{OpLowering, slot_offset};
use crate::emitter::{Label, Path, Pointer, Word, field};
use crate::symbols;

impl<'l> OpLowering<'_, 'l> {
    /// The cell of an operand. If that is no object, control goes to the label.
    pub(super) fn require_object(&self, operand: Value, otherwise: Label<'l>) -> Pointer<'l> {
        use Opcode::*;
        match operand.source(self.ir) {
            Some(CheckObject | CheckKeys | CheckLayout | Object | NewObject | CreateThis) => self.cell(operand),
            _ => self.emit.require_object(self.word(operand), otherwise),
        }
    }

    /// If the object's shape does not list the keys, the runtime looks whether it could.
    pub(super) fn check_keys(&self, object: Value, stamp: u64, keys: &KeySet) -> Word<'l> {
        let emit = self.emit;
        let cell = self.require_object(object, self.exit());
        let object = self.word(object);
        let listed = emit.shape_field(cell, shape::LAYOUTS + 8 * KeySetRecord::position_of(stamp));
        emit.unless(emit.is(listed, stamp), || {
            let keys = self.tables.key_set(stamp, keys);
            self.guard(emit.is(self.runtime.call(RuntimeFn::ListKeys, &[object.into(), keys.into()]), 1))
        });
        object
    }

    pub(super) fn has_layout(&self, value: Value, layout: &Layout) -> Word<'l> {
        let emit = self.emit;
        let of_object = |primitive| self.lists(self.require_object(value, primitive), layout);
        emit.first_of(&[&of_object], || emit.truth(false))
    }

    /// Whether an object's shape lists a layout.
    pub(super) fn lists(&self, cell: Pointer<'l>, layout: &Layout) -> Word<'l> {
        let emit = self.emit;
        let listed = emit.shape_field(cell, shape::LAYOUTS + 8 * layout.position as u32);
        emit.equal(listed, emit.address(symbols::layout(emit, layout)))
    }

    pub(super) fn load_expected(&self, name: &Text, slot: i64, object: Value, has_layout: Value) -> Word<'l> {
        let emit = self.emit;
        let from_slot = |other| {
            emit.require(self.word(has_layout), other);
            emit.load(self.cell(object), slot_offset(slot as usize))
        };
        emit.first_of(&[&from_slot], || self.load_cached(name, &[], object))
    }

    pub(super) fn store_expected(&self, name: &Text, slot: i64, object: Value, has_layout: Value, value: Value) {
        let emit = self.emit;
        let to_slot = |other| {
            emit.require(self.word(has_layout), other);
            let cell = self.cell(object);
            self.store_into(cell, emit.offset(cell, slot_offset(slot as usize)), value);
            emit.word(0)
        };
        emit.first_of(&[&to_slot], || {
            self.store_cached(name, &[], object, value);
            emit.word(0)
        });
    }

    pub(super) fn check_member(&self, name: &Text, is_getter: i64, expected: &Symbol, object: Value) -> Word<'l> {
        let emit = self.emit;
        let cache = self.inline_cache(name);
        emit.first_of(&[&|miss| cache.result(self.require_object(object, miss), miss)], || {
            let info = symbols::info(emit, expected).into();
            let arguments = [self.word(object).into(), cache.address.into(), emit.u64(is_getter as u64), info];
            self.check_present(self.runtime.call(RuntimeFn::GetExpectedMember, &arguments))
        })
    }

    /// The address of an own property, if the object has it where a way says, with no `KEY_OF_` bits but the tolerated ones.
    fn own_slot(
        &self,
        (way, name, cache): (Way, &Text, InlineCache<'_, 'l>),
        cell: Pointer<'l>,
        tolerated: Word<'l>,
        miss: Label<'l>,
    ) -> Pointer<'l> {
        let emit = self.emit;
        let Way::Slot(slot) = way else { return cache.slot(cell, cache.key(), tolerated, miss) };
        let offset = slot_offset(slot as usize);
        let found = emit.load_structure(emit.pointer(emit.shape_field(cell, shape::KEYS)), offset);
        emit.require(emit.compare(ULE, emit.xor(found, self.tables.string(name)), tolerated), miss);
        emit.offset(cell, offset)
    }

    /// What the first of some ways gives that applies, or else what `slow` does.
    fn first_way(
        &self,
        ways: &[Way],
        attempt: impl Fn(Way, Label<'l>) -> Word<'l>,
        slow: impl FnOnce() -> Word<'l>,
    ) -> Word<'l> {
        let attempt = &attempt;
        let inline = ways.iter().filter(|&&way| way != Way::Runtime);
        let paths = Vec::from_iter(inline.map(|&way| move |miss| attempt(way, miss)));
        self.emit.first_of(&Vec::from_iter(paths.iter().map(|path| path as Path)), slow)
    }

    pub(super) fn load_by_ways(&self, name: &Text, ways: &[Way], object: Value) -> Word<'l> {
        let emit = self.emit;
        let cache = self.inline_cache(name);
        let attempt = |way, miss| {
            let cell = self.require_object(object, miss);
            match way {
                Way::Answer => cache.result(cell, miss),
                Way::Overflow => {
                    let offset = cache.result(cell, miss);
                    emit.load(emit.index(emit.load_pointer(cell, object::OVERFLOW), emit.llvm.i8_type(), offset), 0)
                }
                Way::Table(entry) => {
                    table_method(emit, cell, entry.into(), (field!(MethodEntry, key), self.tables.string(name)), miss)
                }
                _ => emit
                    .load(self.own_slot((way, name, cache), cell, emit.word(KEY_OF_NUMBER | KEY_OF_SPECIAL), miss), 0),
            }
        };
        self.first_way(ways, attempt, || {
            let mut arguments = vec![self.word(object).into(), cache.address.into()];
            let function = match ways.iter().find(|way| matches!(way, Way::Overflow | Way::Table(_))) {
                Some(&Way::Table(entry)) => {
                    arguments.push(emit.u64(entry.into()));
                    RuntimeFn::GetMethod
                }
                Some(_) => RuntimeFn::GetOverflowProperty,
                None => RuntimeFn::GetDataProperty,
            };
            self.check_present(self.runtime.call(function, &arguments))
        })
    }

    /// Stores a property by the first of some ways that applies. `slow` is given the cache, and its result is this one's.
    pub(super) fn store_by_ways(
        &self,
        name: &Text,
        ways: &[Way],
        [object, stored]: [Value; 2],
        slow: impl FnOnce(Pointer<'l>) -> Word<'l>,
    ) -> Word<'l> {
        let emit = self.emit;
        let value = self.word(stored);
        let cache = self.inline_cache(name);
        let attempt = |way, miss| {
            let cell = self.require_object(object, miss);
            if way == Way::Answer {
                let header = cache.result(cell, miss);
                self.runtime.barrier(cell);
                emit.replace_header(cell, header);
                let offset = emit.load_u16(cache.address, field!(PropertyCache, added_at));
                emit.store(emit.index(cell, emit.llvm.i8_type(), offset), 0, value);
            } else {
                // Widened, this truth is the bit `KEY_OF_NUMBER`: a slot that claims a number will do only for one.
                let is_number = if self.is_certainly_number(stored) { emit.truth(true) } else { emit.is_number(value) };
                self.store_into(cell, self.own_slot((way, name, cache), cell, emit.widen(is_number), miss), stored);
            }
            emit.word(0)
        };
        self.first_way(ways, attempt, || slow(cache.address))
    }
}
