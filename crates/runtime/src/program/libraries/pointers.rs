//! Functions that C gives a library as pointers.

use crate::abi::c::CSignature;
use crate::builtins::prelude::*;
use crate::native::{ffi, loans, memory};
use crate::node::surroundings::Surroundings;

struct Pointer {
    address: usize,
    signature: CSignature,
}

trace_fields!(unsafe Pointer);

impl Payload for Pointer {}

static CALL: Method = Method::closure(0, 1, |cx, call| {
    let pointer = call.captured(0).with_payload::<Pointer>().expect("it was made with one").1;
    let earlier = loans::count(cx);
    let outcome = pointer.call(cx, call);
    loans::end(cx, earlier, outcome)
});

impl Pointer {
    fn call(&self, cx: &mut Context, call: &Call) -> Completion {
        let parameters = self.signature.parameters.iter().enumerate();
        let words = parameters.map(|(index, ty)| loans::word_for(cx, call.argument(index), ty));
        let words = words.collect::<Completion<Vec<_>>>()?;
        Surroundings::of_mut(cx).output.yield_to_c();
        // SAFETY: C has been told the signature, and has given this address as a function that has it.
        unsafe {
            let word = ffi::call(self.address, &self.signature, &words);
            Ok(self.signature.result.as_ref().map_or(Value::UNDEFINED, |ty| memory::value_of(cx, word, ty)))
        }
    }
}

/// # Safety
/// A function with that signature must be at the address for as long as the result is called.
pub(super) unsafe fn function_at(cx: &mut Context, address: usize, signature: &CSignature) -> Value {
    let pointer = Object::holding(cx, Pointer { address, signature: signature.clone() });
    Function::native(cx, &CALL, &[pointer.into()]).into()
}
