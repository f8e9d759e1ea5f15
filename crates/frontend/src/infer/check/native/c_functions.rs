//! Which `declare function`s may be C's, and the C signature of a call of one.

use tsir::internal::abi::c::{CSignature, CType, is_c_name};
use tsir::internal::semantics::Scalar;

use crate::db::Db;
use crate::hir::*;
use crate::infer::check::{BodyContext, RecordedTypes};
use crate::infer::native::Form;
use crate::infer::types::{Signature, Ty, Typer, Verdict};
use crate::infer::{names, signature};
use crate::syntax::{self, BodyId};

/// Firewall: the overloads of a `declare function` whose types C can represent, each with its C signature.
#[salsa::tracked(returns(deref))]
fn c_overloads(db: &dyn Db, id: BodyId, binding: BindingId) -> Vec<(Signature, CSignature)> {
    let body = syntax::body(db, id);
    let typer = Typer::new(db);
    let Binding { name, declarations, storage, scope, .. } = &body[binding];
    let is_member = matches!(body[*scope].kind, ScopeKind::Members { owner: Some(_) });
    let is_imported = || syntax::item_tree(db, id.file(db)).linkage.imports.iter().any(|it| it.name.name == *name);
    if (storage.is_some() && !is_imported()) || is_member || !id.file(db).is_own_typescript(db) || !is_c_name(name) {
        return Vec::new();
    }
    let overload = |declaration: &Declaration| {
        let &Declaration::Function(Callable::Inline(function)) = declaration else { return None };
        let written = signature(db, id, function);
        // An unsure result counts as `void` if none is written. One that is written and not understood must not.
        let is_understood = written.returns != Ty::Unsure || body[function].returns.is_none();
        Some((written.clone(), typer.c_signature(written).filter(|_| is_understood)?))
    };
    declarations.iter().filter_map(overload).collect()
}

/// Whether a binding is a declared function with C's types.
pub(crate) fn may_be_in_c(db: &dyn Db, id: BodyId, binding: BindingId) -> bool {
    !c_overloads(db, id, binding).is_empty()
}

/// If a name may stand for a C function: that function's symbol and its overloads, of which there is at least one.
pub(super) fn c_function<'a>(cx: &BodyContext<'a>, name: &Reference) -> Option<(Name, &'a [(Signature, CSignature)])> {
    let is_local = cx.body.lookup(name.scope, &name.name, Meanings::RUNTIME);
    // Only `@dllimport` gives a function's binding the storage of a constant.
    let is_imported = |Binding { storage, declarations, .. }: &Binding| {
        matches!(
            (storage, &declarations[..]),
            (Some(Storage::Import), _) | (Some(Storage::Const), [Declaration::Function(_), ..])
        )
    };
    if is_local.is_some_and(|binding| !is_imported(&cx.body[binding])) {
        return None;
    }
    let found = names::resolve(cx.db, cx.id, name, Meanings::VALUE)?.binding()?;
    let overloads = c_overloads(cx.db, found.body, found.binding);
    (!overloads.is_empty()).then(|| (found.data(cx.db).name.clone(), overloads))
}

/// The C type of a variadic argument, after C's default promotions.
fn promoted(cx: &BodyContext, types: &RecordedTypes, argument: ExprId, rest: &Ty) -> Option<CType> {
    let given = if rest.is_dynamic() || *rest == Ty::Unknown { types.expr(argument) } else { rest.clone() };
    let ty = match cx.body.integer_literal(argument).filter(|_| given != *rest) {
        Some(integer) if Scalar::I32.range().contains(&integer) => CType::Scalar(Scalar::I32),
        Some(_) => CType::Scalar(Scalar::I64),
        None if given.is_nullish() => CType::Opaque,
        None if cx.typer.without_literals(&given) == Ty::BigInt => CType::Scalar(Scalar::I64),
        None => cx.typer.c_type(&given).filter(CType::can_be_parameter)?,
    };
    // The other narrow types are passed as whole words anyway.
    Some(if matches!(ty, CType::Scalar(Scalar::F16 | Scalar::F32)) { CType::Scalar(Scalar::F64) } else { ty })
}

pub(super) fn c_call(cx: &BodyContext, types: &RecordedTypes, call: &Call) -> Option<Form> {
    let Expr::Name(name) = &cx.body[call.callee] else { return None };
    let (name, overloads) = c_function(cx, name)?;
    let takes = |(written, _): &&(Signature, CSignature)| {
        let list = written.parameter_list();
        let fits = |(at, given): (usize, &Argument)| {
            list.at(at).is_some_and(|wanted| cx.typer.assignable(&types.expr(given.value), &wanted) != Verdict::No)
        };
        call.arguments.len() >= list.fewest() && call.arguments.iter().enumerate().all(fits)
    };
    let (written, mut signature) = overloads.iter().find(takes).or(overloads.first())?.clone();
    if call.arguments.iter().any(|argument| argument.spread) {
        return None;
    }
    for (ty, argument) in signature.parameters.iter_mut().zip(&call.arguments) {
        // A reference that is passed for a `void *` keeps its own C type, so that the runtime knows what to copy and
        // write back.
        let own = cx.typer.c_type(&types.expr(argument.value)).filter(|it| matches!(it, CType::Reference(_)));
        *ty = own.filter(|own| *ty == CType::Opaque && own.can_be_parameter()).unwrap_or(ty.clone());
    }
    for argument in call.arguments.iter().skip(signature.fixed.unwrap_or(usize::MAX)) {
        let list = written.parameter_list();
        match promoted(cx, types, argument.value, &list.from(list.leading())) {
            Some(ty) => signature.parameters.push(ty),
            None => {
                return Some(Form::CallC(
                    name,
                    Err(format!("C cannot be given {}", cx.typer.show(&types.expr(argument.value)))),
                ));
            }
        }
    }
    Some(Form::CallC(name, Ok(signature)))
}
