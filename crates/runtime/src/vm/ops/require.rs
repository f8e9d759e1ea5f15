//! Checking that an operand is of the kind that an op needs.

use crate::abi::Requirement;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::object::{Array, Object};
use crate::vm::offered::Access;
use crate::vm::value::{Completion, Thrown, Value};

impl Value {
    #[inline]
    pub fn as_private_name(self) -> Option<Key> {
        self.as_symbol().map(Key::from).filter(|key| key.is_private())
    }

    #[inline]
    pub fn require_private_name(self, cx: &mut Context) -> Completion<Key> {
        self.as_private_name().ok_or_else(|| self.is_not(cx, "a private name"))
    }

    #[inline]
    pub fn require_plain_array(self, cx: &mut Context) -> Completion<Array> {
        self.as_array().filter(|array| array.is_plain()).ok_or_else(|| self.is_not(cx, "a plain array"))
    }

    /// Unlike ToObject, this does not wrap a primitive.
    #[inline]
    pub fn require_object(self, cx: &mut Context) -> Completion<Object> {
        self.as_object().ok_or_else(|| self.is_not(cx, "an object"))
    }

    /// The value itself, if it meets the requirement.
    #[inline]
    pub fn require(self, cx: &mut Context, requirement: Requirement) -> Completion {
        let (access, needed) = match requirement {
            Requirement::PrivateName => return self.require_private_name(cx).and(Ok(self)),
            Requirement::PlainArray => return self.require_plain_array(cx).and(Ok(self)),
            Requirement::Place => (Access::Read, "the place of an offered variable"),
            Requirement::WritablePlace => (Access::Write, "the place of a variable that is offered for writing"),
        };
        cx.code.offered.variable(self, access).map(|_| self).ok_or_else(|| self.is_not(cx, needed))
    }

    /// Throws the `TypeError` that says what was needed in place of this value.
    #[cold]
    pub fn is_not(self, cx: &mut Context, needed: &str) -> Thrown {
        let message = format!("{} is not {needed}", cx.describe_with_quotes(self));
        cx.type_error(&message)
    }
}
