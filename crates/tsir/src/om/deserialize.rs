//! From values to Rust's types, through serde.

use std::cell::Cell;
use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};

use super::model::{Data, PlaceId};
use super::{Integer, Kind, Value};
use crate::Error;

/// How deeply values may nest. serde recurses, so without a limit a cycle of objects would overflow the stack.
const DEEPEST: u32 = 128;

impl Value<'_> {
    /// The value as a Rust type.
    ///
    /// An object is read as a struct or a map, once for each reference to it. An `f64` with no fraction can be read as
    /// an integer, and an integer of any size as a `String`. Paths and symbols are strings, a string names a unit
    /// variant, and an unknown value is `None`.
    ///
    /// # Errors
    /// If it does not fit the type, would pass the limit on output, or is more than 128 levels deep, as it is if the
    /// type follows a cycle.
    pub fn deserialize<T: DeserializeOwned>(self) -> Result<T, Error> {
        let allowance = &Cell::new(self.graph.limits.output);
        T::deserialize(Source { value: self, field: None, depth: 0, allowance })
            .map_err(|Failure(message, place)| self.graph.model.error(place.unwrap_or(self.cell().place), message))
    }
}

/// A message, and the place of the innermost value at fault. serde makes errors with no place, and `Source::read` adds
/// it.
#[derive(Debug)]
struct Failure(String, Option<PlaceId>);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}

impl de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string(), None)
    }
}

/// serde's `Deserializer` for one value.
#[derive(Clone, Copy)]
struct Source<'e> {
    value: Value<'e>,
    /// The innermost field that contains the value, for messages.
    field: Option<&'e str>,
    depth: u32,
    /// How many bytes of the limit on output are left.
    allowance: &'e Cell<u64>,
}

impl Source<'_> {
    /// Counts the value against the limits, and then calls `read`. A failure that has no place yet is given this
    /// value's.
    fn read<T>(self, read: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        let size = match &self.value.cell().data {
            Data::String(text) => text.units().len() as u64,
            Data::Path(path) => path.length(),
            Data::Integer(integer) => integer.heap_size(),
            _ => 0,
        };
        let result = match self.allowance.get().checked_sub(size + 8) {
            None => Err(Failure::custom(self.value.graph.limits.too_much_output())),
            Some(_) if self.depth > DEEPEST => {
                Err(Failure::custom(format!("values are more than {DEEPEST} deep, as in a cycle of objects")))
            }
            Some(left) => {
                self.allowance.set(left);
                read()
            }
        };
        result.map_err(|failure| match (failure, self.field) {
            (Failure(message, None), field) => Failure(
                field.map(|name| format!("in the field `{name}`: ")).unwrap_or_default() + &message,
                Some(self.value.cell().place),
            ),
            (located, _) => located,
        })
    }
}

fn visit_integer<'de, V: Visitor<'de>>(integer: &Integer, visitor: V) -> Result<V::Value, Failure> {
    match (integer.to_i128(), integer.to_u128()) {
        (Some(it), _) if let Ok(small) = it.try_into() => visitor.visit_i64(small),
        (Some(it), _) if let Ok(small) = it.try_into() => visitor.visit_u64(small),
        (Some(it), _) => visitor.visit_i128(it),
        (None, Some(it)) => visitor.visit_u128(it),
        (None, None) => Err(Failure::custom("an integer of more than 128 bits can be read only as a string")),
    }
}

impl<'e> IntoDeserializer<'e, Failure> for Source<'e> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! forward {
    ($to:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'e>>(self, visitor: V) -> Result<V::Value, Failure> {
            self.$to(visitor)
        }
    )*};
}

impl<'e> Deserializer<'e> for Source<'e> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'e>>(self, visitor: V) -> Result<V::Value, Failure> {
        let inner = move |value, field| Self { value, field, depth: self.depth + 1, ..self };
        self.read(|| match self.value.kind() {
            Kind::Unknown => Err(Failure::custom("the value is unknown, which only an `Option` can hold")),
            Kind::Boolean(truth) => visitor.visit_bool(truth),
            Kind::Integer(integer) => visit_integer(integer, visitor),
            Kind::Float(number) => visitor.visit_f64(number),
            Kind::String(text) => visitor.visit_string(String::from_utf16(text.units()).map_err(Failure::custom)?),
            Kind::Path(text) | Kind::BasePath(text) => visitor.visit_string(text),
            Kind::Symbol(name) => visitor.visit_str(name),
            Kind::InnerRef(module, name) => SeqDeserializer::new([module, name].into_iter()).deserialize_any(visitor),
            Kind::List => {
                SeqDeserializer::new(self.value.elements().map(|it| inner(it, self.field))).deserialize_any(visitor)
            }
            Kind::Object => {
                let fields = self.value.fields().map(|it| (it.name(), inner(it.value(), Some(it.name()))));
                MapDeserializer::new(fields).deserialize_any(visitor)
            }
        })
    }

    fn deserialize_i64<V: Visitor<'e>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.value.cell().data {
            Data::Float(whole) if whole.fract() == 0.0 && whole.abs() < i64::MAX as f64 => {
                self.read(|| visitor.visit_i64(whole as i64))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'e>>(self, visitor: V) -> Result<V::Value, Failure> {
        match &self.value.cell().data {
            Data::Integer(integer) => self.read(|| visitor.visit_string(integer.to_string())),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'e>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.value.cell().data {
            Data::Unknown => self.read(|| visitor.visit_none()),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'e>>(self, _: &'static str, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'e>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        match &self.value.cell().data {
            Data::String(name) => self.read(|| visitor.visit_enum(name.to_string().into_deserializer())),
            _ => self.deserialize_any(visitor),
        }
    }

    /// An ignored value is not walked, so a Rust type can break a cycle of objects by leaving out a field.
    fn deserialize_ignored_any<V: Visitor<'e>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_unit()
    }

    forward!(deserialize_i64: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i128);
    forward!(deserialize_i64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    forward!(deserialize_string: deserialize_str);

    serde::forward_to_deserialize_any! {
        <V: Visitor<'e>> bool f32 f64 char bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
    }
}
