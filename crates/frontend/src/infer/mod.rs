//! Type inference. Its answers are predictions, so where it is unsure it says `any`.
//!
//! [`signature`] is the firewall between functions: a caller reads that, never the body. Recursive answers start as
//! `never` and grow until they settle.

mod body;
mod calls;
mod declared;
mod expressions;
mod library;
mod members;
mod predict;
mod ty;

pub(crate) use predict::Predictions;

use self::body::Inferrer;
use self::ty::{FunctionRef, Parameter, Signature, Ty};
use crate::db::Db;
use crate::hir::*;
use crate::syntax::{self, BodyId, Definition};

/// Ends a cycle that has not settled after a few rounds, as one whose types keep growing never would.
fn settle<T: Clone>(cycle: &salsa::Cycle, last: &T, new: T) -> T {
    const MOST_ROUNDS: u32 = 5;
    if cycle.iteration() > MOST_ROUNDS { last.clone() } else { new }
}

/// What is found out about one body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Inference {
    pub predictions: Predictions,
    /// What the root function returns.
    returns: Option<Ty>,
}

#[salsa::tracked(cycle_initial = |_, _, _, _| Inference::default(), cycle_fn = |_, cycle, last, new, _| settle(cycle, last, new))]
pub(crate) fn infer(db: &dyn Db, id: BodyId) -> Inference {
    let mut inferrer = Inferrer::new(db, id);
    let returns = match &syntax::body(db, id).root {
        Root::Function { function, .. } => Some(inferrer.function(*function, None).returns),
        Root::Module(statements) => {
            inferrer.statements(statements);
            None
        }
    };
    Inference { predictions: inferrer.predictions(), returns }
}

/// Firewall: an edit that keeps a function's signature infers no caller again.
#[salsa::tracked(cycle_initial = |_, _, _, _, _| Signature::default(), cycle_fn = |_, cycle, last, new, _, _| settle(cycle, last, new))]
fn signature(db: &dyn Db, id: BodyId, function: FunctionId) -> Signature {
    let body = syntax::body(db, id);
    let mut inferrer = Inferrer::new(db, id);
    let declared = inferrer.declared_signature(function, None);
    match (&body.root, &body[function]) {
        (
            _,
            Function { returns: Some(_), .. } | Function { body: None, .. } | Function { role: Role::Constructor, .. },
        ) => declared,
        (Root::Function { function: root, .. }, _) if *root == function => {
            Signature { returns: infer(db, id).returns.clone().unwrap_or(Ty::Never), ..declared }
        }
        _ => inferrer.function(function, None),
    }
}

/// The type of a value that another body declares.
#[salsa::tracked(cycle_initial = |_, _, _, _, _| Ty::Never, cycle_fn = |_, cycle, last, new, _, _| settle(cycle, last, new))]
fn binding_type(db: &dyn Db, id: BodyId, binding: BindingId) -> Ty {
    Inferrer::new(db, id).binding(binding)
}

impl Definition {
    fn value_type(self, db: &dyn Db) -> Ty {
        binding_type(db, self.body, self.binding).clone()
    }
}

impl FunctionRef {
    fn signature(self, db: &dyn Db) -> Signature {
        signature(db, self.body, self.function).clone()
    }
}

impl Signature {
    /// The type that the argument at a position should have.
    fn parameter(&self, db: &dyn Db, index: usize) -> Option<Ty> {
        match self.parameters.get(index).or(self.parameters.last().filter(|last| last.rest))? {
            Parameter { ty, rest: true, .. } => Some(members::element(db, ty, Some(index + 1 - self.parameters.len()))),
            Parameter { ty, .. } => Some(ty.clone()),
        }
    }
}
