//! Checks the code of a function: its parameters' defaults, its statements, and what it returns and yields.

use super::mismatch::report_mismatch;
use super::signatures::returned_part;
use super::{BodyContext, Checker, Diagnostics};
use crate::hir::*;
use crate::infer::types::{self, *};

impl Checker<'_> {
    pub(super) fn check_function(&mut self, id: FunctionId) {
        let function = &self.cx.body[id];
        let signature = self.open_signature(id, None);
        let Some(code) = self.cx.flow.code.get(&Some(id)).filter(|_| function.body.is_some()) else { return };
        for parameter in &function.parameters {
            match parameter.default.zip(self.cx.annotated(parameter.annotation)) {
                Some((default, declared)) => drop(self.expect(
                    default,
                    &declared.or(Ty::Undefined),
                    2322,
                    self.cx.body.anchor(parameter.pattern),
                )),
                None => parameter.default.into_iter().for_each(|default| drop(self.expr(default, Some(&Ty::Unsure)))),
            }
        }
        if matches!(function.home, Home::Instance | Home::Static) && function.role != Role::Setter
            || is_declared(self.cx.body, id)
        {
            check_implicit_parameters(&self.cx, &mut self.diagnostics, id);
        }
        if let Some(annotation) = function.returns.filter(|_| function.is_async && !function.is_generator)
            && signature.returns != Ty::Never
            && signature.returns.members().iter().all(|it| it.primitive().is_some() || it.is_list())
        {
            self.diagnostics.report(1064, self.cx.body.anchor(annotation), || {
                format!("an async function returns a `Promise`, not {}", self.cx.typer.show(&signature.returns))
            });
        }
        function.construction.iter().for_each(|construction| self.check_construction(id, construction));
        self.check_statements(Some(id));
        let item =
            self.cx.typer.iterator_arguments(&signature.returns).map_or(Ty::Unsure, |arguments| arguments[0].clone());
        for &expr in &code.yields {
            let given = self.yielded(expr, Some(&item), function.is_async);
            if self.diagnostics.is_enabled() && self.cx.typer.assignable(&given, &item) == Verdict::No {
                report_mismatch(&self.cx.typer, &mut self.diagnostics, &given, &item, 2322, self.cx.body.anchor(expr));
            }
        }
        self.check_returns(function, code, &returned_part(&self.cx.typer, function, &signature.returns));
    }

    fn check_returns(&mut self, function: &Function, code: &crate::infer::flow::Code, wanted: &Ty) {
        let promised = if function.is_async {
            self.cx.typer.builtin("PromiseLike", std::slice::from_ref(wanted))
        } else {
            Ty::Never
        };
        let lacks_undefined =
            self.diagnostics.is_enabled() && self.cx.typer.assignable(&Ty::Undefined, wanted) == Verdict::No;
        for &(anchor, value, _) in &code.returns {
            let given = value.map(|value| self.expr(value, Some(&wanted.clone().or(promised.clone()))));
            match value.zip(given) {
                Some((_, given)) if function.is_async && self.cx.typer.awaited(&given) != given => {
                    let given = self.cx.typer.awaited(&given);
                    if self.diagnostics.is_enabled() && self.cx.typer.assignable(&given, wanted) == types::Verdict::No {
                        report_mismatch(&self.cx.typer, &mut self.diagnostics, &given, wanted, 2322, anchor);
                    }
                }
                Some((value, _)) => drop(self.expect(value, wanted, 2322, anchor)),
                None if lacks_undefined => {
                    report_mismatch(&self.cx.typer, &mut self.diagnostics, &Ty::Undefined, wanted, 2322, anchor)
                }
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
            self.diagnostics.report(code, self.cx.body.anchor(annotation), || {
                format!("the function may end without returning {}", self.cx.typer.show(wanted))
            });
        }
    }
}

fn is_declared(body: &Body, id: FunctionId) -> bool {
    let Some(name) = &body[id].written_name else { return false };
    let outer =
        body[body[id].scope].parent.filter(|&it| matches!(body[it].kind, ScopeKind::Root | ScopeKind::FunctionBody));
    let is_root = matches!(body.root, Root::Function { function, .. } if function == id);
    is_root
        || outer
            .and_then(|scope| body.declared_in(scope, &name.name, Meanings::VALUE))
            .is_some_and(|it| body[it].declarations.contains(&Declaration::Function(Callable::Inline(id))))
}

fn check_implicit_parameters(cx: &BodyContext, diagnostics: &mut Diagnostics, id: FunctionId) {
    for parameter in cx.body[id].parameters.iter().filter(|it| it.annotation.is_none() && it.default.is_none()) {
        if let (Pattern::Binding { binding, .. }, true) = (&cx.body[parameter.pattern], cx.typer.checks.no_implicit_any)
        {
            let name = &cx.body[*binding].name;
            let code = if parameter.rest { 7019 } else { 7006 };
            diagnostics
                .report(code, cx.body.anchor(parameter.pattern), || format!("the parameter `{name}` needs a type"));
        }
    }
}
