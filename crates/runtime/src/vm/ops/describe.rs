//! Words for a value in an error message, found without running the program's code.

use crate::abi::data::FunctionKind;
use crate::vm::context::Context;
use crate::vm::key::{Key, Symbol, SymbolRole};
use crate::vm::object::bound::bound_target;
use crate::vm::object::{Flags, Function, Object};
use crate::vm::value::{Unpacked, Value};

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
                Some(function) => source_text(self, function),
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

/// A function's source, or what stands for that of a built-in.
pub fn source_text(cx: &mut Context, function: Function) -> String {
    if let Some(source) = function.info().and_then(|info| cx.code.source_of(info)) {
        return source;
    }
    let name = function.object().peek_name(cx).filter(|_| bound_target(function.into()).is_none()).unwrap_or_default();
    if function.is_of_kind(FunctionKind::Class) {
        format!("class {name} {{ [native code] }}")
    } else {
        format!("function {name}() {{ [native code] }}")
    }
}

/// The private key under which a prototype that has no `constructor` keeps the function that makes its instances.
pub fn maker_key(cx: &mut Context) -> Key {
    Key::from_canonical(cx.singleton("maker", |cx| Symbol::new(cx, None, SymbolRole::Private).into()))
}

/// Remembers the constructor that uses a bare `Object.create(null)` as its prototype. Nothing else names its instances.
#[cold]
pub fn note_maker(cx: &mut Context, constructor: Value, prototype: Object) {
    let key = maker_key(cx);
    let is_unnamed = [key, cx.names.constructor].into_iter().all(|key| prototype.stored(cx, key).is_none());
    if is_unnamed && prototype.exotic().is_none() && prototype.ordinary_is_extensible() {
        prototype.put(cx, key, constructor, Flags::NONE);
    }
}
