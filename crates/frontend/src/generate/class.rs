//! The definition of a class.

use tsir::internal::{Prediction, Symbol, Value};

use super::Generator;
use super::frame::{HomeObject, Receiver};
use super::literal::PropertyKey;
use super::variables::Slot;
use crate::hir::*;

/// A class, as its members' code reaches it.
#[derive(Clone, Copy)]
pub(super) enum ClassRef {
    Here(ClassId),
    /// The top-level class that the body is a member of.
    Enclosing,
}

/// What a class keeps for its members' code, under no name that the program has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Hidden {
    Constructor,
    Prototype,
    /// The private name that instances with private methods have.
    Brand,
    /// What the runtime keeps of its decorators.
    Decoration,
    /// The computed key of the member at this position.
    Key(usize),
}

impl Generator<'_> {
    pub(super) fn class_path(&self, class: ClassRef) -> &str {
        match (class, &self.body.root) {
            (ClassRef::Here(class), _) => &self.body[class].path,
            (ClassRef::Enclosing, Root::Function { class: Some(path), .. }) => path,
            _ => unreachable!("only a member has an enclosing class"),
        }
    }

    /// Where a class keeps something hidden: in a slot or, for a top-level class, in a global. The members of that are
    /// bodies of their own, which cannot capture anything.
    fn hidden_place(&self, class: ClassRef, hidden: Hidden) -> Result<Slot, Symbol> {
        match class {
            ClassRef::Here(id) if !matches!(self.body[id].constructor, Some(Callable::Detached(_))) => {
                Ok(Slot::Class(id, hidden))
            }
            _ => Err(self.symbol(&format!(":{}.<{hidden:?}>", self.class_path(class)))),
        }
    }

    pub(super) fn load_hidden(&mut self, class: ClassRef, hidden: Hidden) -> Value {
        match self.hidden_place(class, hidden) {
            Ok(slot) => self.load_slot(slot),
            Err(symbol) => self.build.load_global(symbol),
        }
    }

    fn declare_hidden(&mut self, class: ClassId, hidden: Hidden) {
        match self.hidden_place(ClassRef::Here(class), hidden) {
            Ok(slot) => self.declare_slot(slot, &format!("<{hidden:?}>"), Prediction::Any),
            Err(symbol) => self.output.globals.push((symbol, Prediction::Any)),
        }
    }

    fn store_hidden(&mut self, class: ClassId, hidden: Hidden, value: Value) {
        match self.hidden_place(ClassRef::Here(class), hidden) {
            Ok(slot) => self.store_slot(slot, value),
            Err(symbol) => self.build.store_global(symbol, value),
        }
    }

    /// [ClassDefinitionEvaluation](https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation).
    pub(super) fn class(&mut self, id: ClassId, computed_name: Option<Value>) -> Value {
        let class = &self.body[id];
        let Some(callable) = &class.constructor else { return self.build.undefined() };
        let decorators = self.is_decorated(class).then(|| self.decorators(&class.decorators));
        let was_sloppy = std::mem::take(&mut self.frame.is_sloppy);
        self.declare_class_state(id);
        let heritage = match class.extends {
            Some(parent) => self.expr(parent),
            None => self.build.empty(),
        };
        self.at(self.body.anchor(id));
        let constructor = self.closure_of(callable, HomeObject::Prototype(ClassRef::Here(id)));
        computed_name.into_iter().for_each(|key| _ = self.build.set_function_name(constructor, key));
        let prototype = self.build.define_class(constructor, heritage);
        self.store_hidden(id, Hidden::Constructor, constructor);
        self.store_hidden(id, Hidden::Prototype, prototype);
        let decoration = decorators.map(|_| self.call_intrinsic("Decorators.begin", &[constructor]));
        decoration.into_iter().for_each(|decoration| self.store_hidden(id, Hidden::Decoration, decoration));
        self.members(id, constructor, prototype);
        let mut result = match decoration.zip(decorators) {
            Some((decoration, own)) => self.call_intrinsic("Decorators.apply", &[decoration, constructor, own]),
            None => constructor,
        };
        let own_name = class
            .written_name
            .as_ref()
            .and_then(|name| self.body.declared_in(class.scope, &name.name, Meanings::RUNTIME));
        own_name.into_iter().for_each(|binding| self.initialize(binding, result));
        self.static_members(id, result);
        if self.has_legacy_decorators() {
            result = self.decorate_as_legacy(id, constructor, prototype);
            own_name.filter(|_| result != constructor).into_iter().for_each(|binding| self.initialize(binding, result));
        }
        self.frame.is_sloppy = was_sloppy;
        result
    }

    /// Defines the methods, and evaluates the keys and decorators of all members.
    fn members(&mut self, id: ClassId, constructor: Value, prototype: Value) {
        let class = &self.body[id];
        let is_decorated = self.is_decorated(class);
        let mut key = None;
        let mut decorators = None;
        let mut private_methods = Vec::new();
        for (index, member) in class.members.iter().enumerate() {
            // An `accessor` is a getter, a setter and a field. The last has its decorators, which come before its key.
            let decorated = class.members.get(index + 2).filter(|it| it.accessor.is_some()).unwrap_or(member);
            if is_decorated && member.accessor.is_none() && !decorated.decorators.is_empty() {
                decorators = Some(self.decorators(&decorated.decorators));
            }
            let holder = if member.modifiers.is_static { constructor } else { prototype };
            self.at(member.anchor);
            key = self.member(id, index, holder, key);
            if let Some(decorators) = decorators.take_if(|_| !member.decorators.is_empty()) {
                private_methods.extend(self.record_decorated(id, index, holder, key, decorators));
            }
        }
        self.replace_private_methods(id, private_methods);
    }

    fn static_members(&mut self, id: ClassId, constructor: Value) {
        let class = &self.body[id];
        let here = ClassRef::Here(id);
        let receiver =
            Receiver { function: None, home: HomeObject::Constructor(here), in_initializer: true, is_outer: false };
        let outer = std::mem::replace(&mut self.frame.receiver, receiver);
        let controls = std::mem::take(&mut self.frame.controls);
        if self.is_decorated(class) {
            self.store_hidden(id, Hidden::Constructor, constructor);
            self.run_initializers(here, "static", constructor);
        }
        (0..class.members.len())
            .filter(|&index| class.members[index].modifiers.is_static)
            .for_each(|index| self.static_member(id, index, constructor));
        if self.is_decorated(class) {
            self.run_initializers(here, "class", constructor);
        }
        (self.frame.receiver, self.frame.controls) = (outer, controls);
    }

    fn declare_class_state(&mut self, id: ClassId) {
        let class = &self.body[id];
        self.declare_bindings(class.scope);
        [Hidden::Constructor, Hidden::Prototype].into_iter().for_each(|hidden| self.declare_hidden(id, hidden));
        if self.is_decorated(class) {
            self.declare_hidden(id, Hidden::Decoration);
        }
        for (index, _) in class
            .members
            .iter()
            .enumerate()
            .filter(|(_, it)| matches!(it.kind, MemberKind::Field { key: Key::Computed(_), .. }))
        {
            self.declare_hidden(id, Hidden::Key(index));
        }
        if class
            .members
            .iter()
            .any(|it| matches!(it.kind, MemberKind::Method { key: Key::Private(_), .. }) && !it.modifiers.is_static)
        {
            self.declare_hidden(id, Hidden::Brand);
            let brand = self.build.private_name(&*class.name);
            self.store_hidden(id, Hidden::Brand, brand);
        }
        for &binding in self.body[class.scope].bindings.values() {
            let value = match self.body[binding].storage {
                Some(Storage::PrivateField) => self.build.private_name(&*self.body[binding].name),
                Some(Storage::PrivateAccessor { .. }) => self.empty_object(),
                _ => continue,
            };
            self.initialize(binding, value);
        }
    }

    /// Defines a method, or evaluates a field's key. It gives the key if that is computed or a method's. The three
    /// members of an `accessor` share one key, which is evaluated for the first.
    fn member(&mut self, id: ClassId, index: usize, holder: Value, last_key: Option<Value>) -> Option<Value> {
        let members = &self.body[id].members;
        let member = &members[index];
        let sets_accessor = members.get(index + 1).is_some_and(|next| next.accessor.is_some());
        let home = if member.modifiers.is_static { HomeObject::Constructor } else { HomeObject::Prototype }(
            ClassRef::Here(id),
        );
        match &member.kind {
            MemberKind::Method { function: Callable::Inline(overload), .. } if self.body[*overload].body.is_none() => {}
            MemberKind::Method { key: Key::Private(name), role, function } => {
                let function = self.closure_of(function, home);
                let access = self.names.access(name)?;
                if *role == Role::Method {
                    self.store(&access.place, function);
                    return None;
                }
                let pair = self.load(&access.place);
                self.build.define_property(if *role == Role::Getter { "get" } else { "set" }, pair, function);
            }
            MemberKind::Method { key: Key::Computed(_), function, .. } if sets_accessor => {
                let key = last_key?;
                let setter = self.closure_of(function, home);
                let enumerable = self.build.boolean(false);
                self.build.set_function_name(setter, key);
                self.build.define_setter(holder, key, setter, enumerable);
                return last_key;
            }
            MemberKind::Field { .. } if member.accessor.is_some() => return last_key,
            MemberKind::Method { key, role, function } => {
                return Some(self.define_member(holder, key, *role, false, |this| this.closure_of(function, home)));
            }
            MemberKind::Field { key: key @ Key::Computed(_), .. } if !member.modifiers.declare => {
                let key = self.key(key);
                let key = self.key_value(&key);
                self.store_hidden(id, Hidden::Key(index), key);
                return Some(key);
            }
            _ => {}
        }
        None
    }

    fn static_member(&mut self, id: ClassId, index: usize, constructor: Value) {
        let member = &self.body[id].members[index];
        match &member.kind {
            MemberKind::StaticBlock(block) => self.block(block),
            MemberKind::Field { key, initializer, .. } if !member.modifiers.declare => {
                let value = if let Some(Initializer::Here(value)) = *initializer { Some(value) } else { None };
                let name = (!matches!(key, Key::Computed(_))).then(|| key.name().into());
                let field = InstanceField {
                    member: index,
                    name,
                    private: matches!(key, Key::Private(_)),
                    decorated: !member.decorators.is_empty() && !self.has_legacy_decorators(),
                    scope: self.body[id].scope,
                    value,
                };
                self.define_field(ClassRef::Here(id), constructor, &field);
            }
            _ => {}
        }
    }

    pub(super) fn define_field(&mut self, class: ClassRef, object: Value, field: &InstanceField) {
        let key = match &field.name {
            Some(name) => self.named_key(name),
            None => PropertyKey::Value(self.load_hidden(class, Hidden::Key(field.member))),
        };
        let assigns = !field.private && !self.config.use_define_for_class_fields;
        let mut value = match field.value {
            Some(value) => self.value_for(&key, value),
            None if let Some(&ty) = self.native.zeros.get(&(field.scope, field.member)) => self.sized_zero(ty),
            None if assigns => return,
            None => self.build.undefined(),
        };
        if field.decorated {
            let arguments =
                [self.load_hidden(class, Hidden::Decoration), self.build.number(field.member as f64), object, value];
            value = self.call_intrinsic("Decorators.initialValue", &arguments);
        }
        let name =
            Reference { name: field.name.clone().unwrap_or_default(), scope: field.scope, anchor: Anchor::default() };
        match (field.private.then(|| self.names.access(&name)).flatten(), key) {
            (Some(access), _) => {
                let name = self.load(&access.place);
                self.build.define_private(object, name, value);
            }
            (None, PropertyKey::Name(name)) if assigns => _ = self.build.set_property(name, object, value),
            (None, PropertyKey::Value(key)) if assigns => _ = self.build.set_element(object, key, value),
            (None, key) => self.define(object, key, value),
        }
        if field.decorated {
            self.run_initializers(class, &field.member.to_string(), object);
        }
    }
}
