//! Says which operations in loops stay generic, and why.

use std::collections::BTreeSet;

use super::copier::Copier;
use super::survey::Survey;
use super::values::Fact;
use crate::analysis::Loops;
use crate::code::{Function, Inst, Position, Prediction, Program};
use crate::dialect::Opcode::*;
use crate::error::Location;
use crate::passes::Level;

/// A file, a line, a column, and what is slow there.
pub(super) type Remark = (std::sync::Arc<str>, u32, u32, std::string::String);

pub(super) fn remark(
    function: &Function,
    Position { line, column, .. }: Position,
    text: std::string::String,
) -> Option<Remark> {
    (line != 0).then(|| (function.file.clone(), line, column, text))
}

/// The remarks on a program that is ready to be specialised, in the order of their places.
pub(crate) fn remarks(program: &Program, level: Level) -> Vec<(Location, std::string::String)> {
    let survey = Survey::new(program, level);
    let mut all: BTreeSet<_> = survey.models.values().flat_map(|model| Copier::fast_copy(&survey, model).1).collect();
    for function in program.functions.values().filter(|function| !survey.models.contains_key(&function.symbol)) {
        let text =
            "this loop is all generic: its function is too large, or hotter ones took the budget that `-O3` lifts";
        let starts = Loops::new(function)
            .all
            .into_iter()
            .filter(|it| it.depth == 1)
            .map(|it| function[it.header].insts[0].position);
        all.extend(starts.filter_map(|position| remark(function, position, text.into())));
    }
    all.into_iter().map(|(file, line, column, text)| (Location::new(file, line, column), text)).collect()
}

impl Copier<'_> {
    /// Why an op has no fast form, if the program could do anything about that.
    pub fn why_generic(&mut self, inst: &Inst) -> Option<std::string::String> {
        let first = inst.operands.first().map(|&operand| self.prediction(operand));
        let operator = inst.opcode.info().doc.split('`').nth(1).unwrap_or_default();
        Some(match (inst.opcode, first?) {
            (Add | Less | LessEqual | Greater | GreaterEqual, _)
                if inst.operands.iter().any(|&operand| self.prediction(operand) == Prediction::String) =>
            {
                return None;
            }
            (
                Add | Subtract | Multiply | Divide | Remainder | Power | BitAnd | BitOr | BitXor | ShiftLeft
                | ShiftRight | ShiftRightUnsigned | Less | LessEqual | Greater | GreaterEqual,
                _,
            ) => {
                format!("`{operator}` is generic: an operand's type is not `number`")
            }
            (GetProperty | SetProperty | SloppySetProperty, prediction) => {
                let name = inst.text(0);
                let reason = match prediction {
                    _ if self.survey.classes.may_be_accessor(name) => "something defines an accessor of that name",
                    Prediction::Any => "the object's type is not known",
                    Prediction::Instance(_) | Prediction::Object(_) => {
                        "the program makes proxies or defines properties"
                    }
                    _ => return None,
                };
                format!("the access to `{name}` is generic: {reason}")
            }
            (GetElement | SetElement | SloppySetElement, Prediction::Array(_) | Prediction::TypedArray(_)) => {
                "the access to an element is generic: the type of its index or value is not `number`".into()
            }
            (GetElement | SetElement | SloppySetElement, _) => {
                "the access by a computed key is generic: the object's type is not that of an array".into()
            }
            (Call | Construct, Prediction::Any | Prediction::Function)
                if !matches!(self.fact(inst.operands[0]), Some(Fact::Builtin(_))) =>
            {
                format!("the call of `{}` is indirect: it is a built-in, or may be any of many functions", inst.text(0))
            }
            (IterationStep, _) => "the iteration is generic: what it goes through is not typed as an array".into(),
            _ => return None,
        })
    }
}
