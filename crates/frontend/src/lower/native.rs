//! The native extensions that need no types: `main`, static classes and constructors, and the spelling of numbers.

use std::sync::Arc;

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::early::enclosing_code;
use super::problems::Problems;
use super::repair::Repairs;
use super::{Lowerer, span_of};
use crate::db::{Db, File, Workspace};
use crate::hir::*;

pub(super) const MISPLACED_AWAIT: u32 = 1308;
/// The three names of the native function that dereferences a reference.
pub(crate) const DEREFERENCES: [&str; 3] = ["Dereference", "Deref", "LoadReference"];

/// Whether a file is the entry of a program. A shared library has no such file.
#[salsa::tracked(returns(copy))]
pub(super) fn is_entry(db: &dyn Db, file: File) -> bool {
    Workspace::get(db).entry(db) == file.path(db) && !Workspace::get(db).product(db).is_library()
}

pub(super) fn is_main(name: &ast::Ident, function: &ast::Function) -> bool {
    name.sym == "main" && function.params.is_empty() && function.body.is_some()
}

fn spelling(literal: &ast::Number) -> Option<Spelling> {
    const EXACT: f64 = (1u64 << 53) as f64;
    let text = literal.raw.as_ref().filter(|_| literal.value.fract() == 0.0)?.replace('_', "").to_ascii_lowercase();
    let (sign, text) = text.strip_prefix('-').map_or((1, &text[..]), |rest| (-1, rest.trim_start()));
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)].map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.into_iter().flatten().next().unwrap_or((text, 10));
    match i128::from_str_radix(digits, radix) {
        Ok(exact) => (literal.value.abs() >= EXACT).then_some(Spelling::Integer(sign * exact)),
        Err(_) => Some(Spelling::Float),
    }
}

/// A static block that runs a function's statements, among which `return` may be.
fn static_block(body: ast::FunctionBody) -> ast::ClassMember {
    let span = body.span;
    let arrow =
        ast::ArrowExpr { span, body: Box::new(ast::ArrowFunctionBody::FunctionBody(body)), ..Default::default() };
    let call = ast::CallExpr { span, callee: ast::Callee::Expr(arrow.into()), ..Default::default() };
    let stmts = vec![ast::ExprStmt { span, expr: call.into() }.into()];
    ast::StaticBlock { span, body: ast::BlockStmt { span, stmts, ..Default::default() } }.into()
}

/// What is needed to recognise the extensions' syntax in one file.
pub(super) struct NativeSyntax {
    /// The file's text, if the extensions apply to it.
    pub text: Option<Arc<str>>,
    pub repairs: Repairs,
}

impl NativeSyntax {
    pub fn is_enabled(&self) -> bool {
        self.text.is_some()
    }

    pub fn is_static_class(&self, class: &ast::Class) -> bool {
        let text = self.text.as_deref().unwrap_or_default();
        let start = span_of(class).start as usize;
        // The class's span may start at an `export` before the word, so any repair between there and the opening brace
        // is this class's.
        self.repairs
            .static_classes
            .iter()
            .any(|&word| text.get(start..word as usize).is_some_and(|it| !it.contains('{')))
    }

    /// Rewrites a `static class`, or a class with a static constructor, as plain TypeScript. It is `None` for any other
    /// class.
    pub fn expand_statics(&self, class: &ast::Class, problems: &mut Problems) -> Option<ast::Class> {
        let is_constructor = |member: &ast::ClassMember| {
            member.as_method().is_some_and(|it| self.repairs.static_constructors.contains(&span_of(&it.key).start))
        };
        let is_static = self.is_static_class(class);
        if !is_static && !class.body.iter().any(is_constructor) {
            return None;
        }
        let (constructors, mut body): (Vec<_>, Vec<_>) = class.body.iter().cloned().partition(is_constructor);
        let mut last = Vec::from_iter(constructors.into_iter().filter_map(|it| it.method()?.function.body));
        for member in body.iter_mut().filter(|_| is_static) {
            match member {
                ast::ClassMember::Method(ast::ClassMethod { is_static, .. })
                | ast::ClassMember::PrivateMethod(ast::PrivateMethod { is_static, .. })
                | ast::ClassMember::ClassProp(ast::ClassProp { is_static, .. })
                | ast::ClassMember::PrivateProp(ast::PrivateProp { is_static, .. })
                | ast::ClassMember::TsIndexSignature(ast::TsIndexSignature { is_static, .. })
                | ast::ClassMember::AutoAccessor(ast::AutoAccessor { is_static, .. }) => *is_static = true,
                ast::ClassMember::Constructor(it) => {
                    if let Some(first) = it.params.first() {
                        problems.error(1054, &first.span(), "the constructor of a static class takes no parameters");
                    }
                    last.extend(it.body.take());
                    *member = ast::EmptyStmt { span: it.span }.into();
                }
                ast::ClassMember::StaticBlock(_) | ast::ClassMember::Empty(_) => {}
            }
        }
        body.extend(last.into_iter().map(static_block));
        Some(ast::Class { body, ..class.clone() })
    }
}

impl Lowerer {
    pub(super) fn note_spelling(&mut self, literal: Option<&ast::Number>, anchor: Anchor) {
        let spelling = literal.filter(|_| self.native.is_enabled()).and_then(spelling);
        self.builder.body.spellings.extend(spelling.map(|spelling| (anchor, spelling)));
    }

    /// Makes the statement `main();`, if the file declares a `main` and neither uses nor exports it.
    pub(super) fn call_of_main(&mut self, items: &[ast::ModuleItem]) -> Option<StmtId> {
        let functions = items.iter().filter_map(|item| item.as_stmt()?.as_decl()?.as_fn_decl());
        let name =
            &functions.into_iter().find(|it| self.native.is_enabled() && is_main(&it.ident, &it.function))?.ident;
        if self.bodies().is_used(&name.sym, &self.items.exports) {
            return None;
        }
        let callee = self.name(name);
        let call = Expr::Call { call: self.call_of(callee, None, &[]), optional: false };
        let statement = Stmt::Expr(self.builder.add(call, name));
        Some(self.builder.add(statement, name))
    }

    /// Makes the nearest function async if it is `main`. This is called where the code awaits.
    pub(super) fn make_main_async(&mut self) {
        let is_in_root =
            enclosing_code(&self.builder, self.context) == Some((ScopeKind::Function(FunctionId::ROOT), false));
        if self.context.is_in_main && is_in_root && !self.builder.body[FunctionId::ROOT].is_async {
            self.builder.body[FunctionId::ROOT].is_async = true;
            self.items.linkage.is_extended = true;
        }
    }

    /// Lowers `Deref[r]` as the call `Deref(r)`, if that is what was written before `repair` changed it.
    pub(super) fn repaired_dereference(&mut self, member: &ast::MemberExpr) -> Option<Expr> {
        let argument =
            member.prop.as_computed().filter(|it| self.native.repairs.dereferences.contains(&span_of(it).start))?;
        let callee = self.expr(&member.obj);
        Some(Expr::Call { call: self.call_of(callee, None, &[argument.expr.clone().into()]), optional: false })
    }
}
