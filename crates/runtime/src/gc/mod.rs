//! The collectors: non-moving, exact in the heap and conservative on the stack. The usual one is generational by sticky
//! mark bits, and the other [counts references](counting).
//!
//! A cell stays alive while a pointer to it, or into it, is on the stack, so runtime code holds [`Gc`] handles freely.
//! Rust's own heap is not scanned, so a handle that is kept there must be inside something that is [`Trace`]d.
//!
//! They know nothing of values or objects. A [`Mutator`] tells them what the roots are and what each cell points to.

mod barrier;
mod cell;
mod collect;
mod counting;
mod heap;
mod limit;
mod machine;
mod marks;
mod pacing;
mod pages;
mod prefetch;
mod space;
mod stack;
mod statistics;
mod sweep;
#[cfg(test)]
mod tests;
mod trace;

pub use cell::{Gc, Header};
pub use collect::Mutator;
pub use heap::Heap;
pub use limit::LARGEST_SMALL;
pub use machine::is_too_much;
pub use pages::{PAGE_GRAIN, move_bytes};
pub use stack::StackBounds;
pub(crate) use trace::trace_fields;
pub use trace::{MaybeCell, Trace, Tracer, Weak};
