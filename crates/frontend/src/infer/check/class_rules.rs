//! The rules for a class's declaration: its members must fit what it extends and implements, and be initialised.

use super::members::may_use;
use super::mismatch::missing_properties;
use super::{BodyContext, Diagnostics};
use crate::db::Db;
use crate::hir::{self, *};
use crate::infer::flow::{UNREACHABLE, flow_graph};
use crate::infer::types::{self, *};
use crate::syntax::{self, BodyId};

/// Checks classes by their declarations alone. The code of their members is checked in `classes`.
pub(super) struct ClassChecker<'c> {
    pub cx: &'c BodyContext<'c>,
    pub diagnostics: &'c mut Diagnostics,
}

impl ClassChecker<'_> {
    pub fn check(&mut self, id: ClassId) {
        let class = &self.cx.body[id];
        let own = Nominal::Class(ClassRef { body: self.cx.id, class: id }).own_instance(self.cx.db);
        for &interface in &class.implements {
            self.check_implements(
                class,
                &own,
                self.cx.typer.declared(self.cx.id, interface),
                self.cx.body.anchor(interface),
            );
        }
        self.check_inheritance(id, &own);
        self.check_repeats(class);
        class.members.iter().for_each(|member| self.check_definite(class, member));
    }

    /// Reports a derived class's constructor that does not call `super`, or uses `this` first.
    pub fn check_super_call(&mut self, class: ClassRef, constructor: FunctionId, construction: &Construction) {
        let calls_super = || {
            self.cx.body.exprs.iter().any(
                |(_, it)| matches!(it, Expr::Call { call, .. } if matches!(self.cx.body[call.callee], Expr::Super(_))),
            )
        };
        let has_parent = || class_outline(self.cx.db, class.body, class.class).parent_class != Some(Ty::Null);
        if construction.derived && !construction.implicit && !calls_super() && has_parent() {
            self.diagnostics.report(2377, self.cx.body.anchor(constructor), || {
                "the constructor of a derived class must call `super`".into()
            });
        }
        let is_own_this = |it: &Expr| matches!(*it, Expr::This(scope) if self.cx.body.function_around(scope) == Some(constructor) && !matches!(self.cx.body[scope].kind, ScopeKind::Initializer { .. }));
        let first = self.cx.body.exprs.iter().find(|(_, it)| is_own_this(it) || matches!(it, Expr::Super(_)));
        if let Some((this, Expr::This(_))) =
            first.filter(|_| construction.derived && !construction.implicit && has_parent())
        {
            self.diagnostics.report(17009, self.cx.body.anchor(this), || {
                "`this` cannot be used before `super` has been called".into()
            });
        }
    }

    /// Reports the class's own members that do not fit those of a type that it extends or implements.
    fn check_members(&mut self, class: &Class, own: &Ty, wanted: &Ty) -> bool {
        let before = self.diagnostics.count();
        for member in class.members.iter().filter(|member| !member.modifiers.is_static) {
            let (MemberKind::Method { key: Key::Named(key), .. } | MemberKind::Field { key: Key::Named(key), .. }) =
                &member.kind
            else {
                continue;
            };
            let Some((given, inherited)) =
                self.cx.typer.property(own, &key.name).zip(self.cx.typer.inherited(wanted, own, &key.name))
            else {
                continue;
            };
            if !given.stands_in_for(&inherited) && self.cx.typer.assignable(&given.ty, &inherited.ty) == Verdict::No {
                let message = || {
                    format!(
                        "`{}` is {} here, which does not fit {} in {}",
                        key.name,
                        self.cx.typer.show(&given.ty),
                        self.cx.typer.show(&inherited.ty),
                        self.cx.typer.show(wanted)
                    )
                };
                self.diagnostics.report(2416, key.anchor, message);
            }
        }
        self.diagnostics.count() > before
    }

    fn check_implements(&mut self, class: &Class, own: &Ty, wanted: Ty, anchor: Anchor) {
        let may_fit = self.cx.typer.assignable(own, &wanted) != Verdict::No;
        let missing = if may_fit { Vec::new() } else { missing_properties(&self.cx.typer, own, &wanted) };
        if !self.check_members(class, own, &wanted) && !missing.is_empty() {
            let code = if matches!(wanted, Ty::Instance(Nominal::Class(_), _)) { 2720 } else { 2420 };
            let message = || {
                format!(
                    "`{}` lacks {}, which {} has",
                    class.name,
                    self.cx.typer.show_name(&missing[0]),
                    self.cx.typer.show(&wanted)
                )
            };
            self.diagnostics.report(code, class.written_name.as_ref().map_or(anchor, |name| name.anchor), message);
        }
    }

    fn check_inheritance(&mut self, id: ClassId, own: &Ty) {
        let class = &self.cx.body[id];
        let outline = class_outline(self.cx.db, self.cx.id, id);
        let Some(parent) = &outline.parent_instance else { return };
        self.check_members(class, own, parent);
        if let Some((&Ty::Class(base, _), written)) = outline.parent_class.as_ref().zip(class.extends) {
            let name = &base.data(self.cx.db).name;
            let anchor = self.cx.body.anchor(written);
            let is_later = |it: BindingId| {
                base.body == self.cx.id
                    && self.cx.body[it].scope == self.cx.body[class.scope].parent.unwrap_or_default()
                    && self.cx.body.anchor(it) > anchor
            };
            if base.data(self.cx.db).constructor_access == Access::Private
                && !may_use(self.cx, base, Access::Private, class.scope)
            {
                self.diagnostics
                    .report(2675, anchor, || format!("`{name}` has a private constructor, and cannot be extended"));
            } else if !class.ambient
                && !base.data(self.cx.db).ambient
                && base.data(self.cx.db).binding.is_some_and(is_later)
            {
                self.diagnostics.report(2449, anchor, || format!("`{name}` is used before its declaration"));
            }
        }
        for member in &class.members {
            let (MemberKind::Method { key: Key::Named(key), .. } | MemberKind::Field { key: Key::Named(key), .. }) =
                &member.kind
            else {
                continue;
            };
            let source =
                if member.modifiers.is_static { outline.parent_class.as_ref().unwrap_or(parent) } else { parent };
            match self.cx.typer.property_or_index(source, &key.name) {
                None if member.modifiers.is_override => {
                    self.diagnostics.report(4113, key.anchor, || format!("`{}` overrides nothing", key.name))
                }
                Some(types::Property { class: Some(_), is_abstract: false, .. })
                    if self.cx.typer.checks.no_implicit_override
                        && !member.modifiers.is_override
                        && !member.modifiers.declare
                        && !class.ambient =>
                {
                    self.diagnostics
                        .report(4114, key.anchor, || format!("`{}` needs the `override` modifier", key.name))
                }
                _ => {}
            }
        }
        let is_abstract = |name: &Name| {
            self.cx
                .typer
                .property(own, name)
                .is_some_and(|it| it.is_abstract && it.class.is_some_and(|it| (it.body, it.class) != (self.cx.id, id)))
        };
        let left: Vec<_> = self
            .cx
            .typer
            .names(parent)
            .into_iter()
            .filter(is_abstract)
            .map(|name| self.cx.typer.show_name(&name))
            .collect();
        if let (Some(name), false) =
            (&class.written_name, class.is_abstract || left.is_empty() || parent.factors().len() > 1)
        {
            let code = match left.len() {
                1 => 2515,
                2..=5 => 2654,
                _ => 2655,
            };
            self.diagnostics.report(code, name.anchor, || {
                format!("`{}` does not implement the abstract {}", name.name, left.join(", "))
            });
        }
    }

    /// Reports a name that a field shares with another member.
    fn check_repeats(&mut self, class: &Class) {
        let mut seen = rustc_hash::FxHashMap::default();
        for member in &class.members {
            let (MemberKind::Method { key: Key::Named(key), .. }
            | MemberKind::Field { key: Key::Named(key), .. }
            | MemberKind::ParameterProperty { name: key, .. }) = &member.kind
            else {
                continue;
            };
            let is_field = !matches!(member.kind, MemberKind::Method { .. });
            if seen
                .insert((&key.name, member.modifiers.is_static), is_field)
                .is_some_and(|was_field| was_field || is_field)
            {
                self.diagnostics.report(2300, key.anchor, || format!("this class already has a member `{}`", key.name));
            }
        }
    }

    /// Reports a field that nothing in the constructor assigns to.
    fn check_definite(&mut self, class: &Class, member: &hir::Member) {
        let MemberKind::Field {
            key,
            annotation: Some(annotation),
            initializer: Some(Initializer::InConstructor(position)),
        } = &member.kind
        else {
            return;
        };
        let Some((id, function)) = class.constructor.as_ref().map(|callable| self.cx.id.function(self.cx.db, callable))
        else {
            return;
        };
        let is_excused = member.modifiers.optional
            || member.modifiers.definite
            || !member.decorators.is_empty()
            || member.accessor.is_some();
        if self.cx.typer.checks.strict_property_initialization
            && !is_excused
            && self.cx.typer.declared(self.cx.id, *annotation).scalar().is_none()
            && !matches!(key, Key::Computed(_))
            && self.cx.typer.assignable(&Ty::Undefined, &self.cx.typer.declared(self.cx.id, *annotation)) == Verdict::No
            && !is_initialized(self.cx.db, id, (function, *position))
        {
            self.diagnostics.report(2564, member.anchor, || {
                format!("`{}` has no initialiser, and the constructor does not assign to it", key.name())
            });
        }
    }
}

/// Whether a field has an initialiser, or its constructor assigns to a property of its name.
#[salsa::tracked(returns(copy))]
fn is_initialized(db: &dyn Db, id: BodyId, (constructor, position): (FunctionId, usize)) -> bool {
    let body = syntax::body(db, id);
    let flow = flow_graph(db, id);
    let Some(field) = body[constructor].construction.as_ref().and_then(|it| it.fields.get(position)) else {
        return true;
    };
    let never_ends = flow.code.get(&Some(constructor)).is_some_and(|code| code.end == Some(UNREACHABLE));
    field.value.is_some()
        || never_ends
        || flow.reassigned.keys().any(|&place| Some(&flow.place(place).name) == field.name.as_ref())
}
