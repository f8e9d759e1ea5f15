//! The type checker. It gives `generate` its predictions, and the user the errors that `tsc` would certainly report.
//!
//! `types` knows types alone, `flow` narrows them along a body's control flow, and `check` walks the body. One body
//! learns about another only through small queries, such as a function's signature. Those are *firewalls*: an edit that
//! leaves their answers equal does not cause any other body to be checked again.

mod c_exports;
mod check;
mod describe;
pub(crate) mod editors;
mod flow;
mod kept;
mod metadata;
mod names;
pub(crate) mod native;
mod native_files;
mod predict;
mod program;
mod type_of;
mod types;

pub(crate) use c_exports::exported_signature;
pub(crate) use check::may_be_in_c;
pub(crate) use describe::{signature_of, type_at};
pub(crate) use kept::inference;
pub(crate) use metadata::{Serialized, serialized};
pub(crate) use names::is_global;
pub(crate) use native_files::{is_native_file, may_bind_libc};
pub(crate) use predict::Predictions;
pub(crate) use program::{diagnostics, files};
pub(crate) use type_of::type_of;

use self::check::{Checker, Diagnostics};
use self::names::Found;
use self::types::{Predicate, Signature, Ty};
use crate::db::Db;
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::stack::deeply;
use crate::syntax::{self, BodyId};

/// The step of a query's fixpoint iteration. A cycle that has not converged after a few rounds gets the default answer,
/// which is the unsure one.
fn settled<T: Default>(cycle: &salsa::Cycle, new: T) -> T {
    const MOST_ROUNDS: u32 = 8;
    if cycle.iteration() > MOST_ROUNDS { T::default() } else { new }
}

/// What is found out about one body.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Inference {
    pub predictions: Predictions,
    pub native: native::Native,
    problems: Vec<Problem>,
}

#[salsa::tracked]
fn infer(db: &dyn Db, id: BodyId) -> Inference {
    let mut checker = Checker::new(db, id, Diagnostics::new(program::is_checked(db, id.file(db))));
    checker.check_body();
    let native = checker.elaborate();
    let predictions = Predictions::new(&checker.cx, &checker.types);
    Inference { predictions, native, problems: checker.diagnostics.into_problems() }
}

/// A function's signature as it is written. Callers read this and [`result`], never the body.
#[salsa::tracked(cycle_initial = |_, _, _, _, _| Signature::default(), cycle_fn = |_, cycle, _, new, _, _| settled(cycle, new))]
fn signature(db: &dyn Db, id: BodyId, function: FunctionId) -> Signature {
    let mut checker = Checker::silent(db, id);
    let open = checker.open_signature(function, None);
    checker.cx.typer.closed(open)
}

/// The inferred return type of a function, and the type predicate that it implies. For a recursive function it starts
/// as `never`, and grows with each round of the cycle.
#[salsa::tracked(cycle_initial = |_, _, _, _, _| (Ty::Never, None), cycle_fn = |_, cycle, _, new, _, _| settled(cycle, new))]
fn result(db: &dyn Db, id: BodyId, function: FunctionId) -> (Ty, Option<Predicate>) {
    let mut checker = Checker::silent(db, id);
    let open = deeply(|| checker.inferred_signature(function, None));
    let Signature { returns, predicate, .. } = checker.cx.typer.closed(open);
    (returns, predicate)
}

#[salsa::tracked(returns(copy))]
fn has_inferred_result(db: &dyn Db, id: BodyId, function: FunctionId) -> bool {
    let function = &syntax::body(db, id)[function];
    function.returns.is_none() && function.body.is_some() && !matches!(function.role, Role::Constructor | Role::Setter)
}

fn full_signature(db: &dyn Db, id: BodyId, function: FunctionId) -> Signature {
    let written = signature(db, id, function).clone();
    if !has_inferred_result(db, id, function) {
        return written;
    }
    let (returns, predicate) = result(db, id, function).clone();
    Signature { returns, predicate, ..written }
}

#[salsa::tracked(cycle_initial = |_, _, _, _, _| Ty::Unsure, cycle_fn = |_, cycle, _, new, _, _| settled(cycle, new))]
fn binding_type(db: &dyn Db, id: BodyId, binding: BindingId) -> Ty {
    deeply(|| Checker::silent(db, id).binding(binding))
}

/// The type of an expression that a declaration depends on, such as a field's initialiser.
#[salsa::tracked(cycle_initial = |_, _, _, _, _| Ty::Unsure, cycle_fn = |_, cycle, _, new, _, _| settled(cycle, new))]
fn expression_type(db: &dyn Db, id: BodyId, expr: ExprId) -> Ty {
    deeply(|| Checker::silent(db, id).plain(expr))
}

fn value_type(db: &dyn Db, found: Found) -> Ty {
    match found {
        // `binding_type` is bypassed here. It would become the head of a recursive function's cycle, and only with
        // `result` as the head does that cycle start from `never`.
        Found::Binding(it) if is_inferred_function(db, it.body, it.binding) => {
            Checker::silent(db, it.body).binding(it.binding)
        }
        Found::Binding(it) => binding_type(db, it.body, it.binding).clone(),
        Found::Module(file) => Ty::Module(file),
        Found::Unsure => Ty::Unsure,
    }
}

#[salsa::tracked(returns(copy))]
fn is_inferred_function(db: &dyn Db, id: BodyId, binding: BindingId) -> bool {
    let mut callables = syntax::body(db, id)[binding]
        .declarations
        .iter()
        .filter_map(|it| if let Declaration::Function(it) = it { Some(it) } else { None });
    callables
        .next()
        .map(|first| id.function(db, first))
        .is_some_and(|(body, function)| has_inferred_result(db, body, function))
}
