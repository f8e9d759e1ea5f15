//! Objects: their cells, shapes and internal methods.
//!
//! An object's *shape* holds its prototype and the keys and attributes of its properties, whose values are in slots:
//! first those inside the cell, then those of an overflow record. Arrays and functions have cells of their own;
//! every other built-in class keeps its internal slots as a Rust [`Payload`].

mod array;
pub mod bound;
mod cache;
mod descriptor;
mod elements;
mod function;
mod layout;
mod lookup;
mod lookup_cache;
mod methods;
mod ordinary;
mod payload;
pub mod proxy;
mod shape;
mod storage;
mod table;
mod template;
mod watch;
pub mod wrapper;

use std::cell::Cell;

pub use array::{Array, ArrayCell, NarrowingHints};
pub use descriptor::{Content, Descriptor, Flags, Property};
pub use function::{Call, Function, Method, NativeFn};
pub use lookup::Found;
pub use lookup_cache::LookupCache;
pub use methods::Exotic;
pub use payload::Payload;
pub use shape::{Integrity, QuotedKey, Shape};
pub use template::Template;
pub use watch::{Protectors, Watches};

use crate::abi::layout::{kind, object};
use crate::gc::{Gc, Header, Tracer};
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::private_kind;
use crate::vm::record::Record;
use crate::vm::value::Value;

pub type Object = Gc<ObjectCell>;

/// What every object's cell starts with.
#[repr(C)]
pub struct ObjectCell {
    header: Header,
    overflow: Cell<Option<Record>>,
}

const _: () = {
    assert!(std::mem::offset_of!(ObjectCell, overflow) == object::OVERFLOW as usize);
    assert!(size_of::<ObjectCell>() == object::SLOTS as usize);
};

impl ObjectCell {
    #[inline]
    pub fn new(kind: u8, shape: Shape) -> Self {
        Self { header: Header::new(kind, shape.address()), overflow: Cell::new(None) }
    }
}

impl Object {
    /// The inline slots of an object whose maker does not say how many it needs.
    pub const USUAL_CAPACITY: u32 = 4;

    /// An ordinary object of a shape that has no more properties than inline slots, all `undefined`.
    #[inline]
    pub fn of_shape(cx: &mut Context, shape: Shape) -> Self {
        Self::of_values(cx, shape, std::iter::empty())
    }

    /// The same, with values that meet the shape's claims in its first slots.
    #[inline]
    pub fn of_values(cx: &mut Context, shape: Shape, mut values: impl Iterator<Item = Value>) -> Self {
        let object = cx.allocate(ObjectCell::new(kind::OBJECT, shape), 8 * shape.capacity as usize);
        for slot in object.inline_slots() {
            // SAFETY: it is a cell's own place. Being volatile keeps this short loop from getting ready for vectors.
            unsafe { slot.as_ptr().write_volatile(values.next().unwrap_or(Value::UNDEFINED)) };
        }
        object
    }

    /// What `{ ...self }` gives, if that can have the same shape.
    pub fn copy(self, cx: &mut Context) -> Option<Self> {
        let shape = self.shape();
        if self.kind() != kind::OBJECT || !shape.is_simple || shape.prototype() != Some(cx.prototype(Builtin::Object)) {
            return None;
        }
        let copy_slots =
            |to: &[Cell<Value>], from: &[Cell<Value>]| to.iter().zip(from).for_each(|(to, from)| to.set(from.get()));
        let overflow = self.overflow.get().map(|overflow| {
            let copy = Record::filled(cx, overflow.slots().len(), Value::UNDEFINED);
            copy_slots(copy.slots(), overflow.slots());
            copy
        });
        let contents = ObjectCell { overflow: Cell::new(overflow), ..ObjectCell::new(kind::OBJECT, shape) };
        let copy = cx.allocate(contents, 8 * shape.capacity as usize);
        copy_slots(copy.inline_slots(), self.inline_slots());
        if let Some((elements, slot)) = self.elements().zip(shape.elements_slot.get()) {
            let elements = elements.copy_with_room(cx);
            copy.set_slot(cx, slot as usize, elements.into());
        }
        Some(copy)
    }

    pub fn with_prototype(cx: &mut Context, prototype: Option<Self>) -> Self {
        let shape = Shape::root(cx, prototype, Self::USUAL_CAPACITY);
        Self::of_shape(cx, shape)
    }

    /// `{}`.
    pub fn new(cx: &mut Context) -> Self {
        let prototype = cx.prototype(Builtin::Object);
        Self::with_prototype(cx, Some(prototype))
    }

    /// A plain object with these properties.
    #[inline(never)]
    pub fn of(cx: &mut Context, properties: &[(&str, Value)]) -> Self {
        let object = Self::new(cx);
        properties.iter().for_each(|&(name, value)| object.put(cx, name, value, Flags::DATA));
        object
    }

    #[inline]
    pub fn kind(self) -> u8 {
        self.header.kind()
    }

    #[inline]
    pub fn shape(self) -> Shape {
        // SAFETY: an object's header holds its shape, which it keeps alive.
        unsafe { Shape::from_address(self.header.upper()) }
    }

    /// Its barrier also serves for the stores to the object that follow.
    #[inline]
    fn set_shape(self, cx: &mut Context, shape: Shape) {
        cx.heap.barrier(self);
        self.header.set_upper(shape.address());
    }

    #[inline]
    fn inline_slots<'a>(self) -> &'a [Cell<Value>] {
        // SAFETY: all the shapes that an object ever has agree on how many slots it was made with.
        unsafe { self.trailing(self.shape().capacity as usize) }
    }

    /// Moves a built-in object that compiled code takes to be plain to a kind that it does not know.
    ///
    /// A typed array stays plain, since its properties make no difference to its elements.
    #[inline]
    fn stop_being_plain(self) {
        match self.kind() {
            kind::NUMBER_ARRAY..=kind::FROZEN_ARRAY => self.header.set_kind(kind::OTHER_ARRAY),
            kind::MAP | kind::SET => self.header.set_kind(private_kind::WITH_PAYLOAD),
            _ => {}
        }
    }

    #[inline]
    pub fn is_plain_view(self) -> bool {
        (kind::TYPED_ARRAY..kind::TYPED_ARRAY_END).contains(&self.kind())
    }

    /// Moves a typed array to a kind that compiled code does not know, since its bytes or `length` are no longer to be relied on.
    pub fn stop_being_plain_view(self) {
        if self.is_plain_view() {
            self.header.set_kind(private_kind::INDEXED);
        }
    }

    #[inline]
    pub fn trace_parts(self, tracer: &mut Tracer) {
        tracer.trace(&(self.shape(), self.overflow.get()));
        if self.kind() == kind::OBJECT {
            tracer.trace(self.inline_slots());
        } else if let Some(array) = self.as_array() {
            array.trace_elements(tracer);
        } else if let Some(function) = self.as_function() {
            tracer.trace(function.captures());
            tracer.trace(&function.info().and_then(|info| info.owner()));
        } else if let Some(payload) = self.any_payload() {
            payload.trace(tracer);
            if let Some(weak) = payload.weak() {
                tracer.visit_later(weak);
            }
        }
    }
}
