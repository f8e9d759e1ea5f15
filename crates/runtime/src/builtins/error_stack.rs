//! The `stack` of errors, as V8 has it: an accessor over a private field, which holds a trace until it is first read.

use super::error::heading_of;
use super::prelude::*;
use crate::vm::key::{Symbol, SymbolRole};
use crate::vm::object::Content;
use crate::vm::record::Record;
use crate::vm::traces::Site;

trace_fields!(unsafe Site);

impl Payload for Site {}

static GET: Method = Method::closure(0, 0, get);
static SET: Method = Method::closure(1, 0, |cx, call| {
    let field = Shared::of(cx).field;
    holder(cx, call.this).into_iter().for_each(|(holder, _)| holder.put(cx, field, call.argument(0), Flags::WRITABLE));
    Ok(Value::UNDEFINED)
});

/// What all objects with a `stack` have in common.
struct Shared {
    field: Key,
    accessor: Property,
}

impl Shared {
    fn of(cx: &mut Context) -> Self {
        let make = |cx: &mut Context| {
            let field = Symbol::new(cx, None, SymbolRole::Private);
            let [get, set] = [&GET, &SET].map(|method| Function::native(cx, method, &[]));
            Record::of(cx, &[field.into(), get.into(), set.into()]).into()
        };
        let parts = cx.singleton("stack", make).as_record().expect("it was made as a record");
        let content = Content::Accessor { get: parts.get(1), set: parts.get(2) };
        Self { field: Key::from_canonical(parts.get(0)), accessor: Property { content, flags: Flags::CONFIGURABLE } }
    }
}

/// The running functions, from the caller of `above` if that is one of the program's. It is `undefined` unless
/// `Error.stackTraceLimit` is a number.
fn trace(cx: &mut Context, above: Value) -> Value {
    let limit = cx.constructor(Builtin::Error).peek(cx, cx.names.stack_trace_limit).and_then(Value::as_number);
    let above = above.as_function().and_then(Function::info);
    let Some(limit) = limit else { return Value::UNDEFINED };
    let awaiting = cx.traces.resumed.into_iter().flat_map(crate::builtins::coroutine::awaiting);
    let slots = cx.traces.take(&cx.code.units, &cx.stack, limit as usize, above, awaiting);
    Record::of(cx, &slots).into()
}

/// Gives a new error its `stack`, which leaves out the constructors of its class.
pub fn add(cx: &mut Context, error: Object, new_target: Value) {
    let Shared { field, accessor } = Shared::of(cx);
    let trace = trace(cx, new_target);
    error.put(cx, field, trace, Flags::WRITABLE);
    error.store(cx, cx.names.stack, accessor);
}

/// `Error.captureStackTrace`.
pub fn capture(cx: &mut Context, call: &Call) -> Completion {
    let target = call.argument(0);
    let object = target.as_object().ok_or_else(|| cx.type_error_about("Invalid argument {}", target))?;
    let Shared { field, accessor } = Shared::of(cx);
    let trace = trace(cx, call.argument(1));
    object.define_or_throw(cx, cx.names.stack, accessor.into())?;
    object.put(cx, field, trace, Flags::WRITABLE);
    Ok(Value::UNDEFINED)
}

/// The nearest object of a prototype chain that has the field, and what it holds there.
fn holder(cx: &mut Context, receiver: Value) -> Option<(Object, Value)> {
    let field = Shared::of(cx).field;
    let mut chain = std::iter::successors(receiver.as_object(), |link| link.shape().prototype());
    chain.find_map(|link| Some((link, link.stored(cx, field)?.data_value()?)))
}

fn get(cx: &mut Context, call: &Call) -> Completion {
    let Some((holder, held)) = holder(cx, call.this) else { return Ok(Value::UNDEFINED) };
    let Some(trace) = held.as_record() else { return Ok(held) };
    let field = Shared::of(cx).field;
    let sites = Site::all_in(trace, &cx.code.units);
    let frames: String = sites.iter().map(|site| format!("\n    at {site}")).collect();
    // A getter of the name or message may itself read the stack, and so may the hook.
    let meanwhile = cx.string(&format!("Error{frames}"));
    holder.put(cx, field, meanwhile, Flags::WRITABLE);
    let stack = match hook(cx)? {
        Some(hook) => {
            let class = cx.constructor(Builtin::Error);
            let arguments = [holder.into(), call_sites(cx, sites)];
            cx.traces.is_in_hook = true;
            let stack = cx.call(hook, class.into(), &arguments);
            cx.traces.is_in_hook = false;
            stack
        }
        None => heading_of(cx, holder).map(|heading| cx.string(&(heading + &frames))),
    };
    holder.put(cx, field, *stack.as_ref().unwrap_or(&held), Flags::WRITABLE);
    stack
}

/// What `Error.prepareStackTrace` is until the program replaces it.
pub static PREPARE: Method = Method::new("ErrorPrepareStackTrace", 2, |cx, call| {
    let mut text = call.argument(0).to_object(cx).and_then(|error| heading_of(cx, error))?;
    for site in cx.list_from(call.argument(1))?.iter() {
        text += &format!("\n    at {}", site.to_text(cx)?);
    }
    Ok(cx.string(&text))
});

/// The program's own `Error.prepareStackTrace`, unless that is running.
fn hook(cx: &mut Context) -> Completion<Option<Value>> {
    let hook = cx.constructor(Builtin::Error).get(cx, "prepareStackTrace")?;
    let is_usual = hook.as_function().is_some_and(|function| function.is(&PREPARE));
    Ok((hook.is_callable() && !is_usual && !cx.traces.is_in_hook).then_some(hook))
}

/// An array with a `CallSite` object for each frame.
fn call_sites(cx: &mut Context, sites: Vec<Site>) -> Value {
    let list = Array::new(cx);
    let prototype = cx.prototype(Builtin::CallSite);
    for site in sites {
        let site = Object::with_payload(cx, prototype, site);
        list.push(cx, site.into());
    }
    list.into()
}
