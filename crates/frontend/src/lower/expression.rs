//! Expressions.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::Lowerer;
use super::call::continues_chain;
use super::early::starts_with_import;
use crate::hir::*;

impl Lowerer {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> ExprId {
        self.lower_expr(expr, "")
    }

    pub(super) fn optional_expr(&mut self, expr: &Option<Box<ast::Expr>>) -> Option<ExprId> {
        expr.as_ref().map(|expr| self.expr(expr))
    }

    /// Lowers the value of a variable or property. If it is an anonymous function or class, it gets that name.
    pub(super) fn named_expr(&mut self, expr: &ast::Expr, name: &str) -> ExprId {
        if name.is_empty() {
            return self.expr(expr);
        }
        self.with_hint(self.paths.hint.under_name(name), |this| this.lower_expr(expr, name))
    }

    /// Lowers the value that a function returns.
    pub(super) fn returned_expr(&mut self, expr: &ast::Expr) -> ExprId {
        self.with_hint(self.paths.hint.under_name("return"), |this| this.expr(expr))
    }

    /// Lowers a value that is stored under what another expression names: a property, or a computed key.
    pub(super) fn stored_expr(&mut self, expr: &ast::Expr, place: ExprId) -> ExprId {
        self.with_hint(self.paths.hint.under_expr(&self.builder.body, place), |this| this.expr(expr))
    }

    fn lower_expr(&mut self, expr: &ast::Expr, name: &str) -> ExprId {
        let lowered = match expr {
            ast::Expr::Paren(inner) => return self.lower_expr(&inner.expr, name),
            ast::Expr::Ident(ident) => {
                self.items.uses_record |=
                    self.items.is_transpiled && super::COMMON_JS_NAMES.iter().any(|it| ident.sym == it.0);
                return self.name(ident);
            }
            _ => self.nested(expr, Expr::Invalid, |this| this.compound_expr(expr, name)),
        };
        let lowered = self.builder.add(lowered, expr);
        self.note_spelling(expr.as_lit().and_then(ast::Lit::as_num), self.builder.body.anchor(lowered));
        lowered
    }

    pub(super) fn name(&mut self, ident: &ast::Ident) -> ExprId {
        self.early_errors().check_identifier(&ident.sym, ident);
        if ident.sym == "arguments" {
            self.declarer().declare_arguments(&ident.sym, ident);
        }
        let name = Expr::Name(self.builder.reference(&ident.sym, ident));
        self.builder.add(name, ident)
    }

    /// Notes that the code awaits here, by `await`, `for await` or `await using`.
    pub(super) fn note_await(&mut self, at: &impl Spanned) {
        self.items.has_top_level_await |= self.context.function_depth == 0;
        self.make_main_async();
        self.early_errors().check_await(at);
    }

    pub(super) fn refuse(&mut self, at: &impl Spanned, what: &str) -> Expr {
        self.problems.unsupported(at, what);
        Expr::Invalid
    }

    fn compound_expr(&mut self, expr: &ast::Expr, name: &str) -> Expr {
        use ast::Expr as Swc;
        let mut typed = |value: &ast::Expr, typing: &dyn Fn(&mut Self) -> Typing| {
            self.erasures.erase_around(expr, value);
            Expr::Typed { value: self.lower_expr(value, name), typing: typing(self) }
        };
        match expr {
            Swc::TsAs(it) => typed(&it.expr, &|this| Typing::As(this.ty(&it.type_ann))),
            Swc::TsTypeAssertion(it) => typed(&it.expr, &|this| Typing::As(this.ty(&it.type_ann))),
            Swc::TsSatisfies(it) => typed(&it.expr, &|this| Typing::Satisfies(this.ty(&it.type_ann))),
            Swc::TsConstAssertion(it) => typed(&it.expr, &|_| Typing::AsConst),
            Swc::TsNonNull(it) => typed(&it.expr, &|_| Typing::NonNull),
            Swc::TsInstantiation(it) => {
                typed(&it.expr, &|this| Typing::Instantiate(this.type_arguments(Some(&it.type_args))))
            }
            Swc::Lit(literal) => self.literal(literal),
            Swc::This(_) => Expr::This(self.builder.scope),
            Swc::Array(it) => self.array(it),
            Swc::Object(it) => self.object(it),
            Swc::Fn(it) => Expr::Function(self.function_expression(it, name)),
            Swc::Arrow(it) => Expr::Function(self.arrow(it, name)),
            Swc::Class(it) => Expr::Class(self.class_expression(it, name)),
            Swc::Unary(it) => self.unary(it),
            Swc::Update(it) => Expr::Update {
                increment: it.op == ast::UpdateOp::PlusPlus,
                prefix: it.prefix,
                target: self.target(&it.arg),
            },
            Swc::Bin(it) => self.binary(it),
            Swc::Assign(it) => self.assignment(it),
            Swc::Member(it) if let Some(call) = self.repaired_dereference(it) => call,
            Swc::Member(it) if continues_chain(&it.obj) => Expr::Chain(self.link(expr)),
            Swc::Member(it) => self.member(it, false),
            Swc::SuperProp(it) => self.super_property(it),
            Swc::OptChain(_) => Expr::Chain(self.link(expr)),
            Swc::Call(it) => self.call(it),
            Swc::New(it) if starts_with_import(&it.callee) => {
                self.problems.error(1109, it, "`import()` cannot be used with `new`");
                Expr::Invalid
            }
            Swc::New(it) => {
                let callee = self.expr(&it.callee);
                Expr::New(self.call_of(callee, it.type_args.as_deref(), it.args.as_deref().unwrap_or_default()))
            }
            Swc::Cond(it) => Expr::Conditional {
                test: self.expr(&it.test),
                then: self.expr(&it.cons),
                otherwise: self.expr(&it.alt),
            },
            Swc::Seq(it) => Expr::Sequence(self.exprs(&it.exprs)),
            Swc::Tpl(it) => self.template(it),
            Swc::TaggedTpl(it) => self.tagged_template(it),
            Swc::Yield(it) => {
                self.early_errors().check_yield(it);
                Expr::Yield { value: self.optional_expr(&it.arg), delegate: it.delegate }
            }
            Swc::Await(it) => {
                self.note_await(it);
                Expr::Await(self.expr(&it.arg))
            }
            Swc::MetaProp(it) if it.kind == ast::MetaPropKind::NewTarget => Expr::NewTarget,
            Swc::MetaProp(it) => {
                if self.items.format != Format::Module {
                    self.problems.error(1470, it, "`import.meta` can be used only in an ES module");
                }
                self.call_on_module(IMPORT_META, &[], it)
            }
            Swc::JSXElement(it) => self.jsx_element(it),
            Swc::JSXFragment(it) => self.jsx_call(None, Vec::new(), &it.children, it.span),
            Swc::JSXMember(_)
            | Swc::JSXNamespacedName(_)
            | Swc::JSXEmpty(_)
            | Swc::PrivateName(_)
            | Swc::Invalid(_)
            | Swc::Paren(_)
            | Swc::Ident(_) => {
                self.problems.error(1109, expr, "an expression is expected here");
                Expr::Invalid
            }
        }
    }

    pub(super) fn exprs(&mut self, exprs: &[Box<ast::Expr>]) -> Vec<ExprId> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }
}
