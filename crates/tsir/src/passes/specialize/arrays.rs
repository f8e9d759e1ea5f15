//! The elements of arrays and strings, and iteration over arrays.

use tsir_runtime::internal::abi::feedback::ValueKinds;
use tsir_runtime::internal::abi::layout::context::{
    ARRAY_ITERATION_INTACT, PROTOTYPES_HAVE_NO_ELEMENTS, SPECIES_INTACT,
};

use super::copier::Copier;
use super::values::Fact;
use crate::data::{Prediction, Text};
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::ir::prelude::*;

impl Copier<'_> {
    /// One of the model's values, checked to be an array that can be read as a plain one, if it probably is one.
    pub fn array(&mut self, own: Value) -> Option<Value> {
        let Prediction::Array(_) = self.prediction(own) else { return None };
        let has_been_frozen = self.seen_kinds(own).map(|kinds| kinds.has(ValueKinds::FROZEN_ARRAY));
        if !has_been_frozen.unwrap_or_else(|| self.facts.has_frozen_arrays()) {
            return self.writable_array(own);
        }
        let array = self.value(own);
        Some(self.guard(|exit| CheckPristineArray { array, exit }))
    }

    /// The same, checked to be plain.
    pub fn writable_array(&mut self, own: Value) -> Option<Value> {
        let Prediction::Array(_) = self.prediction(own) else { return None };
        let array = (!self.has_been(own, ValueKinds::FROZEN_ARRAY)).then(|| self.value(own))?;
        Some(self.guard(|exit| CheckArray { array, exit }))
    }

    /// Whether one of the model's values is probably an integer, given that it is the key of an array or a string.
    pub fn is_index(&self, key: Value) -> bool {
        !self.has_been(key, ValueKinds::FLOAT) && (self.is_number(key) || self.prediction(key) == Prediction::Number)
    }

    /// Whether nothing speaks against one of the model's values being an integer.
    pub fn may_be_index(&mut self, key: Value) -> bool {
        !self.has_been(key, ValueKinds::FLOAT) && self.may_be_number(key)
    }

    /// One of the model's values, checked to be a string, if it probably is one.
    pub fn string(&mut self, own: Value) -> Option<Value> {
        (self.prediction(own) == Prediction::String).then(|| self.check_string(own))
    }

    /// One of the model's values, checked to be a string.
    pub fn check_string(&mut self, own: Value) -> Value {
        let string = self.value(own);
        self.guard(|exit| CheckString { string, exit })
    }

    /// Checks that a missing element is not inherited, so that it reads as `undefined` and can be added.
    pub fn check_no_inherited_elements(&mut self) {
        self.check_flag(PROTOTYPES_HAVE_NO_ELEMENTS);
    }

    /// The code unit at an index, which is checked to be in range.
    pub fn code_unit(&mut self, string: Value, own_index: Value) -> Value {
        let index = self.integer(own_index);
        let length = self.emit(StringLength { string });
        let index = self.guard(|exit| CheckIndex { index, length, exit });
        self.emit(CodeUnit { string, index })
    }

    pub fn unit_string(&mut self, unit: Value) -> Value {
        let string = self.emit(UnitString { unit });
        self.with_fact(string, Fact::Unit(unit))
    }

    /// What a plain array has at an unboxed index that is checked to be in range. It may be a hole.
    fn element_in_range(&mut self, array: Value, index: Value) -> Value {
        let length = self.emit(Length { array });
        let elements = self.emit(Elements { array });
        let index = self.guard(|exit| CheckIndex { index, length, exit });
        self.emit(LoadElement { elements, index })
    }

    /// A plain array's element at an unboxed index or else `undefined`, and the array's length.
    fn element_or_undefined(&mut self, array: Value, index: Value) -> (Value, Value) {
        self.check_no_inherited_elements();
        let length = self.emit(Length { array });
        let elements = self.emit(Elements { array });
        (self.emit(ReadElement { elements, index, length }), length)
    }

    fn present(&mut self, value: Value) -> Value {
        let value = self.guard(|exit| CheckPresent { value, exit });
        self.with_fact(value, Fact::Present)
    }

    pub fn runs_builtin_loop(&mut self, name: &Text, method: Value, array: Value, callback: Value) -> Option<Value> {
        let Fact::Builtin(path) = self.fact(method)? else { return None };
        (path == format!("Array.prototype.{name}")).then(|| self.array(array))??;
        self.check_flag(SPECIES_INTACT);
        if matches!(self.fact(callback), Some(Fact::Function(_))) {
            return Some(self.boolean(true));
        }
        let value = self.value(callback);
        let is_function = self.emit(HasType { name: "function".into(), value });
        Some(self.boxed_truth(is_function))
    }

    /// An array that the program has not seen is plain.
    pub fn append(&mut self, array: Value, value: Value) -> Value {
        let array = self.value(array);
        let value = self.stored(value);
        self.emit(Push { array, value });
        array
    }

    pub fn get_element(&mut self, object: Value, key: Value, may_be_missing: bool) -> Option<Value> {
        let element = match self.prediction(object) {
            _ if !self.is_index(key) => return None,
            Prediction::Array(element) => element,
            _ if may_be_missing || self.is_untyped() => return None,
            _ => {
                let unit = self.string(object).map(|string| self.code_unit(string, key))?;
                return Some(self.unit_string(unit));
            }
        };
        let is_typed_so =
            *element == Prediction::Number && !self.frame.model.is_package && !self.facts.has_mixed_arrays();
        let holds_numbers = !may_be_missing
            && match self.seen().zip(self.seen_kinds(object)) {
                Some((_, ValueKinds::NUMBER_ARRAY)) => true,
                Some((seen, kinds)) => {
                    is_typed_so && kinds.is_only(ValueKinds::PLAIN_ARRAY) && seen.result.is_only(ValueKinds::NUMBER)
                }
                None => is_typed_so,
            };
        let index = self.integer(key);
        let array = if holds_numbers {
            let array = self.value(object);
            self.guard(|exit| CheckNumberArray { array, exit })
        } else {
            self.array(object)?
        };
        if may_be_missing {
            return Some(self.element_or_undefined(array, index).0);
        }
        let value = self.element_in_range(array, index);
        Some(if holds_numbers { self.known_number(value) } else { self.present(value) })
    }

    /// One of the model's values, checked to be a number if it probably is one, so that storing it takes no barrier.
    pub fn stored(&mut self, value: Value) -> Value {
        if !self.is_number(value) || matches!(self.fact(value), Some(Fact::Number(_))) {
            return self.value(value);
        }
        let float = self.float(value);
        self.boxed(float)
    }

    pub fn set_element(&mut self, object: Value, key: Value, value: Value) -> Option<Value> {
        let array = (self.is_index(key) && !self.is_untyped()).then(|| self.writable_array(object))??;
        let index = self.integer(key);
        let value = self.stored(value);
        self.check_no_inherited_elements();
        Some(self.guard(|exit| PutElement { array, index, value, exit }))
    }

    /// An iteration that walks an array has `empty` as its method, the array as its source, and an index as its cursor.
    pub fn iterate(&mut self, view: &View) -> Option<Value> {
        let walks_array =
            |this: &mut Self, method: Value| matches!(this.fact(method), Some(Fact::Constant(Opcode::Empty)));
        match *view {
            IterationMethod { iterable, .. } => {
                self.array(iterable)?;
                self.check_flag(ARRAY_ITERATION_INTACT);
                Some(self.constant(Opcode::Empty))
            }
            IterationSource { iterable, method } => walks_array(self, method).then(|| self.value(iterable)),
            IterationCursor { method, .. } => walks_array(self, method).then(|| self.number(0.0)),
            IterationAdvance { cursor } if self.is_number(cursor) => {
                let operands = [self.float(cursor), self.float_constant(1.0)];
                Some(self.apply(Opcode::FloatAdd, &operands))
            }
            IterationClose { cursor, .. } if self.is_number(cursor) => {
                let cursor = self.float(cursor);
                Some(self.boxed(cursor))
            }
            IterationStep { source, cursor } if self.is_number(cursor) => {
                let array = self.array(source)?;
                let index = self.integer(cursor);
                // A constant cursor is a pattern's, which most likely names no more elements than there are.
                let has_missed = self.seen().is_some_and(|it| it.result.has(ValueKinds::EMPTY | ValueKinds::NULLISH));
                if self.known_integer(cursor).is_some() && !has_missed {
                    let value = self.element_in_range(array, index);
                    return Some(self.present(value));
                }
                let (then, length) = self.element_or_undefined(array, index);
                let truth = self.emit(IntLess { left: index, right: length });
                let otherwise = self.constant(Opcode::Empty);
                let step = self.emit(Select { truth, then, otherwise });
                Some(self.with_fact(step, Fact::Step(truth)))
            }
            _ => None,
        }
    }
}
