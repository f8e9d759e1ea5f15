//! The elements of typed arrays.
//!
//! The `low` ops come after guards, and are bare loads and stores. The `machine` ops may be given anything, so each
//! tests its operands inline, and leaves to the runtime all that is not an element of the class that it expects.

use inkwell::IntPredicate::ULT;
use inkwell::types::BasicTypeEnum;
use inkwell::values::InstructionOpcode::{BitCast, FAdd, FPExt, FPTrunc, SIToFP, UIToFP};
use tsir::internal::abi::bits::UNDEFINED;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{context, kind, typed_array};
use tsir::internal::prelude::*;
use tsir::internal::{ElementType, LANES, Text, View};

use super::OpLowering;
use crate::emitter::{Any, Double, Label, Pointer, Word};

fn is_float(element: ElementType) -> bool {
    matches!(element, ElementType::Float32 | ElementType::Float64)
}

fn is_signed(element: ElementType) -> bool {
    element.range().is_some_and(|(least, _)| least < 0)
}

impl<'l> OpLowering<'_, 'l> {
    fn stored_type(&self, element: ElementType) -> BasicTypeEnum<'l> {
        let llvm = self.emit.llvm;
        match (element, element.size()) {
            (ElementType::Float64, _) => llvm.f64_type().into(),
            (ElementType::Float32, _) => llvm.f32_type().into(),
            (_, 1) => llvm.i8_type().into(),
            (_, 2) => llvm.i16_type().into(),
            _ => llvm.i32_type().into(),
        }
    }

    /// What has been loaded from elements, as a double or a vector of them.
    fn decode(&self, element: ElementType, loaded: Any<'l>) -> Any<'l> {
        let emit = self.emit;
        let ty = if loaded.is_vector_value() { emit.vector_type() } else { emit.double_type() };
        match element {
            ElementType::Float64 => emit.canonicalize_nans(loaded),
            ElementType::Float32 => emit.canonicalize_nans(emit.cast(FPExt, loaded, ty)),
            _ => emit.cast(if is_signed(element) { SIToFP } else { UIToFP }, loaded, ty),
        }
    }

    /// What to store for a double or, in an array of integers, for a word.
    fn encode(&self, element: ElementType, stored: Any<'l>) -> Any<'l> {
        let ty = self.stored_type(element);
        match element {
            ElementType::Float64 => stored,
            ElementType::Float32 => self.emit.cast(FPTrunc, stored, ty),
            _ => self.emit.narrow(stored.into_int_value(), ty.into_int_type()).into(),
        }
    }

    fn typed_element(&self, element: ElementType, data: Value, index: Value) -> Pointer<'l> {
        self.emit.index(self.pointer(data), self.stored_type(element), self.word(index))
    }

    fn load_typed(&self, element: ElementType, data: Value, index: Value) -> Any<'l> {
        self.emit.load_as(self.stored_type(element), self.typed_element(element, data, index), 0)
    }

    pub(super) fn load_integer(&self, element: ElementType, data: Value, index: Value) -> Word<'l> {
        self.emit.extend(self.load_typed(element, data, index).into_int_value(), is_signed(element))
    }

    pub(super) fn load_float(&self, element: ElementType, data: Value, index: Value) -> Any<'l> {
        self.decode(element, self.load_typed(element, data, index))
    }

    pub(super) fn store_typed(&self, element: ElementType, data: Value, index: Value, stored: Value) {
        self.emit.store_data(
            self.typed_element(element, data, index),
            0,
            self.encode(element, self.values.get(stored)),
        );
    }

    /// An element, or `undefined` for an index out of range.
    pub(super) fn read_typed(&self, element: ElementType, data: Value, index: Value, length: Value) -> Word<'l> {
        let emit = self.emit;
        let in_range = |missing| {
            emit.require(emit.compare(ULT, self.word(index), self.word(length)), missing);
            emit.bits_of(self.load_float(element, data, index).into_float_value())
        };
        emit.first_of(&[&in_range], || emit.word(UNDEFINED))
    }

    /// An element's bytes in the opposite order.
    fn swap_bytes(&self, element: ElementType, stored: Any<'l>) -> Any<'l> {
        let emit = self.emit;
        let ty =
            [emit.llvm.i16_type(), emit.llvm.i32_type(), emit.llvm.i64_type()][element.size().ilog2() as usize - 1];
        let swapped = emit.intrinsic("llvm.bswap", &[ty.into()], &[emit.cast(BitCast, stored, ty)]);
        emit.cast(BitCast, swapped, self.stored_type(element))
    }

    /// The number that some bytes of a `DataView` are, as a value.
    pub(super) fn load_unaligned(&self, element: ElementType, address: Pointer<'l>, swaps: bool) -> Word<'l> {
        let loaded = self.emit.load_aligned(self.stored_type(element), address, 1);
        let ordered = if swaps { self.swap_bytes(element, loaded) } else { loaded };
        self.emit.bits_of(self.decode(element, ordered).into_float_value())
    }

    pub(super) fn store_unaligned(&self, element: ElementType, address: Pointer<'l>, number: Double<'l>, swaps: bool) {
        let stored = self.encode(element, if is_float(element) { number.into() } else { self.truncate(number).into() });
        self.emit.store_unaligned(address, if swaps { self.swap_bytes(element, stored) } else { stored });
    }

    /// The type of element that a `machine` op names, if it is to have a fast path.
    fn inline_element_type(&self, class: &Text) -> Option<ElementType> {
        class.element_type().filter(|&element| self.is_fast() && (is_float(element) || element.range().is_some()))
    }

    /// The address of so many elements, if the array is a plain one of this type and has them all.
    fn require_elements(
        &self,
        element: ElementType,
        array: Value,
        index: Value,
        count: usize,
        other: Label<'l>,
    ) -> Pointer<'l> {
        let emit = self.emit;
        let cell = emit.require_kind(self.word(array), kind::TYPED_ARRAY + element as u8, other);
        emit.require(self.runtime.flag(context::TYPED_ARRAYS_INTACT), other);
        let index = match index.definition(self.ir) {
            Some(View::ToFloat { integer }) => self.word(integer),
            _ => {
                let (integer, is_exact) = emit.exact_integer(self.double(index), emit.llvm.i64_type());
                emit.require(is_exact, other);
                integer
            }
        };
        // With the length shortened so, one unsigned comparison covers a negative index and the last element too.
        let shortened = [emit.load_u32(cell, typed_array::LENGTH).into(), emit.u64(count as u64 - 1)];
        let starts = emit.intrinsic("llvm.usub.sat", &[emit.word_type()], &shortened).into_int_value();
        emit.require(emit.compare(ULT, index, starts), other);
        emit.index(emit.load_pointer(cell, typed_array::DATA), self.stored_type(element), index)
    }

    /// The arguments by which the runtime knows the element that is so many lanes after an index.
    fn element_for_runtime(&self, array: Value, index: Value, lane: usize) -> [Any<'l>; 2] {
        let index = self.values.get(index);
        let index = if lane == 0 { index } else { self.emit.binary(FAdd, index, self.emit.double(lane as f64)) };
        [self.values.get(array), index]
    }

    fn load_slowly(&self, array: Value, index: Value, lane: usize) -> Any<'l> {
        self.runtime.call_any(RuntimeFn::LoadNumberElement, &self.element_for_runtime(array, index, lane))
    }

    pub(super) fn load_number(&self, class: &Text, array: Value, index: Value) -> Any<'l> {
        let slow = || self.load_slowly(array, index, 0);
        let Some(element) = self.inline_element_type(class) else { return slow() };
        let fast = |other| {
            let address = self.require_elements(element, array, index, 1, other);
            self.decode(element, self.emit.load_as(self.stored_type(element), address, 0))
        };
        self.emit.with_slow_path(fast, slow)
    }

    pub(super) fn load_vector(&self, class: &Text, array: Value, index: Value) -> Any<'l> {
        let emit = self.emit;
        let slow = || emit.vector(std::array::from_fn(|lane| self.load_slowly(array, index, lane).into_float_value()));
        let Some(element) = self.inline_element_type(class) else { return slow() };
        let ty = match self.stored_type(element) {
            BasicTypeEnum::FloatType(float) => float.vec_type(LANES as u32),
            integer => integer.into_int_type().vec_type(LANES as u32),
        };
        let fast = |other| {
            let address = self.require_elements(element, array, index, LANES, other);
            self.decode(element, emit.load_aligned(ty, address, element.size() as u32))
        };
        emit.with_slow_path(fast, slow)
    }

    /// Stores one number, or a vector's lanes, from an index on. LLVM joins adjacent stores again.
    pub(super) fn store_numbers(&self, class: &Text, array: Value, index: Value, numbers: &[Double<'l>]) {
        let emit = self.emit;
        let slow = || {
            for (lane, &number) in numbers.iter().enumerate() {
                let [array, index] = self.element_for_runtime(array, index, lane);
                self.runtime.call(RuntimeFn::StoreNumberElement, &[array, index, number.into()]);
            }
        };
        // Clamping rounds to the nearest, which truncating does not do.
        let Some(element) = self.inline_element_type(class).filter(|&it| it != ElementType::Uint8Clamped) else {
            return slow();
        };
        let other = emit.new_label();
        let after = emit.next_label();
        let address = self.require_elements(element, array, index, numbers.len(), other);
        for (lane, &number) in numbers.iter().enumerate() {
            let stored = if is_float(element) { number.into() } else { self.truncate(number).into() };
            emit.store(address, (lane * element.size()) as u32, self.encode(element, stored));
        }
        emit.jump(after);
        emit.position_at(other);
        slow();
        emit.jump(after);
        emit.position_at(after);
    }
}
