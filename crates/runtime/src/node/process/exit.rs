//! `process.exit`, and the status that a program ends with.

use super::emit;
use crate::builtins::prelude::*;
use crate::node::checks;
use crate::vm::ending::Ending;

/// What `process.exitCode` holds.
#[derive(Default)]
struct Status(Cell<Option<i32>>);

trace_fields!(unsafe Status);

impl Payload for Status {}

fn status<'a>(cx: &mut Context) -> &'a Cell<Option<i32>> {
    let holder = cx.singleton("process.exitCode", |cx| Object::holding(cx, Status::default()).into());
    &holder.with_payload::<Status>().expect("it was made as a status").1.0
}

/// The status that the program has asked to end with, if it has.
pub fn exit_code(cx: &mut Context) -> Option<i32> {
    status(cx).get()
}

pub fn set_exit_code(cx: &mut Context, code: i32) {
    status(cx).set(Some(code));
}

pub(super) static EXIT_CODE: [Method; 2] = [
    Method::new("get", 0, |cx, _| Ok(exit_code(cx).map_or(Value::UNDEFINED, Value::from))),
    Method::new("set", 1, |cx, call| assign(cx, call.argument(0)).map(Value::from)),
];

/// Takes an integer, the digits of one, or nothing.
fn assign(cx: &mut Context, given: Value) -> Completion<()> {
    let digits = given.as_string().filter(|text| !text.is_empty()).map(|_| given.to_number(cx)).transpose()?;
    let code = match digits.filter(|number| !number.is_nan()).map_or(given, Value::from) {
        nothing if nothing.is_nullish() => None,
        number => Some(Value::from(checks::safe_integer(cx, number, "code")?).to_int32(cx)?),
    };
    status(cx).set(code);
    Ok(())
}

/// `process.exit`. It calls `process.reallyExit`, which some packages wrap so that they run last.
pub(super) fn exit(cx: &mut Context, call: &Call) -> Completion {
    if let Some(&code) = call.arguments.first() {
        assign(cx, code)?;
    }
    announce_exit(cx)?;
    let process = cx.prototype(Builtin::Process);
    let status = exit_code(cx).unwrap_or(0);
    cx.invoke(process.into(), "reallyExit", &[status.into()]).and(Ok(Value::UNDEFINED))
}

pub(super) fn really_exit(cx: &mut Context, call: &Call) -> Completion {
    let status = call.argument(0).to_int32(cx)?;
    Err(cx.end(Ending::Exit(status)))
}

/// Whether the listeners of `exit` have been called.
pub fn is_exiting(cx: &mut Context) -> Completion<bool> {
    cx.realm
        .prototype_if_made(Builtin::Process)
        .map_or(Ok(false), |process| Ok(process.get(cx, "_exiting")?.is_truthy()))
}

/// Calls the listeners of `exit`, unless that has been done.
pub fn announce_exit(cx: &mut Context) -> Completion<()> {
    if let Some(process) = cx.realm.prototype_if_made(Builtin::Process)
        && !is_exiting(cx)?
    {
        process.set(cx, "_exiting", true)?;
        let status = exit_code(cx).unwrap_or(0);
        emit(cx, "exit", &[status.into()])?;
    }
    Ok(())
}
