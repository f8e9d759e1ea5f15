//! From the program's values to Rust's, the inverse of `serialize`. A `Set` or typed array is a sequence too, and a `Map`
//! a map. Nothing is coerced: a string is no number, and 1.5 no integer.

use std::cell::Cell;

use num_traits::ToPrimitive;
use serde::de::value::{MapAccessDeserializer, StringDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error, Unexpected, Visitor};

use super::bytes::cells_of;
use super::class::held_by;
use super::error::Failure;
use super::state::HostState;
use super::transit::{self, IN_TRANSIT, Passenger};
use crate::builtins::collections::Collection;
use crate::vm::context::Context;
use crate::vm::ending::Ending;
use crate::vm::extension::Extension;
use crate::vm::key::Key;
use crate::vm::object::{Array, Object};
use crate::vm::ops::MAX_SAFE_INTEGER;
use crate::vm::string::Units;
use crate::vm::value::{Unpacked, Value};

type Read<T> = Result<T, Failure>;

#[inline]
pub fn from_value<T: DeserializeOwned>(cx: &mut Context, value: Value) -> Read<T> {
    T::deserialize(Reader::new(cx, value))
}

struct Reader<'a> {
    cx: &'a mut Context,
    value: Value,
    /// Whether it is a property's name, which is text even if it stands for a number.
    is_key: bool,
}

impl<'a> Reader<'a> {
    #[inline]
    fn new(cx: &'a mut Context, value: Value) -> Self {
        Self { value: HostState::of_mut(cx).keep(value), cx, is_key: false }
    }

    fn object<'de, V: Visitor<'de>>(self, object: Object, visitor: V) -> Read<V::Value> {
        let cx = self.cx;
        cx.check_stack()?;
        if let Some(keys) = object.shared_keys(cx) {
            return visitor.visit_map(Fields::new(cx, object, keys));
        } else if self.value.is_callable() {
            return Err(Failure::invalid_type(Unexpected::Other("function"), &visitor));
        } else if object.as_array().is_some() || self.value.as_typed_array().is_some() {
            return Items::new(cx, object)?.visit(visitor);
        }
        let parts = Array::new(cx);
        if let Some(collection) = object.payload::<Collection>() {
            let position = Cell::new(0);
            while let Some((key, value)) = collection.next(&position) {
                parts.extend(cx, [key, value].into_iter().take(1 + usize::from(collection.is_map)));
            }
            let items = Items::new(cx, parts.object())?;
            return if collection.is_map { visitor.visit_map(items) } else { items.visit(visitor) };
        } else if object.any_payload().is_some() && object.exotic().is_none() && object.own_keys(cx)?.is_empty() {
            // Such as a date or a promise, which would pass for an empty object.
            return Err(Failure::invalid_type(Unexpected::Other(&object.class_name(cx).unwrap_or_default()), &visitor));
        }
        let add = |cx: &mut Context, key: Key| {
            parts.push(cx, key.value());
            Ok(())
        };
        object.for_each_enumerable(cx, |key| key.as_symbol().is_none(), add)?;
        visitor.visit_map(Fields::new(cx, object, parts))
    }

    #[inline]
    fn number<'de, V: Visitor<'de>>(mut self, visitor: V) -> Read<V::Value> {
        if self.is_key {
            let text = self.value.to_text(self.cx)?;
            self.value = text.parse::<f64>().map_or(self.value, Value::number);
        }
        self.deserialize_any(visitor)
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            if self.value == (-0.0).into() { visitor.visit_u64(0) } else { self.number(visitor) }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.value.unpack() {
            Unpacked::Number(number)
                if number.abs() > MAX_SAFE_INTEGER || (number as i64 as f64).to_bits() != number.to_bits() =>
            {
                visitor.visit_f64(number)
            }
            Unpacked::Number(number) if number < 0.0 => visitor.visit_i64(number as i64),
            Unpacked::Number(number) => visitor.visit_u64(number as u64),
            Unpacked::Undefined | Unpacked::Null => visitor.visit_unit(),
            Unpacked::Boolean(truth) => visitor.visit_bool(truth),
            Unpacked::String(text) => visitor.visit_string(text.text(self.cx)),
            Unpacked::BigInt(big) if let Some(integer) = big.integer().to_u64() => visitor.visit_u64(integer),
            Unpacked::BigInt(big) if let Some(integer) = big.integer().to_i64() => visitor.visit_i64(integer),
            Unpacked::BigInt(big) if let Some(integer) = big.integer().to_u128() => visitor.visit_u128(integer),
            Unpacked::BigInt(big) if let Some(integer) = big.integer().to_i128() => visitor.visit_i128(integer),
            Unpacked::BigInt(_) => {
                Err(Failure::invalid_value(Unexpected::Other("a bigint of over 128 bits"), &visitor))
            }
            Unpacked::Symbol(_) => Err(Failure::invalid_type(Unexpected::Other("symbol"), &visitor)),
            Unpacked::Object(object) => self.object(object, visitor),
        }
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.value.as_number() {
            Some(number) => visitor.visit_f64(number),
            None => self.number(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match cells_of(self.value) {
            Some(cells) => visitor.visit_byte_buf(cells.iter().map(Cell::get).collect()),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.value.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    /// `()` takes any value, as a caller does that ignores a result.
    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Read<V::Value> {
        IN_TRANSIT.set(match name {
            transit::HANDLE => Some(Passenger::Handle(HostState::of_mut(self.cx).hold(self.value))),
            transit::OBJECT => held_by(self.value).map(Passenger::Object),
            _ => return visitor.visit_newtype_struct(self),
        });
        visitor.visit_unit()
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        match self.value.as_string() {
            Some(name) => visitor.visit_enum(StringDeserializer::new(name.text(self.cx))),
            None => self.deserialize_any(Variant(visitor)),
        }
    }

    /// A field's name is only compared, so it needs no copy.
    #[inline]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.value.as_string().map(|name| name.units(self.cx)) {
            Some(Units::Latin1(bytes)) if bytes.is_ascii() => {
                // SAFETY: ASCII is UTF-8.
                visitor.visit_str(unsafe { str::from_utf8_unchecked(bytes) })
            }
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! { bool char str string unit_struct seq tuple tuple_struct map struct }
}

/// Reads an enum from an object, whose first key is the variant.
struct Variant<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for Variant<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.expecting(f)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(MapAccessDeserializer::new(map))
    }
}

/// The elements of a list. For a map, they are keys and values in turn.
struct Items<'a> {
    cx: &'a mut Context,
    list: Object,
    left: std::ops::Range<u64>,
}

impl<'a> Items<'a> {
    fn new(cx: &'a mut Context, list: Object) -> Read<Self> {
        HostState::of_mut(cx).keep(list.into());
        let length = list.length(cx)?;
        // A sparse array can be far longer than the heap is large.
        if length as usize > cx.heap.limit() {
            return Err(cx.end(Ending::OutOfMemory).into());
        }
        Ok(Self { left: 0..length, cx, list })
    }

    fn visit<'de, V: Visitor<'de>>(mut self, visitor: V) -> Read<V::Value> {
        let read = visitor.visit_seq(&mut self)?;
        if self.left.is_empty() {
            Ok(read)
        } else {
            Err(Failure::invalid_length(self.left.end as usize, &"fewer elements"))
        }
    }

    fn read<'de, T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        let Some(index) = self.left.next() else { return Ok(None) };
        let value = self.list.element_if_present(self.cx, index)?.unwrap_or_default();
        seed.deserialize(Reader::new(self.cx, value)).map(Some)
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Failure;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        self.read(seed).map_err(|failure| failure.within(format_args!("[{}]", self.left.start - 1)))
    }

    fn size_hint(&self) -> Option<usize> {
        self.left.size_hint().1
    }
}

impl<'de> de::MapAccess<'de> for Items<'_> {
    type Error = Failure;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        self.read(seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<T::Value> {
        let entry = self.left.start / 2;
        let value = self.read(seed).map_err(|failure| failure.within(format_args!("[entry {entry}]")))?;
        value.ok_or_else(value_before_key)
    }
}

fn value_before_key() -> Failure {
    Failure::custom("a value was asked for before its key")
}

/// The properties of an object.
struct Fields<'a> {
    cx: &'a mut Context,
    object: Object,
    keys: Array,
    /// How many keys have been read.
    count: usize,
}

impl<'a> Fields<'a> {
    #[inline]
    fn new(cx: &'a mut Context, object: Object, keys: Array) -> Self {
        HostState::of_mut(cx).keep(keys.into());
        Self { cx, object, keys, count: 0 }
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = Failure;

    #[inline]
    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        let Some(key) = self.keys.element(self.count) else { return Ok(None) };
        self.count += 1;
        let value = Key::from_canonical(key).visible(self.cx);
        seed.deserialize(Reader { is_key: true, ..Reader::new(self.cx, value) }).map(Some)
    }

    #[inline]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<T::Value> {
        let key = Key::from_canonical(self.keys.element(self.count.wrapping_sub(1)).ok_or_else(value_before_key)?);
        let value = self.object.get(self.cx, key)?;
        let read = seed.deserialize(Reader::new(self.cx, value));
        read.map_err(|failure| failure.within(format_args!(".{}", key.text(self.cx))))
    }
}
