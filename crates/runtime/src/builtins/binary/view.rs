//! What a typed array and a `DataView` hold, and the internal methods of a typed array.

use super::{Buffer, element};
use crate::abi::layout::{ElementType, kind, typed_array};
use crate::builtins::prelude::*;
use crate::semantics::{number_text, parse_number};

#[repr(C)]
pub struct View {
    /// The address of the first element, for compiled code. It holds while the array is plain.
    data: usize,
    /// How many elements it has, unless it `follows` its buffer's length.
    length: usize,
    pub follows: bool,
    pub offset: usize,
    pub buffer: Object,
    /// `None` in a `DataView`.
    pub element: Option<ElementType>,
}

const _: () = {
    assert!(Object::PAYLOAD + std::mem::offset_of!(View, data) == typed_array::DATA as usize);
    assert!(Object::PAYLOAD + std::mem::offset_of!(View, length) == typed_array::LENGTH as usize);
};

trace_fields!(unsafe View: buffer);

impl Payload for View {
    fn exotic(&self) -> Option<&dyn Exotic> {
        self.element.map(|_| self as &dyn Exotic)
    }
}

impl Value {
    #[inline]
    pub fn as_typed_array<'a>(self) -> Option<&'a View> {
        self.with_payload::<View>().map(|found| found.1).filter(|view| view.element.is_some())
    }
}

impl View {
    /// With no length, it follows its buffer's.
    pub fn create(
        cx: &mut Context,
        prototype: Object,
        element: Option<ElementType>,
        buffer: Object,
        offset: usize,
        length: Option<usize>,
    ) -> Object {
        let view = Self { data: 0, length: length.unwrap_or(0), follows: length.is_none(), offset, buffer, element };
        let data = view.contents().bytes().as_ptr() as usize + offset;
        let is_fixed = view.contents().limit.is_none();
        let is_small = u32::try_from(view.length).is_ok();
        let plain = element.filter(|&it| is_fixed && is_small && prototype == cx.prototype(super::class_of(it)));
        let object = Object::with_payload(cx, prototype, Self { data, ..view });
        plain.into_iter().for_each(|element| object.header().set_kind(kind::TYPED_ARRAY + element as u8));
        object
    }

    #[inline]
    pub fn contents<'a>(&self) -> &'a Buffer {
        self.buffer.payload().expect("a view is made of a buffer")
    }

    #[inline]
    pub fn ty(&self) -> ElementType {
        self.element.unwrap_or(ElementType::Uint8)
    }

    /// Its bytes, unless its buffer is detached or has become too short.
    #[inline]
    pub fn bytes<'a>(&self) -> Option<&'a [Cell<u8>]> {
        let buffer = self.contents();
        let size = self.ty().size();
        let rest = buffer.bytes().get(self.offset..).filter(|_| !buffer.is_detached())?;
        rest.get(..if self.follows { rest.len() / size } else { self.length } * size)
    }

    pub fn checked_bytes<'a>(&self, cx: &mut Context) -> Completion<&'a [Cell<u8>]> {
        self.bytes().ok_or_else(|| cx.type_error("Cannot use a view of a detached or shrunk ArrayBuffer"))
    }

    /// [ValidateTypedArray](https://tc39.es/ecma262/#sec-validatetypedarray), which gives the length.
    pub fn checked_len(&self, cx: &mut Context) -> Completion<usize> {
        Ok(self.checked_bytes(cx)?.len() / self.ty().size())
    }

    pub fn len(&self) -> usize {
        self.bytes().map_or(0, |bytes| bytes.len() / self.ty().size())
    }

    #[inline]
    fn place<'a>(&self, index: usize) -> Option<&'a [Cell<u8>]> {
        self.bytes()?.get(index.checked_mul(self.ty().size())?..)?.get(..self.ty().size())
    }

    #[inline]
    pub fn at(&self, cx: &mut Context, index: usize) -> Option<Value> {
        self.place(index).map(|bytes| self.ty().decode(cx, element::read(bytes)))
    }

    /// The element at an index, unless the array holds bigints. If it is a NaN, it may have any bits.
    pub fn number_at(&self, index: usize) -> Option<f64> {
        self.place(index).filter(|_| !self.ty().is_bigint()).map(|bytes| self.ty().number(element::read(bytes)))
    }

    /// Stores a number if the index is in range, unless the array holds bigints.
    pub fn put_number(&self, index: usize, number: f64) {
        if let Some(bytes) = self.place(index).filter(|_| !self.ty().is_bigint()) {
            element::write(bytes, self.ty().bits_of(number));
        }
    }

    /// Converts a value, and stores it if the index is then in range.
    #[inline]
    pub fn put(&self, cx: &mut Context, index: usize, value: Value) -> Completion<()> {
        let bits = self.ty().encode(cx, value)?;
        self.place(index).into_iter().for_each(|bytes| element::write(bytes, bits));
        Ok(())
    }
}

/// The index that a key stands for, if it spells a number. One that is no index is never in range.
fn index_of(cx: &mut Context, key: Key) -> Option<usize> {
    let Some(name) = key.value().as_string() else { return key.as_index().map(|index| index as usize) };
    let first = name.units(cx).get(0)?;
    let text = b"-0123456789IN".map(u16::from).contains(&first).then(|| name.text(cx))?;
    (text == "-0" || number_text(parse_number(&text)) == text).then(|| text.parse().unwrap_or(usize::MAX))
}

impl Exotic for View {
    fn prevent_extensions(&self, cx: &mut Context, object: Object) -> Completion<bool> {
        Ok(self.contents().limit.is_none().then(|| object.ordinary_prevent_extensions(cx)).is_some())
    }

    fn get_own(&self, cx: &mut Context, object: Object, key: Key) -> Completion<Option<Property>> {
        Ok(match index_of(cx, key) {
            Some(index) => self.at(cx, index).map(|value| Property::data(value, Flags::DATA)),
            None => object.stored(cx, key),
        })
    }

    fn define(&self, cx: &mut Context, object: Object, key: Key, descriptor: Descriptor) -> Completion<bool> {
        let Some(index) = index_of(cx, key) else { return Ok(object.ordinary_define(cx, key, descriptor)) };
        let restricts = [descriptor.configurable, descriptor.enumerable, descriptor.writable].contains(&Some(false));
        if index >= self.len() || restricts || descriptor.is_accessor() {
            return Ok(false);
        }
        descriptor.value.map_or(Ok(()), |value| self.put(cx, index, value)).map(|()| true)
    }

    fn has(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool> {
        index_of(cx, key).map_or_else(|| object.ordinary_has(cx, key), |index| Ok(index < self.len()))
    }

    fn get(&self, cx: &mut Context, object: Object, key: Key, receiver: Value) -> Completion {
        match index_of(cx, key) {
            Some(index) => Ok(self.at(cx, index).unwrap_or_default()),
            None => object.ordinary_get(cx, key, receiver),
        }
    }

    fn set(&self, cx: &mut Context, object: Object, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        match index_of(cx, key) {
            Some(index) if receiver == object.into() => self.put(cx, index, value).map(|()| true),
            Some(index) if index >= self.len() => Ok(true),
            _ => object.ordinary_set(cx, key, value, receiver),
        }
    }

    fn delete(&self, cx: &mut Context, object: Object, key: Key) -> Completion<bool> {
        Ok(index_of(cx, key).map_or_else(|| object.ordinary_delete(cx, key), |index| index >= self.len()))
    }

    fn own_keys(&self, cx: &mut Context, object: Object) -> Completion<Array> {
        let keys = Array::new(cx);
        keys.extend(cx, (0..self.len()).map(Value::from));
        Ok(object.ordinary_own_keys(cx, keys, None))
    }
}
