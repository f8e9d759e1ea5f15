//! Finds a body's uses of what Node has and the runtime does not.

use rustc_hash::FxHashSet;
use tsir::internal::abi::node;

use super::Generator;
use super::access::Place;
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::library;

impl Generator<'_> {
    /// The name of the global or the built-in module that an expression is.
    fn builtin_named(&self, expr: ExprId) -> Option<String> {
        let Expr::Name(name) = &self.body[expr] else { return None };
        match self.access(name).map(|access| access.place) {
            Some(Place::Builtin(path)) => Some(path.strip_prefix(node::SCHEME)?.trim_end_matches(".default").into()),
            Some(_) => None,
            None => Some(name.name.to_string()),
        }
    }

    /// The name of what an expression reads, if that is missing.
    fn missing(&self, expr: ExprId) -> Option<String> {
        match &self.body[expr] {
            Expr::Name(name) if library::lacks("globalThis", &name.name) => {
                self.access(name).is_none().then(|| name.name.to_string())
            }
            Expr::Member { object, name, optional: false } => {
                let owner = self.builtin_named(*object).filter(|owner| owner != "globalThis")?;
                library::lacks(&owner, &name.name).then(|| format!("{owner}.{}", name.name))
            }
            _ => None,
        }
    }

    /// Something missing is an error in the user's own code and a warning in a package, unless `typeof` asks for it.
    pub(super) fn unsupported_uses(&self) -> Vec<Problem> {
        let (is_in_package, exprs) = (self.id.file(self.db).is_in_package(self.db), || self.body.exprs.iter());
        let probed = exprs().filter_map(|(_, expr)| match *expr {
            Expr::Unary { op: UnaryOp::TypeOf, operand } => self.missing(self.body.without_types(operand)),
            _ => None,
        });
        let mut known: FxHashSet<_> = probed.collect();
        let problem = |(id, expr): (ExprId, &Expr)| match expr {
            Expr::Call { call, .. } | Expr::New(call) if let Expr::Name(callee) = &self.body[call.callee] => {
                let compiles =
                    matches!(&*callee.name, "eval" | "Function") && !is_in_package && self.access(callee).is_none();
                compiles.then(|| Problem::throws(callee.anchor, &format!("compiling text with `{}`", callee.name)))
            }
            _ => {
                let name = self.missing(id).filter(|name| known.insert(name.clone()))?;
                Some(Problem::not_yet(self.body.anchor(id), &name).only_warning_if(is_in_package))
            }
        };
        exprs().filter_map(problem).collect()
    }
}
