//! Words for a value in an error message, found without running the program's code.

use crate::context::Context;
use crate::key::Key;
use crate::object::Object;
use crate::value::{Unpacked, Value};

impl Object {
    /// The value of a data property that the object has or inherits, looking past exotic objects' own methods.
    pub fn peek(self, cx: &mut Context, key: Key) -> Option<Value> {
        let mut chain = std::iter::successors(Some(self), |link| link.shape().prototype());
        chain.find_map(|link| link.stored(cx, key))?.data_value()
    }

    /// Its `name`, if that is a string.
    pub fn peek_name(self, cx: &mut Context) -> Option<String> {
        Some(self.peek(cx, cx.names.name)?.as_string()?.text(cx))
    }

    /// The name of its `constructor`.
    pub fn class_name(self, cx: &mut Context) -> Option<String> {
        self.peek(cx, cx.names.constructor)?.as_object()?.peek_name(cx).filter(|name| !name.is_empty())
    }
}

impl Context {
    pub fn describe(&mut self, value: Value) -> String {
        match value.unpack() {
            Unpacked::Symbol(symbol) => symbol.text(self),
            Unpacked::Object(object) if object.as_array().is_some() => "[object Array]".into(),
            Unpacked::Object(object) => match object.as_function() {
                Some(function) => crate::builtins::function::source_text(self, function),
                None => format!("#<{}>", object.class_name(self).as_deref().unwrap_or("Object")),
            },
            _ => value.to_text(self).unwrap_or_default(),
        }
    }

    pub fn describe_with_quotes(&mut self, value: Value) -> String {
        let text = self.describe(value);
        if value.as_string().is_some() { format!("\"{text}\"") } else { text }
    }
}
