//! Calls, accesses of members, and the optional chains that they form.

use swc_ecma_ast as ast;

use super::Lowerer;
use crate::hir::*;

impl Lowerer {
    pub(super) fn call(&mut self, it: &ast::CallExpr) -> Expr {
        let callee = match &it.callee {
            ast::Callee::Expr(callee) => self.link(callee),
            ast::Callee::Super(callee) => self.builder.add(Expr::Super(self.builder.scope), callee),

            ast::Callee::Import(callee) => {
                if !(1..=2).contains(&it.args.len()) || it.args.iter().any(|argument| argument.spread.is_some()) {
                    self.problems.error(1450, it, "`import()` takes a specifier and perhaps options");
                    return Expr::Invalid;
                }
                match callee.phase {
                    ast::ImportPhase::Source => return self.call_on_module("Modules.importSource", &it.args, callee),
                    ast::ImportPhase::Defer => return self.refuse(callee, "`import.defer`"),
                    ast::ImportPhase::Evaluation => {}
                }
                return self.call_on_module(IMPORT, &it.args, callee);
            }
        };
        if self.builder.body.eval_scope(callee).is_some() {
            self.note_direct_eval(it);
        }
        let call = Expr::Call { call: self.call_of(callee, it.type_args.as_deref(), &it.args), optional: false };
        if it.callee.as_expr().is_some_and(|callee| continues_chain(callee)) {
            Expr::Chain(self.builder.add(call, it))
        } else {
            call
        }
    }

    pub(super) fn call_of(
        &mut self,
        callee: ExprId,
        types: Option<&ast::TsTypeParamInstantiation>,
        arguments: &[ast::ExprOrSpread],
    ) -> Call {
        let type_arguments = self.type_arguments(types);
        let arguments = self.with_hint(self.paths.hint.under_expr(&self.builder.body, callee), |this| {
            let lower = |argument| {
                let lowered = this.argument(argument);
                this.paths.hint.pass_argument(&this.builder.body[lowered.value]);
                lowered
            };
            arguments.iter().map(lower).collect()
        });
        Call { callee, type_arguments, arguments }
    }

    pub(super) fn argument(&mut self, argument: &ast::ExprOrSpread) -> Argument {
        Argument { value: self.expr(&argument.expr), spread: argument.spread.is_some() }
    }

    pub(super) fn member(&mut self, it: &ast::MemberExpr, optional: bool) -> Expr {
        let object = self.link(&it.obj);
        match &it.prop {
            ast::MemberProp::Ident(name) => {
                Expr::Member { object, name: self.builder.ident(&name.sym, name), optional }
            }
            ast::MemberProp::PrivateName(name) => {
                Expr::PrivateMember { object, name: self.private_name(name), optional }
            }
            ast::MemberProp::Computed(index) => Expr::Index { object, index: self.expr(&index.expr), optional },
        }
    }

    pub(super) fn super_property(&mut self, it: &ast::SuperPropExpr) -> Expr {
        let object = self.builder.add(Expr::Super(self.builder.scope), &it.obj);
        match &it.prop {
            ast::SuperProp::Ident(name) => {
                Expr::Member { object, name: self.builder.ident(&name.sym, name), optional: false }
            }
            ast::SuperProp::Computed(index) => Expr::Index { object, index: self.expr(&index.expr), optional: false },
        }
    }

    pub(super) fn private_name(&mut self, name: &ast::PrivateName) -> Reference {
        self.builder.reference(&format!("#{}", name.name).into(), name)
    }

    /// Lowers the object of a member or the callee of a call. Unlike [`Self::expr`], it does not end an optional chain:
    /// in `a?.b.c`, the link `a?.b` belongs to the chain of the whole expression.
    pub(super) fn link(&mut self, expr: &ast::Expr) -> ExprId {
        if !continues_chain(expr) {
            return self.expr(expr);
        }
        let link = self.nested(expr, Expr::Invalid, |this| match expr {
            ast::Expr::OptChain(chain) => match &*chain.base {
                ast::OptChainBase::Member(member) => this.member(member, chain.optional),
                ast::OptChainBase::Call(call) => {
                    let callee = this.link(&call.callee);
                    Expr::Call {
                        call: this.call_of(callee, call.type_args.as_deref(), &call.args),
                        optional: chain.optional,
                    }
                }
            },
            ast::Expr::Member(member) => this.member(member, false),
            ast::Expr::TsNonNull(inner) => {
                this.erasures.erase_around(inner, &inner.expr);
                Expr::Typed { value: this.link(&inner.expr), typing: Typing::NonNull }
            }
            _ => Expr::Invalid,
        });
        self.builder.add(link, expr)
    }
}

/// Whether an expression is part of an optional chain that goes on after it, as `a?.b` is in `a?.b.c`.
pub(super) fn continues_chain(mut expr: &ast::Expr) -> bool {
    // The parser marks every later link of a chain, except those that follow a `!`.
    loop {
        expr = match expr {
            ast::Expr::OptChain(_) => return true,
            ast::Expr::TsNonNull(inner) => &inner.expr,
            ast::Expr::Member(member) => &member.obj,
            _ => return false,
        };
    }
}
