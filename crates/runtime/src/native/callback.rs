//! Calls from C to a function that it has been lent.

use super::{loans, memory};
use crate::abi::c::CSignature;
use crate::builtins::prelude::*;
use crate::ending::Ending;

thread_local! {
    /// The program that has most recently lent a function on this thread, while that loan lasts.
    static LENDER: Cell<*mut Context> = const { Cell::new(std::ptr::null_mut()) };
}

pub struct Callback {
    pub function: Value,
    /// The address that C has for it.
    pub code: usize,
    signature: CSignature,
    earlier_lender: *mut Context,
}

impl Callback {
    pub fn new(cx: &mut Context, function: Value, signature: CSignature, code: usize) -> Self {
        Self { function, code, signature, earlier_lender: LENDER.replace(cx) }
    }

    fn call(&self, cx: &mut Context, words: *const u64) -> Completion<u64> {
        let arguments = Array::new(cx);
        for (index, ty) in self.signature.parameters.iter().enumerate() {
            // SAFETY: compiled code has put a word there for each parameter, and the program has declared its type.
            let argument = unsafe { memory::value_of(cx, *words.add(index), ty) };
            arguments.push(cx, argument);
        }
        let result = arguments.with_values(|arguments| cx.call(self.function, Value::UNDEFINED, arguments))?;
        self.signature.result.as_ref().map_or(Ok(0), |ty| loans::word_for(cx, result, ty))
    }
}

/// Undoes what lending a function did to the thread.
pub fn restore(callback: &Callback) {
    LENDER.set(callback.earlier_lender);
}

pub fn run(code: usize, words: *const u64) -> u64 {
    // SAFETY: a lender is in a call of C, so it is alive and nothing else is using it.
    let lender = unsafe { LENDER.get().as_mut() };
    let Some((callback, cx)) = lender.and_then(|cx| Some((loans::callback_at(cx, code)?, cx))) else {
        eprintln!("C has called a function on another thread, or after the call that it was lent for");
        std::process::abort()
    };
    let outcome = if cx.ending.is_some() { Err(Thrown) } else { callback.call(cx, words) };
    let word = outcome.unwrap_or_else(|thrown| end_program(cx, thrown));
    cx.output.yield_to_c();
    word
}

/// No exception can pass through C. Where the process is a host's, C gets zeros until it returns.
fn end_program(cx: &mut Context, thrown: Thrown) -> u64 {
    if let Ok(exception) = cx.catch(thrown) {
        cx.report_uncaught(exception);
        cx.end(Ending::Exit(1));
    }
    if let (Some(Ending::Exit(status)), false) = (&cx.ending, cx.withheld.exit) {
        std::process::exit(*status);
    }
    0
}
