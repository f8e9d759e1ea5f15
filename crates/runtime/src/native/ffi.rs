//! Calls in either direction between C and the runtime, for signatures that are known only at run time. They go
//! through libffi, and each argument and result is a *word*, as in [`memory`](super::memory).

use std::ffi::c_void;
use std::sync::{Mutex, OnceLock, PoisonError};

use libffi::low::ffi_cif;
use libffi::middle::{Arg, Cif, Closure, CodePtr, Ret, Type};

use crate::abi::c::{CSignature, CType};
use crate::semantics::Scalar;

fn type_of(ty: &CType) -> Type {
    match ty {
        // libffi has no halves, but one travels at the low end of the same register as a single.
        CType::Scalar(Scalar::F16 | Scalar::F32) => Type::f32(),
        CType::Scalar(Scalar::F64) => Type::f64(),
        // Every word is already extended as its type's sign asks, so the narrower integers can travel whole.
        _ => Type::u64(),
    }
}

fn interface_of(signature: &CSignature) -> Cif {
    Cif::new(signature.parameters.iter().map(type_of), signature.result.as_ref().map_or_else(Type::void, type_of))
}

/// Calls a C function with a word for each of its parameters, and gives the word of its result.
///
/// # Safety
/// A function with that signature must be at the address, and the words must be fit for it.
pub unsafe fn call(address: usize, signature: &CSignature, words: &[u64]) -> u64 {
    let arguments: Vec<_> = words.iter().map(Arg::new).collect();
    let mut result = 0u64;
    // SAFETY: the caller vouches for the function. No type is larger than a word, and each is at its word's low end.
    unsafe {
        interface_of(signature).call_return_into(CodePtr(address as *mut c_void), &arguments, Ret::new(&mut result));
    }
    result
}

/// A libffi closure: code that C can call as a function of one signature, and that runs the callback lent as it.
///
/// None is ever freed, so that C's calling one too late can be reported and is not a jump into freed memory. They are
/// used again, so there are only as many of a signature as have been in use at once.
pub struct Trampoline(&'static Target);

struct Target {
    signature: CSignature,
    code: OnceLock<usize>,
}

static IDLE: Mutex<Vec<&'static Target>> = Mutex::new(Vec::new());

impl Trampoline {
    /// It is `None` if the system has no executable memory to give.
    pub fn new(signature: &CSignature) -> Option<Self> {
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        let fits = |target: &&Target| target.signature == *signature;
        if let Some(position) = idle.iter().rposition(fits) {
            return Some(Self(idle.remove(position)));
        }
        let target = &*Box::leak(Box::new(Target { signature: signature.clone(), code: Default::default() }));
        let closure = Box::leak(Box::new(Closure::try_new(interface_of(signature), enter, target).ok()?));
        target.code.get_or_init(|| *closure.code_ptr() as usize);
        Some(Self(target))
    }

    /// The address that C calls.
    pub fn code(&self) -> usize {
        self.0.code()
    }

    pub fn signature(&self) -> &CSignature {
        &self.0.signature
    }
}

impl Target {
    fn code(&self) -> usize {
        *self.code.get().expect("it is set before the trampoline is handed out")
    }
}

impl Drop for Trampoline {
    fn drop(&mut self) {
        IDLE.lock().unwrap_or_else(PoisonError::into_inner).push(self.0);
    }
}

/// # Safety
/// libffi must call this for a closure that has the target's signature.
unsafe extern "C" fn enter(_: &ffi_cif, result: &mut u64, arguments: *const *const c_void, target: &Target) {
    let words = target.signature.parameters.iter().enumerate().map(|(index, ty)| {
        let mut bytes = [0; 8];
        // SAFETY: libffi has a pointer for each parameter, to at least as many bytes as its type has.
        unsafe { std::ptr::copy_nonoverlapping((*arguments.add(index)).cast(), bytes.as_mut_ptr(), ty.size()) };
        u64::from_le_bytes(bytes)
    });
    // libffi makes room for at least a word of result, even for a function that has none.
    *result = super::callback::run(target.code(), words);
}
