//! The part of a context that is about its host.

use std::any::{Any, TypeId};

use rustc_hash::FxHashMap;

use super::Handle;
use super::calls::Calls;
use super::futures::Futures;
use super::handle::Handles;
use super::offer::Closure;
use crate::gc::{Trace, Tracer};
use crate::vm::extension::{Extension, Slot};
use crate::vm::object::Object;
use crate::vm::value::Value;

pub(super) struct HostState {
    pub handles: Handles,
    /// The cells that a conversion is working on, since serde may keep its state in Rust's heap.
    pub in_use: Vec<Value>,
    /// The host's functions. Each function object has its position here.
    pub closures: Vec<Closure>,
    /// The prototype of each class that the host offers, by its Rust type.
    pub prototypes: FxHashMap<TypeId, Object>,
    /// What [`Host::data`](super::Host::data) has been given.
    pub data: Vec<Box<dyn Any>>,
    pub calls: Calls,
    pub futures: Futures,
}

// SAFETY: the other fields hold values only through handles.
unsafe impl Trace for HostState {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(&(&self.handles, &self.in_use, &self.futures));
        self.prototypes.values().for_each(|prototype| tracer.trace(prototype));
    }
}

// SAFETY: no other type has this slot.
unsafe impl Extension for HostState {
    const SLOT: Slot = Slot::Host;
}

impl HostState {
    pub fn new(data: Vec<Box<dyn Any>>, calls: Calls, futures: Futures) -> Self {
        let (in_use, closures, prototypes) = Default::default();
        Self { handles: Handles::new(), in_use, closures, prototypes, data, calls, futures }
    }

    pub fn hold(&mut self, value: Value) -> Handle {
        self.handles.hold(value)
    }

    #[inline]
    pub fn keep(&mut self, value: Value) -> Value {
        self.in_use.extend(value.cell_address().map(|_| value));
        value
    }
}
