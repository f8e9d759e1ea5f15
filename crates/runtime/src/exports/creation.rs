//! Making objects, arrays, functions and classes.

use super::{Cache, Values};
use crate::abi::data::{FunctionInfo, FunctionKind, Layout, Site};
use crate::builtins::iteration::Iteration;
use crate::builtins::{arguments, function, namespace, object};
use crate::gc::Header;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::object::{Array, Flags, Function, Object, Shape};
use crate::vm::ops::instance_capacity;
use crate::vm::record::Record;
use crate::vm::value::{Completion, Value};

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

    fn remember(&'static self, cx: &mut Context, input: u64, result: Object) {
        if self.header.replace(Header::new(result.kind(), result.shape().address()).bits()) == 0 {
            cx.code.sites.push(self);
        }
        if self.assigned == 0 { self.input.set(input) } else { cx.watches.set_until_change(&self.input, input) }
    }
}

/// The elements of a dense array, with `undefined` for each hole, in a new array. Any other value gives an empty one.
///
/// `TemplateObject` freezes such copies, since compiled code assumes that it changes no array which exists already.
fn copy_of_elements(cx: &mut Context, array: Value) -> Array {
    match array.as_array() {
        Some(array) => array.copy_without_holes(cx),
        None => Array::new(cx),
    }
}

/// The constructor, if it is a class that `DefineClass` has yet to give a prototype.
fn undefined_class(cx: &mut Context, constructor: Value) -> Completion<Object> {
    let class = constructor.as_function().filter(|function| function.is_of_kind(FunctionKind::Class));
    class
        .map(Function::object)
        .filter(|class| class.stored(cx, cx.names.prototype).is_none() && class.ordinary_is_extensible())
        .ok_or_else(|| constructor.is_not(cx, "a class that has yet to be defined"))
}

#[inline(always)]
pub(super) fn create_this(cx: &mut Context, new_target: Value, cache: Cache) -> Completion<Object> {
    let prototype = new_target.as_object().and_then(|_| cache.result_for(new_target.bits())?.as_object());
    match prototype.and_then(|prototype| prototype.shape().instance_root.get()) {
        Some(shape) => Ok(Object::of_shape(cx, shape)),
        None => create_this_slowly(cx, new_target, cache),
    }
}

#[inline(never)]
fn create_this_slowly(cx: &mut Context, new_target: Value, cache: Cache) -> Completion<Object> {
    let class = new_target.require_object(cx)?;
    if cache.is_due() && class.as_function().is_some() {
        class.become_prototype(cx);
        if let Some((prototype, false)) = class.rely_on(cx, cx.names.prototype) {
            cx.watches.fill_cache(cache, new_target.bits(), prototype.bits());
        }
    }
    cx.create_this(new_target)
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
        let object = object.to_object(cx)?;
        let values = values.take(site.count as usize);
        let before = object.shape();
        let known = site.shape_for(before.address() as u64).or_else(|| site.grown(before));
        if known.is_some_and(|shape| object.extend_to(cx, shape, site.keys(), values))
            || object.extend(cx, site.keys(), values, site.assigned)?
        {
            site.remember(cx, before.address() as u64, object);
        }
        Ok(())
    }

    fn CreateThis(cx, new_target: Value, cache: Cache) -> Completion<Object> { create_this(cx, new_target, cache) }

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
        array.require_plain_array(cx)?.push(cx, value);
        Ok(())
    }

    fn AppendAll(cx, array: Value, iterable: Value) -> Completion<Array> {
        let array = array.require_plain_array(cx)?;
        Iteration::open(cx, iterable)?.append_to(cx, array)
    }

    fn NewClosure(cx, info: &'static FunctionInfo, site: &'static Site, captures: Values) -> Value {
        let known = site.shape_for(Value::UNDEFINED.bits());
        let shape = known.unwrap_or_else(|| cx.closure_shape(info.kind));
        let function = Function::compiled(cx, shape, info, captures.take(info.captures as usize));
        if known.is_none() {
            site.remember(cx, Value::UNDEFINED.bits(), function.object());
        }
        function.into()
    }

    fn NewRecord(cx, slots: usize) -> Value { Record::filled(cx, slots, Value::EMPTY).into() }

    fn SetRecordSlot(cx, record: Value, slot: usize, value: Value) -> () {
        record.as_record().expect("compiled code passes a record").set(cx, slot, value);
    }

    fn DefineClass(cx, constructor: Value, heritage: Value) -> Completion<Object> {
        let class = undefined_class(cx, constructor)?;
        let parent = match heritage {
            Value::EMPTY => Some(cx.prototype(Builtin::Object)),
            Value::NULL => None,
            _ if heritage.is_constructor() => {
                let parent = cx.get(heritage, cx.names.prototype)?;
                if !parent.is_object() && parent != Value::NULL {
                    return Err(cx.type_error_about("Class extends value does not have valid prototype property {}", parent));
                }
                // A getter of the parent's `prototype` may have defined the class meanwhile.
                undefined_class(cx, constructor)?.set_prototype(cx, heritage.as_object())?;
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
        let function = cx.callable(function)?.to_object(cx)?;
        let key = key.to_key(cx)?;
        function::name_after(cx, function, key)
    }

    fn Arguments(cx, array: Value) -> Value {
        let values = copy_of_elements(cx, array);
        arguments::unmapped(cx, values).into()
    }

    fn MappedArguments(cx, callee: Value, array: Value, count: usize, variables: Values) -> Value {
        let values = copy_of_elements(cx, array);
        arguments::mapped(cx, callee, values, variables.take(count)).into()
    }

    fn ArgumentsFor(cx, array: Value, callee: Value, purpose: Value) -> Value {
        array.as_array().map_or(array, |array| arguments::for_purpose(cx, array, callee.defined(), purpose))
    }

    fn TemplateObject(cx, cooked: Value, raw: Value) -> Value {
        let cooked = copy_of_elements(cx, cooked);
        let raw = copy_of_elements(cx, raw);
        cooked.object().put(cx, "raw", raw, Flags::NONE);
        object::freeze(cx, raw.into()).and_then(|_| object::freeze(cx, cooked.into())).into()
    }

    fn ModuleNamespace(cx, names: Value, read: Value) -> Completion<Object> {
        let names = names.require_plain_array(cx)?.copy_without_holes(cx);
        if let Some(other) = names.iter().find(|name| name.as_string().is_none()) {
            return Err(other.is_not(cx, "a string"));
        }
        let read = cx.callable(read)?;
        namespace::create(cx, names, read)
    }
}
