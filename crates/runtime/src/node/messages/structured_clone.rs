//! [`structuredClone`](https://html.spec.whatwg.org/multipage/structured-data.html#dom-structuredclone).

use rustc_hash::FxHashSet;

use super::{data_clone_error, pack, unpack};
use crate::builtins::binary::Buffer;
use crate::builtins::prelude::*;
use crate::builtins::self_hosted;
use crate::node::checks;

/// The work is in a part, so that a program which cannot reach the function does without it.
pub const CLONING: &[Method] = &[Method::new("clone", 1, clone)];

pub fn structured_clone(cx: &mut Context, call: &Call) -> Completion {
    const UNLINKED: &str = "`structuredClone` is not supported in a program that does not spell its name";
    let part = cx.realm.part("Cloning").ok_or_else(|| cx.coded_error(Builtin::Error, "ERR_NOT_SUPPORTED", UNLINKED))?;
    (part.methods[0].run)(cx, call)
}

fn clone(cx: &mut Context, call: &Call) -> Completion {
    if call.arguments.is_empty() {
        return Err(checks::refuse(
            cx,
            Builtin::TypeError,
            "ERR_MISSING_ARGS",
            "The \"value\" argument must be specified",
        ));
    }
    let moved = transfer_list(cx, call.argument(1))?;
    // A program that has ports or streams can move those too, and the platform then sees to the whole list.
    if let Some(transfer) = self_hosted::provided(cx, "transfer").filter(|_| moved.iter().next().is_some()) {
        return cx.call(transfer, Value::UNDEFINED, &[call.argument(0), moved.into()]);
    }
    check_movable(cx, moved)?;
    let message = pack(cx, call.argument(0))?;
    moved.iter().filter_map(Value::with_payload::<Buffer>).for_each(|(_, buffer)| buffer.detach(cx));
    unpack(cx, &message)
}

/// What the options say to move.
fn transfer_list(cx: &mut Context, options: Value) -> Completion<Array> {
    let unconvertible = |cx: &mut Context, what: &str, kind: &str| {
        let message = format!("Failed to execute 'structuredClone': {what} cannot be converted to {kind}");
        checks::refuse(cx, Builtin::TypeError, "ERR_INVALID_ARG_TYPE", &message)
    };
    let list = Array::new(cx);
    let given = match options.as_object() {
        Some(options) => options.get(cx, "transfer")?,
        None if options.is_nullish() => Value::UNDEFINED,
        None => return Err(unconvertible(cx, "Options", "a dictionary")),
    };
    match given.as_object() {
        Some(iterable) if iterable.has(cx, cx.symbols.iterator)? => Iteration::open(cx, given)?.append_to(cx, list)?,
        None if given.is_undefined() => list,
        _ => return Err(unconvertible(cx, "transfer in Options", "sequence.")),
    };
    Ok(list)
}

/// All the buffers are checked before any is detached.
fn check_movable(cx: &mut Context, list: Array) -> Completion<()> {
    let mut seen = FxHashSet::default();
    for item in list.iter() {
        let fault = match item.with_payload::<Buffer>() {
            None => "Found invalid value in transferList.",
            Some((_, buffer)) if buffer.block().is_some() => "Found invalid value in transferList.",
            Some((_, buffer)) if buffer.is_detached() || !buffer.is_detachable() => {
                "Cannot transfer object of unsupported type."
            }
            Some(_) if !seen.insert(item) => "Transfer list contains duplicate ArrayBuffer",
            Some(_) => continue,
        };
        return Err(data_clone_error(cx, fault));
    }
    Ok(())
}
