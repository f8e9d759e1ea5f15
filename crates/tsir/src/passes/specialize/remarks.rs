//! Says which operations in loops stay generic, and why.

use std::string::String;
use std::sync::Arc;

use super::clones::Requests;
use super::copier::Copier;
use super::values::Fact;
use crate::analysis::Loops;
use crate::data::{Position, Prediction};
use crate::dialect::View::{self, *};
use crate::facts::Inquiry;
use crate::ir::prelude::*;

/// What is slow at a place. They are ordered by their places.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Remark {
    pub file: Arc<str>,
    pub position: Position,
    pub text: String,
}

impl Remark {
    fn new(file: &Arc<str>, position: Position, text: String) -> Option<Self> {
        position.is_known().then(|| Self { file: file.clone(), position, text })
    }
}

/// The remarks on a function that is about to be specialised, or that is not hot enough to be.
pub(crate) fn remarks_on(ir: &mut Module, function: FunctionOp, facts: &Inquiry) -> Vec<Remark> {
    let header = function.header(ir);
    if facts.heat(&header.symbol).is_some() {
        return Copier::fast_copy(ir, function, None, &mut Requests::default(), facts).1;
    }
    let text = "this loop is all generic: its function is too large, or hotter ones took the budget that `-O3` lifts";
    let loops = Loops::new(ir, function);
    let starts = loops.all().iter().filter(|it| it.depth() == 1).map(|it| it.header().first(ir).position(ir));
    starts.filter_map(|position| Remark::new(&header.file, position, text.into())).collect()
}

impl Copier<'_> {
    /// Why an op has no fast form, if the program could do anything about that.
    pub fn remark(&mut self, op: OpRef, view: &View) -> Option<Remark> {
        let text = self.why_generic(op, view)?;
        Remark::new(&self.frame.model.header.file, op.position(self.ir()), text)
    }

    fn why_generic(&mut self, op: OpRef, view: &View) -> Option<String> {
        let is_string = |value: &Value| self.prediction(*value) == Prediction::String;
        Some(match view {
            Add { left, right }
            | Less { left, right }
            | LessEqual { left, right }
            | Greater { left, right }
            | GreaterEqual { left, right }
                if is_string(left) || is_string(right) =>
            {
                return None;
            }
            Add { .. }
            | Subtract { .. }
            | Multiply { .. }
            | Divide { .. }
            | Remainder { .. }
            | Power { .. }
            | BitAnd { .. }
            | BitOr { .. }
            | BitXor { .. }
            | ShiftLeft { .. }
            | ShiftRight { .. }
            | ShiftRightUnsigned { .. }
            | Less { .. }
            | LessEqual { .. }
            | Greater { .. }
            | GreaterEqual { .. } => {
                let operator = op.opcode(self.ir()).info().doc.split('`').nth(1).unwrap_or_default();
                format!("`{operator}` is generic: an operand's type is not `number`")
            }
            GetProperty { name, object }
            | SetProperty { name, object, .. }
            | SloppySetProperty { name, object, .. } => {
                let reason = match self.prediction(*object) {
                    _ if self.facts.may_be_accessor(name) => "something defines an accessor of that name",
                    Prediction::Any => "the object's type is not known",
                    Prediction::Instance(_) | Prediction::Object(_) => {
                        "the program makes proxies or defines properties"
                    }
                    _ => return None,
                };
                format!("the access to `{name}` is generic: {reason}")
            }
            GetElement { object, .. } | SetElement { object, .. } | SloppySetElement { object, .. } => {
                match self.prediction(*object) {
                    Prediction::Array(_) | Prediction::TypedArray(_) => {
                        "the access to an element is generic: the type of its index or value is not `number`".into()
                    }
                    _ => "the access by a computed key is generic: the object's type is not that of an array".into(),
                }
            }
            Call { spelling, callee, .. } | Construct { spelling, callee, .. }
                if matches!(self.prediction(*callee), Prediction::Any | Prediction::Function)
                    && !matches!(self.fact(*callee), Some(Fact::Builtin(_))) =>
            {
                format!("the call of `{spelling}` is indirect: it is a built-in, or may be any of many functions")
            }
            IterationStep { .. } => "the iteration is generic: what it goes through is not typed as an array".into(),
            _ => return None,
        })
    }
}
