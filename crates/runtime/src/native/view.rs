//! Arrays of a fixed length whose elements are elsewhere: in another array, or in a struct of C's.

use std::rc::Rc;

use super::reference::Reference;
use crate::abi::c::CType;
use crate::builtins::prelude::*;

pub struct View {
    /// The first element, or the whole struct.
    start: Reference,
    length: u32,
}

trace_fields!(unsafe View: start);

impl Payload for View {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

fn create(cx: &mut Context, start: Reference, length: u32) -> Value {
    let prototype = cx.prototype(Builtin::Array);
    let object = Object::with_payload(cx, prototype, View { start, length });
    object.put(cx, cx.names.length, length, Flags::NONE);
    object.into()
}

/// `array.view(first, last)`.
pub fn of_array(cx: &mut Context, call: &Call) -> Completion {
    let array = call.argument(0).to_object(cx)?;
    let first = call.argument(1).to_integer(cx)?;
    let last = call.argument(2).to_integer(cx)?;
    if first < 0.0 || last + 1.0 < first || last >= array.length(cx)?.min(u32::MAX.into()) as f64 {
        return Err(cx.range_error("The view is out of range"));
    }
    Ok(create(cx, Reference::Element { array, index: first }, (last + 1.0 - first) as u32))
}

pub fn of_struct(cx: &mut Context, address: usize, ty: &CType) -> Value {
    create(cx, Reference::Address { address, ty: Some(Rc::new(ty.clone())) }, ty.fields().count() as u32)
}

impl View {
    fn element(&self, key: Key) -> Option<Reference> {
        let position = key.as_index().filter(|&position| position < self.length)?;
        match self.start {
            Reference::Element { array, index } => {
                Some(Reference::Element { array, index: index + f64::from(position) })
            }
            Reference::Address { address, ty: Some(ref ty) } => {
                let (offset, field) = ty.fields().nth(position as usize)?;
                Some(Reference::Address { address: address + offset, ty: Some(Rc::new(field.clone())) })
            }
            _ => None,
        }
    }
}

impl Exotic for View {
    fn get_own(&self, cx: &mut Context, object: Object, key: Key) -> Completion<Option<Property>> {
        match self.element(key) {
            Some(element) => Ok(Some(Property::data(element.load(cx)?, Flags::DATA))),
            None => Ok(object.stored(cx, key)),
        }
    }

    fn define(&self, cx: &mut Context, object: Object, key: Key, descriptor: Descriptor) -> Completion<bool> {
        match (self.element(key), descriptor.value) {
            (Some(element), Some(value)) => element.store(cx, value).map(|()| true),
            _ => Ok(key.as_index().is_none() && object.ordinary_define(cx, key, descriptor)),
        }
    }

    fn delete(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool> {
        Ok(self.element(key).is_none() && object.ordinary_delete(cx, key))
    }

    fn own_keys(&self, cx: &mut Context, object: Object) -> Completion<Array> {
        let keys = Array::new(cx);
        (0..self.length).for_each(|index| keys.push(cx, index.into()));
        Ok(object.ordinary_own_keys(cx, keys, None))
    }

    fn only_has_elements(&self) -> bool {
        true
    }

    fn is_array(&self) -> bool {
        true
    }
}
