//! Properties and their attributes, whole and in part.

use std::ops::BitOr;

use super::Object;
use crate::vm::context::Context;
use crate::vm::key::{Key, Names};
use crate::vm::value::{Completion, Value};

/// A property's attributes, and what its shape knows about its slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Flags(u8);

impl Flags {
    pub const NONE: Self = Self(0);
    pub const WRITABLE: Self = Self(1);
    pub const ENUMERABLE: Self = Self(2);
    pub const CONFIGURABLE: Self = Self(4);
    /// What assignment gives a new property.
    pub const DATA: Self = Self(7);
    /// What a method has.
    pub const HIDDEN: Self = Self(5);
    /// The slot holds a record of the getter and the setter.
    pub(super) const ACCESSOR: Self = Self(8);
    /// The slot holds a number in every object of the shape.
    pub(super) const NUMBER: Self = Self(16);
    /// A method table or a cache holds the value itself.
    pub(super) const RELIED_ON: Self = Self(32);
    /// The slot holds the number of a global that has not been made yet.
    pub(super) const LAZY: Self = Self(64);

    #[inline]
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    #[inline]
    pub fn with(self, flag: Self, on: bool) -> Self {
        Self(if on { self.0 | flag.0 } else { self.0 & !flag.0 })
    }

    pub(super) fn attributes(self) -> Self {
        Self(self.0 & Self::DATA.0)
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy)]
pub enum Content {
    Data(Value),
    Accessor { get: Value, set: Value },
}

#[derive(Clone, Copy)]
pub struct Property {
    pub content: Content,
    pub flags: Flags,
}

impl Property {
    pub fn data(value: impl Into<Value>, flags: Flags) -> Self {
        Self { content: Content::Data(value.into()), flags }
    }

    pub fn is_enumerable(self) -> bool {
        self.flags.has(Flags::ENUMERABLE)
    }

    pub fn is_configurable(self) -> bool {
        self.flags.has(Flags::CONFIGURABLE)
    }

    pub fn is_writable(self) -> bool {
        self.flags.has(Flags::WRITABLE)
    }

    pub fn data_value(self) -> Option<Value> {
        match self.content {
            Content::Data(value) => Some(value),
            Content::Accessor { .. } => None,
        }
    }

    /// The value, calling the getter if there is one.
    pub fn read(self, cx: &mut Context, receiver: Value) -> Completion {
        match self.content {
            Content::Data(value) => Ok(value),
            Content::Accessor { get, .. } => get.defined().map_or(Ok(get), |get| cx.call(get, receiver, &[])),
        }
    }
}

/// A [Property Descriptor](https://tc39.es/ecma262/#sec-property-descriptor-specification-type).
#[derive(Clone, Copy, Default)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub get: Option<Value>,
    pub set: Option<Value>,
    pub writable: Option<bool>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl From<Property> for Descriptor {
    fn from(property: Property) -> Self {
        let common = Self {
            enumerable: Some(property.is_enumerable()),
            configurable: Some(property.is_configurable()),
            ..Self::default()
        };
        match property.content {
            Content::Data(value) => Self { value: Some(value), writable: Some(property.is_writable()), ..common },
            Content::Accessor { get, set } => Self { get: Some(get), set: Some(set), ..common },
        }
    }
}

impl Descriptor {
    /// Says only what the value is.
    pub fn of_value(value: Value) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    pub fn is_accessor(self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    fn is_data(self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// The property that this makes where there was none.
    pub fn completed(self) -> Property {
        self.over(Property::data((), Flags::NONE))
    }

    fn over(self, current: Property) -> Property {
        let old = Self::from(current);
        let content = if self.is_accessor() || (old.is_accessor() && !self.is_data()) {
            let get = self.get.or(old.get).unwrap_or_default();
            let set = self.set.or(old.set).unwrap_or_default();
            Content::Accessor { get, set }
        } else {
            Content::Data(self.value.or(old.value).unwrap_or_default())
        };
        let writable = matches!(content, Content::Data(_)) && self.writable.or(old.writable) == Some(true);
        let flags = Flags::NONE
            .with(Flags::WRITABLE, writable)
            .with(Flags::ENUMERABLE, self.enumerable.unwrap_or(current.is_enumerable()))
            .with(Flags::CONFIGURABLE, self.configurable.unwrap_or(current.is_configurable()));
        Property { content, flags }
    }

    /// The property that results from defining this, if that is allowed.
    ///
    /// <https://tc39.es/ecma262/#sec-validateandapplypropertydescriptor>
    pub fn apply(self, cx: &mut Context, current: Option<Property>, extensible: bool) -> Option<Property> {
        let Some(current) = current else { return extensible.then(|| self.completed()) };
        let new = self.over(current);
        let same_attributes = new.flags.with(Flags::WRITABLE, false) == current.flags.with(Flags::WRITABLE, false);
        let allowed = current.is_configurable()
            || same_attributes
                && match (current.content, new.content) {
                    (Content::Data(old), Content::Data(value)) => {
                        current.is_writable() || (!new.is_writable() && cx.same_value(old, value))
                    }
                    (Content::Accessor { get, set }, Content::Accessor { get: new_get, set: new_set }) => {
                        get == new_get && set == new_set
                    }
                    _ => false,
                };
        allowed.then_some(new)
    }

    /// [ToPropertyDescriptor](https://tc39.es/ecma262/#sec-topropertydescriptor).
    pub fn from_object(cx: &mut Context, value: Value) -> Completion<Self> {
        let Some(object) = value.as_object() else {
            return Err(cx.type_error_about("Property description must be an object: {}", value));
        };
        let Names { enumerable, configurable, value, writable, get, set, .. } = cx.names;
        let mut field = |name: Key| {
            if !object.has(cx, name)? {
                return Ok(None);
            }
            let value = object.get(cx, name)?;
            match name {
                _ if value.is_undefined() || value.is_callable() => Ok(Some(value)),
                _ if name == get => Err(cx.type_error_about("Getter must be a function: {}", value)),
                _ if name == set => Err(cx.type_error_about("Setter must be a function: {}", value)),
                _ => Ok(Some(value)),
            }
        };
        let descriptor = Self {
            enumerable: field(enumerable)?.map(Value::is_truthy),
            configurable: field(configurable)?.map(Value::is_truthy),
            value: field(value)?,
            writable: field(writable)?.map(Value::is_truthy),
            get: field(get)?,
            set: field(set)?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(cx.type_error(
                "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute",
            ));
        }
        Ok(descriptor)
    }

    /// [FromPropertyDescriptor](https://tc39.es/ecma262/#sec-frompropertydescriptor).
    pub fn to_object(self, cx: &mut Context) -> Value {
        let object = Object::new(cx);
        let fields = [
            (cx.names.value, self.value),
            (cx.names.writable, self.writable.map(Value::from)),
            (cx.names.get, self.get),
            (cx.names.set, self.set),
            (cx.names.enumerable, self.enumerable.map(Value::from)),
            (cx.names.configurable, self.configurable.map(Value::from)),
        ];
        for (name, value) in fields.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            object.put(cx, name, value, Flags::DATA);
        }
        object.into()
    }
}
