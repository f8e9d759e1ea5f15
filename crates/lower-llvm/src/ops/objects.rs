//! Objects: their layouts and prototypes, and calling them.

use tsir::internal::abi::bits::{EMPTY, TAG_OBJECT, UNDEFINED};
use tsir::internal::abi::data::PropertyCache;
use tsir::internal::abi::data::{FunctionInfo, FunctionKind};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{function, kind, object, shape};
use tsir::internal::{Inst, Text};

use crate::emitter::{Any, Int, Label, Pointer};
use crate::function::Lowering;

pub(super) fn slot_offset(slot: i64) -> u32 {
    object::SLOTS + 8 * slot as u32
}

macro_rules! field {
    ($ty:ty, $field:ident) => {
        std::mem::offset_of!($ty, $field) as u32
    };
}

pub(super) use field;

impl<'l> Lowering<'_, 'l> {
    pub(super) fn check_layout(&self, inst: &Inst) -> Int<'l> {
        let (emit, object, layout) = (self.emit, self.operand(inst, 0), self.data.layout(&inst.attrs));
        let shape = emit.pointer(emit.shape(emit.object(object, self.exit(inst))));
        let is_listed =
            emit.equal(emit.load_structure(shape, shape::LAYOUTS + 8 * inst.integer(1) as u32), emit.address(layout));
        emit.unless(is_listed, || {
            _ = self.checked(inst, emit.is(self.call(RuntimeFn::AdoptLayout, &[object.into(), layout.into()]), 1))
        });
        object
    }

    /// What a cache has for an op's first operand, or else what a function finds.
    fn memoized(&self, inst: &Inst, name: &Text, find: impl FnOnce([Any<'l>; 2]) -> Int<'l>) -> Int<'l> {
        let (emit, input, cache) = (self.emit, self.operand(inst, 0), self.data.cache(name));
        let hit = |miss| {
            emit.require(emit.equal(emit.load(cache, field!(PropertyCache, input)), input), miss);
            emit.load(cache, field!(PropertyCache, result))
        };
        emit.first_of(&[&hit], || find([input.into(), cache.into()]))
    }

    pub(super) fn load_inherited(&self, inst: &Inst) -> Int<'l> {
        self.memoized(inst, inst.text(0), |[prototype, cache]| {
            self.present(
                inst,
                self.call(RuntimeFn::GetInherited, &[prototype, cache, self.data.word(inst.integer(1) as u64)]),
            )
        })
    }

    pub(super) fn class_prototype(&self, inst: &Inst) -> Int<'l> {
        self.memoized(inst, &"prototype".into(), |arguments| self.call(RuntimeFn::InstancePrototype, &arguments))
    }

    pub(super) fn sought_prototype(&self, inst: &Inst) -> Int<'l> {
        self.memoized(inst, &Text::default(), |arguments| {
            self.present(inst, self.call(RuntimeFn::SoughtPrototype, &arguments))
        })
    }

    pub(super) fn inherits(&self, inst: &Inst) -> Int<'l> {
        let (emit, value, sought) = (self.emit, self.operand(inst, 0), self.operand(inst, 1));
        let walk = |fails| {
            emit.suppose(emit.has_tag(value, TAG_OBJECT), fails);
            let (before, round, found) = (emit.here(), emit.label(), emit.label());
            emit.jump(round);
            emit.go_on_at(round);
            let heir = emit.builder.build_phi(emit.word_type(), "").expect("the builder is positioned");
            let link = emit.prototype(emit.cell(heir.as_basic_value().into_int_value()));
            emit.suppose(emit.not(emit.equal(link, sought)), found);
            emit.require(emit.not(emit.is(link, EMPTY)), self.exit(inst));
            heir.add_incoming(&[(&value, before), (&link, emit.here())]);
            emit.branch(emit.has_tag(link, TAG_OBJECT), round, fails);
            emit.go_on_at(found);
            emit.truth(true)
        };
        emit.first_of(&[&walk], || emit.truth(false))
    }

    /// The cell of an op's first operand, which is a function. Any other value goes to the label.
    pub(super) fn function_cell(&self, inst: &Inst, otherwise: Label<'l>) -> Pointer<'l> {
        let cell = self.emit.object(self.operand(inst, 0), otherwise);
        self.emit.require(self.emit.is(self.emit.kind(cell), kind::FUNCTION.into()), otherwise);
        cell
    }

    pub(super) fn is_function(&self, inst: &Inst) -> Int<'l> {
        let emit = self.emit;
        let info = emit.either(|other| emit.load(self.function_cell(inst, other), function::INFO), || emit.word(0));
        emit.equal(info.into_int_value(), emit.address(self.data.info(inst.symbol(0))))
    }

    /// Enters a compiled class's constructor itself, and leaves any other to the runtime.
    pub(super) fn construct_class(&self, inst: &Inst) -> Int<'l> {
        let emit = self.emit;
        let enter = |other| {
            let cell = self.function_cell(inst, other);
            let info = emit.load(cell, function::INFO);
            emit.require(emit.is(emit.and(info, emit.word(function::NOT_COMPILED)), 0), other);
            let kind = emit.load_u8(emit.pointer(info), std::mem::offset_of!(FunctionInfo, kind) as u32);
            emit.require(emit.is(kind, FunctionKind::Class as u64), other);
            let ([callee, target], [argc, argv]) =
                ([0, 1].map(|at| self.any(inst.operands[at])), self.spill(&inst.operands[2..]));
            let arguments = [self.context().into(), callee, emit.word(UNDEFINED).into(), target, argc, argv];
            emit.call_entry(emit.load_pointer(cell, function::ENTRY), arguments)
        };
        emit.either(enter, || self.generic(inst)).into_int_value()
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
