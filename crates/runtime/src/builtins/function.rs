//! [Function](https://tc39.es/ecma262/#sec-function-objects).

use super::prelude::*;
use crate::abi::data::FunctionKind;
use crate::abi::text;
use crate::operators::HAS_INSTANCE;
use crate::vm::object::bound::BOUND;
use crate::vm::object::{Content, Shape, Template};
use crate::vm::ops::source_text;
use crate::vm::realm::Made;
use crate::vm::record::Record;

static METHODS: [Method; 4] = [
    // https://tc39.es/ecma262/#sec-function.prototype.apply
    Method::new("apply", 2, |cx, call| apply(cx, call.this, call.argument(0), call.argument(1))),
    // https://tc39.es/ecma262/#sec-function.prototype.bind
    Method::new("bind", 1, bind),
    // https://tc39.es/ecma262/#sec-function.prototype.call
    Method::new("call", 1, |cx, call| cx.call(call.this, call.argument(0), call.rest(1))),
    // https://tc39.es/ecma262/#sec-function.prototype.tostring
    Method::new("toString", 0, to_string),
];

pub static FUNCTION: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-function
    constructor: Some(Method::constructor("Function", 1, from_source)),
    methods: &METHODS,
    make_prototype: Some(|cx, parent| {
        static DO_NOTHING: Method = Method::new("", 0, |_, _| Ok(Value::UNDEFINED));
        let shape = Function::shape_for(cx, parent);
        Function::native_of_shape(cx, shape, &DO_NOTHING, &[]).object()
    }),
    finish: |cx, made| {
        let has_instance = Function::native(cx, &HAS_INSTANCE, &[]);
        made.prototype.put(cx, cx.symbols.has_instance, has_instance, Flags::NONE);
        for name in ["arguments", "caller"] {
            let key = name.into_key(cx);
            let property = restricted_property(cx, Flags::CONFIGURABLE);
            made.prototype.store(cx, key, property);
        }
    },
    ..Definition::EMPTY
};

/// <https://tc39.es/ecma262/#sec-async-function-constructor-arguments>
pub static ASYNC_FUNCTION: Definition = function_class("AsyncFunction", |cx, made| link_classes(cx, made, None));

/// The class of a kind of function.
pub const fn function_class(name: &'static str, finish: fn(&mut Context, Made)) -> Definition {
    let constructor = Some(Method::constructor(name, 1, from_source));
    Definition { constructor, parent: Some(Builtin::Function), tag: Some(name), finish, ..Definition::EMPTY }
}

/// Ties a class of functions to the class of what they return.
pub fn link_classes(cx: &mut Context, functions: Made, results: Option<Builtin>) {
    functions.prototype.put(cx, cx.names.constructor, functions.constructor, Flags::CONFIGURABLE);
    if let Some(results) = results {
        let results = cx.prototype(results);
        functions.prototype.put(cx, cx.names.prototype, results, Flags::CONFIGURABLE);
    }
}

/// Why a program cannot compile some text.
pub const NO_COMPILER: &str = "Compiling this text is not supported: the program was built with `--no-eval`, uses a shared \
    library, or has reached `eval` or `Function` in a way that its compiler could not see";

/// Calls one of the functions of the part that runs text.
pub fn call_text_compiler(cx: &mut Context, function: &str, arguments: &[Value]) -> Completion {
    if cx.realm.part(text::PART).is_none() {
        return Err(cx.error(Builtin::EvalError, NO_COMPILER));
    }
    let function = super::self_hosted::find(cx, text::PART)?.to_object(cx)?.get(cx, function)?;
    cx.call(function, Value::UNDEFINED, arguments)
}

/// [CreateDynamicFunction](https://tc39.es/ecma262/#sec-createdynamicfunction).
fn from_source(cx: &mut Context, call: &Call) -> Completion {
    let (kind, class) = match call.callee.method().map(|method| method.name) {
        Some("AsyncFunction") => (FunctionKind::Async, Builtin::AsyncFunction),
        Some("GeneratorFunction") => (FunctionKind::Generator, Builtin::GeneratorFunction),
        Some("AsyncGeneratorFunction") => (FunctionKind::AsyncGenerator, Builtin::AsyncGeneratorFunction),
        _ => (FunctionKind::Plain, Builtin::Function),
    };
    // The caller keeps its arguments alive.
    let arguments = [&[(kind as usize).into()], call.arguments].concat();
    let function = call_text_compiler(cx, "function", &arguments)?.to_object(cx)?;
    let prototype = cx.instance_prototype(call.new_target, class)?;
    function.set_prototype(cx, Some(prototype)).map(|_| function.into())
}

/// The accessor that strict code has in place of `caller`, `callee` and `arguments`.
pub fn restricted_property(cx: &mut Context, flags: Flags) -> Property {
    /// <https://tc39.es/ecma262/#sec-%throwtypeerror%>
    static THROW: Method = Method::new("", 0, |cx, _| {
        Err(cx.type_error(
            "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the \
             arguments objects for calls to them",
        ))
    });
    let throw = cx.singleton("ThrowTypeError", |cx| {
        let function = Function::native(cx, &THROW, &[]).into();
        super::object::freeze(cx, function).into()
    });
    Property { content: Content::Accessor { get: throw, set: throw }, flags }
}

/// Whether a value is `Function.prototype.apply`.
pub fn is_apply(value: Value) -> bool {
    value.as_function().is_some_and(|function| function.is(&METHODS[0]))
}

#[inline(always)]
pub fn apply(cx: &mut Context, callee: Value, this: Value, arguments: Value) -> Completion {
    // Compiled code takes its arguments before it runs, so it can be lent the elements themselves.
    let compiled = callee.as_function().filter(|function| function.info().is_some());
    let is_whole = |array: &Array| array.is_plain() && array.len() <= 64 && array.iter().count() == array.len();
    match compiled.zip(arguments.as_array().filter(is_whole)) {
        Some((function, array)) => array.with_values(|values| function.enter(cx, this, Value::UNDEFINED, values)),
        None => apply_to_copy(cx, callee, this, arguments),
    }
}

#[inline(never)]
fn apply_to_copy(cx: &mut Context, callee: Value, this: Value, arguments: Value) -> Completion {
    cx.callable(callee)?;
    if arguments.is_nullish() {
        return cx.call(callee, this, &[]);
    }
    cx.with_list_from(arguments, |cx, arguments| cx.call(callee, this, arguments))
}

fn bind(cx: &mut Context, call: &Call) -> Completion {
    let Some(target) = call.this.as_object().filter(|_| call.this.is_callable()) else {
        return Err(cx.type_error("Bind must be called on a function"));
    };
    let prototype = target.get_prototype(cx)?;
    let shape = Shape::root(cx, prototype, 0);
    let first = Record::of(cx, call.rest(1));
    let bound = Function::native_of_shape(cx, shape, &BOUND, &[call.this, call.argument(0), first.into()]).object();
    let own_length = target.has_own(cx, cx.names.length)?.then(|| target.get(cx, cx.names.length)).transpose()?;
    let length = own_length.filter(|length| length.is_number()).map_or(Ok(0.0), |length| length.to_integer(cx))?;
    let length = Value::from((length - call.rest(1).len() as f64).max(0.0));
    let prefix = cx.names.bound_prefix.value().to_str(cx)?;
    let name =
        Value::from(target.get(cx, cx.names.name)?.as_string().map_or(Ok(prefix), |name| prefix.concat(cx, name))?);
    bound.fill_from(cx, Template::BoundFunction, &[length, name], |cx, bound| {
        bound.put(cx, cx.names.length, length, Flags::CONFIGURABLE);
        bound.put(cx, cx.names.name, name, Flags::CONFIGURABLE);
    });
    Ok(bound.into())
}

/// [SetFunctionName](https://tc39.es/ecma262/#sec-setfunctionname), for a new function.
pub fn name_after(cx: &mut Context, function: Object, key: Key) -> Completion<()> {
    let name = match key.as_symbol() {
        Some(symbol) if key.is_private() => symbol.text(cx),
        Some(symbol) => symbol.description().map(|text| format!("[{}]", text.text(cx))).unwrap_or_default(),
        None => key.text(cx),
    };
    let prefix = function.as_function().and_then(Function::info).map_or("", |info| info.kind.name_prefix());
    let name = cx.string(&format!("{prefix}{name}"));
    function.define_or_throw(cx, cx.names.name, Descriptor::of_value(name))
}

fn to_string(cx: &mut Context, call: &Call) -> Completion {
    let text = match call.this.as_function() {
        Some(function) => source_text(cx, function),
        None if call.this.is_callable() => "function () { [native code] }".into(),
        None => return Err(cx.type_error("Function.prototype.toString requires that 'this' be a Function")),
    };
    Ok(cx.string(&text))
}
