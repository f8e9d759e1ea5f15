//! The elements of arrays and strings, and iteration over arrays.

use tsir_runtime::internal::abi::layout::context::{
    ARRAY_ITERATION_INTACT, PROTOTYPES_HAVE_NO_ELEMENTS, SPECIES_INTACT,
};

use super::copier::Copier;
use super::values::Fact;
use crate::code::{Function, Inst, Prediction, ValueId};
use crate::dialect::Opcode::*;

/// Whether the function has a `new Array(length)` that is not followed by `.fill`.
pub(super) fn makes_holes(function: &Function) -> bool {
    let definitions = function.definitions();
    let fills = function.insts().filter(|inst| inst.opcode == GetProperty && inst.text(0).is("fill"));
    let filled: Vec<_> = fills.map(|fill| Function::origin(&definitions, fill.operands[0])).collect();
    function.insts().any(|inst| {
        matches!(inst.opcode, Call | Construct) && inst.text(0).is("Array") && !filled.contains(&inst.value())
    })
}

impl Copier<'_> {
    /// One of the model's values, checked to be a plain array, if it probably is one.
    pub fn array(&mut self, array: ValueId) -> Option<ValueId> {
        let Prediction::Array(_) = self.prediction(array) else { return None };
        let array = self.value(array);
        Some(self.check(CheckArray, [], &[array]))
    }

    /// One of the model's values, checked to be a string, if it probably is one.
    pub fn string(&mut self, string: ValueId) -> Option<ValueId> {
        let value = self.value(string);
        (self.prediction(string) == Prediction::String).then(|| self.check(CheckString, [], &[value]))
    }

    /// Checks that a missing element is not inherited, so that it reads as `undefined` and can be added.
    pub fn check_no_inherited_elements(&mut self) {
        self.check(CheckFlag, [i64::from(PROTOTYPES_HAVE_NO_ELEMENTS).into()], &[]);
    }

    /// The code unit at an index, which is checked to be in range.
    pub fn code_unit(&mut self, string: ValueId, index: ValueId) -> ValueId {
        let operands = [self.integer(index), self.op(StringLength, &[string])];
        let index = self.check(CheckIndex, [], &operands);
        self.op(CodeUnit, &[string, index])
    }

    pub fn unit_string(&mut self, unit: ValueId) -> ValueId {
        let string = self.op(UnitString, &[unit]);
        self.with_fact(string, Fact::Unit(unit))
    }

    /// The element at an unboxed index of a plain array, checked to be there.
    fn present_element(&mut self, array: ValueId, index: ValueId) -> ValueId {
        let (length, elements) = (self.op(Length, &[array]), self.op(Elements, &[array]));
        let index = self.check(CheckIndex, [], &[index, length]);
        self.op(LoadElement, &[elements, index])
    }

    fn present(&mut self, value: ValueId) -> ValueId {
        let value = self.check(CheckPresent, [], &[value]);
        self.with_fact(value, Fact::Present)
    }

    pub fn runs_builtin_loop(&mut self, inst: &Inst) -> Option<ValueId> {
        let [method, array, callback] = inst.operands[..] else { return None };
        let Fact::Builtin(path) = self.fact(method)? else { return None };
        (path == format!("Array.prototype.{}", inst.text(0))).then(|| self.array(array))??;
        self.check(CheckFlag, [i64::from(SPECIES_INTACT).into()], &[]);
        if matches!(self.fact(callback), Some(Fact::Function(_))) {
            return Some(self.boolean(true));
        }
        let callback = self.value(callback);
        let is_function = self.emit(HasType, ["function".into()], &[callback]);
        Some(self.boxed_truth(is_function))
    }

    /// An array that the program has not seen is plain.
    pub fn append(&mut self, inst: &Inst) -> Option<ValueId> {
        let operands = [self.value(inst.operands[0]), self.stored(inst.operands[1])];
        self.op(Push, &operands);
        Some(operands[0])
    }

    pub fn get_element(&mut self, inst: &Inst) -> Option<ValueId> {
        let [object, key] = inst.operands[..] else { return None };
        let may_be_missing = inst.opcode == GetElement && self.frame.model.numbers.is_tested(inst.value());
        let element = match self.prediction(object) {
            _ if !self.is_number(key) => return None,
            Prediction::Array(element) => element,
            _ if may_be_missing => return None,
            _ => {
                let unit = self.string(object).map(|string| self.code_unit(string, key))?;
                return Some(self.unit_string(unit));
            }
        };
        let holds_numbers = *element == Prediction::Number && !self.survey.has_holes && !may_be_missing;
        let (array, index) = (self.value(object), self.integer(key));
        let array = self.check(if holds_numbers { CheckNumberArray } else { CheckArray }, [], &[array]);
        if may_be_missing {
            let (length, elements) = (self.op(Length, &[array]), self.op(Elements, &[array]));
            self.check_no_inherited_elements();
            return Some(self.op(ReadElement, &[elements, index, length]));
        }
        let value = self.present_element(array, index);
        if !holds_numbers {
            return Some(self.present(value));
        }
        let float = self.op(Unbox, &[value]);
        Some(self.boxed(float))
    }

    /// One of the model's values, checked to be a number if it probably is one, so that storing it takes no barrier.
    pub fn stored(&mut self, value: ValueId) -> ValueId {
        if !self.is_number(value) || matches!(self.fact(value), Some(Fact::Number(_))) {
            return self.value(value);
        }
        let float = self.float(value);
        self.boxed(float)
    }

    pub fn set_element(&mut self, inst: &Inst) -> Option<ValueId> {
        let [object, key, value] = inst.operands[..] else { return None };
        let array = self.is_number(key).then(|| self.array(object))??;
        let operands = [array, self.integer(key), self.stored(value)];
        self.check_no_inherited_elements();
        Some(self.check(PutElement, [], &operands))
    }

    pub fn iterate(&mut self, inst: &Inst) -> Option<ValueId> {
        let first = inst.operands[0];
        let walks_array =
            inst.operands.get(1).is_some_and(|&method| matches!(self.fact(method), Some(Fact::Constant(Empty))));
        match inst.opcode {
            IterationMethod => {
                self.array(first)?;
                self.check(CheckFlag, [i64::from(ARRAY_ITERATION_INTACT).into()], &[]);
                Some(self.constant(Empty))
            }
            IterationSource => walks_array.then(|| self.value(first)),
            IterationCursor => walks_array.then(|| self.number(0.0)),
            IterationAdvance if self.is_number(first) => {
                let operands = [self.float(first), self.float_constant(1.0)];
                Some(self.apply(FloatAdd, &operands))
            }
            IterationClose if self.is_number(inst.operands[1]) => {
                Some(self.float(inst.operands[1])).map(|cursor| self.boxed(cursor))
            }
            // A constant cursor is a pattern's, which most likely names no more elements than there are.
            IterationStep if self.known_integer(inst.operands[1]).is_some() => {
                let (array, index) = (self.array(first)?, self.integer(inst.operands[1]));
                let value = self.present_element(array, index);
                Some(self.present(value))
            }
            IterationStep if self.is_number(inst.operands[1]) => {
                let (array, index) = (self.array(first)?, self.integer(inst.operands[1]));
                self.check_no_inherited_elements();
                let (length, elements) = (self.op(Length, &[array]), self.op(Elements, &[array]));
                let operands = [
                    self.op(IntLess, &[index, length]),
                    self.op(ReadElement, &[elements, index, length]),
                    self.constant(Empty),
                ];
                let step = self.op(Select, &operands);
                Some(self.with_fact(step, Fact::Step(operands[0])))
            }
            _ => None,
        }
    }
}
