//! How a [`Handle`] or a [`HostObject`](super::HostObject) gets through serde, which has no place for such things.
//!
//! It asks for its special treatment by a newtype's name, and itself goes by way of a variable of the thread. So no other
//! type can forge one.

use std::cell::Cell;
use std::rc::Rc;

use serde::{Deserializer, Serialize, Serializer, de, ser};

use super::Handle;
use super::class::Held;

pub(super) const HANDLE: &str = "$tsir::Handle";
pub(super) const OBJECT: &str = "$tsir::HostObject";

const ONLY_FOR_A_PROGRAM: &str = "a handle or a host's object passes only to and from a program";

pub(super) enum Passenger {
    Handle(Handle),
    Object(Rc<dyn Held>),
}

thread_local! {
    pub(super) static IN_TRANSIT: Cell<Option<Passenger>> = const { Cell::new(None) };
}

pub(super) fn send<S: Serializer>(mark: &'static str, passenger: Passenger, to: S) -> Result<S::Ok, S::Error> {
    struct Refusal;

    impl Serialize for Refusal {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(ser::Error::custom(ONLY_FOR_A_PROGRAM))
        }
    }

    IN_TRANSIT.set(Some(passenger));
    let outcome = to.serialize_newtype_struct(mark, &Refusal);
    IN_TRANSIT.take();
    outcome
}

/// It is `None` if the value is not of that kind, or the deserializer is not a program's.
pub(super) fn receive<'de, D: Deserializer<'de>>(mark: &'static str, from: D) -> Result<Option<Passenger>, D::Error> {
    from.deserialize_newtype_struct(mark, de::IgnoredAny).map(|_| IN_TRANSIT.take())
}

pub(super) fn refusal<E: de::Error>() -> E {
    E::custom(ONLY_FOR_A_PROGRAM)
}
