//! From Rust's values to the program's.
//!
//! A struct or map is an object, a sequence or tuple an array, `()` is `undefined` and `None` is `null`. An enum's variant
//! is its name, or an object with that one key. An integer that a number cannot hold exactly is a bigint.

use std::cell::Cell;

use serde::{Serialize, Serializer, ser};

use super::bytes::view_of;
use super::class::wrap;
use super::error::Failure;
use super::state::HostState;
use super::transit::{self, IN_TRANSIT, Passenger};
use crate::builtins::binary::Buffer;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::extension::Extension;
use crate::vm::object::{Array, Object, Shape};
use crate::vm::ops::MAX_SAFE_INTEGER;
use crate::vm::value::Value;

type Made<T = Value> = Result<T, Failure>;

#[inline]
pub fn to_value(cx: &mut Context, value: &(impl Serialize + ?Sized)) -> Made {
    value.serialize(Maker(cx))
}

struct Maker<'a>(&'a mut Context);

impl<'a> Maker<'a> {
    fn start(self, make: impl FnOnce(&mut Context) -> Object, variant: Option<&'static str>) -> Made<Compound<'a>> {
        self.0.check_stack()?;
        let object = make(self.0);
        HostState::of_mut(self.0).keep(object.into());
        Ok(Compound { cx: self.0, object, key: Value::UNDEFINED, variant })
    }

    fn record(self, fields: usize, variant: Option<&'static str>) -> Made<Compound<'a>> {
        const MOST_INLINE_SLOTS: usize = 16;
        let make = |cx: &mut Context| {
            let prototype = cx.prototype(Builtin::Object);
            let shape = Shape::root(cx, Some(prototype), fields.min(MOST_INLINE_SLOTS) as u32);
            Object::of_shape(cx, shape)
        };
        self.start(make, variant)
    }

    fn list(self, variant: Option<&'static str>) -> Made<Compound<'a>> {
        self.start(|cx| Array::new(cx).object(), variant)
    }
}

fn tagged(cx: &mut Context, variant: &str, contents: Value) -> Made {
    let object = Object::new(cx);
    Ok(object.create(cx, variant, contents).map(|()| object.into())?)
}

macro_rules! numbers {
    (narrow $($method:ident $ty:ty),*; wide $($wide_method:ident $wide:ty),*) => {
        $(#[inline]
        fn $method(self, number: $ty) -> Made {
            Ok(Value::number(number.into()))
        })*

        $(#[inline]
        fn $wide_method(self, integer: $wide) -> Made {
            let number = integer as f64;
            Ok(if number.abs() <= MAX_SAFE_INTEGER { number.into() } else { self.0.bigint(integer.into()) })
        })*
    };
}

impl<'a> Serializer for Maker<'a> {
    type Ok = Value;
    type Error = Failure;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    numbers! {
        narrow serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_u8 u8, serialize_u16 u16, serialize_u32 u32,
            serialize_f32 f32, serialize_f64 f64;
        wide serialize_i64 i64, serialize_u64 u64, serialize_i128 i128, serialize_u128 u128
    }

    fn serialize_bool(self, truth: bool) -> Made {
        Ok(truth.into())
    }

    fn serialize_char(self, character: char) -> Made {
        self.serialize_str(character.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Made {
        self.0.checked_string_length(text.len())?;
        Ok(self.0.string(text))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Made {
        // SAFETY: a cell has the layout of its content, and these are only read.
        let cells = unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast::<Cell<u8>>(), bytes.len()) };
        let buffer = Buffer::create(self.0, bytes.len(), None, cells)?;
        Ok(view_of(self.0, buffer, bytes.len()))
    }

    fn serialize_none(self) -> Made {
        Ok(Value::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Made {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Made {
        Ok(Value::UNDEFINED)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Made {
        Ok(Value::NULL)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Made {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Made {
        match matches!(name, transit::HANDLE | transit::OBJECT).then(|| IN_TRANSIT.take()).flatten() {
            Some(Passenger::Handle(handle)) => Ok(HostState::of(self.0).handles.value(&handle)?),
            Some(Passenger::Object(held)) => Ok(wrap(self.0, held, None)?),
            None => value.serialize(self),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Made {
        self.0.check_stack()?;
        to_value(self.0, value).and_then(|contents| tagged(self.0, variant, contents))
    }

    fn serialize_seq(self, _: Option<usize>) -> Made<Compound<'a>> {
        self.list(None)
    }

    fn serialize_tuple(self, _: usize) -> Made<Compound<'a>> {
        self.list(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Made<Compound<'a>> {
        self.list(None)
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Made<Compound<'a>> {
        self.list(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Made<Compound<'a>> {
        self.start(Object::new, None)
    }

    fn serialize_struct(self, _: &'static str, fields: usize) -> Made<Compound<'a>> {
        self.record(fields, None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        fields: usize,
    ) -> Made<Compound<'a>> {
        self.record(fields, Some(variant))
    }
}

/// An array or object that is being filled.
struct Compound<'a> {
    cx: &'a mut Context,
    object: Object,
    /// The key whose value comes next.
    key: Value,
    variant: Option<&'static str>,
}

impl Compound<'_> {
    fn finish(self) -> Made {
        self.variant.map_or(Ok(self.object.into()), |variant| tagged(self.cx, variant, self.object.into()))
    }
}

macro_rules! compounds {
    (lists $($list:ident $add:ident),*; structs $($structure:ident),*) => {
        $(impl ser::$list for Compound<'_> {
            type Ok = Value;
            type Error = Failure;

            fn $add<T: Serialize + ?Sized>(&mut self, value: &T) -> Made<()> {
                let value = to_value(self.cx, value)?;
                self.object.as_array().into_iter().for_each(|array| array.push(self.cx, value));
                Ok(())
            }

            fn end(self) -> Made {
                self.finish()
            }
        })*

        $(impl ser::$structure for Compound<'_> {
            type Ok = Value;
            type Error = Failure;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Made<()> {
                let value = to_value(self.cx, value).map_err(|failure| failure.within(format_args!(".{key}")))?;
                Ok(self.object.create(self.cx, key, value)?)
            }

            fn end(self) -> Made {
                self.finish()
            }
        })*
    };
}

compounds! {
    lists SerializeSeq serialize_element, SerializeTuple serialize_element, SerializeTupleStruct serialize_field,
        SerializeTupleVariant serialize_field;
    structs SerializeStruct, SerializeStructVariant
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = Value;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Made<()> {
        self.key = to_value(self.cx, key).map(|key| HostState::of_mut(self.cx).keep(key))?;
        if self.key.is_object() { Err(ser::Error::custom("a map's key must be a string or a number")) } else { Ok(()) }
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Made<()> {
        let value = to_value(self.cx, value)?;
        let key = self.key.to_key(self.cx)?;
        Ok(self.object.create(self.cx, key, value)?)
    }

    fn end(self) -> Made {
        self.finish()
    }
}
