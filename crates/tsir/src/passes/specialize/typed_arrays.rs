//! The elements and lengths of typed arrays.

use tsir_runtime::internal::abi::layout::context::TYPED_ARRAYS_INTACT;

use super::copier::Copier;
use crate::data::{ElementType, Prediction};
use crate::dialect::View::*;
use crate::ir::prelude::*;

fn is_float(element: ElementType) -> bool {
    matches!(element, ElementType::Float32 | ElementType::Float64)
}

impl Copier<'_> {
    /// The type of element of a probable typed array, if fast code can load and store it.
    fn element_type(&self, array: Value) -> Option<ElementType> {
        let Prediction::TypedArray(element) = self.prediction(array) else { return None };
        (is_float(element) || element.range().is_some()).then_some(element)
    }

    /// One of the model's values, checked to be a plain typed array, and its length.
    pub fn typed_array(&mut self, own: Value, element: ElementType) -> (Value, Value) {
        self.check_flag(TYPED_ARRAYS_INTACT);
        let array = self.value(own);
        let array = self.guard(|exit| CheckTypedArray { element: element as i64, array, exit });
        (array, self.emit(TypedLength { array }))
    }

    /// Where the elements are, and an index that is checked to be in range.
    fn typed_place(&mut self, object: Value, key: Value, element: ElementType) -> (Value, Value) {
        let (array, length) = self.typed_array(object, element);
        let index = self.integer(key);
        (self.emit(TypedData { array }), self.guard(|exit| CheckIndex { index, length, exit }))
    }

    pub fn get_typed(&mut self, object: Value, key: Value, may_be_missing: bool) -> Option<Value> {
        let ty = self.element_type(object).filter(|_| self.may_be_index(key))?;
        let element = ty as i64;
        if may_be_missing {
            let (array, length) = self.typed_array(object, ty);
            let index = self.integer(key);
            let data = self.emit(TypedData { array });
            return Some(self.emit(ReadTyped { element, data, index, length }));
        }
        let (data, index) = self.typed_place(object, key, ty);
        Some(if is_float(ty) {
            let float = self.emit(LoadFloat { element, data, index });
            self.boxed(float)
        } else {
            let integer = self.emit(LoadInteger { element, data, index });
            self.boxed_integer(integer)
        })
    }

    pub fn set_typed(&mut self, object: Value, key: Value, value: Value) -> Option<Value> {
        let ty = self.element_type(object).filter(|_| self.may_be_index(key) && self.may_be_number(value))?;
        let number = self.float(value);
        let (data, index) = self.typed_place(object, key, ty);
        let element = ty as i64;
        if is_float(ty) {
            return Some(self.emit(StoreFloat { element, data, index, number }));
        }
        let integer = self.emit(if ty == ElementType::Uint8Clamped { Clamp { number } } else { Truncate { number } });
        Some(self.emit(StoreInteger { element, data, index, integer }))
    }
}
