//! The elements and lengths of typed arrays.

use tsir_runtime::internal::abi::layout::context::TYPED_ARRAYS_INTACT;

use super::copier::Copier;
use crate::code::{Attr, ElementType, Inst, Prediction, ValueId};
use crate::dialect::Opcode::*;

fn attrs(element: ElementType) -> [Attr; 1] {
    [(element as i64).into()]
}

impl Copier<'_> {
    fn element_type(&mut self, array: ValueId) -> Option<ElementType> {
        if let Prediction::TypedArray(element) = self.prediction(array) { Some(element) } else { None }
    }

    /// One of the model's values, checked to be a plain typed array, and its length.
    fn typed_array(&mut self, array: ValueId, element: ElementType) -> (ValueId, ValueId) {
        self.check(CheckFlag, [i64::from(TYPED_ARRAYS_INTACT).into()], &[]);
        let array = self.value(array);
        let array = self.check(CheckTypedArray, attrs(element), &[array]);
        (array, self.op(TypedLength, &[array]))
    }

    /// Where the elements are, and an index that is checked to be in range.
    fn typed_place(&mut self, inst: &Inst, element: ElementType) -> [ValueId; 2] {
        let ((array, length), index) = (self.typed_array(inst.operands[0], element), self.integer(inst.operands[1]));
        [self.op(TypedData, &[array]), self.check(CheckIndex, [], &[index, length])]
    }

    pub fn typed_length(&mut self, inst: &Inst) -> Option<ValueId> {
        let element = self.element_type(inst.operands[0]).filter(|_| inst.text(0).is("length"))?;
        let length = self.typed_array(inst.operands[0], element).1;
        Some(self.boxed_integer(length))
    }

    pub fn get_typed(&mut self, inst: &Inst) -> Option<ValueId> {
        let element = self.element_type(inst.operands[0])?;
        let is_float = matches!(element, ElementType::Float32 | ElementType::Float64);

        if !self.is_number(inst.operands[1]) || !(is_float || element.range().is_some()) {
            return None;
        }
        let place = self.typed_place(inst, element);
        let loaded = self.emit(if is_float { LoadFloat } else { LoadInteger }, attrs(element), &place);
        Some(if is_float { self.boxed(loaded) } else { self.boxed_integer(loaded) })
    }

    pub fn set_typed(&mut self, inst: &Inst) -> Option<ValueId> {
        let element = self.element_type(inst.operands[0]).filter(|&it| it != ElementType::Uint8Clamped)?;
        let is_float = matches!(element, ElementType::Float32 | ElementType::Float64);
        if !self.is_number(inst.operands[1])
            || !self.is_number(inst.operands[2])
            || !(is_float || element.range().is_some())
        {
            return None;
        }
        let (float, [data, index]) = (self.float(inst.operands[2]), self.typed_place(inst, element));
        let value = if is_float { float } else { self.op(Truncate, &[float]) };
        Some(self.emit(if is_float { StoreFloat } else { StoreInteger }, attrs(element), &[data, index, value]))
    }
}
