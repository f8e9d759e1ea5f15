//! Answers a tool's questions about types, in TypeScript's syntax.

use super::check::Checker;
use super::full_signature;
use super::types::{Arity, Signature, Ty, Typer};
use crate::db::{Db, File};
use crate::hir::{Anchor, Body, Function, Pattern};
use crate::syntax::{self, BodyId};

/// The type of the smallest expression, pattern or function's name around an offset.
pub(crate) fn type_at(db: &dyn Db, file: File, offset: u32) -> Option<String> {
    let size_of = |id: BodyId, anchor: Anchor| {
        let span = id.span(db, anchor);
        (span.start..span.end).contains(&offset).then(|| span.end - span.start)
    };
    let in_body = |id: BodyId| {
        let body = syntax::body(db, id);
        let anchors =
            body.exprs.iter().map(|it| body.anchor(it.0)).chain(body.patterns.iter().map(|it| body.anchor(it.0)));
        let named = body
            .functions
            .iter()
            .find(|it| it.1.written_name.as_ref().is_some_and(|name| size_of(id, name.anchor).is_some()));
        if let Some((function, written)) = named {
            return Some((0, signature_text(&Typer::new(db), body, written, &full_signature(db, id, function))));
        }
        anchors.filter_map(|anchor| size_of(id, anchor)).next()?;
        let mut checker = Checker::silent(db, id);
        checker.check_body();
        let found = &checker.types;
        let declared = |pattern| {
            if let Pattern::Binding { binding, .. } = body[pattern] { found.bindings.get(&binding) } else { None }
        };
        let patterns = body
            .patterns
            .iter()
            .filter_map(|(it, _)| Some((body.anchor(it), declared(it).or(found.patterns.get(&it))?)));
        let all = patterns.chain(found.exprs.iter().map(|(&expr, ty)| (body.anchor(expr), ty)));
        let (size, ty) = all.filter_map(|(anchor, ty)| Some((size_of(id, anchor)?, ty))).min_by_key(|it| it.0)?;
        let is_list = ty.is_fresh() && ty.is_list();
        Some((size, checker.cx.typer.describe(&if is_list { checker.cx.typer.widen(ty) } else { ty.clone() })))
    };
    syntax::bodies(db, file).filter_map(in_body).min_by_key(|it| it.0).map(|it| it.1)
}

pub(crate) fn signature_of(db: &dyn Db, file: File, path: &str) -> Option<String> {
    syntax::bodies(db, file).find_map(|id| {
        let body = syntax::body(db, id);
        let (function, written) = body.functions.iter().find(|it| it.1.body.is_some() && it.1.path == path)?;
        Some(signature_text(&Typer::new(db), body, written, &full_signature(db, id, function)))
    })
}

fn signature_text(typer: &Typer, body: &Body, written: &Function, signature: &Signature) -> String {
    let generics = signature.generics.iter().map(|generic| {
        match (typer.describe(&Ty::Variable(generic.variable)), &generic.constraint) {
            (name, Ty::Unknown) => name,
            (name, constraint) => format!("{name} extends {}", typer.describe(constraint)),
        }
    });
    let generics = if signature.generics.is_empty() {
        String::new()
    } else {
        format!("<{}>", generics.collect::<Vec<_>>().join(", "))
    };
    let parameter = |(position, (arity, ty)): (usize, &(Arity, Ty))| {
        let name = match written.parameters.get(position).map(|it| &body[it.pattern]) {
            Some(Pattern::Binding { binding, .. }) => body[*binding].name.to_string(),
            _ => format!("_{position}"),
        };
        match arity {
            Arity::Required => format!("{name}: {}", typer.describe(ty)),
            Arity::Optional => format!("{name}?: {}", typer.describe(&ty.defined())),
            Arity::Rest => format!("...{name}: {}", typer.describe(&Ty::array(ty.clone()))),
            Arity::Spread => format!("...{name}: {}", typer.describe(ty)),
        }
    };
    let parameters: Vec<_> = signature.parameter_list().elements.iter().enumerate().map(parameter).collect();
    format!("{generics}({}) => {}", parameters.join(", "), typer.describe(&signature.returns))
}
