//! Finds the paths that a file builds from its own location and that then *escape*: they go somewhere that cannot be
//! followed, such as a call of `readFile`, so the file at that path may be needed.

use rustc_hash::FxHashSet;

use super::callees::{PathFunction, last_name};
use super::definitions::{is_exported, variable};
use super::evaluate::Evaluator;
use super::value::Value;
use super::{Loading, NamedPath, Node, nodes};
use crate::db::{Db, File};
use crate::hir::*;
use crate::syntax::{self, Definition};

/// The paths that go anywhere but into a longer path, a variable, a comparison or the module loader.
pub(super) fn escaping(evaluator: &Evaluator, file: File, loadings: &[Loading]) -> Vec<NamedPath> {
    let db = evaluator.db;
    let mut followed: FxHashSet<_> = loadings.iter().map(|call| call.specifier).collect();
    followed
        .extend(nodes(db, file).flat_map(|node| operands(evaluator, node).into_iter().map(move |it| node.sibling(it))));
    followed.extend(initializers(db, file));
    let paths_at = |at: Node| {
        evaluator.of(at).into_iter().filter_map(move |value| match value {
            Value::Text(text) if text.is_located => Some(NamedPath { pattern: text.path().into(), at }),
            // Code that is given `import.meta` can read this file's location from it.
            Value::Meta(own) if own == file => Some(NamedPath { pattern: file.path(db).display().to_string(), at }),
            _ => None,
        })
    };
    nodes(db, file).filter(|node| !followed.contains(node)).flat_map(paths_at).collect()
}

/// The operands of an expression that do not escape through it: their values become part of its own, or are only
/// inspected.
fn operands(evaluator: &Evaluator, node: Node) -> Vec<ExprId> {
    let db = evaluator.db;
    let is_place = || evaluator.of(node).iter().any(|value| matches!(value, Value::Text(text) if text.is_located));
    match *node.data(db) {
        Expr::Template { ref values, .. } if is_place() => values.clone(),
        Expr::Binary { op: BinaryOp::Add, .. } if !is_place() => Vec::new(),
        Expr::Binary { left, right, .. } | Expr::Logical { left, right, .. } => vec![left, right],
        Expr::Conditional { test, then, otherwise } => vec![test, then, otherwise],
        Expr::Typed { value, .. } | Expr::Chain(value) | Expr::Unary { operand: value, .. } => vec![value],
        Expr::Assign { target, value } => match variable(db, node.sibling(target)) {
            Some(variable) if !is_exported(db, variable) => vec![target, value],
            _ => vec![target],
        },
        Expr::Member { object, ref name, .. } => {
            let is_meta = evaluator.of(node.sibling(object)).iter().any(|value| matches!(value, Value::Meta(_)));
            let only_looks = matches!(&*name.name, "startsWith" | "endsWith" | "includes" | "length" | "toString");
            Vec::from_iter((is_meta || only_looks || is_place()).then_some(object))
        }
        Expr::Call { ref call, .. } | Expr::New(ref call) => {
            let callee = node.sibling(call.callee);
            let only_looks = matches!(last_name(db, callee), Some("basename" | "extname" | "startsWith" | "endsWith"));
            let is_followed = match PathFunction::of(db, callee) {
                Some(PathFunction::CreateRequire) => true,
                Some(_) => is_place(),
                None => only_looks,
            };
            call.arguments.iter().filter(|_| is_followed).map(|argument| argument.value).collect()
        }
        _ => Vec::new(),
    }
}

/// The expressions that a file only puts in variables of its own, or whose values it drops.
fn initializers(db: &dyn Db, file: File) -> Vec<Node> {
    let mut found = Vec::new();
    for id in syntax::bodies(db, file) {
        let body = syntax::body(db, id);
        let stays_here = |declarator: &&Declarator| match body[declarator.pattern] {
            Pattern::Binding { binding, .. } => !is_exported(db, Definition { body: id, binding }),
            _ => true,
        };
        for (_, statement) in body.stmts.iter() {
            let exprs = match statement {
                Stmt::Variables { declarators, .. } => {
                    declarators.iter().filter(stays_here).filter_map(|it| it.initializer).collect()
                }
                &(Stmt::Expr(expr) | Stmt::If { test: expr, .. }) => vec![expr],
                _ => Vec::new(),
            };
            found.extend(exprs.into_iter().map(|expr| Node { body: id, expr }));
        }
    }
    found
}
