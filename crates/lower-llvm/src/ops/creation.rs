//! Making objects, arrays, closures and records. Fast code allocates inline while its size class has room.

use tsir::internal::abi::bits::{EMPTY, TAG_INTERNAL, TAG_OBJECT, UNDEFINED};
use tsir::internal::abi::data::{FunctionInfo, Site};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{array, context, function, header, kind, object};
use tsir::internal::{Layout, ObjectSite, Symbol, Value};

use super::{OpLowering, field_offset, slot_offset};
use crate::emitter::{Label, Pointer, Word, field};
use crate::symbols;

const SMALLEST_CELL: u32 = 16;

impl<'l> OpLowering<'_, 'l> {
    fn allocates_inline(&self, size: u32) -> bool {
        self.is_fast() && (SMALLEST_CELL..=context::LARGEST_INLINE_CELL).contains(&size)
    }

    /// Allocates an object and fills in what all kinds have, but for the header.
    fn allocate_object(&self, size: u32, otherwise: Label<'l>) -> Pointer<'l> {
        let cell = self.runtime.allocate(size, otherwise);
        self.emit.store(cell, object::OVERFLOW, self.emit.word(0));
        cell
    }

    /// Goes to the label unless a site has cached its header for this input, and the values of the layout's last slots
    /// are numbers where it claims so.
    fn require_site(
        &self,
        site: Pointer<'l>,
        input: Word<'l>,
        layout: &Layout,
        values: &[Value],
        otherwise: Label<'l>,
    ) {
        let emit = self.emit;
        emit.require(emit.equal(emit.load(site, field!(Site, input)), input), otherwise);
        for (&value, slot) in values.iter().zip(layout.keys.len() - values.len()..) {
            if layout.holds_number(slot) && !self.is_certainly_number(value) {
                emit.require(emit.is_number(self.word(value)), otherwise);
            }
        }
    }

    pub(super) fn object_literal(&self, layout: Layout, values: &[Value]) -> Word<'l> {
        self.new_object(&ObjectSite::of_literal(layout), self.emit.word(ObjectSite::USUAL_PROTOTYPE), values)
    }

    pub(super) fn new_object(&self, description: &ObjectSite, prototype: Word<'l>, values: &[Value]) -> Word<'l> {
        let emit = self.emit;
        let layout = &description.layout;
        let capacity = description.capacity as usize;
        let site = self.tables.site_at(self.tables.add_object_site(description));
        let ask = || self.ask(RuntimeFn::NewObject, &[prototype.into(), site.into(), self.values.spill(values).into()]);
        let size = slot_offset(capacity);
        if capacity == 0 || !self.allocates_inline(size) {
            return ask();
        }
        let inline = |otherwise| {
            self.require_site(site, prototype, layout, values, otherwise);
            let cell = self.allocate_object(size, otherwise);
            emit.store(cell, 0, emit.load(site, field!(Site, header)));
            self.values.store_all(cell, slot_offset(0), values);
            (values.len()..capacity).for_each(|slot| emit.store(cell, slot_offset(slot), emit.word(UNDEFINED)));
            emit.tagged(cell, TAG_OBJECT)
        };
        emit.first_of(&[&inline], ask)
    }

    pub(super) fn extend_object(&self, description: &ObjectSite, object: Value, values: &[Value]) -> Word<'l> {
        let emit = self.emit;
        let object = self.word(object);
        let layout = &description.layout;
        let site = self.tables.site_at(self.tables.add_object_site(description));
        let ask = || self.ask(RuntimeFn::ExtendObject, &[object.into(), site.into(), self.values.spill(values).into()]);
        let inline = |otherwise| {
            let cell = emit.cell(object);
            self.require_site(site, emit.shape(cell), layout, values, otherwise);
            self.runtime.barrier(cell);
            emit.replace_header(cell, emit.load(site, field!(Site, header)));
            self.values.store_all(cell, slot_offset(layout.keys.len() - values.len()), values);
            object
        };
        if self.is_fast() { emit.first_of(&[&inline], ask) } else { ask() }
    }

    pub(super) fn new_array(&self, elements: &[Value]) -> Word<'l> {
        let emit = self.emit;
        let length = elements.len() as u32;
        let capacity = if length == 0 { array::EMPTY_CAPACITY } else { length };
        let ask =
            || self.runtime.call(RuntimeFn::NewArray, &[emit.u64(length.into()), self.values.spill(elements).into()]);
        if !self.is_fast() || capacity > array::MOST_INLINE_ELEMENTS {
            return ask();
        }
        let inline = |otherwise| {
            let cell = self.allocate_object(array::INLINE_ELEMENTS + 8 * capacity, otherwise);
            // The context's header is that of a `NUMBER_ARRAY`, and one more bit makes it a `VALUE_ARRAY`'s.
            let unknown = elements.iter().filter(|&&element| !self.is_certainly_number(element));
            let are_others = unknown.map(|&element| emit.not(emit.is_number(self.word(element))));
            let has_others = are_others.fold(emit.truth(false), |any, is_other| emit.or(any, is_other));
            let widening = emit.select(has_others, emit.word(1 << (8 * header::KIND)), emit.word(0)).into_int_value();
            emit.store(cell, 0, emit.or(emit.load(self.runtime.context, context::ARRAY_HEADER), widening));
            emit.store(cell, array::ELEMENTS, emit.offset(cell, array::INLINE_ELEMENTS));
            // The capacity follows the length, so one store does for both.
            emit.store(cell, array::LENGTH, emit.word(u64::from(capacity) << 32 | u64::from(length)));
            self.values.store_all(cell, array::INLINE_ELEMENTS, elements);
            emit.tagged(cell, TAG_OBJECT)
        };
        emit.first_of(&[&inline], ask)
    }

    pub(super) fn new_closure(&self, symbol: &Symbol, captures: &[Value]) -> Word<'l> {
        let emit = self.emit;
        let info = symbols::info(emit, symbol);
        let site = self.tables.new_closure_site();
        let ask = || {
            self.runtime.call(RuntimeFn::NewClosure, &[info.into(), site.into(), self.values.spill(captures).into()])
        };
        let size = function::CAPTURES + 8 * captures.len() as u32;
        if !self.allocates_inline(size) {
            return ask();
        }
        let inline = |otherwise| {
            let header = emit.load(site, field!(Site, header));
            emit.require(emit.is_not(header, 0), otherwise);
            let cell = self.allocate_object(size, otherwise);
            emit.store(cell, 0, header);
            emit.store(cell, function::ENTRY, emit.load(info, field!(FunctionInfo, entry)));
            emit.store(cell, function::INFO, info);
            self.values.store_all(cell, function::CAPTURES, captures);
            emit.tagged(cell, TAG_OBJECT)
        };
        emit.first_of(&[&inline], ask)
    }

    pub(super) fn new_record(&self, fields: u32) -> Word<'l> {
        let emit = self.emit;
        let ask = || self.runtime.call(RuntimeFn::NewRecord, &[emit.u64(fields.into())]);
        let size = field_offset(fields.into());
        if !self.allocates_inline(size) {
            return ask();
        }
        let inline = |otherwise| {
            let cell = self.runtime.allocate(size, otherwise);
            let header = u64::from(fields) << header::SHAPE_SHIFT | u64::from(kind::RECORD) << (8 * header::KIND);
            emit.store(cell, 0, emit.word(header));
            (0..fields).for_each(|field| emit.store(cell, field_offset(field.into()), emit.word(EMPTY)));
            emit.tagged(cell, TAG_INTERNAL)
        };
        emit.first_of(&[&inline], ask)
    }
}
