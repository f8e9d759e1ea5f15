//! Finds a body's uses of what Node has and the runtime does not.
//!
//! A missing global is absent at run time. A missing member of a module or a global is there, and throws when it is
//! used; but where the code plainly tests for it, it reads as `undefined`, so that the code's own fallback runs.

use rustc_hash::FxHashSet;
use tsir::internal::abi::node;

use super::access::{Place, Resolver};
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::platform;

/// The places where one body names something that is missing.
pub(super) struct MissingUses<'a> {
    names: Resolver<'a>,
    /// The *probes*: the expressions that read something missing only to see whether it is there.
    probes: FxHashSet<ExprId>,
}

impl<'a> MissingUses<'a> {
    pub fn find(names: Resolver<'a>) -> Self {
        let mut uses = Self { names, probes: FxHashSet::default() };
        uses.probes = uses.find_probes();
        uses
    }

    /// The module of Node's that a variable is declared to hold, as in `const fs = require("fs")`.
    fn required_builtin(&self, name: &Reference) -> Option<&'static str> {
        let body = self.names.body;
        let binding = body.lookup(name.scope, &name.name, Meanings::RUNTIME)?;
        let [Declaration::Variable { statement, index, pattern, .. }] = body[binding].declarations[..] else {
            return None;
        };
        let Stmt::Variables { declarators, .. } = &body[statement] else { return None };
        let value = declarators[index].initializer.filter(|_| declarators[index].pattern == pattern)?;
        let Expr::Call { call, .. } = &body[value] else { return None };
        match (&body[call.callee], &body[call.arguments.first()?.value]) {
            (Expr::Name(callee), Expr::Literal(Literal::String(specifier))) if callee.name == "require" => {
                node::module_named(&specifier.to_string())
            }
            _ => None,
        }
    }

    /// The name of the global or the built-in module that an expression is.
    fn builtin_named(&self, expr: ExprId) -> Option<String> {
        let Expr::Name(name) = &self.names.body[self.names.body.without_types(expr)] else { return None };
        match self.names.access(name).map(|access| access.place) {
            Some(Place::Builtin(path)) => Some(path.strip_prefix(node::SCHEME)?.trim_end_matches(".default").into()),
            Some(_) => self.required_builtin(name).map(String::from),
            None => Some(name.name.to_string()),
        }
    }

    /// The name of what an expression reads, if that is missing.
    fn missing(&self, expr: ExprId) -> Option<String> {
        match &self.names.body[expr] {
            Expr::Name(name) if platform::lacks("globalThis", &name.name) => {
                self.names.access(name).is_none().then(|| name.name.to_string())
            }
            Expr::Member { object, name, .. } if platform::lacks_somewhere(&name.name) => {
                let owner = self.builtin_named(*object).filter(|owner| owner != "globalThis")?;
                platform::lacks(&owner, &name.name).then(|| format!("{owner}.{}", name.name))
            }
            _ => None,
        }
    }

    fn find_probes(&self) -> FxHashSet<ExprId> {
        let body = self.names.body;
        let in_statements = body.stmts.iter().flat_map(|(_, statement)| match statement {
            &Stmt::If { test, .. } => vec![test],
            Stmt::Variables { declarators, .. } => {
                let is_test = |value: &ExprId| matches!(body[*value], Expr::Unary { .. } | Expr::Binary { .. });
                declarators.iter().filter_map(|it| it.initializer).filter(is_test).collect()
            }
            _ => Vec::new(),
        });
        let in_expressions = body.exprs.iter().filter_map(|(_, expr)| match *expr {
            Expr::Conditional { test, .. } | Expr::Logical { left: test, .. } => Some(test),
            Expr::Member { object: test, optional: true, .. }
            | Expr::Call { call: Call { callee: test, .. }, optional: true } => Some(test),
            _ => None,
        });
        let mut tests: Vec<_> = in_statements.chain(in_expressions).collect();
        let mut probes = FxHashSet::default();
        while let Some(test) = tests.pop() {
            match body[test] {
                Expr::Unary { op: UnaryOp::TypeOf | UnaryOp::Not, operand: value }
                | Expr::Typed { value, .. }
                | Expr::Chain(value)
                | Expr::Logical { right: value, .. } => tests.push(value),
                Expr::Binary { op, left, right } if op.is_equality() => tests.extend([left, right]),
                _ => probes.extend(self.missing(test).map(|_| test)),
            }
        }
        probes
    }

    /// Whether an expression is a probe for a missing member.
    pub fn is_absent_member(&self, expr: ExprId) -> bool {
        self.probes.contains(&expr) && matches!(self.names.body[expr], Expr::Member { .. })
    }

    /// Something missing is an error in the user's TypeScript and a warning elsewhere, unless the code provides for it.
    pub fn problems(&self) -> Vec<Problem> {
        let file = self.names.id.file(self.names.db);
        let exprs = || self.names.body.exprs.iter();
        let asked = exprs().filter_map(|(_, expr)| match *expr {
            Expr::Unary { op: UnaryOp::TypeOf, operand } => Some(self.names.body.without_types(operand)),
            _ => None,
        });
        let mut known: FxHashSet<_> =
            asked.chain(self.probes.iter().copied()).filter_map(|it| self.missing(it)).collect();
        let problem = |(id, _): (ExprId, &Expr)| {
            let name = self.missing(id)?;
            let at = self.names.body.anchor(id);
            let is_in_try = self.names.body.is_in_try(at);
            let is_reported = !(is_in_try && file.is_lenient(self.names.db)) && known.insert(name.clone());
            is_reported
                .then(|| Problem::not_yet(at, &name).only_warning_if(is_in_try || file.is_lenient(self.names.db)))
        };
        exprs().filter_map(problem).collect()
    }
}
