//! Making objects, arrays, functions and classes.

use super::Values;
use crate::abi::data::{FunctionInfo, Layout, PropertyCache, Site};
use crate::builtins::{arguments, function, namespace, object};
use crate::gc::{Header, Record};
use crate::object::{Array, Flags, Function, Object, Shape};
use crate::ops::{Iteration, instance_capacity};
use crate::realm::Builtin;
use crate::value::{Completion, Value};

impl Site {
    fn keys(&self) -> &Layout {
        // SAFETY: the site of an object has a layout.
        unsafe { &*self.layout }
    }

    /// The shape that this site gave its last result, if it was for the same input.
    #[inline]
    fn shape_for(&self, input: u64) -> Option<Shape> {
        // SAFETY: the header was an object's, and the unit keeps its shape alive.
        (self.input.get() == input).then(|| unsafe { Shape::from_header_bits(self.header.get()) })
    }

    /// The shape that any site like this one has led to from another.
    fn grown(&self, before: Shape) -> Option<Shape> {
        before.grown(self.keys()).filter(|_| self.assigned == 0)
    }

    fn remember(&'static self, cx: &mut crate::context::Context, input: u64, result: Object) {
        self.header.set(Header::new(result.kind(), result.shape().address()).bits());
        if self.assigned == 0 { self.input.set(input) } else { cx.promise_until_change(&self.input, input) }
    }
}

fn unseen_array(value: Value) -> Array {
    value.as_array().expect("compiled code passes an array that it made")
}

exports! {
    fn NewObject(cx, prototype: Value, site: &'static Site, values: Values) -> Completion<Object> {
        let values = values.take(site.count as usize);
        let known = site.shape_for(prototype.bits());
        if let Some(object) = known.and_then(|shape| Object::with_values(cx, shape, site.keys(), values)) {
            return Ok(object);
        }
        let parent = prototype.as_object().unwrap_or_else(|| cx.prototype(Builtin::Object));
        let capacity = match site.capacity {
            0 => instance_capacity(parent.peek(cx, cx.names.constructor).unwrap_or_default(), parent).max(site.count),
            capacity => capacity,
        };
        let shape = Shape::root(cx, Some(parent), capacity);
        if let Some(object) = site.grown(shape).and_then(|shape| Object::with_values(cx, shape, site.keys(), values)) {
            site.remember(cx, prototype.bits(), object);
            return Ok(object);
        }
        let object = Object::of_shape(cx, shape);
        if object.extend(cx, site.keys(), values, site.assigned)? {
            site.remember(cx, prototype.bits(), object);
        }
        Ok(object)
    }

    fn ExtendObject(cx, object: Value, site: &'static Site, values: Values) -> Completion<()> {
        let (object, values) = (object.to_object(cx)?, values.take(site.count as usize));
        let before = object.shape();
        let known = site.shape_for(before.address() as u64).or_else(|| site.grown(before));
        if known.is_some_and(|shape| object.extend_to(cx, shape, site.keys(), values))
            || object.extend(cx, site.keys(), values, site.assigned)?
        {
            site.remember(cx, before.address() as u64, object);
        }
        Ok(())
    }

    fn CreateThis(cx, new_target: Value, cache: &'static PropertyCache) -> Completion<Object> {
        let prototype = super::InstancePrototype(cx, new_target, cache).completion()?.to_object(cx)?;
        let shape = Shape::root(cx, Some(prototype), instance_capacity(new_target, prototype));
        Ok(Object::of_shape(cx, shape))
    }

    fn NewArray(cx, count: usize, elements: Values) -> Value {
        if count == 0 { Array::new(cx) } else { Array::of(cx, elements.take(count)) }.into()
    }

    fn CopyObject(cx, source: Value) -> Completion<Object> {
        source.as_object().and_then(|source| source.copy(cx)).map(Ok).unwrap_or_else(|| {
            let copy = Object::new(cx);
            cx.copy_properties(copy, source, |_| false).map(|()| copy)
        })
    }

    fn Append(cx, array: Value, value: Value) -> Completion<()> {
        unseen_array(array).push(cx, value);
        Ok(())
    }

    fn AppendAll(cx, array: Value, iterable: Value) -> Completion<Array> {
        Iteration::open(cx, iterable)?.append_to(cx, unseen_array(array))
    }

    fn NewClosure(cx, info: &'static FunctionInfo, site: &'static Site, captures: Values) -> Value {
        let shape = site.shape_for(Value::UNDEFINED.bits()).unwrap_or_else(|| cx.closure_shape(info.kind));
        let function = Function::compiled(cx, shape, info, captures.take(info.captures as usize));
        site.remember(cx, Value::UNDEFINED.bits(), function.object());
        function.into()
    }

    fn NewRecord(cx, slots: usize) -> Value { Record::filled(cx, slots, Value::EMPTY).into() }

    fn SetRecordSlot(cx, record: Value, slot: usize, value: Value) -> () {
        record.as_record().expect("compiled code passes a record").set(cx, slot, value);
    }

    fn DefineClass(cx, constructor: Value, heritage: Value) -> Completion<Object> {
        let class = constructor.to_object(cx)?;
        let parent = match heritage {
            Value::EMPTY => Some(cx.prototype(Builtin::Object)),
            Value::NULL => None,
            _ if heritage.is_constructor() => {
                let parent = cx.get(heritage, cx.names.prototype)?;
                if !parent.is_object() && parent != Value::NULL {
                    return Err(cx.type_error_about("Class extends value does not have valid prototype property {}", parent));
                }
                class.set_prototype(cx, heritage.as_object())?;
                parent.as_object()
            }
            _ => return Err(cx.type_error_about("Class extends value {} is not a constructor or null", heritage)),
        };
        let prototype = Object::with_prototype(cx, parent);
        prototype.become_dictionary(cx);
        prototype.put(cx, cx.names.constructor, class, Flags::HIDDEN);
        class.put(cx, cx.names.prototype, prototype, Flags::NONE);
        Ok(prototype)
    }

    fn SetFunctionName(cx, function: Value, key: Value) -> Completion<()> {
        let (function, key) = (function.to_object(cx)?, key.to_key(cx)?);
        function::name_after(cx, function, key)
    }

    fn Arguments(cx, array: Value) -> Value { arguments::unmapped(cx, unseen_array(array)).into() }

    fn MappedArguments(cx, callee: Value, array: Value, count: usize, variables: Values) -> Value {
        arguments::mapped(cx, callee, unseen_array(array), variables.take(count)).into()
    }

    fn TemplateObject(cx, cooked: Value, raw: Value) -> Value {
        unseen_array(cooked).object().put(cx, "raw", raw, Flags::NONE);
        object::freeze(cx, raw).and_then(|_| object::freeze(cx, cooked)).into()
    }

    fn ModuleNamespace(cx, names: Value, read: Value) -> Completion<Object> {
        namespace::create(cx, unseen_array(names), read)
    }
}
