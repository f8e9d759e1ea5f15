//! What each op becomes. This file says which function lowers which op, and the others have those functions.

mod arrays;
mod builtin_calls;
mod c_calls;
mod calls;
mod collections;
mod creation;
mod enumeration;
mod fast_paths;
mod generic;
mod guards;
mod iterators;
mod literal_tables;
mod numbers;
mod predicates;
mod properties;
mod prototypes;
mod strings;
mod sums;
mod typed_arrays;
mod ways;
mod words;

pub(crate) use self::numbers::running_total;
use inkwell::IntPredicate::ULT;
use rustc_hash::FxHashSet;
use tsir::internal::View::{self, *};
use tsir::internal::abi::bits::{TAG_BIGINT, TAG_INTERNAL, TAG_STRING};
use tsir::internal::abi::data::WatchedBuiltin;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{array, function, kind, object, record, typed_array};
use tsir::internal::prelude::*;
use tsir::internal::{ElementType, KeySet, ObjectSite, Opcode, Prediction, Way, may_change_references};

use crate::data::Tables;
use crate::emitter::{Any, Double, Emitter, Pointer, Word, field};
use crate::function::{Exits, Unwind, Values};
use crate::runtime::Runtime;
use crate::symbols;

/// What matters most about an op's code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Its size. A generic op is only a call of the runtime.
    Compact,
    /// Its speed. A generic op has its common cases inline.
    Fast,
    /// That a debugger can step into its calls, which it would not if they went through the runtime.
    Stepping,
}

/// One op, and what may be used to lower it. It has no state of its own, and cannot reach the function's blocks.
///
/// Each call that may throw is [checked](Self::checked) where it is made, so that the fast paths around it need no test.
#[derive(Clone, Copy)]
pub(crate) struct OpLowering<'a, 'l> {
    pub op: OpRef,
    pub mode: Mode,
    pub ir: &'a Module,
    pub emit: &'a Emitter<'l>,
    pub tables: &'a Tables<'a, 'l>,
    pub runtime: Runtime<'a, 'l>,
    pub values: &'a Values<'a, 'l>,
    pub exits: &'a Exits<'a, 'l>,
    pub unwind: &'a Unwind<'a, 'l>,
    /// The ops that are lowered only as part of those that use them.
    pub sunk: &'a FxHashSet<OpRef>,
    /// The values that the function calls.
    pub callees: &'a FxHashSet<Value>,
    /// The names for which `ts.is_linked` holds.
    pub linked_names: &'a [std::string::String],
    /// Whether it is part of an increment, whose fast copies may be replaced.
    pub is_increment: bool,
}

fn slot_offset(slot: usize) -> u32 {
    object::SLOTS + 8 * slot as u32
}

fn field_offset(field: i64) -> u32 {
    record::SLOTS + 8 * field as u32
}

fn element_type(number: i64) -> ElementType {
    ElementType::ALL[number as usize]
}

impl<'l> OpLowering<'_, 'l> {
    /// Lowers an op that has a result.
    pub fn result(&self, view: &View) -> Any<'l> {
        let emit = self.emit;
        let is_fast = self.is_fast();
        let layout = || view.layout().expect("the op has a layout");
        let site = |capacity: i64, values: &[Value], assigned: i64| ObjectSite {
            layout: layout(),
            capacity: capacity as u32,
            count: values.len() as u32,
            assigned,
        };
        let word = match *view {
            Predict { value } | ExpectFunction { value, .. } => self.word(value),

            // Variables. As a value, the address of one that is offered has the bits of a tiny number.
            LoadGlobal { ref global } => emit.load(symbols::global(emit, global), 0),
            LoadOffered { place } => emit.load(emit.pointer(self.word(place)), 0),
            Captured { position, callee } => emit.load(self.cell(callee), function::CAPTURES + 8 * position as u32),
            LoadField { field, record } => emit.load(self.record(record), field_offset(field)),
            CheckInitialized { ref name, value } => self.check_initialized(name, value),

            // Truths.
            Not { .. } | IsNullish { .. } | IsObject { .. } | IsEmpty { .. } => emit.box_truth(self.test(view)),
            StrictEqual { .. } if self.mode != Mode::Stepping => emit.box_truth(self.test(view)),
            LooseEqual { .. } if let Some(truth) = self.simple_test(view) => emit.box_truth(truth),
            LooseEqual { .. } if self.as_type_test(view).is_some() => emit.box_truth(self.test(view)),
            HasType { .. } | IsFunction { .. } | Truthy { .. } | Same { .. } | Invert { .. } => self.test(view),
            BoxBool { truth } => emit.box_truth(self.word(truth)),
            Select { truth, then, otherwise } => {
                emit.select(self.word(truth), self.word(then), self.word(otherwise)).into_int_value()
            }

            // Guards.
            CheckObject { object, .. } => {
                self.require_object(object, self.exit());
                self.word(object)
            }
            CheckString { string, .. } => self.check_tag(string, TAG_STRING),
            CheckBigInt { value, .. } => self.check_tag(value, TAG_BIGINT),
            CheckPresent { value, .. } => self.check_present(self.word(value)),
            CheckSame { value, expected, .. } => self.check(value, |value| emit.equal(value, self.word(expected))),
            CheckGlobal { ref global, .. } => self.check_present(emit.load(symbols::global(emit, global), 0)),
            CheckBuiltin { ref holder, ref name, .. } => {
                self.check_present(emit.load(self.tables.builtin(holder, name), field!(WatchedBuiltin, value)))
            }
            CheckIndex { index, length, .. } => self.check(index, |index| emit.compare(ULT, index, self.word(length))),
            CheckFunction { ref expected, function, .. } => self.check_function(expected, function),
            CheckCollection { kind, collection, .. } => self.check_kind(collection, kind as u8),
            CheckTypedArray { element, array, .. } => self.check_kind(array, kind::TYPED_ARRAY + element as u8),
            CheckArray { array, .. } => self.check_array(array, kind::VALUE_ARRAY),
            CheckPristineArray { array, .. } => self.check_array(array, kind::FROZEN_ARRAY),
            CheckNumberArray { array, .. } => self.check_number_array(array),
            CheckLayout { object, .. } => self.check_layout(object, &layout()),
            CheckKeys { stamp, ref slots, ref keys, object, .. } => {
                self.check_keys(object, stamp as u64, &KeySet::read(slots, keys))
            }

            // Making things.
            Object { ref values, .. } => self.object_literal(layout(), values),
            NewObject { capacity, assigned, prototype, ref values, .. } => {
                self.new_object(&site(capacity, values, assigned), self.word(prototype), values)
            }
            ExtendObject { assigned, object, ref values, .. } => {
                self.extend_object(&site(0, values, assigned), object, values)
            }
            Array { ref elements } => self.new_array(elements),
            MakeClosure { ref function, ref captures } => self.new_closure(function, captures),
            NewRecord { fields } => self.new_record(fields as u32),
            BoxWord { is_signed, word } => self.box_word(self.word(word), is_signed == 1),
            PackWord { is_signed, word } => self.pack_word(self.word(word), is_signed == 1),
            UnpackWord { packed } => self.unpack_word(self.word(packed)),
            Table { ref steps, ref strings } => self.literal_table(steps, strings),

            // Properties.
            LoadSlot { slot, object, .. } => emit.load(self.cell(object), slot_offset(slot as usize)),
            GetProperty { ref name, object } if is_fast => self.get_property(name, object),
            LoadCached { ref name, ref ways, object, .. } => self.load_cached(name, ways, object),
            HasLayout { value, .. } => self.has_layout(value, &layout()),
            LoadExpected { ref name, slot, object, has_layout, .. } => {
                self.load_expected(name, slot, object, has_layout)
            }
            CheckMember { ref name, is_getter, ref expected, object, .. } => {
                self.check_member(name, is_getter, expected, object)
            }
            LoadMethod { ref name, entry, object, .. } => {
                self.load_by_ways(name, &[Way::Table(entry as u32), Way::LatestSlot], object)
            }
            CheckMethod { ref name, entry, ref expected, object, .. }
            | CheckGetter { ref name, entry, ref expected, object, .. } => {
                self.check_method(name, entry, expected, object)
            }
            SetProperty { ref name, object, value }
            | SloppySetProperty { ref name, object, value }
            | DefineProperty { ref name, object, value }
                if is_fast =>
            {
                self.set_property(name, object, value)
            }
            CheckPrivate { object, name, .. } => {
                self.load_private(object, name);
                self.word(object)
            }
            LoadPrivate { object, name, .. } => self.load_private(object, name),
            GetPrivate { object, name } if is_fast => self.load_private(object, name),
            SetPrivate { object, name, value } if is_fast => self.store_private(object, name, value),
            LookupName { ref name } | LookupNameOrUndefined { ref name } | BigInt { digits: ref name } if is_fast => {
                self.remembered(name)
            }

            // Prototypes.
            LoadPrototype { object } => emit.prototype(self.cell(object)),
            LoadInherited { ref name, is_getter, prototype, .. } => self.load_inherited(name, is_getter, prototype),
            ClassPrototype { class } => self.instance_prototype(class),
            InstancePrototype { new_target } if is_fast => self.instance_prototype(new_target),
            SoughtPrototype { class, .. } => self.sought_prototype(class),
            InstanceOf { value, target } if is_fast => self.instance_of(value, target),
            Inherits { value, prototype, .. } => self.inherits(value, prototype),

            // Arrays, typed arrays and strings.
            Length { array } => emit.array_length(self.cell(array)),
            Elements { array } => return emit.load_pointer(self.cell(array), array::ELEMENTS).into(),
            LoadElement { elements, index } => emit.load(self.element(elements, index), 0),
            ReadElement { elements, index, length } => self.read_element(elements, index, length),
            Push { array, value } => self.push(array, value),
            Pop { array } => self.pop(array),
            FindEntry { collection, key } if is_fast && self.prediction(key) != Prediction::Any => {
                self.find_entry(view, collection, key)
            }
            TypedLength { array } => emit.load_u32(self.cell(array), typed_array::LENGTH),
            TypedData { array } => return emit.load_pointer(self.cell(array), typed_array::DATA).into(),
            LoadInteger { element, data, index } => self.load_integer(element_type(element), data, index),
            LoadFloat { element, data, index } => return self.load_float(element_type(element), data, index),
            ReadTyped { element, data, index, length } => self.read_typed(element_type(element), data, index, length),
            FloatLoad { ref element, array, index } => return self.load_number(element, array, index),
            VectorLoad { ref element, array, index } => return self.load_vector(element, array, index),
            StringLength { string } => emit.string_length(self.word(string)),
            CodeUnit { string, index } => self.code_unit(self.word(string), self.word(index)),
            ReadCodeUnit { string, index } => return self.read_code_unit(self.word(string), self.word(index)),
            UnitString { unit } => self.unit_string(self.word(unit)),

            // Calls.
            Call { ref spelling, callee, this, ref arguments } if self.mode != Mode::Compact => {
                let call = || self.call(spelling, callee, this, arguments);
                is_fast.then(|| self.call_builtin(callee, this, arguments, call)).flatten().unwrap_or_else(call)
            }
            Construct { callee, new_target, ref arguments, .. } if self.mode == Mode::Stepping => {
                self.construct_class(callee, new_target, arguments, || self.generic(view))
            }
            CallDirect { ref function, ref parameters } => self.call_direct(function, parameters),
            CallC { ref name, ref signature, ref arguments }
            | CallBoundC { ref name, ref signature, ref arguments } => self.call_c(name, signature, arguments),
            BindsC { ref name } => self.binds_c(name),
            IsLinked { ref name } => emit.box_truth(emit.truth(self.linked_names.iter().any(|it| name.is(it)))),

            _ if let Some(result) = self.arithmetic(view) => return result,
            _ if is_fast && let Some(result) = self.with_fast_path(view) => result,
            _ => self.generic(view),
        };
        word.into()
    }

    /// Lowers an op that has no result.
    pub fn perform(&self, view: &View) {
        let emit = self.emit;
        match *view {
            // The collector scans registers and the stack, so the owner need only be in one.
            KeepAlive { owner } => emit.empty_assembly("r", &[self.word(owner)]),
            Deoptimize { .. } => {
                emit.jump(self.exit());
                emit.position_at(emit.new_label());
            }
            CheckFlag { offset, .. } => self.guard(self.runtime.flag(offset as u32)),
            StoreGlobal { ref global, value } => emit.store_data(symbols::global(emit, global), 0, self.word(value)),
            StoreOffered { place, value } => emit.store(emit.pointer(self.word(place)), 0, self.word(value)),
            Barrier { object } => self.runtime.barrier(self.cell(object)),
            RecordBarrier { record } => self.runtime.barrier(self.record(record)),
            ElementBarrier { array, elements, index, value } => {
                self.element_barrier(self.cell(array), Some(self.element(elements, index)), value)
            }
            StoreField { field, record, value } if self.is_fast() => {
                emit.store_data(self.record(record), field_offset(field), self.word(value))
            }
            StoreSlot { slot, object, value, .. } => {
                emit.store_data(self.cell(object), slot_offset(slot as usize), self.word(value))
            }
            StoreCached { ref name, ref ways, object, value, .. } => self.store_cached(name, ways, object, value),
            StoreExpected { ref name, slot, object, has_layout, value, .. } => {
                self.store_expected(name, slot, object, has_layout, value)
            }
            StorePrivate { object, name, value, .. } => _ = self.store_private(object, name, value),
            StoreElement { array, elements, index, value } => {
                self.store_element(self.cell(array), self.element(elements, index), value)
            }
            PutElement { array, index, value, .. } => self.put_element(array, index, value),
            StoreInteger { element, data, index, integer: stored }
            | StoreFloat { element, data, index, number: stored } => {
                self.store_typed(element_type(element), data, index, stored)
            }
            FloatStore { ref element, array, index, number } => {
                self.store_numbers(element, array, index, &[self.double(number)])
            }
            VectorStore { ref element, array, index, vector } => {
                self.store_numbers(element, array, index, &self.lanes(vector))
            }
            _ => _ = self.generic(view),
        }
    }

    fn is_fast(&self) -> bool {
        self.mode == Mode::Fast
    }

    /// What a call has given, after leaving the function if the op has thrown and nothing there catches it.
    fn checked(&self, result: Word<'l>) -> Word<'l> {
        self.unwind.check(self.op, result)
    }

    /// Has the runtime do the op's work.
    fn ask(&self, function: RuntimeFn, arguments: &[Any<'l>]) -> Word<'l> {
        self.checked(self.runtime.call(function, arguments))
    }

    /// The runtime's function that the op's row names.
    fn runtime_function(&self) -> RuntimeFn {
        let info = self.op.opcode(self.ir).info();
        info.runtime.unwrap_or_else(|| panic!("a pass should have replaced `{}`", info.name))
    }

    /// An operand that is a value, an integer or a truth.
    fn word(&self, operand: Value) -> Word<'l> {
        self.values.get(operand).into_int_value()
    }

    fn double(&self, operand: Value) -> Double<'l> {
        self.values.get(operand).into_float_value()
    }

    fn pointer(&self, operand: Value) -> Pointer<'l> {
        self.values.get(operand).into_pointer_value()
    }

    /// The cell of an operand that is known to be an object.
    fn cell(&self, operand: Value) -> Pointer<'l> {
        self.emit.cell(self.word(operand))
    }

    /// The cell of an operand that is known to be a record.
    fn record(&self, operand: Value) -> Pointer<'l> {
        self.emit.untagged(self.word(operand), TAG_INTERNAL)
    }

    /// What an operand probably is, if it is neither `undefined` nor `null`.
    fn prediction(&self, operand: Value) -> Prediction {
        operand.prediction(self.ir).non_null().clone()
    }

    fn is_certainly_number(&self, operand: Value) -> bool {
        operand.is_from(self.ir, Opcode::BoxNumber)
    }

    /// Stores an operand at an address within an object, after the write barrier if it needs one.
    fn store_into(&self, cell: Pointer<'l>, address: Pointer<'l>, operand: Value) {
        if may_change_references(self.ir, operand) {
            self.runtime.barrier(cell);
        }
        self.emit.store_data(address, 0, self.word(operand));
    }
}
