//! [Errors](https://tc39.es/ecma262/#sec-error-objects).

use super::error_stack;
use super::prelude::*;
use crate::vm::realm::Made;

/// Marks an object as an error.
pub struct ErrorData;

trace_fields!(unsafe ErrorData);

impl Payload for ErrorData {}

pub static ERROR: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-error
    constructor: Some(Method::constructor("Error", 1, |cx, call| {
        construct(cx, call, Builtin::Error, 0).map(Value::from)
    })),
    statics: &[
        // https://v8.dev/docs/stack-trace-api
        Method::new("captureStackTrace", 2, error_stack::capture),
        // https://tc39.es/ecma262/#sec-error.iserror
        Method::new("isError", 1, |_, call| Ok(call.argument(0).with_payload::<ErrorData>().is_some().into())),
    ],
    // https://tc39.es/ecma262/#sec-error.prototype.tostring
    methods: &[Method::new("toString", 0, to_string)],
    finish: |cx, made| {
        name_prototype(cx, made);
        let prepare = Function::native(cx, &error_stack::PREPARE, &[]);
        made.constructor.put(cx, "prepareStackTrace", prepare, Flags::HIDDEN);
        made.constructor.put(cx, cx.names.stack_trace_limit, 10, Flags::DATA);
    },
    ..Definition::EMPTY
};

const fn subclass(constructor: Method) -> Definition {
    Definition {
        constructor: Some(constructor),
        parent: Some(Builtin::Error),
        finish: name_prototype,
        ..Definition::EMPTY
    }
}

macro_rules! native_errors {
    ($($definition:ident $builtin:ident $name:literal)*) => {$(
        pub static $definition: Definition =
            subclass(Method::constructor($name, 1, |cx, call| construct(cx, call, Builtin::$builtin, 0).map(Value::from)));
    )*};
}

// https://tc39.es/ecma262/#sec-nativeerror
native_errors! {
    TYPE_ERROR TypeError "TypeError"
    RANGE_ERROR RangeError "RangeError"
    REFERENCE_ERROR ReferenceError "ReferenceError"
    SYNTAX_ERROR SyntaxError "SyntaxError"
    EVAL_ERROR EvalError "EvalError"
    URI_ERROR UriError "URIError"
}

/// <https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-aggregate-error>
pub static AGGREGATE_ERROR: Definition = subclass(Method::constructor("AggregateError", 2, |cx, call| {
    let error = construct(cx, call, Builtin::AggregateError, 1)?;
    let errors = Array::new(cx);
    Iteration::open(cx, call.argument(0))?.append_to(cx, errors)?;
    error.put(cx, "errors", errors, Flags::HIDDEN);
    Ok(error.into())
}));

/// <https://tc39.es/ecma262/#sec-suppressederror>
pub static SUPPRESSED_ERROR: Definition = subclass(Method::constructor("SuppressedError", 3, |cx, call| {
    let error = construct(cx, &Call { arguments: &[call.argument(2)], ..*call }, Builtin::SuppressedError, 0)?;
    error.put(cx, "error", call.argument(0), Flags::HIDDEN);
    error.put(cx, "suppressed", call.argument(1), Flags::HIDDEN);
    Ok(error.into())
}));

fn name_prototype(cx: &mut Context, made: Made) {
    let name = made.constructor.peek(cx, cx.names.name).unwrap_or_default();
    made.prototype.put(cx, cx.names.name, name, Flags::HIDDEN);
    made.prototype.put(cx, cx.names.message, cx.names.empty.value(), Flags::HIDDEN);
}

fn create(cx: &mut Context, prototype: Object, message: Option<Str>, new_target: Value) -> Object {
    let error = Object::with_payload(cx, prototype, ErrorData);
    error_stack::add(cx, error, new_target);
    message.into_iter().for_each(|message| error.put(cx, cx.names.message, message, Flags::HIDDEN));
    error
}

/// An error of a built-in class.
pub fn new(cx: &mut Context, class: Builtin, message: &str) -> Object {
    let prototype = cx.prototype(class);
    let message = Str::new(cx, message);
    create(cx, prototype, Some(message), Value::UNDEFINED)
}

/// Makes an error from the argument at `first`, its message, and the options after it.
fn construct(cx: &mut Context, call: &Call, class: Builtin, first: usize) -> Completion<Object> {
    let prototype = cx.instance_prototype(call.new_target, class)?;
    let message = call.argument(first).defined().map(|message| message.to_str(cx)).transpose()?;
    let error = create(cx, prototype, message, call.new_target);
    if let Some(options) = call.argument(first + 1).as_object()
        && options.has(cx, cx.names.cause)?
    {
        let cause = options.get(cx, cx.names.cause)?;
        error.put(cx, cx.names.cause, cause, Flags::HIDDEN);
    }
    Ok(error)
}

/// An error's name and message.
pub fn heading_of(cx: &mut Context, error: Object) -> Completion<String> {
    let name = error.get(cx, cx.names.name)?.defined().map_or(Ok("Error".into()), |name| name.to_text(cx))?;
    let message =
        error.get(cx, cx.names.message)?.defined().map_or(Ok(String::new()), |message| message.to_text(cx))?;
    Ok(format!("{name}{}{message}", if name.is_empty() || message.is_empty() { "" } else { ": " }))
}

fn to_string(cx: &mut Context, call: &Call) -> Completion {
    let error = call.this.as_object().ok_or_else(|| call.incompatible_receiver(cx))?;
    heading_of(cx, error).map(|text| cx.string(&text))
}
