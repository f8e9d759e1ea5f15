//! Runs text that is compiled while the program runs: that of `eval`, `Function` and `node:vm`, and modules from disk.
//!
//! | Module | Has |
//! |---|---|
//! | `compiler` | Finding the compiler, and asking it |
//! | `bundles` | Keeping its answers, and running them as scripts |
//! | `chain` | The scopes that a direct `eval` sees |
//! | `declarations` | The variables that text adds to a function or to the global object |
//! | `modules` | Modules from disk, and what they share with the program's own |

mod bundles;
mod chain;
mod compiler;
mod declarations;
mod modules;

#[cfg(feature = "embedding")]
pub use compiler::use_text_compiler;

use crate::abi::data::FunctionKind;
use crate::abi::text::{Caller, Code, Goal, escaping_surrogates};
use crate::builtins::prelude::*;

pub static METHODS: &[Method] = &[
    Method::new("function", 1, function),
    Method::new("eval", 1, |cx, call| eval(cx, call.argument(0), None, Value::UNDEFINED)),
    // It takes the text, the words of its `Caller`, and its chain.
    Method::new("evalIn", 3, |cx, call| {
        let caller = call.argument(1).to_text(cx).map(Caller)?;
        eval(cx, call.argument(0), Some(caller), call.argument(2))
    }),
    Method::new("check", 2, |cx, call| script(cx, call).and_then(|code| bundles::check(cx, code)).map(Value::from)),
    Method::new("run", 2, |cx, call| script(cx, call).and_then(|code| bundles::run_code(cx, code, Value::UNDEFINED))),
    Method::new("layer", 4, chain::add_layer),
    Method::new("holder", 0, |cx, _| Ok(chain::new_holder(cx).into())),
    Method::new("find", 3, chain::find),
    Method::new("receiver", 1, chain::receiver),
    Method::new("use", 4, chain::use_key),
    Method::new("declare", 5, declarations::declare),
    Method::new("assign", 3, declarations::assign),
    Method::new("publish", 1, declarations::publish),
    Method::new("load", 4, modules::load),
    Method::new("offer", 2, modules::offer),
    Method::new("namespace", 1, modules::namespace),
    Method::new("record", 1, modules::record),
];

fn units_of(cx: &mut Context, value: Value) -> Completion<Vec<u16>> {
    Ok(value.to_str(cx)?.units(cx).iter().collect())
}

/// Takes the number of a kind of function, and then the arguments of its constructor.
fn function(cx: &mut Context, call: &Call) -> Completion {
    let kinds = [FunctionKind::Async, FunctionKind::Generator, FunctionKind::AsyncGenerator];
    let kind = kinds.into_iter().find(|&kind| call.argument(0).as_index() == Some(kind as u32));
    let arguments = call.rest(1).iter().map(|&it| units_of(cx, it)).collect::<Completion<Vec<_>>>()?;
    bundles::run_code(cx, Code::function(kind.unwrap_or(FunctionKind::Plain), &arguments), Value::UNDEFINED)
}

/// [PerformEval](https://tc39.es/ecma262/#sec-performeval).
fn eval(cx: &mut Context, text: Value, caller: Option<Caller>, chain: Value) -> Completion {
    if text.as_string().is_none() {
        return Ok(text);
    }
    let code = Code::eval(&units_of(cx, text)?, caller);
    bundles::run_code(cx, code, chain)
}

/// The script that has the first argument as its text, and the second as the name of its file.
fn script(cx: &mut Context, call: &Call) -> Completion<Code> {
    let text = escaping_surrogates(&units_of(cx, call.argument(0))?);
    Ok(Code { text, goal: Goal::Script, file: call.argument(1).to_text(cx)? })
}
