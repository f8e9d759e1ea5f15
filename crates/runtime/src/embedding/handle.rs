//! Values that Rust holds.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::RunError;
use super::transit::{self, Passenger};
use crate::gc::{Trace, Tracer};
use crate::vm::value::Value;

/// Keeps a value of a program alive, with its identity: an object or a function, say.
///
/// It can stand anywhere in an argument or result, also inside a serde type. It means nothing to any other instance,
/// and is harmless once its own is dropped. Two handles are equal if they hold the same object.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Handle(Arc<Root>);

#[derive(PartialEq, Eq, Hash)]
struct Root {
    owner: u64,
    value: Value,
}

impl Handle {
    /// Whether the host has a copy, besides the one in its instance's list.
    fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Handle")
    }
}

/// The handles of one instance. Cells do not move, so each has its value itself.
pub struct Handles {
    owner: u64,
    /// Those that nothing else shares keep nothing alive, and are dropped before the list grows.
    all: Vec<Handle>,
}

impl Handles {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { owner: NEXT.fetch_add(1, Ordering::Relaxed), all: Vec::new() }
    }

    /// What tells its instance from all others.
    pub fn owner(&self) -> u64 {
        self.owner
    }

    fn forget_dropped(&mut self) {
        self.all.retain(Handle::is_shared);
    }

    pub fn hold(&mut self, value: Value) -> Handle {
        if self.all.len() == self.all.capacity() {
            self.forget_dropped();
            self.all.reserve(self.all.len());
        }
        self.all.push_mut(Handle(Arc::new(Root { owner: self.owner, value }))).clone()
    }

    #[inline]
    pub fn value(&self, handle: &Handle) -> Result<Value, RunError> {
        let foreign = || RunError::Mismatch("this handle is of another instance".into());
        (handle.0.owner == self.owner).then_some(handle.0.value).ok_or_else(foreign)
    }
}

// SAFETY: a handle that only this list has can never be used again.
unsafe impl Trace for Handles {
    fn trace(&self, tracer: &mut Tracer) {
        self.all.iter().filter(|handle| handle.is_shared()).for_each(|handle| tracer.trace(&handle.0.value));
    }
}

impl Serialize for Handle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        transit::send(transit::HANDLE, Passenger::Handle(self.clone()), serializer)
    }
}

impl<'de> Deserialize<'de> for Handle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match transit::receive(transit::HANDLE, deserializer)? {
            Some(Passenger::Handle(handle)) => Ok(handle),
            _ => Err(transit::refusal()),
        }
    }
}
