//! The objects that an iterator's `next` gives.

use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::object::{Flags, Object, Shape};
use crate::vm::value::{Completion, Value};

impl Context {
    #[inline]
    pub fn iterator_result_object(&mut self, result: Value) -> Completion<Object> {
        result.as_object().ok_or_else(|| self.type_error_about("Iterator result {} is not an object", result))
    }

    /// [CreateIteratorResultObject](https://tc39.es/ecma262/#sec-createiterresultobject).
    pub fn iterator_result(&mut self, value: Value, done: bool) -> Value {
        let shape = self.realm.result_shape.unwrap_or_else(|| {
            let prototype = self.prototype(Builtin::Object);
            let root = Shape::root(self, Some(prototype), 2);
            let model = Object::of_shape(self, root);
            [self.names.value, self.names.done].into_iter().for_each(|key| model.put(self, key, (), Flags::DATA));
            *self.realm.result_shape.insert(model.shape())
        });
        if shape.is_dictionary() {
            return Object::of(self, &[("value", value), ("done", done.into())]).into();
        }
        Object::of_values(self, shape, [value, done.into()].into_iter()).into()
    }
}
