//! Making objects, arrays, closures and records, inline where there is room.

use inkwell::IntPredicate;
use tsir::internal::abi::bits::{EMPTY, TAG_INTERNAL, TAG_OBJECT, TAG_SHIFT, UNDEFINED};
use tsir::internal::abi::data::{FunctionInfo, Site};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{array, context, function, header, kind, object, record};
use tsir::internal::{Inst, Opcode, ValueId};

use super::objects::{field, slot_offset};
use crate::emitter::{Int, Label, Pointer};
use crate::function::Lowering;
use crate::plan::layout_of;

/// The inline slots of an object literal. `{}` is about to be given properties.
pub(super) fn literal_capacity(keys: usize) -> usize {
    if keys == 0 { 4 } else { keys }
}

impl<'l> Lowering<'_, 'l> {
    /// Goes to the label unless a site has its result ready for this input, and the values meet the layout's claims.
    fn require_site(&self, inst: &Inst, site: Pointer<'l>, input: Int<'l>, otherwise: Label<'l>) {
        self.emit.require(self.emit.equal(self.emit.load(site, field!(Site, input)), input), otherwise);
        for position in (1..inst.operands.len()).filter(|_| inst.opcode != Opcode::Object) {
            if inst.integer(2) >> (first_slot(inst) + position as i64 - 1) & 1 == 1
                && self.source(inst, position) != Some(Opcode::Box)
            {
                self.emit.require(self.emit.is_number(self.operand(inst, position)), otherwise);
            }
        }
    }

    fn allocate(&self, size: u32, otherwise: Label<'l>) -> Pointer<'l> {
        let (emit, allocator) = (self.emit, context::ALLOCATORS + 2 * size);
        let cell = emit.load(self.context(), allocator);
        let end = emit.add(cell, emit.word(size.into()));
        emit.require(emit.compare(IntPredicate::ULE, end, emit.load(self.context(), allocator + 8)), otherwise);
        emit.store(self.context(), allocator, end);
        emit.pointer(cell)
    }

    fn store_slots(&self, cell: Pointer<'l>, first: i64, values: &[ValueId]) {
        values.iter().zip(first..).for_each(|(&value, slot)| self.emit.store(cell, slot_offset(slot), self.any(value)));
    }

    pub(super) fn new_object(&self, inst: &Inst) -> Int<'l> {
        let emit = self.emit;
        let (prototype, values, capacity, assigned) = match (inst.opcode, &inst.operands[..]) {
            (Opcode::NewObject, [_, values @ ..]) => (self.operand(inst, 0), values, inst.integer(0), inst.integer(1)),
            (_, values) => (emit.word(UNDEFINED), values, literal_capacity(values.len()) as i64, 0),
        };
        let site = self.data.site(layout_of(inst).as_deref(), capacity as u32, values.len(), assigned);
        let ask = || self.call(RuntimeFn::NewObject, &[prototype.into(), site.into(), self.spill(values)[1]]);
        if !self.is_fast() || capacity == 0 || slot_offset(capacity) > context::LARGEST_INLINE_CELL {
            return ask();
        }
        let inline = |otherwise| {
            self.require_site(inst, site, prototype, otherwise);
            let cell = self.allocate(slot_offset(capacity), otherwise);
            emit.store(cell, 0, emit.load(site, field!(Site, header)));
            emit.store(cell, object::OVERFLOW, emit.word(0));
            self.store_slots(cell, 0, values);
            (values.len() as i64..capacity).for_each(|slot| emit.store(cell, slot_offset(slot), emit.word(UNDEFINED)));
            self.tagged(cell, TAG_OBJECT)
        };
        emit.either(inline, ask).into_int_value()
    }

    pub(super) fn extend_object(&self, inst: &Inst) -> Int<'l> {
        let (emit, object, values) = (self.emit, self.operand(inst, 0), &inst.operands[1..]);
        let site = self.data.site(layout_of(inst).as_deref(), 0, values.len(), inst.integer(1));
        let ask = || self.call(RuntimeFn::ExtendObject, &[object.into(), site.into(), self.spill(values)[1]]);
        let inline = |otherwise| {
            let cell = emit.cell(object);
            self.require_site(inst, site, emit.shape(cell), otherwise);
            emit.store(cell, 0, emit.or(emit.load(site, field!(Site, header)), emit.load_u8(cell, header::STATE)));
            self.store_slots(cell, first_slot(inst), values);
            self.barrier(cell);
            object
        };
        if self.is_fast() { emit.either(inline, ask).into_int_value() } else { ask() }
    }

    fn tagged(&self, cell: Pointer<'l>, tag: u64) -> Int<'l> {
        self.emit.add(self.emit.address(cell), self.emit.word(tag << TAG_SHIFT))
    }

    fn store_operands(&self, inst: &Inst, cell: Pointer<'l>, offset: u32) {
        (0..inst.operands.len()).for_each(|at| self.emit.store(cell, offset + 8 * at as u32, self.operand(inst, at)));
    }

    pub(super) fn new_array(&self, inst: &Inst) -> Int<'l> {
        let (emit, length) = (self.emit, inst.operands.len() as u32);
        let capacity = if length == 0 { array::EMPTY_CAPACITY } else { length };
        if capacity > array::MOST_INLINE_ELEMENTS {
            return self.generic(inst);
        }
        let inline = |otherwise| {
            let cell = self.allocate(array::INLINE_ELEMENTS + 8 * capacity, otherwise);
            let unknown = (0..inst.operands.len()).filter(|&at| self.source(inst, at) != Some(Opcode::Box));
            let has_others = unknown
                .fold(emit.truth(false), |any, at| emit.or(any, emit.not(emit.is_number(self.operand(inst, at)))));
            let widening = emit.select(has_others, emit.word(1 << (8 * header::KIND)), emit.word(0)).into_int_value();
            emit.store(cell, 0, emit.or(emit.load(self.context(), context::ARRAY_HEADER), widening));
            emit.store(cell, object::OVERFLOW, emit.word(0));
            emit.store(cell, array::ELEMENTS, emit.offset(cell, array::INLINE_ELEMENTS));
            emit.store(cell, array::LENGTH, emit.word(u64::from(capacity) << 32 | u64::from(length)));
            self.store_operands(inst, cell, array::INLINE_ELEMENTS);
            self.tagged(cell, TAG_OBJECT)
        };
        emit.first_of(&[&inline], || self.generic(inst))
    }

    pub(super) fn new_closure(&self, inst: &Inst) -> Int<'l> {
        let (emit, size) = (self.emit, function::CAPTURES + 8 * inst.operands.len() as u32);
        if size > context::LARGEST_INLINE_CELL {
            return self.generic(inst);
        }
        let (info, site) = (self.data.info(inst.symbol(0)), self.data.site(None, 0, 0, 0));
        let inline = |otherwise| {
            let header = emit.load(site, field!(Site, header));
            emit.require(emit.not(emit.is(header, 0)), otherwise);
            let cell = self.allocate(size, otherwise);
            emit.store(cell, 0, header);
            emit.store(cell, object::OVERFLOW, emit.word(0));
            emit.store(cell, function::ENTRY, emit.load(info, field!(FunctionInfo, entry)));
            emit.store(cell, function::INFO, info);
            self.store_operands(inst, cell, function::CAPTURES);
            self.tagged(cell, TAG_OBJECT)
        };
        emit.first_of(&[&inline], || {
            self.call(RuntimeFn::NewClosure, &[info.into(), site.into(), self.spill(&inst.operands)[1]])
        })
    }

    pub(super) fn new_record(&self, inst: &Inst) -> Int<'l> {
        let (emit, count) = (self.emit, inst.integer(0) as u32);
        if !(16..=context::LARGEST_INLINE_CELL).contains(&(record::SLOTS + 8 * count)) {
            return self.generic(inst);
        }
        let inline = |otherwise| {
            let cell = self.allocate(record::SLOTS + 8 * count, otherwise);
            emit.store(
                cell,
                0,
                emit.word(u64::from(count) << header::SHAPE_SHIFT | u64::from(kind::RECORD) << (8 * header::KIND)),
            );
            (0..count).for_each(|slot| emit.store(cell, record::SLOTS + 8 * slot, emit.word(EMPTY)));
            self.tagged(cell, TAG_INTERNAL)
        };
        emit.first_of(&[&inline], || self.generic(inst))
    }
}

/// The slot of the first value of a `low.new_object` or `low.extend_object`.
fn first_slot(inst: &Inst) -> i64 {
    (inst.attrs.len() - 4 - (inst.operands.len() - 1)) as i64
}
