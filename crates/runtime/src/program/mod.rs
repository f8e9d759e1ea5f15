//! A whole program: putting its context together from the layers below, loading its code, and running it to its end.

mod catalogue;
mod exhaustion;
mod launch;
mod libraries;
mod load;
pub mod parts;
#[cfg(feature = "embedding")]
mod recording;
mod run;
#[cfg(feature = "embedding")]
mod scripted;
mod workers;

use std::sync::Arc;

pub use launch::run_executable;
#[cfg(feature = "embedding")]
pub use recording::{Recording, record_program};
pub use run::run_program;
#[cfg(feature = "embedding")]
pub use run::start;
#[cfg(feature = "embedding")]
pub use scripted::{ScriptSettings, ScriptedProgram};

use crate::abi::data::Program;
use crate::builtins::regexp::MatchState;
use crate::gc::Heap;
use crate::node::event_loop::EventLoop;
use crate::node::surroundings::Surroundings;
use crate::vm::context::Context;
use crate::vm::ending::Signal;
use crate::vm::extension::Extension;
use crate::vm::realm::{Part, Realm};

/// A context for a program that has its process to itself. None of its code is loaded yet.
pub fn new_context(program: &Program, surroundings: Surroundings) -> Box<Context> {
    let heap = Heap::new(program.collector, program.heap_limit);
    assemble(heap, &parts_of(program), surroundings, Arc::default())
}

fn parts_of(program: &Program) -> Vec<&'static Part> {
    // SAFETY: the compiler lists the addresses of parts, which are statics.
    program.parts.items().iter().map(|part| unsafe { &*part.cast::<Part>() }).collect()
}

/// The same in a host's process, if that has addresses left for a heap. Raising the signal stops it.
#[cfg(feature = "embedding")]
pub fn hosted_context(program: &Program, surroundings: Surroundings, signal: Arc<Signal>) -> Option<Box<Context>> {
    let heap = Heap::one_of_many(program.collector, program.heap_limit)?;
    let mut cx = assemble(heap, parts::ALL, surroundings, signal);
    cx.become_hosted();
    Some(cx)
}

/// A context that has every part of the runtime, and no program.
#[cfg(any(test, feature = "embedding"))]
pub fn bare_context() -> Box<Context> {
    assemble(Heap::new(Default::default(), usize::MAX), parts::ALL, Surroundings::default(), Arc::default())
}

fn assemble(heap: Heap, parts: &[&'static Part], surroundings: Surroundings, signal: Arc<Signal>) -> Box<Context> {
    let event_loop = EventLoop::new(signal.clone());
    let mut realm = Realm::new(&catalogue::CATALOGUE);
    realm.link(parts);
    let mut cx = Context::new(heap, realm, signal);
    event_loop.install(&mut cx);
    surroundings.install(&mut cx);
    MatchState::default().install(&mut cx);
    cx
}
