//! What a class owes to its fields, to what it extends, and to what it implements.

use super::{Checker, Pending};
use crate::hir::{self, *};
use crate::infer::types::{self, *};

impl Checker<'_> {
    pub(super) fn check_class(&mut self, id: ClassId) {
        let class = &self.body[id];
        self.visit(class.extends);
        let methods = class
            .members
            .iter()
            .filter_map(|it| if let MemberKind::Method { function, .. } = &it.kind { Some(function) } else { None });
        let inline = methods
            .chain(&class.constructor)
            .filter_map(|it| if let Callable::Inline(it) = it { Some(*it) } else { None });
        self.found.pending.extend(inline.map(Pending::Function));
        for member in &class.members {
            if let MemberKind::Field { initializer: Some(Initializer::Here(value)), annotation, .. } = member.kind {
                self.check_field(value, self.annotated(annotation), member.modifiers, member.anchor);
            }
        }
        if self.reports {
            let own = Nominal::Class(ClassRef { body: self.id, class: id }).own_instance(self.db);
            class.implements.iter().for_each(|&interface| {
                self.check_implements(class, &own, self.typer.declared(self.id, interface), self.body.anchor(interface))
            });
            self.check_inheritance(id, &own);
            self.check_repeats(class);
            class.members.iter().for_each(|member| self.check_definite(class, member));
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
        let Some(class) = ClassRef::around(self.db, self.id, self.body[constructor].scope).next() else { return };
        for field in &construction.fields {
            let hir::Member { kind: MemberKind::Field { annotation, .. }, modifiers, .. } =
                &class.data(self.db).members[field.member]
            else {
                continue;
            };
            field.value.into_iter().for_each(|value| {
                self.check_field(
                    value,
                    self.typer.annotated(class.body, *annotation),
                    *modifiers,
                    self.body.anchor(value),
                )
            });
        }
        let calls_super = || {
            self.body.exprs.iter().any(
                |(_, it)| matches!(it, Expr::Call { call, .. } if matches!(self.body[call.callee], Expr::Super(_))),
            )
        };
        let has_parent = || class_outline(self.db, class.body, class.class).parent_class != Some(Ty::Null);
        if construction.derived && !construction.implicit && !calls_super() && has_parent() {
            self.report(2377, self.body.anchor(constructor), |_| {
                "the constructor of a derived class must call `super`".into()
            });
        }
        let is_own_this = |it: &Expr| matches!(*it, Expr::This(scope) if self.body.function_around(scope) == Some(constructor) && !matches!(self.body[scope].kind, ScopeKind::Initializer { .. }));
        let first = self.body.exprs.iter().find(|(_, it)| is_own_this(it) || matches!(it, Expr::Super(_)));
        if let Some((this, Expr::This(_))) =
            first.filter(|_| construction.derived && !construction.implicit && has_parent())
        {
            self.report(17009, self.body.anchor(this), |_| {
                "`this` cannot be used before `super` has been called".into()
            });
        }
    }

    /// Reports the class's own members that do not fit those of a type that it extends or implements.
    fn check_members(&mut self, class: &Class, own: &Ty, wanted: &Ty) -> bool {
        let before = self.found.problems.len();
        for member in class.members.iter().filter(|member| !member.modifiers.is_static) {
            let (MemberKind::Method { key: Key::Named(key), .. } | MemberKind::Field { key: Key::Named(key), .. }) =
                &member.kind
            else {
                continue;
            };
            let Some((given, inherited)) =
                self.typer.property(own, &key.name).zip(self.typer.inherited(wanted, own, &key.name))
            else {
                continue;
            };
            if !given.stands_in_for(&inherited) && self.typer.assignable(&given.ty, &inherited.ty) == Verdict::No {
                let message = |typer: &Typer| {
                    format!(
                        "`{}` is {} here, which does not fit {} in {}",
                        key.name,
                        typer.show(&given.ty),
                        typer.show(&inherited.ty),
                        typer.show(wanted)
                    )
                };
                self.report(2416, key.anchor, message);
            }
        }
        self.found.problems.len() > before
    }

    fn check_implements(&mut self, class: &Class, own: &Ty, wanted: Ty, anchor: Anchor) {
        let may_fit = self.typer.assignable(own, &wanted) != Verdict::No;
        let missing = if may_fit { Vec::new() } else { self.missing(own, &wanted) };
        if !self.check_members(class, own, &wanted) && !missing.is_empty() {
            let code = if matches!(wanted, Ty::Instance(Nominal::Class(_), _)) { 2720 } else { 2420 };
            let message = |typer: &Typer| {
                format!("`{}` lacks {}, which {} has", class.name, typer.show_name(&missing[0]), typer.show(&wanted))
            };
            self.report(code, class.written_name.as_ref().map_or(anchor, |name| name.anchor), message);
        }
    }

    fn check_inheritance(&mut self, id: ClassId, own: &Ty) {
        let (class, outline) = (&self.body[id], class_outline(self.db, self.id, id));
        let Some(parent) = &outline.parent_instance else { return };
        self.check_members(class, own, parent);
        if let Some((&Ty::Class(base, _), written)) = outline.parent_class.as_ref().zip(class.extends) {
            let (name, anchor) = (&base.data(self.db).name, self.body.anchor(written));
            let is_later = |it: BindingId| {
                base.body == self.id
                    && self.body[it].scope == self.body[class.scope].parent.unwrap_or_default()
                    && self.body.anchor(it) > anchor
            };
            if base.data(self.db).constructor_access == Access::Private
                && !self.may_use(base, Access::Private, class.scope)
            {
                self.report(2675, anchor, |_| format!("`{name}` has a private constructor, and cannot be extended"));
            } else if !class.ambient && !base.data(self.db).ambient && base.data(self.db).binding.is_some_and(is_later)
            {
                self.report(2449, anchor, |_| format!("`{name}` is used before its declaration"));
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
            match self.typer.property_or_index(source, &key.name) {
                None if member.modifiers.is_override => {
                    self.report(4113, key.anchor, |_| format!("`{}` overrides nothing", key.name))
                }
                Some(types::Property { class: Some(_), is_abstract: false, .. })
                    if self.typer.checks.no_implicit_override
                        && !member.modifiers.is_override
                        && !member.modifiers.declare
                        && !class.ambient =>
                {
                    self.report(4114, key.anchor, |_| format!("`{}` needs the `override` modifier", key.name))
                }
                _ => {}
            }
        }
        let is_abstract = |name: &Name| {
            self.typer
                .property(own, name)
                .is_some_and(|it| it.is_abstract && it.class.is_some_and(|it| (it.body, it.class) != (self.id, id)))
        };
        let left: Vec<_> =
            self.typer.names(parent).into_iter().filter(is_abstract).map(|name| self.typer.show_name(&name)).collect();
        if let (Some(name), false) =
            (&class.written_name, class.is_abstract || left.is_empty() || parent.factors().len() > 1)
        {
            let code = match left.len() {
                1 => 2515,
                2..=5 => 2654,
                _ => 2655,
            };
            self.report(code, name.anchor, |_| {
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
                self.report(2300, key.anchor, |_| format!("this class already has a member `{}`", key.name));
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
        let Some((id, function)) = class.constructor.as_ref().map(|callable| self.id.function(self.db, callable))
        else {
            return;
        };
        let is_excused = member.modifiers.optional
            || member.modifiers.definite
            || !member.decorators.is_empty()
            || member.accessor.is_some();
        if self.typer.checks.strict_property_initialization
            && !is_excused
            && self.typer.declared(self.id, *annotation).scalar().is_none()
            && !matches!(key, Key::Computed(_))
            && self.typer.assignable(&Ty::Undefined, &self.typer.declared(self.id, *annotation)) == Verdict::No
            && !is_initialized(self.db, id, (function, *position))
        {
            self.report(2564, member.anchor, |_| {
                format!("`{}` has no initialiser, and the constructor does not assign to it", key.name())
            });
        }
    }

    pub(super) fn check_interface(&mut self, id: InterfaceId) {
        let interface = &self.body[id];
        for parent in self.typer.all_declared(self.id, &interface.extends) {
            let misfit = interface.members.iter().find_map(|member| {
                let TypeMember::Property { key: Key::Named(key), annotation, .. } = member else { return None };
                let (own, inherited) =
                    (self.annotated(*annotation)?, self.typer.inherited(&parent, &parent, &key.name)?);
                let is_comparable =
                    own.variables().is_empty() && !types::Property::from(own.clone()).stands_in_for(&inherited);
                (is_comparable && self.typer.assignable(&own, &inherited.ty) == Verdict::No).then_some(&key.name)
            });
            if let Some(name) = misfit {
                self.report(2430, interface.name.anchor, |typer| {
                    format!("the `{name}` of `{}` does not fit that of {}", interface.name.name, typer.show(&parent))
                });
            }
        }
    }
}

/// Whether a field has an initialiser, or its constructor assigns to a property of its name.
#[salsa::tracked(returns(copy))]
fn is_initialized(
    db: &dyn crate::db::Db,
    id: crate::syntax::BodyId,
    (constructor, position): (FunctionId, usize),
) -> bool {
    let (body, flow) = (crate::syntax::body(db, id), crate::infer::flow::flow_graph(db, id));
    let Some(field) = body[constructor].construction.as_ref().and_then(|it| it.fields.get(position)) else {
        return true;
    };
    let never_ends =
        flow.code.get(&Some(constructor)).is_some_and(|code| code.end == Some(crate::infer::flow::UNREACHABLE));
    field.value.is_some()
        || never_ends
        || flow.reassigned.keys().any(|&place| Some(&flow.place(place).name) == field.name.as_ref())
}
