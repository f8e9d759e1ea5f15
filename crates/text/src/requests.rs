//! Answers the runtime.

use std::ffi::c_void;
use std::panic::catch_unwind;

use tsir::internal::Reach;
use tsir::internal::abi::text::{Answer, Compiled, Reply, Request, Source};
use tsir_frontend::Disk;
use tsir_frontend::internal::{Audience, generate_code, generate_import, platform_for};
use tsir_lower_bytecode::internal::Flavor;

use crate::bundling::{bundle, bundle_code, unsupported};

fn answer(Request { source, present }: &Request) -> Answer {
    let program = match source {
        Source::Code(code) => generate_code(code)?,
        Source::Import(import) => generate_import(import, present, Box::new(Disk))?,
    };
    let mut reach = Reach::default();
    reach.add(&program);
    let platform = platform_for(reach.builtins(), Audience::Running(present), &[]);
    Ok(Compiled {
        platform: platform.map(|it| bundle(it, Flavor::Plain)).transpose()?,
        own: if let Source::Code(_) = source { bundle_code(program) } else { bundle(program, Flavor::Plain) }?,
    })
}

/// It is a [`Compile`](tsir::internal::abi::text::Compile).
///
/// # Safety
/// `request` must point at that many bytes, and `reply` must be safe to call with `state`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsir_compile_text(request: *const u8, length: usize, reply: Reply, state: *mut c_void) {
    // SAFETY: the caller vouches for the bytes.
    let request = unsafe { std::slice::from_raw_parts(request, length) };
    let outcome = catch_unwind(|| answer(&postcard::from_bytes(request).expect("the runtime is of the same build")));
    let answer = outcome
        .unwrap_or_else(|_| Err(unsupported("tsir has failed to compile this text, which is its own fault".into())));
    let answer = postcard::to_allocvec(&answer).expect("memory takes any bytes");
    // SAFETY: the caller vouches for both.
    unsafe { reply(state, answer.as_ptr(), answer.len()) }
}
