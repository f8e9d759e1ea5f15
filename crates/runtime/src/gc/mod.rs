//! The collector: non-moving, generational by sticky mark bits, exact in the heap and conservative on the stack.
//!
//! A cell stays alive while a pointer to it, or into it, is on the stack, so runtime code holds [`Gc`] handles freely.
//! Rust's own heap is not scanned, so a handle that is kept there must be inside something that is [`Trace`]d.
//!
//! It knows nothing of values or objects. A [`Mutator`] tells it what the roots are and what each cell points to.

mod cell;
mod collect;
mod heap;
mod limit;
mod machine;
mod pacing;
mod prefetch;
mod space;
mod stack;
mod statistics;
#[cfg(test)]
mod tests;
mod trace;

pub use cell::{Gc, Header};
pub use collect::Mutator;
pub use heap::Heap;
pub use limit::LARGEST_SMALL;
pub use machine::is_too_much;
pub use stack::StackBounds;
pub(crate) use trace::trace_fields;
pub use trace::{MaybeCell, Trace, Tracer, Weak};
