//! The type checker.

use tsir::internal::Prediction;

use crate::db::{Db, File};
use crate::diagnostic::Diagnostic;
use crate::hir::{BindingId, ExprId, FunctionId};
use crate::syntax::BodyId;

/// What the values in one body probably are.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Predictions;

impl Predictions {
    pub fn expr(&self, _expr: ExprId) -> Prediction {
        Prediction::Any
    }

    pub fn binding(&self, _binding: BindingId) -> Prediction {
        Prediction::Any
    }

    pub fn this(&self, _function: FunctionId) -> Prediction {
        Prediction::Any
    }
}

pub(crate) fn predictions(_db: &dyn Db, _body: BodyId) -> &Predictions {
    &Predictions
}

/// The type errors of a file.
pub(crate) fn diagnostics(_db: &dyn Db, _file: File) -> Vec<Diagnostic> {
    Vec::new()
}
