//! From the program's values to Rust's, the inverse of `serialize`. A `Set` or typed array is a sequence too, and a `Map`
//! a map. Nothing is coerced: a string is no number, and 1.5 no integer.

use std::cell::Cell;

use num_traits::ToPrimitive;
use serde::de::value::{MapAccessDeserializer, StringDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error, Unexpected, Visitor};

use super::error::Failure;
use super::handle::{IN_TRANSIT, MARK};
use super::host::HostState;
use crate::builtins::binary::{Buffer, View};
use crate::builtins::collections::Collection;
use crate::vm::context::Context;
use crate::vm::extension::Extension;
use crate::vm::object::{Array, Object};
use crate::vm::ops::MAX_SAFE_INTEGER;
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

fn bytes_of(value: Value) -> Option<Vec<u8>> {
    let of_buffer = || Some(value.with_payload::<Buffer>()?.1.bytes());
    let cells = value.with_payload::<View>().and_then(|(_, view)| view.bytes()).or_else(of_buffer)?;
    Some(cells.iter().map(Cell::get).collect())
}

impl<'a> Reader<'a> {
    #[inline]
    fn new(cx: &'a mut Context, value: Value) -> Self {
        Self { value: HostState::of_mut(cx).keep(value), cx, is_key: false }
    }

    fn object<'de, V: Visitor<'de>>(self, object: Object, visitor: V) -> Read<V::Value> {
        let cx = self.cx;
        cx.check_stack()?;
        if self.value.is_callable() {
            return Err(Failure::invalid_type(Unexpected::Other("function"), &visitor));
        }
        if object.as_array().is_some() || self.value.as_typed_array().is_some() {
            return Items::new(cx, object)?.visit(visitor);
        }
        let parts = Array::new(cx);
        let collection = object.payload::<Collection>();
        if let Some(collection) = collection {
            let position = Cell::new(0);
            while let Some((key, value)) = collection.next(&position) {
                parts.extend(cx, [key, value].into_iter().take(1 + usize::from(collection.is_map)));
            }
        } else if object.any_payload().is_some() && object.exotic().is_none() && object.own_keys(cx)?.is_empty() {
            // Such as a date or a promise, which would pass for an empty object.
            return Err(Failure::invalid_type(Unexpected::Other(&object.class_name(cx).unwrap_or_default()), &visitor));
        } else {
            object.for_each_enumerable(
                cx,
                |key| key.as_symbol().is_none(),
                |cx, key| {
                    let pair = [key.visible(cx), object.get(cx, key)?];
                    parts.extend(cx, pair.into_iter());
                    Ok(())
                },
            )?;
        }
        let mut items = Items { has_names: collection.is_none(), ..Items::new(cx, parts.object())? };
        if collection.is_some_and(|it| !it.is_map) { items.visit(visitor) } else { visitor.visit_map(&mut items) }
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
        match bytes_of(self.value) {
            Some(bytes) => visitor.visit_byte_buf(bytes),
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
        if name != MARK {
            return visitor.visit_newtype_struct(self);
        }
        IN_TRANSIT.set(Some(HostState::of_mut(self.cx).hold(self.value)));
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

    serde::forward_to_deserialize_any! { bool char str string unit_struct seq tuple tuple_struct map struct identifier }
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
    has_names: bool,
}

impl<'a> Items<'a> {
    fn new(cx: &'a mut Context, list: Object) -> Read<Self> {
        HostState::of_mut(cx).keep(list.into());
        let length = list.length(cx)?;
        // A sparse array can be far longer than the heap is large.
        cx.afford(length as usize)?;
        Ok(Self { left: 0..length, cx, list, has_names: false })
    }

    fn visit<'de, V: Visitor<'de>>(mut self, visitor: V) -> Read<V::Value> {
        let read = visitor.visit_seq(&mut self)?;
        if self.left.is_empty() {
            Ok(read)
        } else {
            Err(Failure::invalid_length(self.left.end as usize, &"fewer elements"))
        }
    }

    fn read<'de, T: DeserializeSeed<'de>>(&mut self, seed: T, is_key: bool) -> Read<Option<T::Value>> {
        let Some(index) = self.left.next() else { return Ok(None) };
        let value = self.list.element_if_present(self.cx, index)?.unwrap_or_default();
        seed.deserialize(Reader { is_key, ..Reader::new(self.cx, value) }).map(Some)
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Failure;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        self.read(seed, false)
    }

    fn size_hint(&self) -> Option<usize> {
        self.left.size_hint().1
    }
}

impl<'de> de::MapAccess<'de> for Items<'_> {
    type Error = Failure;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        self.read(seed, self.has_names)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<T::Value> {
        self.read(seed, false)?.ok_or_else(|| Failure::custom("a value was asked for before its key"))
    }
}
