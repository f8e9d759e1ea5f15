//! What can be said of a call's arguments without inferring their types: how many there are, and which need a context.

use super::overloads::Site;
use super::{BodyContext, Diagnostics};
use crate::hir::{self, Body, Call, Expr, ExprId};
use crate::infer::types::*;

/// One argument, or one element of a tuple that is spread.
pub(super) struct Given {
    pub expr: ExprId,
    /// If it is spread: how many it stands for, and their type.
    pub spread: Option<(Arity, Ty)>,
}

/// How many arguments come before the first spread of unknown length.
pub(super) fn counted(given: &[Given]) -> usize {
    given.iter().take_while(|it| it.spread.as_ref().is_none_or(|it| it.0 == Arity::Required)).count()
}

/// How many arguments a list of parameters needs. One that takes `void`, or may, can be left out.
fn fewest_arguments(parameters: &Tuple) -> usize {
    let is_needed = |ty: &Ty| !ty.members().contains(&Ty::Void) && *ty != Ty::Unsure;
    parameters
        .elements
        .iter()
        .rposition(|(arity, ty)| *arity == Arity::Required && is_needed(ty))
        .map_or(0, |last| last.min(parameters.fewest() - 1) + 1)
}

pub(super) fn takes_count(signature: &Signature, given: &[Given]) -> bool {
    let parameters = signature.parameter_list();
    let counted = counted(given);
    let fewest = fewest_arguments(&parameters);
    parameters.most().is_none_or(|most| counted <= most) && (counted >= fewest || counted < given.len())
}

/// Whether the written type arguments may meet the constraints of a signature.
pub(super) fn takes_type_arguments(cx: &BodyContext, signature: &Signature, call: &Call) -> bool {
    let written = cx.typer.all_declared(cx.id, &call.type_arguments);
    written.is_empty() || {
        let map = cx.typer.bind(&signature.generics, &written);
        signature.generics.iter().zip(&written).all(|(generic, given)| {
            cx.typer.assignable(given, &cx.typer.instantiate(&generic.constraint, &map)) != Verdict::No
        })
    }
}

/// Reports a call that has the wrong number of arguments for every signature.
pub(super) fn report_count(
    body: &Body,
    diagnostics: &mut Diagnostics,
    site: &Site,
    signatures: &[&Signature],
    given: &[Given],
) {
    let lists: Vec<_> = signatures.iter().map(|signature| signature.parameter_list()).collect();
    let fewest = lists.iter().map(|list| fewest_arguments(list)).min().unwrap_or(0);
    let most = lists.iter().map(|list| list.most()).collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().max());
    let (code, wanted) = match most {
        _ if given.len() > fewest && most.is_none_or(|most| given.len() < most) => (2575, "another number of".into()),
        None => (2555, format!("at least {fewest}")),
        Some(most) if most == fewest => (2554, most.to_string()),
        Some(most) => (2554, format!("{fewest} to {most}")),
    };
    let at = most.and_then(|most| given.get(most)).map_or(site.call.callee, |extra| extra.expr);
    let anchor = if let Expr::Member { name, .. } = &body[at] { name.anchor } else { body.anchor(at) };
    diagnostics.report(code, anchor, || {
        format!("this takes {wanted} argument{}, not {}", if wanted == "1" { "" } else { "s" }, given.len())
    });
}

/// Whether an argument is *context-sensitive*: it holds a function whose parameters take their types from the
/// signature. Such arguments are inferred last.
pub(super) fn needs_context(body: &Body, argument: ExprId) -> bool {
    let is_untyped = |id: hir::FunctionId| {
        let function = &body[id];
        function.parameters.iter().any(|it| it.annotation.is_none())
            || matches!(function.body, Some(hir::FunctionBody::Expr(it)) if needs_context(body, it))
    };
    match &body[argument] {
        Expr::Function(function) => is_untyped(*function),
        Expr::Object(properties) => properties.iter().any(|property| match *property {
            hir::Property::Value { value, .. } => needs_context(body, value),
            hir::Property::Method { function, .. } => is_untyped(function),
            _ => false,
        }),
        Expr::Array(_) | Expr::Conditional { .. } | Expr::Logical { .. } => {
            body.operands(argument).into_iter().any(|it| needs_context(body, it))
        }
        _ => false,
    }
}
