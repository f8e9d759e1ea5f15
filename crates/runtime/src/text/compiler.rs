//! The compiler for text. A process that has tsir's own compiler in it uses that. An executable carries it as a compressed
//! shared library, which costs nothing until it is first needed.

use std::ffi::{CString, c_void};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::OnceLock;

use rustix::fs::{MemfdFlags, memfd_create};

use crate::abi::text::{Answer, Compile, Request};
use crate::builtins::prelude::*;
use crate::node::surroundings::{Permission, Surroundings};

static COMPILER: OnceLock<Compile> = OnceLock::new();

/// Gives all the programs in this process a compiler.
#[cfg(feature = "embedding")]
pub fn use_text_compiler(compile: Compile) {
    COMPILER.get_or_init(|| compile);
}

/// Whether the program has been built to compile text.
pub(super) fn is_wanted(cx: &Context) -> bool {
    cx.code.programs.first().is_some_and(|program| program.compiles_text != 0)
}

fn load(compressed: &[u8]) -> Result<Compile, Box<dyn std::error::Error>> {
    let mut file = File::from(memfd_create("tsir compiler", MemfdFlags::CLOEXEC)?);
    std::io::copy(&mut lz4_flex::frame::FrameDecoder::new(compressed), &mut file)?;
    let path = CString::new(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
    // The system knows the library by that path, which must therefore never come to mean another.
    std::mem::forget(file);
    // SAFETY: the library is tsir's own, and defines this function with this type. It is never unloaded.
    unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_LOCAL);
        if library.is_null() {
            return Err(std::ffi::CStr::from_ptr(libc::dlerror()).to_string_lossy().into());
        }
        let function = libc::dlsym(library, c"tsir_compile_text".as_ptr());
        std::mem::transmute::<*mut c_void, Option<Compile>>(function).ok_or("it lacks its function".into())
    }
}

fn find(cx: &Context) -> Result<Compile, String> {
    if !is_wanted(cx) {
        return Err(crate::builtins::function::NO_COMPILER.into());
    }
    // SAFETY: the compiler points it at the library's bytes, if it has any.
    let carried = unsafe { cx.code.programs[0].text_library.as_ref() };
    let loaded = |it: &crate::abi::data::Slice<u8>| {
        load(it.items()).map_err(|error| format!("The compiler for text cannot be loaded: {error}"))
    };
    match carried {
        Some(library) => Surroundings::of(cx).family.carried_compiler.get_or_init(|| loaded(library)).clone(),
        None => COMPILER.get().copied().ok_or("Compiling text is not supported by a host that has no compiler".into()),
    }
}

pub(super) fn ask(cx: &mut Context, request: &Request) -> Completion<Answer> {
    unsafe extern "C" fn reply(state: *mut c_void, answer: *const u8, length: usize) {
        // SAFETY: the compiler hands back the state that it was given below, with bytes that last for this call.
        unsafe {
            *state.cast::<Option<Answer>>() = postcard::from_bytes(std::slice::from_raw_parts(answer, length)).ok()
        };
    }
    Permission::Text.require(cx)?;
    let compile = find(cx).map_err(|reason| cx.error(Builtin::EvalError, &reason))?;
    let request = postcard::to_allocvec(request).expect("memory takes any bytes");
    let mut answer = None::<Answer>;
    // SAFETY: the bytes and the state last for the call.
    unsafe { compile(request.as_ptr(), request.len(), reply, (&raw mut answer).cast()) };
    Ok(answer.expect("the compiler is of the same build, and always replies"))
}
