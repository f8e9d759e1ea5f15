//! [`WeakRef` and `FinalizationRegistry`](https://tc39.es/ecma262/#sec-managing-memory).

use rustc_hash::FxHashMap;

use super::weak::can_be_held_weakly;
use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer, Weak};

/// The internal slot of a `WeakRef`: its target, or `undefined` once that has died.
pub struct WeakRef(Cell<Value>);

trace_fields!(unsafe WeakRef);

impl Payload for WeakRef {
    fn weak(&self) -> Option<&dyn Weak> {
        Some(self)
    }
}

impl Weak for WeakRef {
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
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-weakref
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
    // https://tc39.es/ecma262/#sec-weak-ref.prototype.deref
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
    /// Callbacks run in this order.
    number: u64,
    held: Value,
}

trace_fields!(unsafe Registration: held);

struct Registry {
    callback: Value,
    /// Those with no token, or one that has died, are under `undefined`. No list is empty.
    by_token: RefCell<FxHashMap<Value, Vec<Registration>>>,
    next_number: Cell<u64>,
    has_dead: Cell<bool>,
}

impl Registry {
    /// Removes the registrations whose targets have died, and gives what they held.
    fn take_dead(&self, cx: &mut Context) -> Array {
        // Nothing may be allocated once they are out of the collector's sight.
        let room = self.by_token.borrow().values().map(Vec::len).sum();
        let held = Array::with_capacity(cx, room);
        let mut dead = Vec::new();
        self.by_token.borrow_mut().retain(|_, list| {
            dead.extend(list.extract_if(.., |it| it.target.get().is_undefined()));
            !list.is_empty()
        });
        dead.sort_by_key(|it| it.number);
        held.extend(cx, dead.iter().map(|it| it.held));
        held
    }
}

// SAFETY: it traces the callback and what is held. `forget_dead` drops the targets and tokens that die.
unsafe impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(&self.callback);
        self.by_token.borrow().values().for_each(|list| tracer.trace(list));
    }
}

impl Payload for Registry {
    fn weak(&self) -> Option<&dyn Weak> {
        Some(self)
    }
}

impl Weak for Registry {
    fn forget_dead(&self, tracer: &Tracer) {
        let by_token = &mut *self.by_token.borrow_mut();
        let tokenless: Vec<_> = by_token.extract_if(|&token, _| !tracer.is_alive(token)).flat_map(|it| it.1).collect();
        if !tokenless.is_empty() {
            by_token.entry(Value::UNDEFINED).or_default().extend(tokenless);
        }
        for Registration { target, .. } in by_token.values().flatten() {
            forget_if_dead(target, tracer);
            self.has_dead.set(self.has_dead.get() || target.get().is_undefined());
        }
    }
}

pub static FINALIZATION_REGISTRY: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-finalization-registry
    constructor: Some(Method::constructor("FinalizationRegistry", 1, |cx, call| {
        let callback = cx.callable(call.argument(0))?;
        let prototype = cx.constructed_prototype(call, Builtin::FinalizationRegistry)?;
        Ok(Object::with_payload(
            cx,
            prototype,
            Registry { callback, by_token: RefCell::default(), next_number: Cell::new(0), has_dead: Cell::new(false) },
        )
        .into())
    })),
    methods: &[
        // https://tc39.es/ecma262/#sec-finalization-registry.prototype.register
        Method::new("register", 2, register),
        // https://tc39.es/ecma262/#sec-finalization-registry.prototype.unregister
        Method::new("unregister", 1, |cx, call| {
            let registry = call.receiver::<Registry>(cx)?.1;
            let token = checked(cx, call.argument(0), "unregisterToken")?;
            Ok(registry.by_token.borrow_mut().remove(&token).is_some().into())
        }),
    ],
    tag: Some("FinalizationRegistry"),
    ..Definition::EMPTY
};

fn register(cx: &mut Context, call: &Call) -> Completion {
    let (object, registry) = call.receiver::<Registry>(cx)?;
    let held = call.argument(1);
    let token = call.argument(2);
    let target = checked(cx, call.argument(0), "FinalizationRegistry target")?;
    if target == held {
        return Err(cx.type_error("FinalizationRegistry.prototype.register: target and holdings must not be same"));
    }
    token.defined().map(|token| checked(cx, token, "unregisterToken")).transpose()?;
    if !cx.jobs.registries.contains(&object) {
        cx.jobs.registries.push(object);
    }
    let number = registry.next_number.replace(registry.next_number.get() + 1);
    [target, held, token].into_iter().for_each(|new| cx.heap.before_adding(object, number as usize, new));
    registry.by_token.borrow_mut().entry(token).or_default().push(Registration {
        target: Cell::new(target),
        number,
        held,
    });
    Ok(Value::UNDEFINED)
}

/// Has `run` call a registry's callback with what was held for each target that has died.
pub fn finalize_dead(cx: &mut Context, run: impl Fn(&mut Context, Value, Value) -> Completion<()>) -> Completion<()> {
    let registry_of = |object: &Object| object.payload::<Registry>();
    while let Some(registry) = cx.jobs.registries.iter().filter_map(registry_of).find(|it| it.has_dead.take()) {
        let held = registry.take_dead(cx);
        held.iter().try_for_each(|held| run(cx, registry.callback, held))?;
        cx.jobs.registries.retain(|object| registry_of(object).is_some_and(|it| !it.by_token.borrow().is_empty()));
    }
    Ok(())
}
