//! Checks the code in a class: its `extends` expression, its fields' initialisers and its methods.

use super::class_rules::ClassChecker;
use super::{Checker, Pending};
use crate::hir::{self, *};
use crate::infer::types::*;

impl Checker<'_> {
    pub(super) fn check_class(&mut self, id: ClassId) {
        let class = &self.cx.body[id];
        self.visit(class.extends);
        let methods = class
            .members
            .iter()
            .filter_map(|it| if let MemberKind::Method { function, .. } = &it.kind { Some(function) } else { None });
        let inline = methods
            .chain(&class.constructor)
            .filter_map(|it| if let Callable::Inline(it) = it { Some(*it) } else { None });
        self.pending.extend(inline.map(Pending::Function));
        for member in &class.members {
            if let MemberKind::Field { initializer: Some(Initializer::Here(value)), annotation, .. } = member.kind {
                self.check_field(value, self.cx.annotated(annotation), member.modifiers, member.anchor);
            }
        }
        if self.diagnostics.is_enabled() {
            ClassChecker { cx: &self.cx, diagnostics: &mut self.diagnostics }.check(id);
        }
    }

    fn check_field(&mut self, value: ExprId, declared: Option<Ty>, modifiers: Modifiers, anchor: Anchor) {
        match declared {
            Some(declared) => drop(self.expect(
                value,
                &declared.or(if modifiers.optional { Ty::Undefined } else { Ty::Never }),
                2322,
                anchor,
            )),
            None => self.visit([value]),
        }
    }

    pub(super) fn check_construction(&mut self, constructor: FunctionId, construction: &Construction) {
        let Some(class) = ClassRef::around(self.cx.db, self.cx.id, self.cx.body[constructor].scope).next() else {
            return;
        };
        for field in &construction.fields {
            let hir::Member { kind: MemberKind::Field { annotation, .. }, modifiers, .. } =
                &class.data(self.cx.db).members[field.member]
            else {
                continue;
            };
            field.value.into_iter().for_each(|value| {
                self.check_field(
                    value,
                    self.cx.typer.annotated(class.body, *annotation),
                    *modifiers,
                    self.cx.body.anchor(value),
                )
            });
        }
        let mut rules = ClassChecker { cx: &self.cx, diagnostics: &mut self.diagnostics };
        rules.check_super_call(class, constructor, construction);
    }
}
