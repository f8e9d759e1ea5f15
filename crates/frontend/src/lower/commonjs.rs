//! CommonJS and JSON files, as modules whose exports are copied from what they evaluate to.

use swc_common::{DUMMY_SP, Spanned};
use swc_ecma_ast as ast;

use super::Lowerer;
use super::binding::Visibility;
use super::function::{Naming, Parts};
use crate::hir::*;

impl Lowerer {
    /// `statements` is `None` for JSON.
    pub(super) fn common_js(&mut self, statements: Option<&[ast::Stmt]>) {
        let mut names = vec![Name::from("default")];
        self.items.format = if statements.is_some() { Format::CommonJs } else { Format::Json };
        if let Some(statements) = statements {
            let parameters =
                ["exports", "require", "module", "__filename", "__dirname"].map(|name| ast::Pat::Ident(name.into()));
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
        }
        for name in names {
            if !self.items.exports.named.contains_key(&name) {
                self.declare(&name, &DUMMY_SP, Declaration::Implicit, Some(Storage::Const), Visibility::Exported);
            }
        }
    }

    /// Notes the modules that a call of `require` or `import` may ask for, as far as its text says.
    pub(super) fn request_late(&mut self, specifier: &ast::Expr) {
        if let ast::Expr::Cond(choice) = specifier.unwrap_parens() {
            return [&choice.cons, &choice.alt].into_iter().for_each(|branch| self.request_late(branch));
        }
        self.items.late_requests.push(specifier_pattern(specifier).into());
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
