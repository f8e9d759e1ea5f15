//! What can be called or constructed, and with which signatures.

use super::Checker;
use super::members::may_use;
use super::overloads::Site;
use crate::hir::{Access, Call, Expr, ExprId, TaggedTemplate};
use crate::infer::types::*;

impl Checker<'_> {
    pub(super) fn call(&mut self, expr: ExprId, call: &Call, optional: bool, expected: Option<&Ty>) -> Ty {
        if let Expr::Super(scope) = self.cx.body[call.callee] {
            let inherited = ClassRef::around(self.cx.db, self.cx.id, scope)
                .next()
                .map(|class| self.cx.typer.inherited_constructors(class));
            self.resolve_call(&Site { expr, call, receiver: None, expected: None }, &inherited.unwrap_or_default());
            return Ty::Void;
        }
        if matches!(self.cx.body[call.callee], Expr::Function(_)) {
            // The callee is written in place. TypeScript types its parameters from the arguments, so here they are left
            // unsure.
            let function = Ty::function(vec![Signature {
                returns: expected.cloned().unwrap_or_default(),
                ..Signature::default()
            }]);
            self.expr(call.callee, Some(&function));
        }
        let mut callee = self.plain(call.callee);
        if !optional
            && self.cx.typer.checks.strict_null_checks
            && callee.members().iter().any(|it| matches!(it, Ty::Null | Ty::Undefined))
        {
            let code = [Ty::Null, Ty::Undefined]
                .iter()
                .zip([1, 2])
                .filter(|it| callee.members().contains(it.0))
                .map(|it| it.1)
                .sum::<u32>();
            self.diagnostics.report(2720 + code, self.cx.body.anchor(call.callee), || {
                "this may be `null` or `undefined`, which cannot be called".into()
            });
        } else if callee == Ty::Unknown {
            callee = self.link(call.callee, optional);
        }
        let receiver = self.cx.body.receiver_of(call.callee).map(|object| self.plain(object).non_null());
        let site = Site { expr, call, receiver, expected };
        let callee = callee.non_null();
        let result = self.extended_call(&site, &callee).unwrap_or_else(|| self.invoke(&site, &callee, false));
        // A method of `super` that returns `this` gives the derived class's `this`, and not an instance of the base
        // class.
        match self.cx.body.receiver_of(call.callee).map(|it| (&self.cx.body[it], self.types.exprs.get(&it))) {
            Some((Expr::Super(_), Some(parent))) if result == *parent => Ty::Unsure,
            _ => result,
        }
    }

    pub(super) fn construct(&mut self, expr: ExprId, call: &Call, expected: Option<&Ty>) -> Ty {
        if let Some(made) = self.new_on_type(expr, call) {
            return made;
        }
        let callee = self.link(call.callee, false);
        if let (Ty::Class(class, _), Expr::Name(name)) = (&callee, &self.cx.body[call.callee]) {
            let data = class.data(self.cx.db);
            let anchor = self.cx.body.anchor(expr);
            if !may_use(&self.cx, *class, data.constructor_access, name.scope) {
                let (code, word) =
                    if data.constructor_access == Access::Private { (2673, "private") } else { (2674, "protected") };
                self.diagnostics.report(code, anchor, || format!("the constructor of `{}` is {word}", data.name));
            } else if data.is_abstract || data.is_static {
                let word = if data.is_static { "static" } else { "abstract" };
                self.diagnostics
                    .report(2511, anchor, || format!("`{}` is {word}, and cannot be constructed", data.name));
            }
        }
        self.invoke(&Site { expr, call, receiver: None, expected }, &callee, true)
    }

    pub(super) fn tagged_template(&mut self, template: &TaggedTemplate) -> Ty {
        let tag = self.plain(template.tag);
        template.values.iter().for_each(|&value| drop(self.expr(value, Some(&Ty::Unsure))));
        if let [only] = &self.cx.typer.signatures(&tag, false)[..] {
            self.cx.typer.erase(only).returns
        } else {
            Ty::Unsure
        }
    }

    fn invoke(&mut self, site: &Site, callee: &Ty, constructs: bool) -> Ty {
        let apparent = self.cx.typer.apparent(callee);
        let each: Vec<_> =
            apparent.members().iter().map(|member| self.cx.typer.signatures(member, constructs)).collect();
        let is_vague =
            |member: &Ty| self.cx.typer.is_open(member) || self.cx.typer.as_builtin(member, "Function").is_some();
        let result = match &each[..] {
            [] => Ty::Never,
            [only] if !only.is_empty() => return self.resolve_call(site, only),
            _ if each.iter().all(|it| it.len() == 1) => {
                Ty::union(each.iter().map(|it| self.cx.typer.erase(&it[0]).returns))
            }
            _ if apparent == Ty::Any => Ty::Any,
            _ if each.iter().all(|it| !it.is_empty())
                || apparent.members().iter().any(is_vague)
                || !self.cx.typer.is_certain(callee) =>
            {
                Ty::Unsure
            }
            _ => {
                let (code, verb) = match (constructs, self.cx.typer.is_callable(&apparent, !constructs)) {
                    (true, true) => (7009, "used with `new`"),
                    (true, false) => (2351, "used with `new`"),
                    (false, true) => (2348, "called without `new`"),
                    (false, false) => (2349, "called"),
                };
                if code != 7009 || self.cx.typer.checks.no_implicit_any {
                    self.diagnostics.report(code, self.cx.body.anchor(site.call.callee), || {
                        format!("{} cannot be {verb}", self.cx.typer.show(&self.cx.typer.widen(callee)))
                    });
                }
                Ty::Unsure
            }
        };
        site.call.arguments.iter().for_each(|argument| drop(self.expr(argument.value, Some(&Ty::Unsure))));
        // One of several functions may be a type predicate.
        if each.iter().flatten().any(|signature| signature.predicate.is_some()) { Ty::Unsure } else { result }
    }
}
