//! What a program's main thread and all its workers share.

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock};

use super::messages::port::Groups;
use crate::abi::data::Program;
use crate::abi::text::Compile;

/// A worker in an executable has its own copy of every static variable, so what must be one is here.
#[derive(Default)]
pub struct Family {
    pub groups: Arc<Groups>,
    pub last_thread_id: AtomicU32,
    /// The compiler for text that an executable carries, once it has been loaded.
    pub carried_compiler: OnceLock<Result<Compile, String>>,
    /// The main thread's program, once that is an executable's and has started a worker.
    pub first_program: OnceLock<FirstProgram>,
}

/// Other threads read only the parts that never change.
pub struct FirstProgram(pub &'static Program);

// SAFETY: as above.
unsafe impl Send for FirstProgram {}
// SAFETY: as above.
unsafe impl Sync for FirstProgram {}
