//! CommonJS and JSON files, as modules whose exports are copied from what they evaluate to.

use swc_common::{DUMMY_SP, Spanned};
use swc_ecma_ast as ast;

use super::Lowerer;
use super::binding::Visibility;
use super::function::{Naming, Parts};
use crate::hir::*;

/// The variables that CommonJS gives a module. Each but `module` itself is paired with the property of `module` that
/// holds its value.
pub(crate) const COMMON_JS_NAMES: [(&str, Option<&str>); 5] = [
    ("exports", Some("exports")),
    ("require", Some("require")),
    ("module", None),
    ("__filename", Some("filename")),
    ("__dirname", Some("path")),
];

/// Whether a module's code uses one of the variables of CommonJS. A test such as `typeof require` does not count.
pub(super) fn uses_its_variables(wrapper: &Body) -> bool {
    let is_variable = |expr: &Expr| {
        let Expr::Name(name) = expr else { return false };
        let binding = wrapper.lookup(name.scope, &name.name, Meanings::RUNTIME).map(|it| &wrapper[it]);
        binding.is_some_and(|it| it.scope == wrapper[FunctionId::ROOT].scope && it.storage == Some(Storage::Parameter))
    };
    let is_probe =
        |expr: &Expr| matches!(*expr, Expr::Unary { op: UnaryOp::TypeOf, operand } if is_variable(&wrapper[operand]));
    let count = |holds: &dyn Fn(&Expr) -> bool| wrapper.exprs.iter().filter(|(_, expr)| holds(expr)).count();
    count(&is_variable) > count(&is_probe)
}

impl Lowerer {
    /// Lowers a CommonJS module, whose statements become one function, or else a JSON file, which has no statements.
    pub(super) fn common_js(&mut self, statements: Option<&[ast::Stmt]>) {
        let mut names = vec![Name::from("default")];
        self.items.format = if statements.is_some() { Format::CommonJs } else { Format::Json };
        if let Some(statements) = statements {
            let parameters = COMMON_JS_NAMES.map(|(name, _)| ast::Pat::Ident(name.into()));
            let parts = Parts {
                parameters: parameters.iter().map(|it| (it, false)).collect(),
                statements: Some(statements),
                ..Parts::default()
            };
            let key = BodyKey::common_js();
            let naming = Naming { path: key.0.clone(), ..Naming::default() };
            self.callable(Some((key.0.clone(), None)), |this| this.function_of(parts, naming, &DUMMY_SP));
            names.extend(exported_names(&self.detached[&key].body));
            self.items.exports.passed_on = passed_on(&self.detached[&key].body);
        }
        for name in names {
            if !self.items.exports.named.contains_key(&name) {
                self.declarer().declare(
                    &name,
                    &DUMMY_SP,
                    Declaration::Implicit,
                    Some(Storage::Const),
                    Visibility::Exported,
                );
            }
        }
    }

    /// A call of one of the runtime's functions on the module's record.
    pub(super) fn call_on_module(
        &mut self,
        function: &'static str,
        arguments: &[ast::ExprOrSpread],
        at: &impl Spanned,
    ) -> Expr {
        self.items.uses_record = true;
        let callee = self.builder.add(Expr::Intrinsic(function), at);
        let module = self.builder.add(Expr::Module, at);
        let mut call = self.call_of(callee, None, arguments);
        call.arguments.insert(0, Argument { value: module, spread: false });
        Expr::Call { call, optional: false }
    }
}

/// The specifiers of the modules that this one re-exports: by `module.exports = require(...)`, or by the `__export`
/// helpers that transpilers emit for `export *`.
fn passed_on(body: &Body) -> Vec<Name> {
    let name_of = |expr: ExprId| match &body[expr] {
        Expr::Name(Reference { name, .. }) | Expr::Member { name: Ident { name, .. }, .. } => &**name,
        _ => "",
    };
    let required = |expr: ExprId| match &body[expr] {
        Expr::Call { call, .. } if name_of(call.callee) == "require" => match &body[call.arguments.first()?.value] {
            Expr::Literal(Literal::String(text)) => Some(Name::from(text.to_string())),
            _ => None,
        },
        _ => None,
    };
    let of_expr = |(_, expr): (ExprId, &Expr)| match expr {
        &Expr::Assign { target, value } if name_of(target) == "exports" => required(value),
        Expr::Call { call, .. } if name_of(call.callee).starts_with("__export") => {
            required(call.arguments.first()?.value)
        }
        _ => None,
    };
    body.exprs.iter().filter_map(of_expr).collect()
}

/// The names that the code visibly puts on `exports`, which are those that Node lets an ES module import.
fn exported_names(body: &Body) -> Vec<Name> {
    let is_named = |expr: ExprId, wanted: &str| matches!(&body[expr], Expr::Name(name) if name.name == wanted);
    let is_member = |expr: ExprId, owner: &str, wanted: &str| matches!(&body[expr], Expr::Member { object, name, .. } if is_named(*object, owner) && name.name == wanted);
    let is_exports = |expr: ExprId| is_named(expr, "exports") || is_member(expr, "module", "exports");
    let string = |expr: ExprId| {
        if let Expr::Literal(Literal::String(text)) = &body[expr] { Some(Name::from(text.to_string())) } else { None }
    };
    let names_in = |(_, expr): (ExprId, &Expr)| match expr {
        &Expr::Assign { target, value } => match (&body[target], &body[value]) {
            (_, Expr::Object(properties)) if is_exports(target) => {
                let keys = properties.iter().filter_map(|it| {
                    if let Property::Value { key, .. } | Property::Method { key, .. } = it {
                        Some(key.name())
                    } else {
                        None
                    }
                });
                keys.filter(|name| !name.is_empty()).map(Name::from).collect()
            }
            (Expr::Member { object, name, .. }, _) if is_exports(*object) => vec![name.name.clone()],
            (&Expr::Index { object, index, .. }, _) if is_exports(object) => Vec::from_iter(string(index)),
            _ => Vec::new(),
        },
        Expr::Call { call: Call { callee, arguments, .. }, .. }
            if let [target, name, _] = arguments[..]
                && is_member(*callee, "Object", "defineProperty")
                && is_exports(target.value) =>
        {
            Vec::from_iter(string(name.value))
        }
        _ => Vec::new(),
    };
    body.exprs.iter().flat_map(names_in).collect()
}
