//! What a typed array and a `DataView` hold, and the internal methods of a typed array.

use super::{Buffer, element};
use crate::abi::layout::{ElementType, kind, typed_array};
use crate::builtins::prelude::*;
use crate::semantics::{number_text, parse_number, to_int32};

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

impl Object {
    /// The elements of a plain typed array.
    #[inline(always)]
    pub fn as_plain_view<'a>(self, cx: &Context) -> Option<PlainView<'a>> {
        let element = *ElementType::ALL.get(usize::from(self.kind().wrapping_sub(kind::TYPED_ARRAY)))?;
        // SAFETY: objects of these kinds have a view as their payload.
        let view = unsafe { &*((self.address() + Self::PAYLOAD) as *const _) };
        cx.protectors.typed_arrays.then_some(PlainView { view, element })
    }
}

/// A typed array that has all its elements at its `data`.
#[derive(Clone, Copy)]
pub struct PlainView<'a> {
    view: &'a View,
    element: ElementType,
}

impl<'a> PlainView<'a> {
    /// The bytes of an element, unless the index is out of range.
    #[inline(always)]
    fn place<const SIZE: usize>(self, index: u32) -> Option<&'a Cell<[u8; SIZE]>> {
        // SAFETY: the callers give the size of its elements, and it has so many of those.
        ((index as usize) < self.view.length)
            .then(|| unsafe { &*((self.view.data + SIZE * index as usize) as *const _) })
    }

    /// The element at an index, if there is one and it is a number of a common type.
    #[inline(always)]
    pub fn plain_number(self, index: u32) -> Option<Value> {
        use ElementType::*;
        Some(match self.element {
            Uint8 | Uint8Clamped => u32::from(u8::from_le_bytes(self.place(index)?.get())).into(),
            Int8 => i32::from(i8::from_le_bytes(self.place(index)?.get())).into(),
            Uint16 => u32::from(u16::from_le_bytes(self.place(index)?.get())).into(),
            Int16 => i32::from(i16::from_le_bytes(self.place(index)?.get())).into(),
            Uint32 => u32::from_le_bytes(self.place(index)?.get()).into(),
            Int32 => i32::from_le_bytes(self.place(index)?.get()).into(),
            Float32 => f64::from(f32::from_le_bytes(self.place(index)?.get())).into(),
            Float64 => f64::from_le_bytes(self.place(index)?.get()).into(),
            Float16 | BigInt64 | BigUint64 => return None,
        })
    }

    /// Stores such an element, and says whether it did.
    #[inline(always)]
    pub fn put_plain_number(self, index: u32, number: f64) -> bool {
        use ElementType::*;
        let stored = match self.element {
            Int8 | Uint8 => self.place(index).map(|place| place.set([to_int32(number) as u8])),
            Uint8Clamped => self.place(index).map(|place| place.set([Uint8Clamped.bits_of(number) as u8])),
            Int16 | Uint16 => self.place(index).map(|place| place.set((to_int32(number) as u16).to_le_bytes())),
            Int32 | Uint32 => self.place(index).map(|place| place.set(to_int32(number).to_le_bytes())),
            Float32 => self.place(index).map(|place| place.set((number as f32).to_le_bytes())),
            Float64 => self.place(index).map(|place| place.set(number.to_le_bytes())),
            Float16 | BigInt64 | BigUint64 => None,
        };
        stored.is_some()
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
        let plain = match element {
            _ if !is_fixed || !is_small => None,
            Some(element) => prototype.passes_on_typed_length(cx).then_some(kind::TYPED_ARRAY + element as u8),
            None => Some(kind::DATA_VIEW),
        };
        let object = Object::with_payload(cx, prototype, Self { data, ..view });
        plain.into_iter().for_each(|kind| object.header().set_kind(kind));
        if cx.is_hosted() {
            buffer.payload::<Buffer>().and_then(|it| it.views).into_iter().for_each(|all| all.push(cx, object.into()));
        }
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
        rest.get(..if self.follows { rest.len() >> size.ilog2() } else { self.length } * size)
    }

    pub fn checked_bytes<'a>(&self, cx: &mut Context) -> Completion<&'a [Cell<u8>]> {
        self.bytes().ok_or_else(|| cx.type_error("Cannot use a view of a detached or shrunk ArrayBuffer"))
    }

    /// [ValidateTypedArray](https://tc39.es/ecma262/#sec-validatetypedarray), which gives the length.
    pub fn checked_len(&self, cx: &mut Context) -> Completion<usize> {
        Ok(self.checked_bytes(cx)?.len() >> self.ty().size().ilog2())
    }

    pub fn len(&self) -> usize {
        self.bytes().map_or(0, |bytes| bytes.len() >> self.ty().size().ilog2())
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
        let is_fixed = self.contents().limit.is_none() || (self.contents().block().is_some() && !self.follows);
        Ok(is_fixed.then(|| object.ordinary_prevent_extensions(cx)).is_some())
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

    fn only_has_elements(&self) -> bool {
        true
    }
}
