//! [`WeakRef` and `FinalizationRegistry`](https://tc39.es/ecma262/#sec-managing-memory).

use super::weak::can_be_held_weakly;
use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer};

/// Its target, until that has died.
pub struct WeakRef(Cell<Value>);

trace_fields!(WeakRef);

impl Payload for WeakRef {
    fn is_weak(&self) -> bool {
        true
    }

    fn forget_dead(&self, tracer: &Tracer) {
        forget_if_dead(&self.0, tracer);
    }
}

fn forget_if_dead(target: &Cell<Value>, tracer: &Tracer) {
    if !target.get().is_undefined() && !tracer.is_alive(target.get()) {
        target.take();
    }
}

fn checked(cx: &mut Context, value: Value, what: &str) -> Completion {
    if can_be_held_weakly(value) {
        Ok(value)
    } else {
        Err(cx.type_error_about(&format!("Invalid {what}: {{}}"), value))
    }
}

pub static WEAK_REF: Definition = Definition {
    constructor: Some(Method::constructor("WeakRef", 1, |cx, call| {
        let target = if call.new_target.is_undefined() {
            call.argument(0)
        } else {
            checked(cx, call.argument(0), "WeakRef target")?
        };
        let prototype = cx.constructed_prototype(call, Builtin::WeakRef)?;
        cx.jobs.kept.insert(target);
        Ok(Object::with_payload(cx, prototype, WeakRef(Cell::new(target))).into())
    })),
    methods: &[Method::new("deref", 0, |cx, call| {
        let target = call.receiver::<WeakRef>(cx)?.1.0.get();
        cx.jobs.kept.insert(target);
        Ok(target)
    })],
    tag: Some("WeakRef"),
    ..Definition::EMPTY
};

struct Registration {
    target: Cell<Value>,
    token: Cell<Value>,
    held: Value,
}

trace_fields!(Registration: held);

struct Registry {
    callback: Value,
    all: RefCell<Vec<Registration>>,
    has_dead: Cell<bool>,
}

impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(&(self.callback, &self.all));
    }
}

impl Payload for Registry {
    fn is_weak(&self) -> bool {
        true
    }

    fn forget_dead(&self, tracer: &Tracer) {
        for Registration { target, token, .. } in self.all.borrow().iter() {
            [target, token].into_iter().for_each(|weak| forget_if_dead(weak, tracer));
            self.has_dead.set(self.has_dead.get() || target.get().is_undefined());
        }
    }
}

pub static FINALIZATION_REGISTRY: Definition = Definition {
    constructor: Some(Method::constructor("FinalizationRegistry", 1, |cx, call| {
        let (callback, prototype) =
            (cx.callable(call.argument(0))?, cx.constructed_prototype(call, Builtin::FinalizationRegistry)?);
        Ok(Object::with_payload(
            cx,
            prototype,
            Registry { callback, all: RefCell::default(), has_dead: Cell::new(false) },
        )
        .into())
    })),
    methods: &[
        Method::new("register", 2, register),
        Method::new("unregister", 1, |cx, call| {
            let (registry, token) =
                (call.receiver::<Registry>(cx)?.1, checked(cx, call.argument(0), "unregisterToken")?);
            Ok((registry.all.borrow_mut().extract_if(.., |it| it.token.get() == token).count() > 0).into())
        }),
    ],
    tag: Some("FinalizationRegistry"),
    ..Definition::EMPTY
};

fn register(cx: &mut Context, call: &Call) -> Completion {
    let ((object, registry), held, token) = (call.receiver::<Registry>(cx)?, call.argument(1), call.argument(2));
    let target = checked(cx, call.argument(0), "FinalizationRegistry target")?;
    if target == held {
        return Err(cx.type_error("FinalizationRegistry.prototype.register: target and holdings must not be same"));
    }
    token.defined().map(|token| checked(cx, token, "unregisterToken")).transpose()?;
    if !cx.jobs.registries.contains(&object) {
        cx.jobs.registries.push(object);
    }
    registry.all.borrow_mut().push(Registration { target: Cell::new(target), token: Cell::new(token), held });
    cx.heap.barrier(object);
    Ok(Value::UNDEFINED)
}

/// Runs the callbacks for the targets that have died.
pub fn finalize_dead(cx: &mut Context) -> Completion<()> {
    let registry_of = |object: &Object| object.payload::<Registry>();
    while let Some(registry) = cx.jobs.registries.iter().filter_map(registry_of).find(|it| it.has_dead.take()) {
        let (held, room) = (Array::new(cx), registry.all.borrow().len());
        // Nothing may be allocated while the registrations are borrowed.
        held.reserve(cx, room);
        let dead: Vec<_> =
            registry.all.borrow_mut().extract_if(.., |it| it.target.get().is_undefined()).map(|it| it.held).collect();
        held.extend(cx, dead.into_iter());
        held.iter().try_for_each(|held| {
            cx.call(registry.callback, Value::UNDEFINED, &[held]).and_then(|_| cx.finish_task())
        })?;
        cx.jobs.registries.retain(|object| registry_of(object).is_some_and(|it| !it.all.borrow().is_empty()));
    }
    Ok(())
}
