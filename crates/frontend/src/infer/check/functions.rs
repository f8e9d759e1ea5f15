//! The signatures of functions, and what their code must return and yield.

use super::{Checker, Pending};
use crate::hir::{self, *};
use crate::infer::names;
use crate::infer::types::{self, *};

impl Checker<'_> {
    /// The signature as it is written, with the parameter types that its context suggests where none are. It gives the
    /// parameters their types.
    pub fn open_signature(&mut self, id: FunctionId, context: Option<&Signature>) -> Signature {
        if let Some(known) = self.found.signatures.get(&id) {
            return known.clone();
        }
        let (function, suggested) = (&self.body[id], context.map(|it| it.parameters.as_tuple()));
        self.found.signatures.insert(id, Signature::default());
        let last_required = function.parameters.iter().rposition(|it| !it.optional && !it.rest && it.default.is_none());
        let parameter = |(index, it): (usize, &hir::Parameter)| {
            let suggestion = suggested.as_ref().map(|list| match list {
                Some(list) if it.rest => list.after(index),
                Some(list) => list.at(index).unwrap_or_default(),
                None => Ty::Unsure,
            });
            let (outside, is_inferred) = (self.parameter(it, suggestion.as_ref()), it.annotation.is_none());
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
            generics: self.typer.generics(self.id, &function.type_parameters),
            this: self.annotated(function.this),
            returns: self.annotated(function.returns).unwrap_or_default(),
            predicate: self.written_predicate(function),
            is_method: !matches!(function.role, Role::Function | Role::Arrow),
            is_abstract: false,
            is_builtin: self.id == names::library(self.db),
        };
        self.found.signatures.insert(id, signature.clone());
        signature
    }

    /// Types a parameter's pattern, and gives the type that callers see.
    fn parameter(&mut self, parameter: &hir::Parameter, suggestion: Option<&Ty>) -> Ty {
        let given = self.annotated(parameter.annotation).or_else(|| Some(self.typer.widen(suggestion?)));
        let outside = match (given, parameter.default) {
            (Some(given), _) => given,
            (None, Some(default)) if matches!(self.body[parameter.pattern], Pattern::Binding { .. }) => {
                match self.plain(default) {
                    Ty::Null | Ty::Undefined => Ty::Unsure,
                    ty => self.typer.widen(&ty),
                }
            }
            _ => Ty::Unsure,
        };
        let is_defined =
            parameter.default.is_some_and(|it| !matches!(&self.body[it], Expr::Name(it) if it.name == "undefined"));
        let inside = if is_defined {
            outside.defined()
        } else {
            outside.clone().or(if parameter.optional { Ty::Undefined } else { Ty::Never })
        };
        self.pattern(parameter.pattern, inside, None);
        outside
    }

    fn position_of(&self, function: &Function, name: &Name) -> Option<usize> {
        function.parameters.iter().position(
            |it| matches!(self.body[it.pattern], Pattern::Binding { binding, .. } if self.body[binding].name == *name),
        )
    }

    fn written_predicate(&self, function: &Function) -> Option<Predicate> {
        let TypeSyntax::Predicate { asserts, ref subject, target } = self.body[function.returns?] else { return None };
        let subject = if let Some(name) = subject { Some(self.position_of(function, name)?) } else { None };
        Some(Predicate { asserts, subject, target: self.annotated(target) })
    }

    /// What `return` must give in a function that has a return type.
    fn returned_part(&self, function: &Function, whole: &Ty) -> Ty {
        match (function.is_generator, function.is_async) {
            (true, _) => self.typer.iterator_arguments(whole).map_or(Ty::Unsure, |arguments| arguments[1].clone()),
            (_, true) => self.typer.awaited(whole),
            _ => whole.clone(),
        }
    }

    /// The open signature, with the return type inferred if none is written.
    pub fn inferred_signature(&mut self, id: FunctionId, context: Option<&Signature>) -> Signature {
        let (function, written) = (&self.body[id], self.open_signature(id, context));
        let Some(code) = self.flow.code.get(&Some(id)).filter(|_| function.returns.is_none()) else { return written };
        let expected = context.map(|context| self.returned_part(function, &context.returns));
        let hint = expected.clone().map(|it| {
            if function.is_async { self.typer.builtin("PromiseLike", std::slice::from_ref(&it)).or(it) } else { it }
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
        let mut returned = match (self.typer.best_of_all(values), completes) {
            (None, Verdict::No) if !is_declaration => Ty::Never,
            (None, Verdict::Maybe) if !is_declaration => Ty::Unsure,
            (None, _) if expected.as_ref().is_some_and(|it| it.members().contains(&Ty::Undefined)) => Ty::Undefined,
            (None, _) => Ty::Void,
            (Some(values), Verdict::Yes) if self.typer.checks.strict_null_checks => values.or(Ty::Undefined),
            (Some(values), _) => values,
        };
        if function.is_async {
            returned = self.typer.awaited(&returned);
        }
        returned = expected
            .map_or_else(|| self.typer.widen_result(&returned), |expected| self.typer.retain(&returned, &expected));
        let returns = match (function.is_generator, function.is_async) {
            (false, false) => returned,
            (false, true) => self.typer.builtin(
                "Promise",
                &[if matches!(returned, Ty::Union(_)) { returned.with_freshness(false) } else { returned }],
            ),
            (true, is_async) => {
                let yielded = Ty::union(
                    code.yields.iter().map(|&it| self.yielded(it, Some(&Ty::Unsure), is_async)).collect::<Vec<_>>(),
                );
                let yielded =
                    if context.is_some() { yielded } else { self.typer.widen_result(&yielded).with_freshness(false) };
                self.typer
                    .builtin(if is_async { "AsyncGenerator" } else { "Generator" }, &[yielded, returned, Ty::Unsure])
            }
        };
        Signature { predicate: self.inferred_predicate(id, &returns), returns, ..written }
    }

    /// A function whose one `return` tells a parameter's members apart is a type predicate.
    fn inferred_predicate(&mut self, id: FunctionId, returns: &Ty) -> Option<Predicate> {
        let [(_, Some(test), _)] = self.flow.code.get(&Some(id))?.returns[..] else { return None };
        if self.typer.widen(returns) != Ty::boolean() {
            return None;
        }
        self.body[id].parameters.iter().enumerate().find_map(|(index, parameter)| {
            let Pattern::Binding { binding, .. } = self.body[parameter.pattern] else { return None };
            let (place, whole) = (self.flow.variable(self.body, binding)?, self.binding(binding));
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

    fn yielded(&mut self, expr: ExprId, expected: Option<&Ty>, is_async: bool) -> Ty {
        let ty = match self.body[expr] {
            Expr::Yield { value: Some(value), delegate: true } => self.items_of(value, Some(&Ty::Unsure), is_async),
            Expr::Yield { value: Some(value), .. } => self.expr(value, expected),
            _ => Ty::Undefined,
        };
        if is_async { self.typer.awaited(&ty) } else { ty }
    }

    pub(super) fn function_expression(&mut self, id: FunctionId, expected: Option<&Ty>) -> Signature {
        let context = expected.map(|expected| {
            let options = self.typer.apparent(expected);
            let mut all: Vec<_> = options
                .members()
                .iter()
                .flat_map(|it| self.typer.signatures(it, false))
                .map(|it| self.typer.erase(&it))
                .collect();
            all.dedup_by(|a, b| a.parameters == b.parameters && a.returns == b.returns);
            all.pop().filter(|_| all.is_empty()).unwrap_or_default()
        });
        self.found.pending.push(Pending::Function(id));
        let open = self.inferred_signature(id, context.as_ref());
        self.typer.closed(open)
    }

    pub(super) fn check_function(&mut self, id: FunctionId) {
        let (function, signature) = (&self.body[id], self.open_signature(id, None));
        let Some(code) = self.flow.code.get(&Some(id)).filter(|_| function.body.is_some()) else { return };
        for parameter in &function.parameters {
            match parameter.default.zip(self.annotated(parameter.annotation)) {
                Some((default, declared)) => {
                    drop(self.expect(default, &declared.or(Ty::Undefined), 2322, self.body.anchor(parameter.pattern)))
                }
                None => parameter.default.into_iter().for_each(|default| drop(self.expr(default, Some(&Ty::Unsure)))),
            }
        }
        if matches!(function.home, Home::Instance | Home::Static) && function.role != Role::Setter
            || self.is_declared(id)
        {
            self.check_implicit_parameters(id);
        }
        if let Some(annotation) = function.returns.filter(|_| function.is_async && !function.is_generator)
            && signature.returns != Ty::Never
            && signature.returns.members().iter().all(|it| it.primitive().is_some() || it.is_list())
        {
            self.report(1064, self.body.anchor(annotation), |typer| {
                format!("an async function returns a `Promise`, not {}", typer.show(&signature.returns))
            });
        }
        function.construction.iter().for_each(|construction| self.check_construction(id, construction));
        self.check_statements(Some(id));
        let item =
            self.typer.iterator_arguments(&signature.returns).map_or(Ty::Unsure, |arguments| arguments[0].clone());
        for &expr in &code.yields {
            let given = self.yielded(expr, Some(&item), function.is_async);
            if self.reports && self.typer.assignable(&given, &item) == Verdict::No {
                self.report_mismatch(&given, &item, 2322, self.body.anchor(expr));
            }
        }
        self.check_returns(function, code, &self.returned_part(function, &signature.returns));
    }

    fn is_declared(&self, id: FunctionId) -> bool {
        let Some(name) = &self.body[id].written_name else { return false };
        let outer = self.body[self.body[id].scope]
            .parent
            .filter(|&it| matches!(self.body[it].kind, ScopeKind::Root | ScopeKind::FunctionBody));
        let is_root = matches!(self.body.root, Root::Function { function, .. } if function == id);
        is_root
            || outer
                .and_then(|scope| self.body.declared_in(scope, &name.name, Meanings::VALUE))
                .is_some_and(|it| self.body[it].declarations.contains(&Declaration::Function(Callable::Inline(id))))
    }

    fn check_implicit_parameters(&mut self, id: FunctionId) {
        for parameter in self.body[id].parameters.iter().filter(|it| it.annotation.is_none() && it.default.is_none()) {
            if let (Pattern::Binding { binding, .. }, true) =
                (&self.body[parameter.pattern], self.typer.checks.no_implicit_any)
            {
                let (name, code) = (&self.body[*binding].name, if parameter.rest { 7019 } else { 7006 });
                self.report(code, self.body.anchor(parameter.pattern), |_| {
                    format!("the parameter `{name}` needs a type")
                });
            }
        }
    }

    fn check_returns(&mut self, function: &Function, code: &crate::infer::flow::Code, wanted: &Ty) {
        let promised =
            if function.is_async { self.typer.builtin("PromiseLike", std::slice::from_ref(wanted)) } else { Ty::Never };
        let lacks_undefined = self.reports && self.typer.assignable(&Ty::Undefined, wanted) == Verdict::No;
        for &(anchor, value, _) in &code.returns {
            let given = value.map(|value| self.expr(value, Some(&wanted.clone().or(promised.clone()))));
            match value.zip(given) {
                Some((_, given)) if function.is_async && self.typer.awaited(&given) != given => {
                    let given = self.typer.awaited(&given);
                    if self.reports && self.typer.assignable(&given, wanted) == types::Verdict::No {
                        self.report_mismatch(&given, wanted, 2322, anchor);
                    }
                }
                Some((value, _)) => drop(self.expect(value, wanted, 2322, anchor)),
                None if lacks_undefined => self.report_mismatch(&Ty::Undefined, wanted, 2322, anchor),
                None => {}
            }
        }
        if let (Some((annotation, end)), true) = (function.returns.zip(code.end), lacks_undefined)
            && self.is_reached(end) == Verdict::Yes
        {
            let code = if *wanted == Ty::Never {
                2534
            } else if code.returns.is_empty() {
                2355
            } else {
                2366
            };
            self.report(code, self.body.anchor(annotation), |typer| {
                format!("the function may end without returning {}", typer.show(wanted))
            });
        }
    }
}
