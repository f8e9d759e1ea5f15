//! Rust types that a program sees as classes.

use std::any::{Any, TypeId};
use std::cell::{Ref, RefMut};
use std::error::Error;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

use super::declarations::{Declare, Heading, Types};
use super::offer::{self, Answer, CONSTRUCTOR, Closure, FUNCTION, converting, converting_later};
use super::state::HostState;
use super::transit::{self, Passenger};
use super::{RunError, Scope, TypedParameters};
use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer};

/// A Rust type that programs see as a class. A value of it is dropped when neither the program nor the host has it any
/// more, and at the latest with the instance.
pub trait HostClass: Sized + 'static {
    /// The name of the class.
    const NAME: &'static str;

    /// Gives the class its members.
    fn define(class: Class<Self>) -> Class<Self>;

    /// About how many bytes it takes. They count toward the heap's limit while a program has it.
    fn size(&self) -> usize {
        size_of::<Self>()
    }
}

/// A value of a [`HostClass`] that the host and a program share. It can stand anywhere in an argument or result.
///
/// A clone is the same object, and so is what the program gets each time. If the value has a [`Handle`](super::Handle) that
/// leads back to it, it lives as long as the instance.
pub struct HostObject<T>(Rc<Shared<T>>);

struct Shared<T> {
    /// The object that stands for it in one instance, until that is collected.
    wrapper: Cell<Option<(u64, Object)>>,
    value: RefCell<T>,
}

/// A [`Shared`] of any class.
pub(super) trait Held: Any {
    fn class_name(&self) -> &'static str;
    fn wrapper(&self) -> &Cell<Option<(u64, Object)>>;
    fn size(&self) -> usize;
}

impl<T: HostClass> Held for Shared<T> {
    fn class_name(&self) -> &'static str {
        T::NAME
    }

    fn wrapper(&self) -> &Cell<Option<(u64, Object)>> {
        &self.wrapper
    }

    fn size(&self) -> usize {
        size_of::<Self>().max(self.value.try_borrow().map_or(0, |value| value.size()))
    }
}

impl<T: HostClass> HostObject<T> {
    /// One that no program has yet.
    pub fn new(value: T) -> Self {
        Self(Rc::new(Shared { wrapper: Cell::new(None), value: RefCell::new(value) }))
    }

    /// Borrows the value. Meanwhile the program gets a `TypeError` from its methods and setters.
    ///
    /// # Panics
    /// If it is borrowed mutably, as it is while one of its methods runs.
    pub fn borrow(&self) -> Ref<'_, T> {
        self.0.value.borrow()
    }

    /// Borrows the value mutably.
    ///
    /// # Panics
    /// If it is borrowed.
    pub fn borrow_mut(&self) -> RefMut<'_, T> {
        self.0.value.borrow_mut()
    }

    fn of(held: Rc<dyn Held>) -> Option<Self> {
        (held as Rc<dyn Any>).downcast().ok().map(Self)
    }

    /// The `this` of a call.
    fn receiver(call: &Call) -> Result<Self, RunError> {
        held_by(call.this).and_then(Self::of).ok_or_else(|| RunError::Mismatch(format!("`this` is not a {}", T::NAME)))
    }

    fn in_use() -> RunError {
        RunError::Mismatch(format!("this {} is in use by its host", T::NAME))
    }
}

impl<T> Clone for HostObject<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: HostClass> std::fmt::Debug for HostObject<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(T::NAME)
    }
}

impl<T: HostClass> Serialize for HostObject<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        transit::send(transit::OBJECT, Passenger::Object(self.0.clone()), serializer)
    }
}

impl<'de, T: HostClass> Deserialize<'de> for HostObject<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match transit::receive(transit::OBJECT, deserializer)? {
            Some(Passenger::Object(held)) if let Some(object) = Self::of(held.clone()) => Ok(object),
            _ => Err(D::Error::custom(format!("invalid type: expected a {}", T::NAME))),
        }
    }
}

/// The payload of an object that stands for a host's value.
struct Wrapper {
    /// It is taken when this is dropped.
    held: Option<Rc<dyn Held>>,
    /// Whether it is the one that the value knows of.
    is_known: Cell<bool>,
    size: usize,
}

// SAFETY: the value holds others only through handles.
unsafe impl Trace for Wrapper {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.outside += self.size;
    }
}

impl Payload for Wrapper {}

impl Drop for Wrapper {
    fn drop(&mut self) {
        let held = self.held.take();
        held.iter().filter(|_| self.is_known.get()).for_each(|held| held.wrapper().set(None));
        // A panic must not cut a collection short.
        _ = catch_unwind(AssertUnwindSafe(|| drop(held)));
    }
}

pub(super) fn held_by(value: Value) -> Option<Rc<dyn Held>> {
    value.with_payload::<Wrapper>()?.1.held.clone()
}

/// The object that stands for a value. If there is none yet, it gets this prototype or else its class's.
pub(super) fn wrap(cx: &mut Context, held: Rc<dyn Held>, prototype: Option<Object>) -> Result<Value, RunError> {
    let HostState { handles, prototypes, .. } = HostState::of(cx);
    let instance = handles.owner();
    if let Some((_, wrapper)) = held.wrapper().get().filter(|&(owner, _)| owner == instance) {
        return Ok(wrapper.into());
    }
    let usual = prototypes.get(&(&*held as &dyn Any).type_id()).copied();
    let not_offered = || RunError::Mismatch(format!("the host does not offer the class {}", held.class_name()));
    let prototype = prototype.or(usual).ok_or_else(not_offered)?;
    let size = held.size();
    cx.reserve(size);
    cx.heap.count_outside(size);
    let object =
        Object::with_payload(cx, prototype, Wrapper { held: Some(held.clone()), is_known: false.into(), size });
    if held.wrapper().get().is_none() {
        held.wrapper().set(Some((instance, object)));
        object.payload::<Wrapper>().into_iter().for_each(|wrapper| wrapper.is_known.set(true));
    }
    Ok(object.into())
}

#[derive(Clone, Copy)]
enum Role {
    Method,
    Getter,
    Setter,
}

struct Member {
    name: String,
    role: Role,
    closure: Closure,
    declare: Declare,
}

/// The members of a [`HostClass`]. Each is called, and named, as a function of a [`HostModule`](super::HostModule) is.
pub struct Class<T> {
    constructor: (Closure, Declare),
    members: Vec<Member>,
    of: PhantomData<T>,
}

impl<T: HostClass> Class<T> {
    pub(super) fn new() -> Self {
        let refuse: Closure = Rc::new(|cx, _| Err(cx.type_error("Illegal constructor")));
        Self {
            constructor: (refuse, Rc::new(|_| "private constructor()".into())),
            members: Vec::new(),
            of: PhantomData,
        }
    }

    /// Lets programs make one with `new`, and extend the class. `parameters` has their names, as in `"width, height"`.
    #[must_use]
    pub fn constructor<P: TypedParameters>(
        mut self,
        parameters: &str,
        construct: impl Fn(&mut Scope, P) -> Result<T, Box<dyn Error>> + 'static,
    ) -> Self {
        let closure = move |cx: &mut Context, call: &Call| {
            let missing = |cx: &mut Context| cx.type_error(&format!("Class constructor {} needs 'new'", T::NAME));
            let prototype = call.new_target.as_object().ok_or_else(|| missing(cx))?.get(cx, cx.names.prototype)?;
            let given = P::read(cx, call.arguments).map_err(|failure| offer::throw_failure(cx, failure))?;
            let value = construct(Scope::of(cx), given).map_err(|error| offer::throw(cx, &*error))?;
            wrap(cx, HostObject::new(value).0, prototype.as_object()).map_err(|error| offer::throw(cx, &error))
        };
        let heading = Heading::parse(&format!("constructor({parameters})"));
        self.constructor = (Rc::new(closure), Rc::new(move |types| heading.write::<P>(types)));
        self
    }

    fn with(
        mut self,
        name: &str,
        role: Role,
        closure: Closure,
        declare: impl Fn(&mut Types) -> String + 'static,
    ) -> Self {
        self.members.push(Member { name: name.into(), role, closure, declare: Rc::new(declare) });
        self
    }

    fn mutating<P: TypedParameters, R: Serialize>(
        method: impl Fn(&mut Scope, &mut T, P) -> Answer<R> + 'static,
    ) -> Closure {
        converting(move |scope, call, given| {
            let this = HostObject::<T>::receiver(call)?;
            let mut value = this.0.value.try_borrow_mut().map_err(|_| HostObject::<T>::in_use())?;
            method(scope, &mut value, given)
        })
    }

    /// Adds a method. If it calls the program and that uses the same object, the program gets a `TypeError`.
    #[must_use]
    pub fn method<P: TypedParameters, R: Serialize + TS + 'static>(
        self,
        name: &str,
        method: impl Fn(&mut Scope, &mut T, P) -> Result<R, Box<dyn Error>> + 'static,
    ) -> Self {
        let heading = Heading::parse(name);
        self.with(&heading.name.clone(), Role::Method, Self::mutating(method), move |types| {
            format!("{}: {}", heading.write::<P>(types), types.result::<R>())
        })
    }

    /// Adds a method that gives a future, as [`HostModule::async_function`](super::HostModule::async_function) does.
    #[must_use]
    pub fn async_method<P, R, F>(self, name: &str, method: impl Fn(&mut Scope, HostObject<T>, P) -> F + 'static) -> Self
    where
        P: TypedParameters,
        R: Serialize + TS + 'static,
        F: Future<Output = Result<R, Box<dyn Error>>> + 'static,
    {
        let heading = Heading::parse(name);
        let closure = converting_later(move |scope, call, given| Ok(method(scope, HostObject::receiver(call)?, given)));
        self.with(&heading.name.clone(), Role::Method, closure, move |types| {
            format!("{}: Promise<{}>", heading.write::<P>(types), types.result::<R>())
        })
    }

    /// Adds a property that can be read.
    #[must_use]
    pub fn getter<V: Serialize + TS + 'static>(self, name: &str, get: impl Fn(&T) -> V + 'static) -> Self {
        let closure = converting(move |_, call, ()| {
            let this = HostObject::<T>::receiver(call)?;
            let value = this.0.value.try_borrow().map_err(|_| HostObject::<T>::in_use())?;
            Ok(get(&value))
        });
        let own_name = name.to_owned();
        self.with(name, Role::Getter, closure, move |types| format!("get {own_name}(): {}", types.name::<V>()))
    }

    /// Adds a property that can be assigned to.
    #[must_use]
    pub fn setter<V: DeserializeOwned + TS + 'static>(
        self,
        name: &str,
        set: impl Fn(&mut T, V) -> Result<(), Box<dyn Error>> + 'static,
    ) -> Self {
        let closure = Self::mutating(move |_, this, (value,)| set(this, value));
        let own_name = name.to_owned();
        self.with(name, Role::Setter, closure, move |types| format!("set {own_name}(value: {})", types.name::<V>()))
    }

    /// Makes the class in an instance, unless another module has.
    pub(super) fn make(&self, cx: &mut Context) -> Completion {
        let id = TypeId::of::<Shared<T>>();
        if let Some(&prototype) = HostState::of(cx).prototypes.get(&id) {
            return prototype.get(cx, cx.names.constructor);
        }
        let prototype = Object::new(cx);
        HostState::of_mut(cx).prototypes.insert(id, prototype);
        let class = offer::function(cx, &CONSTRUCTOR, T::NAME, &self.constructor.0);
        class.put(cx, cx.names.prototype, prototype, Flags::NONE);
        prototype.put(cx, cx.names.constructor, class, Flags::HIDDEN);
        for Member { name, role, closure, .. } in &self.members {
            let function = Value::from(offer::function(cx, &FUNCTION, name, closure));
            let accessor = Descriptor { configurable: Some(true), ..Descriptor::default() };
            let descriptor = match role {
                Role::Method => Property::data(function, Flags::HIDDEN).into(),
                Role::Getter => Descriptor { get: Some(function), ..accessor },
                Role::Setter => Descriptor { set: Some(function), ..accessor },
            };
            let key = name.as_str().into_key(cx);
            prototype.define_or_throw(cx, key, descriptor)?;
        }
        Ok(class.into())
    }

    /// The private member keeps any other object from passing for one of these.
    pub(super) fn declare(&self, types: &mut Types) -> String {
        let all = [&self.constructor.1].into_iter().chain(self.members.iter().map(|member| &member.declare));
        let members: String = all.map(|declare| format!("  {};\n", declare(types))).collect();
        format!("class {} {{\n  #private;\n{members}}}", T::NAME)
    }
}
