//! Where a member that is decorated lives, and the `access` object through which its decorators reach it.

use crate::builtins::prelude::*;

#[derive(Clone, Copy)]
pub struct Place {
    pub holder: Object,
    pub key: Value,
    /// A private method or accessor is no property. Its `holder` has its `value`, or its `get` and `set`, and compiled
    /// code calls what it finds there. Its `key` is the private name that instances have, or else the class.
    pub is_private_method: bool,
}

trace_fields!(unsafe Place: holder, key);

impl Place {
    pub fn is_private(self) -> bool {
        self.is_private_method || Key::from_canonical(self.key).is_private()
    }

    pub fn descriptor(self, cx: &mut Context) -> Completion<Descriptor> {
        if self.is_private_method {
            return Descriptor::from_object(cx, self.holder.into());
        }
        Ok(self.holder.get_own(cx, Key::from_canonical(self.key))?.map(Descriptor::from).unwrap_or_default())
    }

    pub fn redefine(self, cx: &mut Context, descriptor: Descriptor) -> Completion<()> {
        if !self.is_private_method {
            return self.holder.define_or_throw(cx, Key::from_canonical(self.key), descriptor);
        }
        for (name, function) in [("value", descriptor.value), ("get", descriptor.get), ("set", descriptor.set)] {
            function.into_iter().for_each(|function| self.holder.put(cx, name, function, Flags::DATA));
        }
        Ok(())
    }

    /// A context's `access`, for a member of some kind.
    pub fn access(self, cx: &mut Context, kind: &str) -> Value {
        static HAS: Method =
            Method::closure(1, 3, |cx, call| Place::captured(cx, call)?.has(cx, call.argument(0)).map(Value::from));
        static GET: Method = Method::closure(1, 3, |cx, call| Place::captured(cx, call)?.get(cx, call.argument(0)));
        static SET: Method = Method::closure(2, 3, |cx, call| {
            Place::captured(cx, call)?.set(cx, call.argument(0), call.argument(1)).map(Value::from)
        });
        let access = Object::new(cx);
        let is_writable = !matches!(kind, "method" | "getter");
        for (name, method, applies) in
            [("has", &HAS, true), ("get", &GET, kind != "setter"), ("set", &SET, is_writable)]
        {
            if applies {
                let function =
                    Function::native(cx, method, &[self.holder.into(), self.key, self.is_private_method.into()]);
                access.put(cx, name, function, Flags::DATA);
            }
        }
        access.into()
    }

    fn captured(cx: &mut Context, call: &Call) -> Completion<Self> {
        let holder = call.captured(0).to_object(cx)?;
        Ok(Self { holder, key: call.captured(1), is_private_method: call.captured(2).is_truthy() })
    }

    fn has(self, cx: &mut Context, object: Value) -> Completion<bool> {
        match self.key.is_object() {
            true => Ok(object == self.key),
            false => object.to_object(cx)?.has(cx, Key::from_canonical(self.key)),
        }
    }

    fn check_receiver(self, cx: &mut Context, object: Value) -> Completion<()> {
        match !self.is_private() || self.has(cx, object)? {
            true => Ok(()),
            false => Err(cx.type_error("Cannot access a private member of an object whose class did not declare it")),
        }
    }

    fn get(self, cx: &mut Context, object: Value) -> Completion {
        self.check_receiver(cx, object)?;
        if !self.is_private_method {
            return object.to_object(cx)?.get(cx, Key::from_canonical(self.key));
        }
        let own = self.descriptor(cx)?;
        own.value.map_or_else(|| cx.call(own.get.unwrap_or_default(), object, &[]), Ok)
    }

    fn set(self, cx: &mut Context, object: Value, value: Value) -> Completion<()> {
        self.check_receiver(cx, object)?;
        if !self.is_private_method {
            return object.to_object(cx)?.set(cx, Key::from_canonical(self.key), value);
        }
        let setter = self.descriptor(cx)?.set.unwrap_or_default();
        cx.call(setter, object, &[value]).map(drop)
    }
}
