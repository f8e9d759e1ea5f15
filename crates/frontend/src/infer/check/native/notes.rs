//! What the checker notes about the native extensions while it infers types.

use crate::hir::ExprId;
use crate::infer::native::{Entry, Form};
use crate::infer::types::{Ty, Variable};

/// Something that has been found out about an expression.
pub enum Note {
    Form(Form),
    Entry(Entry),
    /// Its value is used as this type.
    Enters(Ty),
    /// It is assigned to, and has this type.
    Stores(Ty),
    /// It is a call with these type arguments.
    Instantiates(Vec<(Variable, Ty)>),
    /// It is a call of a guard whose argument, at a position, has the first type and may not meet the second.
    Guards(usize, [Ty; 2]),
}

/// The notes on a body's expressions, in the order in which they were made.
#[derive(Default)]
pub struct Notes(Vec<(ExprId, Note)>);

impl Notes {
    pub(super) fn add(&mut self, expr: ExprId, note: Note) {
        self.0.push((expr, note));
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &(ExprId, Note)> {
        self.0.iter()
    }

    /// Whether a callee has been found to be an extension function, which has its receiver already.
    pub(super) fn is_extension_function(&self, callee: ExprId) -> bool {
        self.0.iter().rev().any(|(expr, note)| *expr == callee && matches!(note, Note::Form(Form::Extension { .. })))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Removes the notes that have been made since there were `count`.
    pub fn roll_back(&mut self, count: usize) {
        self.0.truncate(count);
    }
}
