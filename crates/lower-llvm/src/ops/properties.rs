//! Named properties and private fields, through their caches and the shapes' tables.

use inkwell::IntPredicate::ULE;
use tsir::internal::Opcode::*;
use tsir::internal::abi::bits::TAG_STRING;
use tsir::internal::abi::data::{MethodEntry, PropertyCache};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::shape::{KEY_OF_NUMBER, KEY_OF_SPECIAL};
use tsir::internal::abi::layout::{array, header, shape, string};
use tsir::internal::{Inst, Text};

use super::objects::field;
use crate::emitter::{self, Label, Pointer};
use crate::function::Lowering;

type Word<'l> = emitter::Int<'l>;

impl<'l> Lowering<'_, 'l> {
    /// The slot where a cache last found a key, if the object has it there with no other `KEY_OF_` bits than these.
    fn cached_slot(
        &self,
        cell: Pointer<'l>,
        cache: Pointer<'l>,
        key: Word<'l>,
        tolerated: Word<'l>,
        miss: Label<'l>,
    ) -> Pointer<'l> {
        let (emit, offset) = (self.emit, self.emit.load_u32(cache, field!(PropertyCache, offset)));
        let at_offset = |base| emit.index(base, emit.llvm.i8_type(), offset);
        let keys = emit.pointer(emit.load_structure(emit.pointer(emit.shape(cell)), shape::KEYS));
        emit.require(emit.compare(ULE, emit.xor(emit.load_structure(at_offset(keys), 0), key), tolerated), miss);
        at_offset(cell)
    }

    /// What a cache has for objects of this signature.
    fn cached_result(&self, cell: Pointer<'l>, cache: Pointer<'l>, miss: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let signature = emit.shift_right(emit.load_structure(cell, 0), emit.word(header::SIGNATURE_SHIFT.into()));
        emit.require(emit.equal(signature, emit.load(cache, field!(PropertyCache, input))), miss);
        emit.load(cache, field!(PropertyCache, result))
    }

    /// The value in an op's entry of the method table, if the entry has this word at this offset.
    fn table_method(&self, inst: &Inst, field: u32, wanted: Word<'l>, miss: Label<'l>) -> Word<'l> {
        let (emit, cell) = (self.emit, self.emit.object(self.operand(inst, 0), miss));
        let methods = emit.pointer(emit.load_structure(emit.pointer(emit.shape(cell)), shape::METHODS));
        let entry = emit.offset(methods, inst.integer(1) as u32 * size_of::<MethodEntry>() as u32);
        emit.require(emit.equal(emit.load_structure(entry, field), wanted), miss);
        emit.load_structure(entry, field!(MethodEntry, value))
    }

    fn fill_method_table(&self, inst: &Inst, cache: Pointer<'l>) -> Word<'l> {
        self.call(
            RuntimeFn::GetMethod,
            &[self.any(inst.operands[0]), cache.into(), self.data.word(inst.integer(1) as u64)],
        )
    }

    pub(super) fn check_method(&self, inst: &Inst) -> Word<'l> {
        let expected = self.emit.address(self.data.info(inst.symbol(2)));
        let from_table = |miss| self.table_method(inst, field!(MethodEntry, info), expected, miss);
        self.emit.first_of(&[&from_table], || {
            self.fill_method_table(inst, self.data.cache(inst.text(0)));
            from_table(self.exit(inst))
        })
    }

    pub(super) fn load_property(&self, inst: &Inst) -> Word<'l> {
        let (emit, value, cache) = (self.emit, self.operand(inst, 0), self.data.cache(inst.text(0)));
        let (key, any_data) =
            (|| emit.load(cache, field!(PropertyCache, key)), emit.word(KEY_OF_NUMBER | KEY_OF_SPECIAL));
        let own = |miss| emit.load(self.cached_slot(emit.object(value, miss), cache, key(), any_data, miss), 0);
        let inherited = |miss| self.cached_result(emit.object(value, miss), cache, miss);
        let from_table = |miss| self.table_method(inst, field!(MethodEntry, key), key(), miss);
        let as_number = |length| emit.bits_of(emit.to_float(length));
        let of_array = |miss| {
            let cell = emit.object(value, miss);
            emit.require(self.is_plain_array(cell), miss);
            as_number(emit.load_u32(cell, array::LENGTH))
        };
        let of_string = |miss| {
            emit.require(emit.has_tag(value, TAG_STRING), miss);
            as_number(emit.load_u32(emit.untagged(value, TAG_STRING), string::LENGTH))
        };
        let ways: &[&dyn Fn(Label<'l>) -> Word<'l>] = match inst.opcode {
            LoadMethod => &[&from_table, &own],
            _ if inst.text(0).is("length") => &[&of_array, &of_string],
            _ if self.callees.contains(&inst.value()) => &[&inherited, &own],
            _ => &[&own],
        };
        emit.first_of(ways, || match inst.opcode {
            GetProperty => self.call(RuntimeFn::GetProperty, &[value.into(), cache.into()]),
            LoadMethod => self.present(inst, self.fill_method_table(inst, cache)),
            _ => self.present(inst, self.call(RuntimeFn::GetDataProperty, &[value.into(), cache.into()])),
        })
    }

    /// Stores an operand in a slot of an object.
    fn fill(&self, inst: &Inst, position: usize, cell: Pointer<'l>, slot: Pointer<'l>) -> Word<'l> {
        self.emit.store_data(slot, 0, self.operand(inst, position));
        if self.may_be_cell(inst, position) {
            self.barrier(cell);
        }
        self.emit.word(0)
    }

    pub(super) fn store_property(&self, inst: &Inst) -> Word<'l> {
        let (emit, cache) = (self.emit, self.data.cache(inst.text(0)));
        let [target, value] = [0, 1].map(|position| self.operand(inst, position));
        let replace = |miss| {
            let is_number = if self.source(inst, 1) == Some(Box) { emit.truth(true) } else { emit.is_number(value) };
            let (cell, key) = (emit.object(target, miss), emit.load(cache, field!(PropertyCache, key)));
            self.fill(inst, 1, cell, self.cached_slot(cell, cache, key, emit.widen(is_number), miss))
        };
        let add = |miss| {
            let cell = emit.object(target, miss);
            emit.store(cell, 0, emit.or(self.cached_result(cell, cache, miss), emit.load_u8(cell, header::STATE)));
            emit.store(
                emit.index(cell, emit.llvm.i8_type(), emit.load_u32(cache, field!(PropertyCache, added_at))),
                0,
                value,
            );
            self.barrier(cell);
            emit.word(0)
        };
        let ask = |function| self.call(function, &[target.into(), value.into(), cache.into()]);
        emit.first_of(&[&replace, &add], || match inst.opcode {
            SetProperty => ask(RuntimeFn::SetProperty),
            SloppySetProperty => ask(RuntimeFn::SloppySetProperty),
            DefineProperty => ask(RuntimeFn::DefineProperty),
            _ => self.checked(inst, emit.is(ask(RuntimeFn::SetDataProperty), 1)),
        })
    }

    pub(super) fn load_private(&self, inst: &Inst) -> Word<'l> {
        let (emit, cache, [object, name]) =
            (self.emit, self.data.cache(&Text::default()), [0, 1].map(|at| self.operand(inst, at)));
        let own = |miss| emit.load(self.cached_slot(emit.object(object, miss), cache, name, emit.word(0), miss), 0);
        emit.first_of(&[&own], || {
            self.present(inst, self.call(RuntimeFn::FindPrivate, &[object.into(), name.into(), cache.into()]))
        })
    }

    pub(super) fn store_private(&self, inst: &Inst) -> Word<'l> {
        let (emit, cache, [object, name]) =
            (self.emit, self.data.cache(&Text::default()), [0, 1].map(|at| self.operand(inst, at)));
        let own = |miss| {
            let cell = emit.object(object, miss);
            self.fill(inst, 2, cell, self.cached_slot(cell, cache, name, emit.word(0), miss))
        };
        emit.first_of(&[&own], || {
            let arguments = [object.into(), name.into(), self.any(inst.operands[2]), cache.into()];
            self.checked(inst, emit.is(self.call(RuntimeFn::ReplacePrivate, &arguments), 1))
        })
    }
}
