//! The built-in methods that have their usual case inline at any call of their name, with no prediction and no guard.

use inkwell::IntPredicate::ULT;
use tsir::internal::abi::bits::{FALSE, TAG_OBJECT, TAG_STRING, TRUE, UNDEFINED};
use tsir::internal::abi::data::WatchedBuiltin;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{context, kind, typed_array};
use tsir::internal::prelude::*;
use tsir::internal::{ElementType, Opcode, Text, View};

use super::OpLowering;
use crate::emitter::{Label, Path, Pointer, Word, field};

impl<'l> OpLowering<'_, 'l> {
    /// The result of a call, if it names such a method. `call` makes it in the ordinary way.
    pub(super) fn call_builtin(
        &self,
        callee: Value,
        this: Value,
        arguments: &[Value],
        call: impl FnOnce() -> Word<'l>,
    ) -> Option<Word<'l>> {
        let emit = self.emit;
        let (View::GetProperty { name, .. } | View::LoadCached { name, .. } | View::CheckBuiltin { name, .. }) =
            callee.underlying(self.ir).definition(self.ir)?
        else {
            return None;
        };
        let as_number = |integer| emit.bits_of(emit.integer_to_double(integer));
        let require_extensible = |other| {
            emit.require_kinds(self.word(this), kind::NUMBER_ARRAY..=kind::VALUE_ARRAY, other);
            emit.require(self.runtime.flag(context::PROTOTYPES_HAVE_NO_ELEMENTS), other);
        };
        let require_builtin = |value: Value, holder: &str, name: &Text, other| {
            let original = emit.load(self.tables.builtin(&holder.into(), name), field!(WatchedBuiltin, value));
            emit.require(emit.equal(self.word(value), original), other);
        };
        let is_own = |enumeration, object, other| {
            self.enumerated_value(enumeration, object, other);
            emit.word(TRUE)
        };
        let (holder, path): (&str, Path) = match (name.to_string().as_str(), arguments) {
            // A `for...in` often starts by asking whether its key is an own one.
            ("hasOwnProperty", &[key]) if let Some(enumeration) = self.enumeration_of(key) => {
                ("Object.prototype", &move |other| is_own(enumeration, this, other))
            }
            ("hasOwn", &[object, key]) if let Some(enumeration) = self.enumeration_of(key) => {
                ("Object", &move |other| is_own(enumeration, object, other))
            }
            ("call", &[object, key]) if let Some(enumeration) = self.enumeration_of(key) => {
                ("Function.prototype", &move |other| {
                    require_builtin(this, "Object.prototype", &"hasOwnProperty".into(), other);
                    is_own(enumeration, object, other)
                })
            }
            ("push", &[value]) => ("Array.prototype", &move |other| {
                require_extensible(other);
                as_number(self.push(this, value))
            }),
            ("pop", []) => ("Array.prototype", &move |other| {
                require_extensible(other);
                self.pop(this)
            }),
            ("charCodeAt", &[index]) => ("String.prototype", &move |other| {
                let string = self.word(this);
                emit.require(emit.has_tag(string, TAG_STRING), other);
                as_number(self.code_unit(string, self.require_index(index, || emit.string_length(string), other)))
            }),
            ("isArray", &[value]) => ("Array", &move |other| self.is_array(self.word(value), other)),
            ("call", [receiver, rest @ ..]) => ("Function.prototype", &move |other| {
                let cell = emit.require_kind(self.word(this), kind::FUNCTION, other);
                self.enter(cell, self.word(this), self.word(*receiver), emit.word(UNDEFINED), rest)
            }),
            ("apply", &[receiver, list]) => ("Function.prototype", &move |_| {
                self.ask(RuntimeFn::Apply, &[this, receiver, list].map(|operand| self.values.get(operand)))
            }),
            (name, _) => {
                let access = self.view_access(name, arguments)?;
                ("DataView.prototype", &move |other| self.access_view(this, &access, other))
            }
        };
        let inline = |other| {
            require_builtin(callee, holder, &name, other);
            path(other)
        };
        Some(emit.first_of(&[&inline], call))
    }

    /// `Array.isArray`, for any value but a proxy or another object of the runtime's own kinds.
    fn is_array(&self, value: Word<'l>, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let of_object = |primitive| {
            emit.only_if(emit.has_tag(value, TAG_OBJECT), primitive);
            let kind = emit.kind(emit.cell(value));
            emit.require(emit.compare(ULT, kind, emit.word(kind::FIRST_PRIVATE.into())), other);
            let is_array = emit.is_between(kind, kind::NUMBER_ARRAY..=kind::OTHER_ARRAY);
            emit.select(is_array, emit.word(TRUE), emit.word(FALSE)).into_int_value()
        };
        emit.first_of(&[&of_object], || emit.word(FALSE))
    }

    /// What a call does, if it is of a method of `DataView` for numbers, and its order of bytes is a constant.
    fn view_access(&self, name: &str, arguments: &[Value]) -> Option<ViewAccess> {
        let (verb, class) = name.split_at_checked("get".len())?;
        let is_named = |it: &ElementType| it.constructor_name().strip_suffix("Array") == Some(class);
        let is_inline =
            |it: &ElementType| it.range().is_some() || matches!(it, ElementType::Float32 | ElementType::Float64);
        let element = ElementType::ALL.into_iter().find(is_named).filter(is_inline)?;
        let (offset, stored, order) = match (verb, arguments) {
            ("get", [offset, order @ ..]) => (*offset, None, order.first()),
            ("set", [offset, stored, order @ ..]) => (*offset, Some(*stored), order.first()),
            _ => return None,
        };
        let is_little_endian = match order.map_or(Some(Opcode::False), |order| order.source(self.ir))? {
            Opcode::True => true,
            Opcode::False => false,
            _ => return None,
        };
        Some(ViewAccess { element, offset, stored, is_little_endian })
    }

    fn access_view(&self, view: Value, access: &ViewAccess, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let address = self.require_view_bytes(view, access, other);
        let swaps = !access.is_little_endian && access.element.size() > 1;
        let Some(stored) = access.stored else { return self.load_unaligned(access.element, address, swaps) };
        emit.require(emit.fits_in_word(self.word(stored)), other);
        self.store_unaligned(access.element, address, emit.double_of_bits(self.word(stored)), swaps);
        emit.word(UNDEFINED)
    }

    fn require_view_bytes(&self, view: Value, access: &ViewAccess, other: Label<'l>) -> Pointer<'l> {
        let emit = self.emit;
        let cell = emit.require_kind(self.word(view), kind::DATA_VIEW, other);
        emit.require(self.runtime.flag(context::TYPED_ARRAYS_INTACT), other);
        let length = emit.load_u32(cell, typed_array::LENGTH);
        let offset = self.require_index(access.offset, || length, other);
        emit.require(emit.compare(ULT, emit.add(offset, emit.word(access.element.size() as u64 - 1)), length), other);
        emit.index(emit.load_pointer(cell, typed_array::DATA), emit.llvm.i8_type(), offset)
    }
}

struct ViewAccess {
    element: ElementType,
    offset: Value,
    /// `None` for a read.
    stored: Option<Value>,
    is_little_endian: bool,
}
