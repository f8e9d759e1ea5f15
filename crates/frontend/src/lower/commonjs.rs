//! CommonJS and JSON files, as modules whose exports are copied from what they evaluate to.

use swc_common::{DUMMY_SP, Spanned};
use swc_ecma_ast as ast;

use super::Lowerer;
use super::binding::Visibility;
use super::function::{Naming, Parts};
use crate::hir::*;

/// The variables of CommonJS, each with the property of `module` that it is, if any.
pub(crate) const COMMON_JS_NAMES: [(&str, Option<&str>); 5] = [
    ("exports", Some("exports")),
    ("require", Some("require")),
    ("module", None),
    ("__filename", Some("filename")),
    ("__dirname", Some("path")),
];

/// The last name in `name` or `object.name`, also in the `(0, object.name)` of transpiled code.
fn last_name(expr: &ast::Expr) -> Option<&str> {
    match expr.unwrap_parens() {
        ast::Expr::Ident(name) => Some(&name.sym),
        ast::Expr::Member(member) => Some(&member.prop.as_ident()?.sym),
        ast::Expr::Seq(sequence) => last_name(sequence.exprs.last()?),
        ast::Expr::OptChain(chain) => Some(&chain.base.as_member()?.prop.as_ident()?.sym),
        _ => None,
    }
}

fn makes_require(expr: &ast::Expr) -> bool {
    let callee = expr.unwrap_parens().as_call().and_then(|call| last_name(call.callee.as_expr()?));
    callee.is_some_and(|name| name.contains("createRequire"))
}

impl Lowerer {
    pub(super) fn note_require(&mut self, target: &ast::Pat, value: Option<&ast::Expr>) {
        self.requires
            .extend(target.as_ident().filter(|_| value.is_some_and(makes_require)).map(|name| name.sym.clone()));
    }

    /// Notes what a call may load, if it is of `require` or of something like it.
    pub(super) fn note_loading(&mut self, call: &ast::CallExpr) {
        let (Some(callee), [specifier]) = (call.callee.as_expr(), &call.args[..]) else { return };
        let has_require = self.items.format == Format::CommonJs || self.items.is_transpiled;
        let is_require = |expr: &ast::Expr| {
            let is_named =
                |name: &ast::Ident| (name.sym == "require" && has_require) || self.requires.contains(&name.sym);
            expr.as_ident().is_some_and(is_named) || makes_require(expr)
        };
        let loads = match (last_name(callee), callee.as_member()) {
            (Some("resolve"), Some(member)) => is_require(&member.obj),
            (Some("require"), Some(member)) => {
                has_require && last_name(&member.obj).is_some_and(|it| it.ends_with("odule"))
            }
            _ => is_require(callee),
        };
        self.items.uses_record |= last_name(callee).is_some_and(|name| name.contains("createRequire"));
        if loads {
            self.request_late(&specifier.expr, true);
        }
    }

    /// `statements` is `None` for JSON.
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
            self.is_sloppy = true;
            let naming = Naming { path: key.0.clone(), ..Naming::default() };
            self.callable(Some((key.0.clone(), None)), |this| this.function_of(parts, naming, &DUMMY_SP));
            names.extend(exported_names(&self.finished[&key].body));
            self.items.exports.passed_on = passed_on(&self.finished[&key].body);
        }
        for name in names {
            if !self.items.exports.named.contains_key(&name) {
                self.declare(&name, &DUMMY_SP, Declaration::Implicit, Some(Storage::Const), Visibility::Exported);
            }
        }
    }

    /// Notes the modules that a call of `require` or `import` may ask for, as far as its text says.
    pub(super) fn request_late(&mut self, specifier: &ast::Expr, is_required: bool) {
        if let ast::Expr::Cond(choice) = specifier.unwrap_parens() {
            return [&choice.cons, &choice.alt].into_iter().for_each(|branch| self.request_late(branch, is_required));
        }
        let pattern = specifier_pattern(specifier).into();
        self.items.late_requests.push(LateRequest { pattern, is_required, is_guarded: self.is_in_try });
        self.late_spans.push(super::span_of(specifier));
    }

    /// A call of one of the runtime's functions on the module's record.
    pub(super) fn call_on_module(
        &mut self,
        function: &'static str,
        arguments: &[ast::ExprOrSpread],
        at: &impl Spanned,
    ) -> Expr {
        self.items.uses_record = true;
        let (callee, module) = (self.add(Expr::Intrinsic(function), at), self.add(Expr::Module, at));
        let mut call = self.call_of(callee, None, arguments);
        call.arguments.insert(0, Argument { value: module, spread: false });
        Expr::Call { call, optional: false }
    }
}

fn specifier_pattern(specifier: &ast::Expr) -> String {
    match specifier.unwrap_parens() {
        ast::Expr::Lit(ast::Lit::Str(text)) => text.value.to_string_lossy().into(),
        ast::Expr::Tpl(template) => template.quasis.iter().map(|part| &*part.raw).collect::<Vec<_>>().join("*"),
        ast::Expr::Bin(sum) if sum.op == ast::BinaryOp::Add => {
            specifier_pattern(&sum.left) + &specifier_pattern(&sum.right)
        }
        _ => "*".into(),
    }
}

/// The specifiers in `module.exports = require(...)`, and in what transpilers make of `export *`.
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
