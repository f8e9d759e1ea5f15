//! Values that Rust holds.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::RunError;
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

/// The name under which a handle asks for its special treatment. The handle itself goes through [`IN_TRANSIT`], so no
/// other type can forge one.
pub const MARK: &str = "$tsir::Handle";

thread_local! {
    pub static IN_TRANSIT: Cell<Option<Handle>> = const { Cell::new(None) };
}

const ONLY_FOR_ITS_PROGRAM: &str = "a handle passes only to and from its program";

impl Serialize for Handle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Refusal;

        impl Serialize for Refusal {
            fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
                Err(serde::ser::Error::custom(ONLY_FOR_ITS_PROGRAM))
            }
        }

        IN_TRANSIT.set(Some(self.clone()));
        let outcome = serializer.serialize_newtype_struct(MARK, &Refusal);
        IN_TRANSIT.take();
        outcome
    }
}

impl<'de> Deserialize<'de> for Handle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(MARK, serde::de::IgnoredAny)?;
        IN_TRANSIT.take().ok_or_else(|| serde::de::Error::custom(ONLY_FOR_ITS_PROGRAM))
    }
}
