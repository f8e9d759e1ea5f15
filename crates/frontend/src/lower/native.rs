//! The native extensions that need no types: `main`, static classes and constructors, and the spelling of numbers.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::{Lowerer, span_of};
use crate::db::{Db, File, Workspace};
use crate::hir::*;

pub(super) const MISPLACED_AWAIT: u32 = 1308;
/// The names of the function that gives the place that a reference is to.
pub(crate) const DEREFERENCES: [&str; 3] = ["Dereference", "Deref", "LoadReference"];

/// Whether a program starts in a file. None does in a library.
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

impl Lowerer {
    pub(super) fn note_spelling(&mut self, literal: Option<&ast::Number>, anchor: Anchor) {
        let spelling = literal.filter(|_| self.native_text.is_some()).and_then(spelling);
        self.draft.body.spellings.extend(spelling.map(|spelling| (anchor, spelling)));
    }

    /// The statement `main();`, if the file has a `main` that it neither uses nor exports.
    pub(super) fn call_of_main(&mut self, items: &[ast::ModuleItem]) -> Option<StmtId> {
        let functions = items.iter().filter_map(|item| item.as_stmt()?.as_decl()?.as_fn_decl());
        let name =
            &functions.into_iter().find(|it| self.native_text.is_some() && is_main(&it.ident, &it.function))?.ident;
        let is_main = |body: &Body, used: &Reference| {
            let nearest = || body.lookup(used.scope, &used.name, Meanings::VALUE);
            used.name == name.sym && nearest().is_none_or(|binding| body[binding].scope == ScopeId::ROOT)
        };
        let uses = |body: &Body| body.exprs.iter().any(|(_, expr)| matches!(expr, Expr::Name(it) if is_main(body, it)));
        let exports = |export: &Export| matches!(export, Export::Local { name, .. } if is_main(&self.draft.body, name));
        if self.bodies().any(uses) || self.items.exports.named.values().any(exports) {
            return None;
        }
        let callee = self.name(name);
        let call = Expr::Call { call: self.call_of(callee, None, &[]), optional: false };
        let statement = Stmt::Expr(self.add(call, name));
        Some(self.add(statement, name))
    }

    /// Makes a function async if it is `main`, which awaits.
    pub(super) fn awaits_in_main(&mut self, function: FunctionId) -> bool {
        let is_main = self.is_in_main && function == FunctionId::ROOT;
        self.draft.body[function].is_async |= is_main;
        self.items.linkage.is_extended |= is_main;
        is_main
    }

    /// The call that a member expression was, before it was repaired.
    pub(super) fn repaired_dereference(&mut self, member: &ast::MemberExpr) -> Option<Expr> {
        let argument = member.prop.as_computed().filter(|it| self.repairs.dereferences.contains(&span_of(it).start))?;
        let callee = self.expr(&member.obj);
        Some(Expr::Call { call: self.call_of(callee, None, &[argument.expr.clone().into()]), optional: false })
    }

    pub(super) fn is_static_class(&self, class: &ast::Class) -> bool {
        let text = self.native_text.as_deref().unwrap_or_default();
        let start = span_of(class).start as usize;
        // An `export` may have come between.
        self.repairs
            .static_classes
            .iter()
            .any(|&word| text.get(start..word as usize).is_some_and(|it| !it.contains('{')))
    }

    /// The class in TypeScript's terms, if it is static or has a static constructor.
    pub(super) fn expand_statics(&mut self, class: &ast::Class) -> Option<ast::Class> {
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
                        self.error(1054, &first.span(), "the constructor of a static class takes no parameters");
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

    /// The names of members that no type has. An import that is otherwise unused may be an extension function.
    pub(super) fn possible_extension_functions(&self) -> Vec<&Name> {
        let types = self.bodies().flat_map(|body| body.types.iter()).filter_map(|(_, written)| match written {
            TypeSyntax::Named { path, .. } | TypeSyntax::TypeOf { path, .. } => Some(&path.first.name),
            _ => None,
        });
        let types: rustc_hash::FxHashSet<_> = types.collect();
        let members = self.bodies().flat_map(|body| body.exprs.iter()).filter_map(|(_, expr)| match expr {
            Expr::Member { name, .. } if self.native_text.is_some() && !types.contains(&name.name) => Some(&name.name),
            _ => None,
        });
        members.collect()
    }
}
