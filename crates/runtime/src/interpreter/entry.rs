//! The ways into a function that is bytecode.

use std::ffi::c_void;

use super::execute::execute;
use super::frame::Frame;
use super::prepared::Prepared;
use super::tiering;
use crate::abi::bits::PAYLOAD_MASK;
use crate::abi::bytecode::Operand;
use crate::abi::data::{Entry, Interpreted, Slice};
use crate::abi::exits::ExitFrame;
use crate::exports::{self, Values};
use crate::vm::context::Context;
use crate::vm::object::Function;
use crate::vm::value::Value;

/// The entry that a function has until it has been compiled.
pub(super) fn first_entry(is_resumer: bool) -> Entry {
    if is_resumer { tsir_interpret_resumer } else { tsir_interpret }
}

/// The symbols by which machine code knows the entries, with their addresses in this process.
#[cfg(feature = "embedding")]
pub fn entry_addresses() -> [(&'static str, usize); 3] {
    use crate::abi::bytecode::{ENTRY_SYMBOL, EXIT_SYMBOL, RESUMER_ENTRY_SYMBOL};
    [
        (ENTRY_SYMBOL, first_entry(false) as usize),
        (RESUMER_ENTRY_SYMBOL, first_entry(true) as usize),
        (EXIT_SYMBOL, tsir_interpret_from_exit as *const () as usize),
    ]
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tsir_interpret(
    context: *mut c_void,
    callee: u64,
    this: u64,
    new_target: u64,
    argc: usize,
    argv: *const u64,
) -> u64 {
    // SAFETY: an entry is called with the context, its own function and live values.
    let (cx, closure, implicit) = unsafe {
        let closure = Function::from_address((callee & PAYLOAD_MASK) as usize);
        (&mut *context.cast::<Context>(), closure, [callee, this, new_target].map(|bits| Value::from_bits(bits)))
    };
    // SAFETY: only the closures of such functions have this entry.
    let function = unsafe { &*std::ptr::from_ref(closure.info().unwrap_unchecked()).cast::<Interpreted>() };
    let arguments = Slice { start: argv.cast_mut().cast(), length: argc }.items();
    match ready(cx, function) {
        Some(code) => call(cx, code, closure.first_capture(), implicit, arguments),
        None => call_slowly(cx, function, Some(closure), implicit, arguments),
    }
    .bits()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tsir_interpret_resumer(
    context: *mut c_void,
    sent: u64,
    frame: u64,
    mode: u64,
    _: usize,
    info: *const u64,
) -> u64 {
    // SAFETY: a resumer is called with the context, live values and its own info.
    let (cx, function, implicit) = unsafe {
        (&mut *context.cast::<Context>(), &*info.cast(), [sent, frame, mode].map(|bits| Value::from_bits(bits)))
    };
    match ready(cx, function) {
        Some(code) => call(cx, code, std::ptr::null(), implicit, &[]),
        None => call_slowly(cx, function, None, implicit, &[]),
    }
    .bits()
}

/// A function's code, if it has been prepared, has not been called so often that a compiler must be told, and may run.
#[inline(always)]
fn ready<'a>(cx: &Context, function: &'a Interpreted) -> Option<&'a Prepared> {
    Prepared::if_made(function).filter(|code| !code.budget.spend_on_call() && !cx.signal.is_raised())
}

#[inline(never)]
fn call_slowly(
    cx: &mut Context,
    function: &Interpreted,
    closure: Option<Function>,
    implicit: [Value; 3],
    arguments: &[Value],
) -> Value {
    let Ok(code) = cx.poll().and_then(|()| Prepared::of(cx, function)) else { return Value::THREW };
    match tiering::at_call(cx, code) {
        Ok(true) => {
            closure.into_iter().for_each(Function::renew_entry);
            let [callee, this, new_target] = implicit;
            cx.enter(function.info.entry.get(), callee, this, new_target, arguments).into()
        }
        Ok(false) => call(cx, code, closure.map_or(std::ptr::null(), Function::first_capture), implicit, arguments),
        Err(_) => Value::THREW,
    }
}

#[inline(always)]
fn call(cx: &mut Context, code: &Prepared, captures: *const Value, implicit: [Value; 3], arguments: &[Value]) -> Value {
    Frame::with(cx, code, captures, move |cx, frame| {
        let first = implicit.len() as u32;
        (0..).zip(implicit).for_each(|(number, value)| frame.write(Operand::register(number), value));
        for number in 0..code.parameters {
            let argument = arguments.get(number as usize).copied().unwrap_or_default();
            // SAFETY: the frame has a register for each parameter. Being volatile keeps this short loop a simple one.
            unsafe { frame.address(Operand::register(first + number)).write_volatile(argument) };
        }
        if code.is_variadic {
            let rest = arguments.get(code.parameters as usize..).unwrap_or_default();
            match exports::NewArray(cx, rest.len(), Values::of(rest)) {
                Value::THREW => return Value::THREW,
                array => frame.write(Operand::register(first + code.parameters), array),
            }
        }
        execute(cx, code, frame, code.at(0), std::ptr::null_mut(), false)
    })
}

#[unsafe(no_mangle)]
extern "C" fn tsir_interpret_from_exit(
    cx: &mut Context,
    exit: &ExitFrame,
    buffer: *const u64,
    incoming: Value,
    reentry: *mut u64,
    copy: &Interpreted,
) -> Value {
    let Ok(code) = Prepared::of(cx, copy) else { return Value::THREW };
    // An exception is pending in the other case, so nothing else may be done first.
    if incoming != Value::THREW
        && code.budget.spend_on_call()
        && tiering::at_many_exits(cx, code, !reentry.is_null()).is_err()
    {
        return Value::THREW;
    }
    let resumption = code.resumption.as_ref().expect("a generic copy can be resumed");
    Frame::with(cx, code, std::ptr::null(), |cx, frame| {
        // SAFETY: `Deoptimize` has given that buffer for this exit, and it holds values.
        unsafe {
            exit.for_each_value(buffer, |number, bits| frame.write(resumption.values[number], Value::from_bits(bits)))
        };
        let op = (exit.point >> 1) as usize;
        let (start, result) = resumption.ops[op];
        let has_run = exit.point & 1 == 1;
        let next = match incoming {
            _ if !has_run => Some(code.at(start)),
            Value::THREW => code.handler_at(code.at(start)),
            returned => {
                frame.write(result, returned);
                Some(code.at(resumption.ops[op + 1].0))
            }
        };
        next.map_or(Value::THREW, |next| execute(cx, code, frame, next, reentry, false))
    })
}
