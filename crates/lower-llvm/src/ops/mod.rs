//! What each op becomes.

mod arrays;
mod c_calls;
mod c_types;
mod creation;
mod generic;
mod numbers;
mod objects;
mod properties;
mod short_cuts;
mod tables;
mod typed_arrays;
mod values;
mod words;

use tsir::internal::Inst;
use tsir::internal::Opcode::*;
use tsir::internal::abi::bits;
use tsir::internal::abi::layout::{function, record};

use crate::emitter::Any;
use crate::function::Lowering;

impl<'l> Lowering<'_, 'l> {
    /// An op's result. One that has none gives anything.
    pub fn op(&self, inst: &Inst) -> Any<'l> {
        let (emit, is_fast) = (self.emit, self.is_fast());
        let (first, field) = (|| self.operand(inst, 0), |start: u32| start + 8 * inst.integer(0) as u32);

        let word = match inst.opcode {
            Undefined => emit.word(bits::UNDEFINED),
            Null => emit.word(bits::NULL),
            True => emit.word(bits::TRUE),
            False => emit.word(bits::FALSE),
            Empty => emit.word(bits::EMPTY),
            Number => emit.word(inst.number(0).to_bits()),
            String => self.string(inst.text(0)),
            Predict | ExpectFunction => first(),
            KeepAlive => emit.keep(first()),
            LoadGlobal => emit.load(self.data.global(inst.symbol(0)), 0),
            StoreGlobal => {
                emit.store(self.data.global(inst.symbol(0)), 0, first());
                first()
            }
            // An address has the bits of a tiny number.
            OfferGlobal => emit.address(self.data.global(inst.symbol(0))),
            LoadOffered => emit.load(emit.pointer(first()), 0),
            StoreOffered => {
                emit.store(emit.pointer(first()), 0, self.operand(inst, 1));
                first()
            }
            Captured => emit.load(emit.cell(first()), field(function::CAPTURES)),
            LoadField => emit.load(emit.untagged(first(), bits::TAG_INTERNAL), field(record::SLOTS)),
            StoreField if is_fast => self.store_into(inst, bits::TAG_INTERNAL, field(record::SLOTS)),
            LoopEntry => {
                self.offer_loop(inst);
                emit.word(bits::UNDEFINED)
            }
            Cold => {
                self.is_cold.set(true);
                emit.word(bits::UNDEFINED)
            }
            HandedBack => self.handed_back(inst),
            Not | IsNullish | IsObject | IsEmpty | BoxBool => emit.boolean(self.test(inst)),
            StrictEqual if is_fast => emit.boolean(self.strict_equal(inst)),
            HasType => self.has_type(inst),
            Truthy => self.truthy(inst),
            Same => emit.equal(first(), self.operand(inst, 1)),
            Invert => emit.not(first()),
            Select => return emit.select(first(), self.operand(inst, 1), self.operand(inst, 2)),
            CheckObject => self.checked(inst, emit.has_tag(first(), bits::TAG_OBJECT)),
            CheckInitialized => self.check_initialized(inst),
            CheckPresent | CheckGlobal | CheckBuiltin => self.check_present(inst),
            CheckFlag => {
                let flag = emit.load_u8(self.context(), inst.integer(0) as u32);
                emit.require(emit.is(flag, 1), self.exit(inst));
                flag
            }
            Object | NewObject => self.new_object(inst),
            Table => self.table(inst),
            ExtendObject => self.extend_object(inst),
            Array if is_fast => self.new_array(inst),
            MakeClosure if is_fast => self.new_closure(inst),
            NewRecord if is_fast => self.new_record(inst),
            CheckCollection => {
                let kind = emit.kind(emit.object(first(), self.exit(inst)));
                self.checked(inst, emit.is(kind, inst.integer(0) as u64))
            }
            CheckLayout => self.check_layout(inst),
            LoadSlot => emit.load(emit.cell(first()), objects::slot_offset(inst.integer(1))),
            StoreSlot => self.store_into(inst, bits::TAG_OBJECT, objects::slot_offset(inst.integer(1))),
            LoadCached | LoadMethod => self.load_property(inst),
            GetProperty if is_fast => self.load_property(inst),
            StoreCached => self.store_property(inst),
            SetProperty | SloppySetProperty | DefineProperty if is_fast => self.store_property(inst),
            LoadPrivate => self.load_private(inst),
            StorePrivate => self.store_private(inst),
            CheckMethod | CheckGetter => self.check_method(inst),
            LoadInherited => self.load_inherited(inst),
            SoughtPrototype => self.sought_prototype(inst),
            Inherits => self.inherits(inst),
            LoadPrototype => emit.prototype(emit.cell(first())),
            ClassPrototype => self.class_prototype(inst),
            InstancePrototype if is_fast => self.class_prototype(inst),
            IsFunction => self.is_function(inst),
            CheckFunction => self.checked(inst, self.is_function(inst)),
            CallC | CallBoundC => self.call_c(inst),
            BindsC => self.binds_c(inst),
            IsLinked => self.is_linked(inst),
            // A debugger steps over a call that goes through the runtime.
            Call if is_fast || self.is_for_stepping() => self.call_function(inst),
            Construct if self.is_for_stepping() => self.construct_class(inst),
            ShowValue | ShowField => self.variables.show(inst, first()),
            CallDirect => {
                let arguments: Vec<_> =
                    [self.context().into()].into_iter().chain(inst.operands.iter().map(|&it| self.any(it))).collect();
                return emit.call(emit.direct_entry(inst.symbol(0), inst.operands.len()), &arguments);
            }
            _ => {
                return self
                    .number_op(inst)
                    .or_else(|| self.word_op(inst))
                    .or_else(|| self.array_op(inst))
                    .or_else(|| self.typed_array_op(inst))
                    .or_else(|| is_fast.then(|| self.short_cut(inst))?.map(Into::into))
                    .unwrap_or_else(|| self.generic(inst).into());
            }
        };
        word.into()
    }
}
