//! Compile-time `if`: a call of a generic type guard is false, without being made, if its argument does not meet the
//! guard's constraint.
//!
//! A generic function is compiled only once, so this cannot be decided separately for each instantiation. Instead, a
//! caller that knows the type arguments passes the verdicts as the bits of `this`. Where no caller has, the argument's
//! value is tested at run time.

use super::type_tests::test_for;
use super::{Extensions, Note, Notes};
use crate::db::Db;
use crate::hir::{self, Anchor, Declaration, Expr, ExprId, FunctionId, Meanings, Role, ScopeKind, Stmt};
use crate::infer::check::overloads::Site;
use crate::infer::check::{BodyContext, Checker, Diagnostics, Pending};
use crate::infer::names;
use crate::infer::native::{Form, Native, Test};
use crate::infer::types::*;
use crate::syntax::BodyId;

/// If a signature is of a type guard whose subject, at `position`, has a type parameter as its type: the constraint of
/// that type parameter.
fn guard_constraint(signature: &Signature, position: usize) -> Option<&Ty> {
    signature.predicate.as_ref().filter(|it| !it.asserts && it.subject == Some(position))?;
    let subject = signature.parameter_list().at(position)?;
    let generic = signature.generics.iter().find(|it| subject == Ty::Variable(it.variable))?;
    Some(&generic.constraint).filter(|constraint| constraint.variables().is_empty() && **constraint != Ty::Unknown)
}

/// Firewall: the calls of guards in a function that its callers can decide, each with the type of its argument and the
/// constraint that this must meet.
#[salsa::tracked(returns(deref))]
fn decidable(db: &dyn Db, id: BodyId, function: FunctionId) -> Vec<(ExprId, [Ty; 2])> {
    let mut checker = Checker::silent(db, id);
    let body = checker.cx.body;
    let is_inside =
        |anchor| body.scopes_from(body.scope_at(anchor)).any(|it| body[it].kind == ScopeKind::Function(function));
    let exprs = || body.exprs.iter().filter(|(expr, _)| is_inside(body.anchor(*expr)));
    let hir::Function { role: Role::Function, this: None, is_sloppy: false, .. } = body[function] else {
        return Vec::new();
    };
    let mut calls_guard = |(_, expr): (ExprId, &Expr)| {
        let Expr::Call { call, .. } = expr else { return false };
        let Expr::Name(name) = &body[call.callee] else { return false };
        let callee = checker.resolve_value(name).0;
        checker.cx.typer.signatures(&callee, false).iter().any(|it| it.predicate.is_some() && !it.generics.is_empty())
    };
    if exprs().any(|(_, expr)| matches!(expr, Expr::This(_))) || !exprs().any(&mut calls_guard) {
        return Vec::new();
    }
    checker.pending.push(Pending::Function(function));
    checker.check_pending();
    let guards = checker.notes.iter().filter_map(|(expr, note)| match note {
        Note::Guards(_, types) if is_inside(body.anchor(*expr)) => Some((*expr, types.clone())),
        _ => None,
    });
    guards.take(u32::BITS as usize - 1).collect()
}

impl Extensions<'_> {
    /// Whether an argument is the subject of a generic guard, and has a generic type that may not meet the guard's
    /// constraint. If so, the call is noted and is not an error.
    pub fn guards(&mut self, site: &Site, signature: &Signature, position: usize, given: &Ty) -> bool {
        let Some(constraint) = guard_constraint(signature, position) else { return false };
        let is_guarded = self.cx.typer.is_opaque(given)
            && self.cx.typer.assignable(given, constraint) == Verdict::No
            && site.call.arguments.iter().all(|argument| !argument.spread)
            && self.cx.extends_at(self.cx.body.anchor(site.expr));
        is_guarded
            .then(|| self.notes.add(site.expr, Note::Guards(position, [given.clone(), constraint.clone()])))
            .is_some()
    }

    pub fn note_type_arguments(&mut self, site: &Site, arguments: Vec<(Variable, Ty)>) {
        if self.cx.is_extended && !arguments.is_empty() && matches!(self.cx.body[site.call.callee], Expr::Name(_)) {
            self.notes.add(site.expr, Note::Instantiates(arguments));
        }
    }
}

/// Firewall: the function that a binding is, if it is one of the user's own with no overloads.
#[salsa::tracked(returns(copy))]
fn sole_function(db: &dyn Db, id: BodyId, binding: hir::BindingId) -> Option<(BodyId, FunctionId)> {
    let [Declaration::Function(callable)] = &crate::syntax::body(db, id)[binding].declarations[..] else { return None };
    id.file(db).is_own_typescript(db).then(|| id.function(db, callable))
}

/// A run-time test for one member of a constraint. Where there is no exact test, it is an approximate one.
fn rough_test(cx: &BodyContext, member: &Ty, anchor: Anchor) -> Test {
    let is_needed = |name: &hir::Name| {
        !name.starts_with([SYMBOL_MARK, '#']) && cx.typer.property(member, name).is_some_and(|it| !it.optional)
    };
    test_for(cx, member, anchor).unwrap_or_else(|| match member {
        _ if member.is_list() => Test::Array,
        Ty::Function(_) | Ty::Class(..) => Test::Kind("function"),
        Ty::NonPrimitive => Test::Kind("object"),
        _ => Test::Has(cx.typer.names(member).into_iter().filter(is_needed).collect()),
    })
}

/// The verdicts of a call's type arguments on its callee's guards, one bit each. It is `None` unless they decide them
/// all.
fn verdicts(cx: &BodyContext, expr: ExprId, arguments: &[(Variable, Ty)]) -> Option<u32> {
    let Expr::Call { call, .. } = &cx.body[expr] else { return None };
    let Expr::Name(name) = &cx.body[call.callee] else { return None };
    let callee = names::resolve(cx.db, cx.id, name, Meanings::VALUE)?.binding()?;
    let (id, function) = sole_function(cx.db, callee.body, callee.binding)?;
    let guards = Some(decidable(cx.db, id, function)).filter(|guards| !guards.is_empty())?;
    let free = |(variable, ty): &(Variable, Ty)| match *variable {
        Variable::Bound(body, parameter) => (Variable::Free(body, parameter), ty.clone()),
        other => (other, ty.clone()),
    };
    let arguments: Vec<_> = arguments.iter().map(free).collect();
    guards.iter().rev().try_fold(0, |bits, (_, [given, constraint])| {
        let given =
            Some(cx.typer.instantiate(given, &arguments)).filter(|it| !cx.typer.is_opaque(it) && !it.is_dynamic())?;
        let verdict = cx.typer.assignable(&given, constraint);
        (verdict != Verdict::Maybe).then_some(bits << 1 | u32::from(verdict == Verdict::Yes))
    })
}

pub(super) fn add_guards(cx: &BodyContext, notes: &Notes, diagnostics: &mut Diagnostics, native: &mut Native) {
    for (expr, note) in notes.iter() {
        let anchor = cx.body.anchor(*expr);
        let form = match note {
            Note::Instantiates(arguments) => verdicts(cx, *expr, arguments).map(Form::Decides),
            &Note::Guards(subject, [_, ref constraint]) => {
                let decided = cx.body.scopes_from(cx.body.scope_at(anchor)).find_map(|scope| {
                    let ScopeKind::Function(function) = cx.body[scope].kind else { return None };
                    cx.body[function].type_parameters.first()?;
                    Some((function, decidable(cx.db, cx.id, function).iter().position(|it| it.0 == *expr)?))
                });
                let tests = constraint.members().iter().map(|member| rough_test(cx, member, anchor)).collect();
                Some(Form::Guard { subject, tests, decided })
            }
            _ => None,
        };
        form.into_iter().for_each(|form| _ = native.forms.entry(*expr).or_insert(form));
    }
    // The branch runs only for type arguments that meet the constraint, so its type errors are withdrawn.
    for (_, statement) in cx.body.stmts.iter() {
        if let &Stmt::If { test, then, .. } = statement
            && let Some(Form::Guard { .. }) = native.forms.get(&test)
        {
            let branch = cx.body.anchor(test)..cx.body.anchor(then);
            diagnostics.withdraw_within(branch);
        }
    }
}
