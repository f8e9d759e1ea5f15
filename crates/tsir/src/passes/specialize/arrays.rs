//! The elements of arrays and strings, and iteration over arrays.

use tsir_runtime::internal::abi::layout::context::{ARRAY_ITERATION_INTACT, PROTOTYPES_HAVE_NO_ELEMENTS};

use super::copier::Copier;
use super::values::Fact;
use crate::code::{Function, Inst, Prediction, ValueId};
use crate::dialect::Opcode::*;

/// Whether the function has a `new Array(length)` that is not followed by `.fill`.
pub(super) fn makes_holes(function: &Function) -> bool {
    let definitions = function.definitions();
    let source =
        |value: &ValueId| definitions[value.index()].filter(|inst| inst.opcode == Predict).map(|inst| inst.operands[0]);
    let origin = |value: ValueId| std::iter::successors(Some(value), source).last();
    let fills = function.insts().filter(|inst| inst.opcode == GetProperty && inst.text(0).is("fill"));
    let filled: Vec<_> = fills.filter_map(|fill| origin(fill.operands[0])).collect();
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

    pub fn get_element(&mut self, inst: &Inst) -> Option<ValueId> {
        let [object, key] = inst.operands[..] else { return None };
        let may_be_missing = self.frame.model.numbers.is_tested(inst.value());
        let element = match self.prediction(object) {
            _ if !self.is_number(key) => return None,
            Prediction::Array(element) => element,
            _ if may_be_missing => return None,
            _ => {
                let unit = self.string(object).map(|string| self.code_unit(string, key))?;
                return Some(self.op(UnitString, &[unit]));
            }
        };
        let holds_numbers = *element == Prediction::Number && !self.survey.has_holes && !may_be_missing;
        let (array, index) = (self.value(object), self.integer(key));
        let array = self.check(if holds_numbers { CheckNumberArray } else { CheckArray }, [], &[array]);
        let (length, elements) = (self.op(Length, &[array]), self.op(Elements, &[array]));
        if may_be_missing {
            self.check_no_inherited_elements();
            return Some(self.op(ReadElement, &[elements, index, length]));
        }
        let index = self.check(CheckIndex, [], &[index, length]);
        let value = self.op(LoadElement, &[elements, index]);
        if !holds_numbers {
            return Some(self.check(CheckPresent, [], &[value]));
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
                let operands = [self.float(first), self.emit(Float, [1.0.into()], &[])];
                Some(self.apply(FloatAdd, &operands))
            }
            IterationClose if self.is_number(inst.operands[1]) => {
                Some(self.float(inst.operands[1])).map(|cursor| self.boxed(cursor))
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
