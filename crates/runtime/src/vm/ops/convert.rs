//! [Type conversion](https://tc39.es/ecma262/#sec-type-conversion).

use crate::semantics;
use crate::vm::context::Context;
use crate::vm::key::{IntoKey, Key};
use crate::vm::object::{Object, wrapper};
use crate::vm::string::{Str, Units};
use crate::vm::value::{Completion, Unpacked, Value};

pub const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// What kind of primitive is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Value {
    #[inline]
    pub fn is_truthy(self) -> bool {
        match self.as_number() {
            _ if self.is_object() || self == Self::TRUE => true,
            Some(number) => number != 0.0 && !number.is_nan(),
            None if let Some(string) = self.as_string() => !string.is_empty(),
            None if let Some(bigint) = self.as_bigint() => !bigint.is_zero(),
            None => self.as_symbol().is_some(),
        }
    }

    #[inline]
    pub fn to_primitive(self, cx: &mut Context, hint: Hint) -> Completion {
        self.as_object().map_or(Ok(self), |object| object.to_primitive(cx, hint))
    }

    #[inline]
    pub fn to_number(self, cx: &mut Context) -> Completion<f64> {
        self.as_number().map_or_else(|| self.other_to_number(cx), Ok)
    }

    fn other_to_number(self, cx: &mut Context) -> Completion<f64> {
        Ok(match self.unpack() {
            Unpacked::Undefined => f64::NAN,
            Unpacked::Null => 0.0,
            Unpacked::Boolean(truth) => truth.into(),
            Unpacked::Number(number) => number,
            Unpacked::String(string) => string.units(cx).to_number(),
            Unpacked::Symbol(_) => return Err(cx.type_error("Cannot convert a Symbol value to a number")),
            Unpacked::BigInt(_) => return Err(cx.type_error("Cannot convert a BigInt value to a number")),
            Unpacked::Object(object) => object.to_primitive(cx, Hint::Number)?.to_number(cx)?,
        })
    }

    #[inline]
    pub fn to_numeric(self, cx: &mut Context) -> Completion {
        if self.is_number() {
            return Ok(self);
        }
        let primitive = self.to_primitive(cx, Hint::Number)?;
        if primitive.as_bigint().is_some() { Ok(primitive) } else { primitive.to_number(cx).map(Self::number) }
    }

    /// ToIntegerOrInfinity.
    pub fn to_integer(self, cx: &mut Context) -> Completion<f64> {
        self.to_number(cx).map(|number| if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
    }

    pub fn to_int32(self, cx: &mut Context) -> Completion<i32> {
        self.to_number(cx).map(semantics::to_int32)
    }

    pub fn to_length(self, cx: &mut Context) -> Completion<u64> {
        self.to_number(cx).map(|number| (number as u64).min(MAX_SAFE_INTEGER as u64))
    }

    /// A position within `0..=length` that counts from the end if it is negative, or `default` for `undefined`.
    #[inline]
    pub fn to_relative_index(self, cx: &mut Context, length: u64, default: u64) -> Completion<u64> {
        let Some(value) = self.defined() else { return Ok(default) };
        let index = value.to_number(cx)? as i64;
        Ok(if index < 0 { length.saturating_add_signed(index) } else { length.min(index as u64) })
    }

    #[inline]
    pub fn to_str(self, cx: &mut Context) -> Completion<Str> {
        self.as_string().map_or_else(|| self.other_to_str(cx), Ok)
    }

    fn other_to_str(self, cx: &mut Context) -> Completion<Str> {
        Ok(match self.unpack() {
            Unpacked::Undefined => cx.intern_text("undefined"),
            Unpacked::Null => cx.intern_text("null"),
            Unpacked::Boolean(truth) => cx.intern_text(if truth { "true" } else { "false" }),
            Unpacked::Number(number) => cx.number_to_string(number),
            Unpacked::String(string) => string,
            Unpacked::Symbol(_) => return Err(cx.type_error("Cannot convert a Symbol value to a string")),
            Unpacked::BigInt(bigint) => bigint.to_str(cx, 10),
            Unpacked::Object(object) => object.to_primitive(cx, Hint::String)?.to_str(cx)?,
        })
    }

    /// ToString, as Rust text.
    pub fn to_text(self, cx: &mut Context) -> Completion<String> {
        Ok(self.to_str(cx)?.text(cx))
    }

    #[inline]
    pub fn to_key(self, cx: &mut Context) -> Completion<Key> {
        if let Some(string) = self.as_string() {
            return Ok(string.into_key(cx));
        } else if let Some(index) = self.as_index() {
            return Ok(index.into());
        }
        let primitive = self.to_primitive(cx, Hint::String)?;
        primitive.as_symbol().map_or_else(|| Ok(primitive.to_str(cx)?.into_key(cx)), |symbol| Ok(symbol.into()))
    }

    #[inline]
    pub fn to_object(self, cx: &mut Context) -> Completion<Object> {
        match self.as_object() {
            Some(object) => Ok(object),
            None => match cx.primitive_prototype(self) {
                Some(prototype) => Ok(wrapper::wrap(cx, self, prototype)),
                None => Err(cx.type_error("Cannot convert undefined or null to object")),
            },
        }
    }

    /// What `typeof` gives.
    #[inline]
    pub fn type_name(self, cx: &Context) -> Key {
        match self.unpack() {
            Unpacked::Undefined => cx.names.undefined,
            Unpacked::Boolean(_) => cx.names.boolean,
            Unpacked::Number(_) => cx.names.number,
            Unpacked::String(_) => cx.names.string,
            Unpacked::Symbol(_) => cx.names.symbol,
            Unpacked::BigInt(_) => cx.names.bigint,
            Unpacked::Object(_) if self.is_callable() => cx.names.function,
            Unpacked::Object(_) | Unpacked::Null => cx.names.object,
        }
    }
}

impl Object {
    fn to_primitive(self, cx: &mut Context, hint: Hint) -> Completion {
        let Some(convert) = cx.get_method(self.into(), cx.symbols.to_primitive)? else {
            return self.ordinary_to_primitive(cx, hint);
        };
        let hint = [cx.names.default, cx.names.number, cx.names.string][hint as usize].value();
        let result = cx.call(convert, self.into(), &[hint])?;
        if result.is_object() { Err(cx.type_error("Cannot convert object to primitive value")) } else { Ok(result) }
    }

    pub fn ordinary_to_primitive(self, cx: &mut Context, hint: Hint) -> Completion {
        let to_string = cx.names.to_string;
        let value_of = cx.names.value_of;
        for name in if hint == Hint::String { [to_string, value_of] } else { [value_of, to_string] } {
            let method = self.get(cx, name)?;
            let result = if method.is_callable() { cx.call(method, self.into(), &[])? } else { self.into() };
            if !result.is_object() {
                return Ok(result);
            }
        }
        Err(cx.type_error("Cannot convert object to primitive value"))
    }
}

impl Context {
    pub fn number_to_string(&mut self, number: f64) -> Str {
        semantics::with_number_digits(number, |text| Str::from_units(self, Units::Latin1(text)))
    }
}
