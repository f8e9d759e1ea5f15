//! Objects whose internal slots are a Rust value.

use std::any::Any;
use std::cell::Cell;

use super::{Exotic, Object, ObjectCell, Shape};
use crate::abi::layout::kind;
use crate::gc::{Gc, Trace, Weak};
use crate::vm::context::Context;
use crate::vm::private_kind;
use crate::vm::value::Value;

/// The internal slots of a built-in class. Storing a value in one takes the barrier on its object.
pub trait Payload: Trace + Any {
    /// The internal methods, if they are not the ordinary ones.
    fn exotic(&self) -> Option<&dyn Exotic> {
        None
    }

    /// Whether all objects of a kind have this payload, which can then be found without asking for its type.
    fn is_implied_by(_kind: u8) -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Itself, if it refers to values without keeping them alive.
    fn weak(&self) -> Option<&dyn Weak> {
        None
    }
}

#[repr(C)]
struct PayloadCell<T> {
    object: ObjectCell,
    /// Points at `contents`.
    payload: Cell<Option<*const dyn Payload>>,
    contents: T,
}

impl Object {
    /// Where a payload is in its cell.
    pub const PAYLOAD: usize = std::mem::offset_of!(PayloadCell<u64>, contents);

    #[inline]
    pub fn with_payload<T: Payload>(cx: &mut Context, prototype: Object, contents: T) -> Self {
        let shape = Shape::root(cx, Some(prototype), 0);
        Self::with_shape_and_payload(cx, shape, contents)
    }

    /// An object that is only there to hold a payload.
    pub fn holding<T: Payload>(cx: &mut Context, contents: T) -> Self {
        let prototype = cx.prototype(crate::vm::builtin::Builtin::Object);
        Self::with_payload(cx, prototype, contents)
    }

    #[inline]
    pub fn with_shape_and_payload<T: Payload>(cx: &mut Context, shape: Shape, contents: T) -> Self {
        let kind = match contents.exotic() {
            Some(exotic) if exotic.only_has_elements() => private_kind::INDEXED,
            Some(_) => private_kind::EXOTIC,
            None => private_kind::WITH_PAYLOAD,
        };
        let cell =
            cx.allocate(PayloadCell { object: ObjectCell::new(kind, shape), payload: Cell::new(None), contents }, 0);
        cell.payload.set(Some(&raw const cell.contents));
        // SAFETY: the cell starts with an object.
        unsafe { cell.cast() }
    }

    #[inline]
    pub fn any_payload<'a>(self) -> Option<&'a dyn Payload> {
        (matches!(self.kind(), private_kind::WITH_PAYLOAD | kind::MAP..=kind::ENUMERATION) || self.is_exotic()).then(
            || {
                // SAFETY: objects of these kinds are payload cells, whose pointer is into the cell itself.
                unsafe { self.cast::<PayloadCell<()>>().payload.get().map(|payload| &*payload) }
            },
        )?
    }

    #[inline]
    pub fn payload<'a, T: Payload>(self) -> Option<&'a T> {
        if T::is_implied_by(self.kind()) {
            // SAFETY: only a cell with that payload is given such a kind.
            return Some(&unsafe { self.cast::<PayloadCell<T>>() }.cell().contents);
        }
        let payload = self.any_payload()?;
        let guess = std::ptr::from_ref(payload).cast::<T>();
        // Comparing vtables is quicker than asking for the type. A type may have several vtables, so a mismatch proves
        // nothing, but no two types share one, since each has its own `type_id`.
        #[allow(ambiguous_wide_pointer_comparisons)]
        if std::ptr::eq(payload, guess as *const dyn Payload) {
            // SAFETY: it has a table of `T`'s.
            return Some(unsafe { &*guess });
        }
        (payload as &dyn Any).downcast_ref()
    }

    #[inline]
    pub fn exotic<'a>(self) -> Option<&'a dyn Exotic> {
        self.is_exotic().then(|| self.any_payload()?.exotic())?
    }

    #[inline]
    fn is_exotic(self) -> bool {
        matches!(self.kind(), private_kind::EXOTIC | private_kind::INDEXED | kind::TYPED_ARRAY..kind::TYPED_ARRAY_END)
    }
}

impl Value {
    /// The object and its payload, if the value is an object with one of this type.
    #[inline]
    pub fn with_payload<'a, T: Payload>(self) -> Option<(Gc<ObjectCell>, &'a T)> {
        let object = self.as_object()?;
        Some((object, object.payload()?))
    }
}
