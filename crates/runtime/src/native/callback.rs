//! Calls from C to a function that it has been lent.

use super::ffi::Trampoline;
use super::{loans, memory};
use crate::abi::c::CSignature;
use crate::builtins::prelude::*;
use crate::node::process::report_uncaught;
use crate::node::surroundings::Surroundings;
use crate::vm::ending::{Ending, stoppable};

thread_local! {
    /// The program that has most recently lent a function on this thread, while that loan lasts.
    static LENDER: Cell<*mut Context> = const { Cell::new(std::ptr::null_mut()) };
}

pub struct Callback {
    pub function: Value,
    pub trampoline: Trampoline,
    earlier_lender: *mut Context,
}

impl Callback {
    pub fn new(cx: &mut Context, function: Value, signature: &CSignature) -> Completion<Self> {
        let trampoline = Trampoline::new(signature).ok_or_else(|| {
            cx.error(Builtin::Error, "The system has no executable memory for a function that C calls")
        })?;
        Ok(Self { function, trampoline, earlier_lender: LENDER.replace(cx) })
    }

    fn call(&self, cx: &mut Context, words: impl Iterator<Item = u64>) -> Completion<u64> {
        let signature = self.trampoline.signature();
        let arguments = Array::new(cx);
        for (ty, word) in signature.parameters.iter().zip(words) {
            // SAFETY: the program has declared that C gives this type.
            let argument = unsafe { memory::value_of(cx, word, ty) };
            arguments.push(cx, argument);
        }
        let result = arguments.with_values(|arguments| cx.call(self.function, Value::UNDEFINED, arguments))?;
        signature.result.as_ref().map_or(Ok(0), |ty| loans::word_for(cx, result, ty))
    }
}

/// Undoes what lending a function did to the thread.
pub fn restore(callback: &Callback) {
    LENDER.set(callback.earlier_lender);
}

/// Calls the function that is lent as the trampoline at an address, and gives the word of its result.
pub fn run(code: usize, words: impl Iterator<Item = u64>) -> u64 {
    // SAFETY: a lender is in a call of C, so it is alive and nothing else is using it.
    let lender = unsafe { LENDER.get().as_mut() };
    let Some((callback, cx)) = lender.and_then(|cx| Some((loans::callback_at(cx, code)?, cx))) else {
        eprintln!("C has called a function on another thread, or after the call that it was lent for");
        std::process::abort()
    };
    let outcome = if cx.ending.is_some() { Err(Thrown) } else { stoppable(Err(Thrown), || callback.call(cx, words)) };
    let word = outcome.unwrap_or_else(|thrown| end_program(cx, thrown));
    Surroundings::of_mut(cx).output.yield_to_c();
    word
}

/// No exception can pass through C. Where the process is a host's, C gets zeros until it returns.
fn end_program(cx: &mut Context, thrown: Thrown) -> u64 {
    if let Ok(exception) = cx.catch(thrown) {
        report_uncaught(cx, exception);
        cx.end(Ending::Exit(1));
    }
    if let (Some(Ending::Exit(status)), false) = (&cx.ending, cx.is_hosted()) {
        std::process::exit(*status);
    }
    0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::c::CType;
    use crate::builtins::intrinsic::intrinsic;
    use crate::native::ffi;
    use crate::program::bare_context;

    /// Lends a built-in function to C for as long as `in_c` runs, which gets its address.
    fn lending(cx: &mut Context, path: &str, signature: &str, in_c: impl FnOnce(&mut Context, usize)) {
        let function = intrinsic(cx, path).unwrap();
        let earlier = loans::count(cx);
        let code = loans::lend(cx, function, CType::parse(signature).unwrap()).unwrap();
        in_c(cx, code as usize);
        loans::end(cx, earlier, Ok(Value::UNDEFINED)).unwrap();
    }

    /// # Safety
    /// `F` must be the type of a pointer to the function at the address.
    unsafe fn function_at<F: Copy>(code: usize) -> F {
        // SAFETY: the caller vouches for the type.
        unsafe { std::mem::transmute_copy(&code) }
    }

    #[test]
    fn narrow_integers_and_floats_keep_their_values() {
        let cx = &mut *bare_context();
        lending(cx, "Math.min", "(i8, u16, f32, f64) -> f32", |_, code| {
            // SAFETY: this is the signature that it was lent with.
            let min = unsafe { function_at::<extern "C" fn(i8, u16, f32, f64) -> f32>(code) };
            assert_eq!(min(-3, 65_535, 0.5, 2.0), -3.0);
            assert_eq!(min(3, 65_535, 0.5, 2.0), 0.5);
            assert_eq!(min(3, 65_535, 0.5, -2.25), -2.25);
        });
        lending(cx, "Math.trunc", "(f64) -> i16", |_, code| {
            // SAFETY: this is the signature that it was lent with.
            assert_eq!(unsafe { function_at::<extern "C" fn(f64) -> i16>(code) }(-7.9), -7);
        });
    }

    #[test]
    fn arguments_past_the_registers_are_read_from_the_stack() {
        type Eight = extern "C" fn(i32, i32, i32, i32, i32, i32, i32, i8) -> i32;
        lending(&mut bare_context(), "Math.min", "(i32, i32, i32, i32, i32, i32, i32, i8) -> i32", |_, code| {
            // SAFETY: this is the signature that it was lent with.
            let min = unsafe { function_at::<Eight>(code) };
            assert_eq!(min(1, 2, 3, 4, 5, 6, -70, 8), -70);
            assert_eq!(min(1, 2, 3, 4, 5, 6, 7, -80), -80);
        });
    }

    #[test]
    fn a_string_is_copied_in() {
        lending(&mut bare_context(), "parseFloat", "(string) -> f64", |_, code| {
            // SAFETY: this is the signature that it was lent with.
            let parse = unsafe { function_at::<extern "C" fn(*const std::ffi::c_char) -> f64>(code) };
            assert_eq!(parse(c"12.5 m".as_ptr()), 12.5);
        });
    }

    #[test]
    fn each_loan_has_its_own_trampoline_until_it_ends() {
        const SIGNATURE: &str = "(u8, u8) -> u8";
        let signature = CSignature::parse(SIGNATURE).unwrap();
        let cx = &mut *bare_context();
        let mut first = 0;
        lending(cx, "Math.min", SIGNATURE, |cx, min| {
            first = min;
            lending(cx, "Math.max", SIGNATURE, |_, max| {
                // SAFETY: both were lent with this signature.
                assert_eq!([min, max].map(|code| unsafe { ffi::call(code, &signature, &[4, 9]) }), [4, 9]);
            });
        });
        assert!(loans::callback_at(cx, first).is_none());
        lending(cx, "Math.max", SIGNATURE, |_, code| assert_eq!(code, first));
    }
}
