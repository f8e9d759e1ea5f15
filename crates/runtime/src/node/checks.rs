//! Node's errors for bad arguments, for the few of its functions that the runtime has of its own.
//!
//! The self-hosted built-ins have the same wording in `internal/errors.ts`.

use super::inspect::{self, Options};
use crate::builtins::error;
use crate::builtins::prelude::*;

/// Throws an error that has its code in its stack and its text too, as in `TypeError [ERR_INVALID_ARG_TYPE]: ...`.
#[cold]
pub fn refuse(cx: &mut Context, class: Builtin, code: &str, message: &str) -> Thrown {
    static TO_STRING: [Method; 1] = [Method::new("toString", 0, |cx, call| {
        let error = call.this.to_object(cx)?;
        let [name, code, message] = ["name", "code", "message"].map(|key| error.get(cx, key)?.to_text(cx));
        Ok(cx.string(&format!("{} [{}]: {}", name?, code?, message?)))
    })];
    let error = error::new(cx, class, message);
    let name = error.peek_name(cx).unwrap_or_default();
    // A stack is worded when it is first read, from the name that the error has then.
    let heading = cx.string(&format!("{name} [{code}]"));
    error.put(cx, cx.names.name, heading, Flags::HIDDEN);
    if let Err(thrown) = error.get(cx, cx.names.stack) {
        return thrown;
    }
    error.ordinary_delete(cx, cx.names.name);
    let code = cx.string(code);
    error.put(cx, "code", code, Flags::DATA);
    cx.add_methods(error, &TO_STRING);
    cx.throw(error.into())
}

fn received(cx: &mut Context, value: Value) -> Completion<String> {
    const LONGEST_STRING: usize = 28;
    let Some(object) = value.as_object() else {
        let shortened = match value.as_string().filter(|string| string.len() > LONGEST_STRING) {
            Some(string) => {
                let start = string.slice(cx, 0, LONGEST_STRING - 3).text(cx);
                cx.string(&format!("{start}..."))
            }
            None => value,
        };
        let shown = inspect::show(cx, shortened, Options::FIRST)?;
        return Ok(if value.is_nullish() { shown } else { format!("type {} ({shown})", value.type_name(cx).text(cx)) });
    };
    match object.class_name(cx) {
        _ if value.is_callable() => Ok(format!("function {}", object.peek_name(cx).unwrap_or_default())),
        Some(class) => Ok(format!("an instance of {class}")),
        None => inspect::show(cx, value, Options { depth: -1.0, ..Options::FIRST }),
    }
}

/// Throws the error for an argument of the wrong type. `expected` is the words that follow "must be" in its message.
#[cold]
pub fn wrong_type(cx: &mut Context, name: &str, expected: &str, value: Value) -> Thrown {
    let message = match received(cx, value) {
        Ok(received) => format!("The \"{name}\" argument must be {expected}. Received {received}"),
        Err(thrown) => return thrown,
    };
    refuse(cx, Builtin::TypeError, "ERR_INVALID_ARG_TYPE", &message)
}

#[cold]
pub fn out_of_range(cx: &mut Context, name: &str, range: &str, number: f64) -> Thrown {
    let options = Options { separates_digits: number.abs() > 2f64.powi(32), ..Options::FIRST };
    let message = match inspect::show(cx, number.into(), options) {
        Ok(shown) => format!("The value of \"{name}\" is out of range. It must be {range}. Received {shown}"),
        Err(thrown) => return thrown,
    };
    refuse(cx, Builtin::RangeError, "ERR_OUT_OF_RANGE", &message)
}

pub fn function(cx: &mut Context, value: Value, name: &str) -> Completion {
    if value.is_callable() { Ok(value) } else { Err(wrong_type(cx, name, "of type function", value)) }
}

pub fn safe_integer(cx: &mut Context, value: Value, name: &str) -> Completion<f64> {
    const LARGEST: f64 = ((1u64 << 53) - 1) as f64;
    match value.as_number() {
        None => Err(wrong_type(cx, name, "of type number", value)),
        Some(number) if number.fract() != 0.0 => Err(out_of_range(cx, name, "an integer", number)),
        Some(number) if number.abs() > LARGEST => {
            Err(out_of_range(cx, name, ">= -9007199254740991 && <= 9007199254740991", number))
        }
        Some(number) => Ok(number),
    }
}
