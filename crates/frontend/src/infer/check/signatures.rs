//! The signatures of functions: what is written, what the context suggests, and what the code returns.

use super::{BodyContext, Checker, Pending};
use crate::hir::{self, *};
use crate::infer::names;
use crate::infer::types::*;

impl Checker<'_> {
    /// A function's signature as its own code sees it, with its type parameters free. A parameter with no annotation
    /// takes its type from `context`, the signature that the function is expected to have. As a side effect, the
    /// parameters' types are recorded.
    pub fn open_signature(&mut self, id: FunctionId, context: Option<&Signature>) -> Signature {
        if let Some(known) = self.types.signatures.get(&id) {
            return known.clone();
        }
        let function = &self.cx.body[id];
        let suggested = context.map(|it| it.parameters.as_tuple());
        self.types.signatures.insert(id, Signature::default());
        let last_required = function.parameters.iter().rposition(|it| !it.optional && !it.rest && it.default.is_none());
        let parameter = |(index, it): (usize, &hir::Parameter)| {
            let suggestion = suggested.as_ref().map(|list| match list {
                Some(list) if it.rest => list.after(index),
                Some(list) => list.at(index).unwrap_or_default(),
                None => Ty::Unsure,
            });
            let outside = self.parameter(it, suggestion.as_ref());
            let is_inferred = it.annotation.is_none();
            match it {
                hir::Parameter { rest: true, .. } => (Arity::Spread, outside),
                _ if last_required.is_some_and(|last| index <= last) && !(is_inferred && context.is_none()) => {
                    (Arity::Required, if it.default.is_some() { outside.or(Ty::Undefined) } else { outside })
                }
                _ => (Arity::Optional, outside),
            }
        };
        let more = function.is_varargs.then_some((Arity::Rest, Ty::Any));
        let signature = Signature {
            parameters: Ty::list(function.parameters.iter().enumerate().map(parameter).chain(more).collect::<Vec<_>>()),
            generics: self.cx.typer.generics(self.cx.id, &function.type_parameters),
            this: self.cx.annotated(function.this),
            returns: self.cx.annotated(function.returns).unwrap_or_default(),
            predicate: written_predicate(&self.cx, function),
            is_method: !matches!(function.role, Role::Function | Role::Arrow),
            is_abstract: false,
            is_builtin: self.cx.id == names::builtin_declarations(self.cx.db),
        };
        self.types.signatures.insert(id, signature.clone());
        signature
    }

    /// Types a parameter's pattern, and gives the type that callers see.
    fn parameter(&mut self, parameter: &hir::Parameter, suggestion: Option<&Ty>) -> Ty {
        let given = self.cx.annotated(parameter.annotation).or_else(|| Some(self.cx.typer.widen(suggestion?)));
        let outside = match (given, parameter.default) {
            (Some(given), _) => given,
            (None, Some(default)) if matches!(self.cx.body[parameter.pattern], Pattern::Binding { .. }) => {
                match self.plain(default) {
                    Ty::Null | Ty::Undefined => Ty::Unsure,
                    ty => self.cx.typer.widen(&ty),
                }
            }
            _ => Ty::Unsure,
        };
        let is_defined =
            parameter.default.is_some_and(|it| !matches!(&self.cx.body[it], Expr::Name(it) if it.name == "undefined"));
        let inside = if is_defined {
            outside.defined()
        } else {
            outside.clone().or(if parameter.optional { Ty::Undefined } else { Ty::Never })
        };
        self.pattern(parameter.pattern, inside, None);
        outside
    }

    /// As [`Self::open_signature`], with the return type inferred if none is written.
    pub fn inferred_signature(&mut self, id: FunctionId, context: Option<&Signature>) -> Signature {
        let function = &self.cx.body[id];
        let written = self.open_signature(id, context);
        let Some(code) = self.cx.flow.code.get(&Some(id)).filter(|_| function.returns.is_none()) else {
            return written;
        };
        let expected = context.map(|context| returned_part(&self.cx.typer, function, &context.returns));
        let hint = expected.clone().map(|it| {
            if function.is_async { self.cx.typer.builtin("PromiseLike", std::slice::from_ref(&it)).or(it) } else { it }
        });
        let values: Vec<_> = code
            .returns
            .iter()
            .filter_map(|it| it.1)
            .map(|value| self.expr(value, hint.as_ref().or(Some(&Ty::Unsure))))
            .collect();
        let completes = if code.returns.iter().any(|it| it.1.is_none()) {
            Verdict::Yes
        } else {
            code.end.map_or(Verdict::No, |end| self.is_reached(end))
        };
        let is_declaration = function.written_name.is_some() && context.is_none()
            || matches!(function.home, Home::Instance | Home::Static);
        let mut returned = match (self.cx.typer.best_of_all(values), completes) {
            (None, Verdict::No) if !is_declaration => Ty::Never,
            (None, Verdict::Maybe) if !is_declaration => Ty::Unsure,
            (None, _) if expected.as_ref().is_some_and(|it| it.members().contains(&Ty::Undefined)) => Ty::Undefined,
            (None, _) => Ty::Void,
            (Some(values), Verdict::Yes) if self.cx.typer.checks.strict_null_checks => values.or(Ty::Undefined),
            (Some(values), _) => values,
        };
        if function.is_async {
            returned = self.cx.typer.awaited(&returned);
        }
        returned = expected.map_or_else(
            || self.cx.typer.widen_result(&returned),
            |expected| self.cx.typer.retain(&returned, &expected),
        );
        let returns = match (function.is_generator, function.is_async) {
            (false, false) => returned,
            (false, true) => self.cx.typer.builtin(
                "Promise",
                &[if matches!(returned, Ty::Union(_)) { returned.with_freshness(false) } else { returned }],
            ),
            (true, is_async) => {
                let yielded = Ty::union(
                    code.yields.iter().map(|&it| self.yielded(it, Some(&Ty::Unsure), is_async)).collect::<Vec<_>>(),
                );
                let yielded = if context.is_some() {
                    yielded
                } else {
                    self.cx.typer.widen_result(&yielded).with_freshness(false)
                };
                self.cx
                    .typer
                    .builtin(if is_async { "AsyncGenerator" } else { "Generator" }, &[yielded, returned, Ty::Unsure])
            }
        };
        Signature { predicate: self.inferred_predicate(id, &returns), returns, ..written }
    }

    /// Infers a type predicate, as TypeScript does for `(x) => x !== null`: the function's only `return` must narrow a
    /// parameter to one type when it is true, and rule that type out when it is false.
    fn inferred_predicate(&mut self, id: FunctionId, returns: &Ty) -> Option<Predicate> {
        let [(_, Some(test), _)] = self.cx.flow.code.get(&Some(id))?.returns[..] else { return None };
        if self.cx.typer.widen(returns) != Ty::boolean() {
            return None;
        }
        self.cx.body[id].parameters.iter().enumerate().find_map(|(index, parameter)| {
            let Pattern::Binding { binding, .. } = self.cx.body[parameter.pattern] else { return None };
            let place = self.cx.flow.variable(self.cx.body, binding)?;
            let whole = self.binding(binding);
            let passing = self.narrowed_by(place, [&whole, &whole], test, true);
            let is_exact = passing != whole
                && matches!(self.narrowed_by(place, [&whole, &passing], test, false), Ty::Never | Ty::Unsure);
            (is_exact && whole != Ty::boolean()).then_some(Predicate {
                asserts: false,
                subject: Some(index),
                target: Some(passing),
            })
        })
    }

    pub(super) fn yielded(&mut self, expr: ExprId, expected: Option<&Ty>, is_async: bool) -> Ty {
        let ty = match self.cx.body[expr] {
            Expr::Yield { value: Some(value), delegate: true } => self.items_of(value, Some(&Ty::Unsure), is_async),
            Expr::Yield { value: Some(value), .. } => self.expr(value, expected),
            _ => Ty::Undefined,
        };
        if is_async { self.cx.typer.awaited(&ty) } else { ty }
    }

    pub(super) fn function_expression(&mut self, id: FunctionId, expected: Option<&Ty>) -> Signature {
        let context = expected.map(|expected| {
            let options = self.cx.typer.apparent(expected);
            let mut all: Vec<_> = options
                .members()
                .iter()
                .flat_map(|it| self.cx.typer.signatures(it, false))
                .map(|it| self.cx.typer.erase(&it))
                .collect();
            all.dedup_by(|a, b| a.parameters == b.parameters && a.returns == b.returns);
            all.pop().filter(|_| all.is_empty()).unwrap_or_default()
        });
        self.pending.push(Pending::Function(id));
        let open = self.inferred_signature(id, context.as_ref());
        self.cx.typer.closed(open)
    }
}

fn position_of(body: &Body, function: &Function, name: &Name) -> Option<usize> {
    function
        .parameters
        .iter()
        .position(|it| matches!(body[it.pattern], Pattern::Binding { binding, .. } if body[binding].name == *name))
}

fn written_predicate(cx: &BodyContext, function: &Function) -> Option<Predicate> {
    let TypeSyntax::Predicate { asserts, ref subject, target } = cx.body[function.returns?] else { return None };
    let subject = if let Some(name) = subject { Some(position_of(cx.body, function, name)?) } else { None };
    Some(Predicate { asserts, subject, target: cx.annotated(target) })
}

/// What `return` must give in a function that has a return type.
pub(super) fn returned_part(typer: &Typer, function: &Function, whole: &Ty) -> Ty {
    match (function.is_generator, function.is_async) {
        (true, _) => typer.iterator_arguments(whole).map_or(Ty::Unsure, |arguments| arguments[1].clone()),
        (_, true) => typer.awaited(whole),
        _ => whole.clone(),
    }
}
