//! Decorators. The runtime applies them; this evaluates them in order, and calls it at the right moments.

use tsir::internal::Value;

use super::Generator;
use super::access::Place;
use super::class::{ClassRef, Hidden};
use crate::diagnostic::Problem;
use crate::hir::*;

/// A private method that has decorators: where its function is, and the object in which they leave its replacement.
pub(super) struct PrivateMethod {
    place: Place,
    holder: Value,
}

impl Generator<'_> {
    pub(super) fn has_legacy_decorators(&self) -> bool {
        self.config.experimental_decorators
    }

    /// Whether the class has decorators of the standard kind.
    pub(super) fn is_decorated(&self, class: &Class) -> bool {
        let mut all = class.members.iter().map(|member| &member.decorators).chain([&class.decorators]);
        all.any(|decorators| !decorators.is_empty()) && !self.has_legacy_decorators()
    }

    /// An array of the decorators.
    pub(super) fn decorators(&mut self, decorators: &Decorators) -> Value {
        let values = self.decorator_values(decorators);
        self.build.array(&values)
    }

    /// The decorators, with those of parameters last.
    fn decorator_values(&mut self, decorators: &Decorators) -> Vec<Value> {
        let mut values: Vec<_> = decorators.own.iter().map(|&decorator| self.expr(decorator)).collect();
        for &(position, decorator) in &decorators.of_parameters {
            if !self.has_legacy_decorators() {
                self.report(Problem::new(
                    1206,
                    self.body.anchor(decorator),
                    "only `experimentalDecorators` allows a parameter's decorator",
                ));
            }
            let arguments = [self.build.number(position as f64), self.expr(decorator)];
            values.push(self.call_intrinsic("Decorators.legacyParameter", &arguments));
        }
        values
    }

    /// Tells the runtime of a member, once its key has been evaluated.
    pub(super) fn record_decorated(
        &mut self,
        id: ClassId,
        index: usize,
        holder: Value,
        key: Option<Value>,
        decorators: Value,
    ) -> Option<PrivateMethod> {
        let member = &self.body[id].members[index];
        let (kind, written) = match &member.kind {
            MemberKind::Method { key, role: Role::Getter, .. } => ("getter", key),
            MemberKind::Method { key, role: Role::Setter, .. } => ("setter", key),
            MemberKind::Method { key, .. } => ("method", key),
            MemberKind::Field { key, .. } => (if member.accessor.is_some() { "accessor" } else { "field" }, key),
            _ => return None,
        };
        let text = member.accessor.as_deref().unwrap_or(written.name());
        let name = key.unwrap_or_else(|| self.build.string(text));
        let class = ClassRef::Here(id);
        let is_static = member.modifiers.is_static;
        let mut replaceable = None;
        let (function, key, holder) = match written {
            Key::Private(private) if text.starts_with('#') => {
                let place = self.names.access(&Reference { name: text.into(), ..private.clone() })?.place;
                let mut held = self.load(&place);
                if kind == "method" {
                    let holder = self.empty_object();
                    self.build.define_property("value", holder, held);
                    replaceable = Some(PrivateMethod { place, holder });
                    held = holder;
                }
                match kind {
                    "field" => ("Decorators.member", held, holder),
                    _ if is_static => ("Decorators.privateMethod", holder, held),
                    _ => ("Decorators.privateMethod", self.load_hidden(class, Hidden::Brand), held),
                }
            }
            _ => ("Decorators.member", name, holder),
        };
        let decoration = self.load_hidden(class, Hidden::Decoration);
        let position = self.build.number(index as f64);
        let arguments = [
            decoration,
            position,
            self.build.string(kind),
            name,
            key,
            self.build.boolean(is_static),
            holder,
            decorators,
        ];
        self.call_intrinsic(function, &arguments);
        replaceable
    }

    /// Puts what their decorators give in the place of private methods, before the class's own decorators can call one.
    pub(super) fn replace_private_methods(&mut self, id: ClassId, methods: Vec<PrivateMethod>) {
        if methods.is_empty() {
            return;
        }
        let decoration = self.load_hidden(ClassRef::Here(id), Hidden::Decoration);
        self.call_intrinsic("Decorators.applyToMembers", &[decoration]);
        for PrivateMethod { place, holder } in methods {
            let function = self.build.get_property("value", holder);
            self.store(&place, function);
        }
    }

    /// Runs what decorators gave to `addInitializer`, for a field's position or `instance`, `static` or `class`.
    pub(super) fn run_initializers(&mut self, class: ClassRef, group: &str, this: Value) {
        let arguments = [self.load_hidden(class, Hidden::Decoration), self.build.string(group), this];
        self.call_intrinsic("Decorators.runInitializers", &arguments);
    }

    /// Applies experimental decorators to a finished class, and gives what stands in its place.
    pub(super) fn decorate_as_legacy(&mut self, id: ClassId, constructor: Value, prototype: Value) -> Value {
        let class = &self.body[id];
        for (is_static, holder) in [(false, prototype), (true, constructor)] {
            let is_due = |member: &Member| member.modifiers.is_static == is_static && !member.decorators.is_empty();
            for (index, member) in class.members.iter().enumerate().filter(|(_, member)| is_due(member)) {
                // The key of an `accessor` is that of its setter, which comes just before.
                let named = &class.members[index - usize::from(member.accessor.is_some())];
                let (MemberKind::Method { key, .. } | MemberKind::Field { key, .. }) = &named.kind else { continue };
                let has_descriptor = matches!(member.kind, MemberKind::Method { .. }) || member.accessor.is_some();
                let decorators =
                    [self.decorator_values(&member.decorators), self.member_metadata(class, member)].concat();
                let decorators = self.build.array(&decorators);
                let key = if let Key::Computed(key) = key { self.expr(*key) } else { self.build.string(key.name()) };
                let arguments = [decorators, holder, key, self.build.boolean(has_descriptor)];
                self.call_intrinsic("Decorators.legacy", &arguments);
            }
        }
        if class.decorators.is_empty() {
            return constructor;
        }
        let decorators = [self.decorator_values(&class.decorators), self.class_metadata(class)].concat();
        let arguments = [self.build.array(&decorators), constructor];
        self.call_intrinsic("Decorators.legacy", &arguments)
    }
}
