//! Turns a checked body's notes and types into the [`Native`] that `generate` reads.

use super::c_functions::{c_call, c_function};
use super::conversions::Conversions;
use super::guards::add_guards;
use super::operators::operator_form;
use super::type_tests::add_catches;
use super::zeros::add_zeros;
use super::{Note, Notes};
use crate::hir::*;
use crate::infer::check::{BodyContext, Diagnostics, RecordedTypes};
use crate::infer::names;
use crate::infer::native::{Form, Native};
use crate::lower::DEREFERENCES;

fn size(bytes: usize) -> Form {
    Form::Constant(Literal::Number(Number::new(bytes as f64)))
}

/// What the extensions mean in the body, which has been checked.
pub fn elaborate(cx: &BodyContext, types: &RecordedTypes, notes: &Notes, diagnostics: &mut Diagnostics) -> Native {
    let mut native = Native::default();
    if !cx.is_extended {
        return native;
    }
    for (id, expr) in cx.body.exprs.iter() {
        native.forms.extend(form_of(cx, types, id, expr).map(|form| (id, form)));
    }
    for (expr, note) in notes.iter() {
        match note {
            Note::Form(form) => _ = native.forms.insert(*expr, form.clone()),
            Note::Entry(entry) => _ = native.entries.insert(*expr, entry.clone()),
            _ => {}
        }
    }
    Conversions { cx, types, native: &mut native }.add_all(notes);
    add_zeros(cx, &mut native);
    add_catches(cx, diagnostics, &mut native);
    add_guards(cx, notes, diagnostics, &mut native);
    native
}

/// The name that an expression is, if that is one of the extensions' own.
fn native_name<'a>(cx: &BodyContext<'a>, expr: ExprId) -> Option<&'a str> {
    let Expr::Name(name) = &cx.body[expr] else { return None };
    names::native(cx.db, &name.name, Meanings::VALUE)?;
    names::native_name(cx.db, names::resolve(cx.db, cx.id, name, Meanings::VALUE)?.binding()?)
}

/// The form of an expression, if its names and its operands' types decide that.
fn form_of(cx: &BodyContext, types: &RecordedTypes, id: ExprId, expr: &Expr) -> Option<Form> {
    match *expr {
        Expr::Name(ref name) => match native_name(cx, id) {
            Some("print") => Some(Form::Print),
            Some("assert") => Some(Form::Assert),
            Some(name) => Some(Form::Refused(format!("using `{name}` other than by calling it"))),
            None => c_function(cx, name).map(|(name, overloads)| Form::CFunction(name, overloads[0].1.clone())),
        },
        Expr::Call { ref call, .. } => call_form(cx, types, call),
        _ => operator_form(cx, types, expr),
    }
}

fn call_form(cx: &BodyContext, types: &RecordedTypes, call: &Call) -> Option<Form> {
    let Some(name) = native_name(cx, call.callee) else { return c_call(cx, types, call) };
    Some(match (name, &call.type_arguments[..], &call.arguments[..]) {
        ("print" | "assert", ..) => return None,
        ("sizeof", &[written], []) => size(cx.typer.size_of(&cx.typer.declared(cx.id, written))),
        ("sizeof", [], [only]) => size(cx.typer.size_of(&types.expr(only.value))),
        ("ReferenceOf" | "Ref", _, [Argument { spread: false, .. }]) => Form::Refer,
        (_, _, [Argument { spread: false, .. }]) if DEREFERENCES.contains(&name) => Form::Dereference,
        _ => Form::Refused(format!("`{name}` of anything but one operand")),
    })
}
