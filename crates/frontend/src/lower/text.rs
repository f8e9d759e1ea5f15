//! Text that a running program has compiled, as one arrow function. It takes the chain of the scopes around it.

use swc_common::DUMMY_SP;
use swc_ecma_ast as ast;
use tsir::internal::abi::text::{Caller, Goal};

use super::function::{Naming, Parts};
use super::{Lowerer, span_of};
use crate::hir::*;

/// The function that the text of a constructor such as `Function` is, if it is just that and has its body at an offset.
fn whole_function(statements: &mut [ast::Stmt], body_start: u32) -> Option<&mut ast::FnExpr> {
    let [ast::Stmt::Expr(statement)] = statements else { return None };
    let function = statement.expr.as_mut_paren()?.expr.as_mut_fn_expr()?;
    (span_of(function.function.body.as_ref()?).start == body_start).then_some(function)
}

impl Lowerer {
    pub(super) fn text(&mut self, mut statements: Vec<ast::Stmt>, goal: &Goal) {
        let caller_has = |word| matches!(goal, Goal::DirectEval(caller) if caller.has(word));
        self.items.format = Format::Text;
        self.context.is_sloppy = !caller_has(Caller::STRICT);
        self.context.is_in_outer_field = caller_has(Caller::FIELD);
        if let &Goal::Function(body_start) = goal {
            let Some(function) = whole_function(&mut statements, body_start) else {
                return self.problems.error(1005, &DUMMY_SP, "the parameters and the body must each be whole");
            };
            // The function has a name, but no variable of that name.
            function.ident = None;
        }
        if let Some(using) = statements.iter().find(|it| it.as_decl().is_some_and(ast::Decl::is_using)) {
            self.problems.error(1156, using, "this declaration can stand only in a block");
        }
        let key = BodyKey::text();
        let naming = Naming { path: key.0.clone(), role: Role::Arrow, ..Naming::default() };
        let parts = Parts { statements: Some(&statements), ..Parts::default() };
        self.callable(Some((key.0, None)), |this| {
            let id = this.function_of(parts, naming, &DUMMY_SP);
            let body = &mut this.builder.body;
            match goal {
                Goal::Function(_) => body[FunctionId::new(id.index() + 1)].name = "anonymous".into(),
                Goal::DirectEval(_) => _ = body.open_scopes.insert(ScopeId::ROOT),
                Goal::IndirectEval | Goal::Script => {}
            }
            if body[id].is_sloppy || *goal == Goal::Script {
                hoist_out(body, id);
            }
            id
        });
    }

    /// Prepares the code around a call of `eval` for whatever that may do there.
    pub(super) fn note_direct_eval(&mut self, at: &ast::CallExpr) {
        self.items.uses_record = true;
        let body = &mut self.builder.body;
        body.scopes_seen_by_eval.extend(Vec::from_iter(body.scopes_from(self.builder.scope)));
        if let Some(scope) = body.variable_scope(self.builder.scope).filter(|_| self.context.is_sloppy) {
            body.open_scopes.insert(scope);
        }
        let has_arguments =
            |scope: ScopeId| matches!(body[scope].kind, ScopeKind::Function(id) if body[id].role != Role::Arrow);
        if body.scopes_from(self.builder.scope).any(has_arguments) && !body.is_in_initializer(self.builder.scope) {
            self.declarer().declare_arguments(&"arguments".into(), at);
        }
    }
}

/// Takes the `var`s and functions out of the text's own function, so that their names are looked for outside.
fn hoist_out(body: &mut Body, id: FunctionId) {
    let Some(FunctionBody::Block(Block { scope, .. })) = body[id].body else { return };
    let is_variable = |&binding: &BindingId| matches!(body[binding].storage, Some(Storage::Var | Storage::Function));
    let hoisted = Vec::from_iter(body[scope].bindings.values().copied().filter(is_variable));
    body.outer_variables = hoisted.into_iter().collect();
    let mut bindings = std::mem::take(&mut body[scope].bindings);
    bindings.retain(|_, binding| !body.outer_variables.contains(binding));
    body[scope].bindings = bindings;
    body.open_scopes.remove(&scope);
}
