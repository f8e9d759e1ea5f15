//! Private names. A field's binding holds its key, a method's the function, and an accessor's an object with both.

use tsir::internal::Value;
use tsir::internal::abi::text::WRITE;

use super::Generator;
use super::access::Access;
use super::class::{ClassRef, Hidden};
use super::text::PRIVATE_IN;
use crate::diagnostic::Problem;
use crate::hir::*;

impl Generator<'_> {
    /// Finds a private name, with its class.
    fn private(&mut self, name: &Reference) -> Option<(Access, ClassRef)> {
        let Some(access) = self.names.access(name) else {
            self.report(Problem::new(18013, name.anchor, format!("no enclosing class declares `{}`", name.name)));
            return None;
        };
        let mut here = self.body.classes.iter().filter(|(_, class)| Some(&class.path) == access.class.as_ref());
        let class = here.next().map_or(ClassRef::Enclosing, |(id, _)| ClassRef::Here(id));
        Some((access, class))
    }

    /// Whether it is a name of a class around the call of `eval` that has this text.
    fn is_outer(&self, name: &Reference) -> bool {
        self.caller_has(&name.name) && self.names.access(name).is_none()
    }

    pub(super) fn has_private(&mut self, object: Value, name: &Reference) -> Value {
        if self.is_outer(name) {
            return self.use_key(&format!("{PRIVATE_IN}{}", name.name), &[object]);
        }
        let Some((access, class)) = self.private(name) else { return object };
        let key = match access.storage {
            Storage::PrivateField => self.load(&access.place),
            Storage::PrivateMethod { is_static: true } | Storage::PrivateAccessor { is_static: true, .. } => {
                let constructor = self.load_hidden(class, Hidden::Constructor);
                return self.build.strict_equal(object, constructor);
            }
            _ => self.load_hidden(class, Hidden::Brand),
        };
        self.build.has_private(object, key)
    }

    /// What the name holds, having checked for a method or accessor that the object is of its class.
    fn private_member(&mut self, object: Value, name: &Reference) -> Option<(Storage, Value)> {
        let (access, class) = self.private(name)?;
        match access.storage {
            Storage::PrivateField => {}
            Storage::PrivateMethod { is_static: true } | Storage::PrivateAccessor { is_static: true, .. } => {
                let message = format!("Receiver must be class {}", self.class_path(class));
                let has = self.has_private(object, name);
                self.unless(has, |this| this.throw_error("TypeError", &message));
            }
            _ => {
                let brand = self.load_hidden(class, Hidden::Brand);
                self.build.get_private(object, brand);
            }
        }
        Some((access.storage, self.load(&access.place)))
    }

    pub(super) fn read_private(&mut self, object: Value, name: &Reference) -> Value {
        if self.is_outer(name) {
            return self.use_key(&name.name, &[object]);
        }
        match self.private_member(object, name) {
            Some((Storage::PrivateField, key)) => self.build.get_private(object, key),
            Some((Storage::PrivateAccessor { getter, .. }, pair)) => {
                self.call_private_accessor(name, pair, getter, object, None)
            }
            other => other.map_or(object, |(_, method)| method),
        }
    }

    pub(super) fn write_private(&mut self, object: Value, name: &Reference, value: Value) {
        if self.is_outer(name) {
            self.use_key(&format!("{WRITE}{}", name.name), &[object, value]);
            return;
        }
        match self.private_member(object, name) {
            Some((Storage::PrivateField, key)) => _ = self.build.set_private(object, key, value),
            Some((Storage::PrivateAccessor { setter, .. }, pair)) => {
                _ = self.call_private_accessor(name, pair, setter, object, Some(value))
            }
            _ => self.throw_error("TypeError", &format!("Private method '{}' is not writable", name.name)),
        }
    }

    /// Calls the getter with just an object, or the setter with a value too.
    fn call_private_accessor(
        &mut self,
        name: &Reference,
        pair: Value,
        exists: bool,
        object: Value,
        value: Option<Value>,
    ) -> Value {
        let half = if value.is_none() { "get" } else { "set" };
        if !exists {
            self.throw_error("TypeError", &format!("'{}' was defined without a {half}ter", name.name));
        }
        let function = self.build.get_property(half, pair);
        self.build.call(&*name.name, function, object, value.as_slice())
    }
}
