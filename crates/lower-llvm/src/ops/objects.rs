//! Objects: making them, their layouts, their caches and methods, and calling them.

use std::mem::offset_of;

use inkwell::IntPredicate;
use tsir::internal::abi::bits::{TAG_OBJECT, TAG_SHIFT, UNDEFINED};
use tsir::internal::abi::data::{MethodEntry, PropertyCache, Site};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{context, function, header, kind, object, shape};
use tsir::internal::{Inst, Opcode, ValueId};

use crate::emitter::{Int, Label, Pointer};
use crate::function::Lowering;
use crate::plan::{Form, layout_of};

/// The inline slots of `{}`, which is about to be given properties.
const EMPTY_LITERAL_CAPACITY: usize = 4;

pub(super) fn slot_offset(slot: i64) -> u32 {
    object::SLOTS + 8 * slot as u32
}

macro_rules! field {
    ($ty:ty, $field:ident) => {
        offset_of!($ty, $field) as u32
    };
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
            (_, values) => (
                emit.word(UNDEFINED),
                values,
                if values.is_empty() { EMPTY_LITERAL_CAPACITY } else { values.len() } as i64,
                0,
            ),
        };
        let site = self.data.site(layout_of(inst).as_ref(), capacity as u32, values.len(), assigned);
        let ask = || self.call(RuntimeFn::NewObject, &[prototype.into(), site.into(), self.spill(values)[1]]);
        if self.form != Form::Fast || capacity == 0 || slot_offset(capacity) > context::LARGEST_INLINE_CELL {
            return ask();
        }
        let inline = |otherwise| {
            self.require_site(inst, site, prototype, otherwise);
            let cell = self.allocate(slot_offset(capacity), otherwise);
            emit.store(cell, 0, emit.load(site, field!(Site, header)));
            emit.store(cell, object::OVERFLOW, emit.word(0));
            self.store_slots(cell, 0, values);
            (values.len() as i64..capacity).for_each(|slot| emit.store(cell, slot_offset(slot), emit.word(UNDEFINED)));
            emit.or(emit.address(cell), emit.word(TAG_OBJECT << TAG_SHIFT))
        };
        emit.either(inline, ask).into_int_value()
    }

    pub(super) fn extend_object(&self, inst: &Inst) -> Int<'l> {
        let (emit, object, values) = (self.emit, self.operand(inst, 0), &inst.operands[1..]);
        let site = self.data.site(layout_of(inst).as_ref(), 0, values.len(), inst.integer(1));
        let ask = || self.call(RuntimeFn::ExtendObject, &[object.into(), site.into(), self.spill(values)[1]]);
        let inline = |otherwise| {
            let cell = emit.cell(object);
            self.require_site(inst, site, emit.shape(cell), otherwise);
            emit.store(cell, 0, emit.or(emit.load(site, field!(Site, header)), emit.load_u8(cell, header::STATE)));
            self.store_slots(cell, first_slot(inst), values);
            self.barrier(cell);
            object
        };
        if self.form == Form::Fast { emit.either(inline, ask).into_int_value() } else { ask() }
    }

    pub(super) fn check_layout(&self, inst: &Inst) -> Int<'l> {
        let (emit, object, layout) = (self.emit, self.operand(inst, 0), self.data.layout(&inst.attrs.to_vec()));
        let shape = emit.pointer(emit.shape(emit.object(object, self.exit(inst))));
        let is_listed =
            emit.equal(emit.load_structure(shape, shape::LAYOUTS + 8 * inst.integer(1) as u32), emit.address(layout));
        emit.unless(is_listed, || {
            _ = self.checked(inst, emit.is(self.call(RuntimeFn::AdoptLayout, &[object.into(), layout.into()]), 1))
        });
        object
    }

    /// The cell of an op's first operand, and the slot there that a cache has for it.
    fn cached_slot(&self, inst: &Inst, cache: Pointer<'l>, otherwise: Label<'l>) -> (Pointer<'l>, Pointer<'l>) {
        let (emit, cell) = (self.emit, self.emit.object(self.operand(inst, 0), otherwise));
        emit.require(emit.equal(emit.shape(cell), emit.load(cache, field!(PropertyCache, shape))), otherwise);
        (cell, emit.index(cell, emit.llvm.i8_type(), emit.load_u32(cache, field!(PropertyCache, offset))))
    }

    pub(super) fn load_cached(&self, inst: &Inst) -> Int<'l> {
        let cache = self.data.cache(inst.text(0));
        let ask =
            || self.present(inst, self.call(RuntimeFn::GetDataProperty, &[self.any(inst.operands[0]), cache.into()]));
        self.emit.either(|miss| self.emit.load(self.cached_slot(inst, cache, miss).1, 0), ask).into_int_value()
    }

    pub(super) fn store_cached(&self, inst: &Inst) -> Int<'l> {
        let (emit, cache, value) = (self.emit, self.data.cache(inst.text(0)), self.operand(inst, 1));
        let hit = |miss| {
            let (cell, slot) = self.cached_slot(inst, cache, miss);
            emit.require(
                emit.or(emit.is_number(value), emit.is(emit.load_u32(cache, field!(PropertyCache, holds_number)), 0)),
                miss,
            );
            emit.store(slot, 0, value);
            self.barrier(cell);
            value
        };
        let ask = || {
            self.checked(
                inst,
                emit.is(
                    self.call(RuntimeFn::SetDataProperty, &[self.any(inst.operands[0]), value.into(), cache.into()]),
                    1,
                ),
            )
        };
        emit.either(hit, ask).into_int_value()
    }

    pub(super) fn load_method(&self, inst: &Inst) -> Int<'l> {
        let (emit, object, slot) = (self.emit, self.operand(inst, 0), inst.integer(1) as u32);
        let ask = || {
            self.call(
                RuntimeFn::GetMethod,
                &[object.into(), self.data.cache(inst.text(0)).into(), emit.word(slot.into()).into()],
            )
        };
        let from_table = |miss| {
            let methods =
                emit.pointer(emit.load_structure(emit.pointer(emit.shape(emit.object(object, miss))), shape::METHODS));
            let entry = emit.offset(methods, slot * size_of::<MethodEntry>() as u32);
            let (field, wanted) = match inst.opcode {
                Opcode::CheckMethod => (field!(MethodEntry, info), emit.address(self.data.info(inst.symbol(2)))),
                _ => (field!(MethodEntry, key), self.string(inst.text(0))),
            };
            emit.require(emit.equal(emit.load_structure(entry, field), wanted), miss);
            emit.load_structure(entry, field!(MethodEntry, value))
        };
        let after_asking = || match (ask(), inst.opcode) {
            (_, Opcode::CheckMethod) => from_table(self.exit(inst)),
            (value, _) => self.present(inst, value),
        };
        emit.either(from_table, after_asking).into_int_value()
    }

    /// What a cache has for an op's first operand, or else what a function finds.
    fn memoized(
        &self,
        inst: &Inst,
        name: &tsir::internal::Text,
        find: impl FnOnce(&[crate::emitter::Any<'l>]) -> Int<'l>,
    ) -> Int<'l> {
        let (emit, input, cache) = (self.emit, self.operand(inst, 0), self.data.cache(name));
        let hit = |miss| {
            emit.require(emit.equal(emit.load(cache, field!(PropertyCache, shape)), input), miss);
            emit.load(cache, field!(PropertyCache, value))
        };
        emit.either(hit, || find(&[input.into(), cache.into()])).into_int_value()
    }

    pub(super) fn load_super(&self, inst: &Inst) -> Int<'l> {
        self.memoized(inst, inst.text(0), |arguments| {
            self.present(inst, self.call(RuntimeFn::GetSuperMethod, arguments))
        })
    }

    pub(super) fn class_prototype(&self, inst: &Inst) -> Int<'l> {
        self.memoized(inst, &"prototype".into(), |arguments| self.call(RuntimeFn::InstancePrototype, arguments))
    }

    pub(super) fn load_prototype(&self, inst: &Inst) -> Int<'l> {
        self.emit.load(self.emit.pointer(self.emit.shape(self.emit.cell(self.operand(inst, 0)))), shape::PROTOTYPE)
    }

    /// The cell of an op's first operand, which is a function. Any other value goes to the label.
    fn function_cell(&self, inst: &Inst, otherwise: Label<'l>) -> Pointer<'l> {
        let cell = self.emit.object(self.operand(inst, 0), otherwise);
        self.emit.require(self.emit.is(self.emit.kind(cell), kind::FUNCTION.into()), otherwise);
        cell
    }

    pub(super) fn is_function(&self, inst: &Inst) -> Int<'l> {
        let emit = self.emit;
        let info = emit.either(|other| emit.load(self.function_cell(inst, other), function::INFO), || emit.word(0));
        emit.equal(info.into_int_value(), emit.address(self.data.info(inst.symbol(0))))
    }

    pub(super) fn call_function(&self, inst: &Inst) -> Int<'l> {
        let (emit, [callee, this], [argc, argv]) =
            (self.emit, [0, 1].map(|at| self.any(inst.operands[at])), self.spill(&inst.operands[2..]));
        let enter = |other| {
            let entry = emit.load_pointer(self.function_cell(inst, other), function::ENTRY);
            emit.call_entry(entry, [self.context().into(), callee, this, emit.word(UNDEFINED).into(), argc, argv])
        };
        emit.either(enter, || self.call(RuntimeFn::Call, &[callee, this, self.string(inst.text(0)).into(), argc, argv]))
            .into_int_value()
    }
}

/// The slot of the first value of a `low.new_object` or `low.extend_object`.
fn first_slot(inst: &Inst) -> i64 {
    (inst.attrs.len() - 4 - (inst.operands.len() - 1)) as i64
}
