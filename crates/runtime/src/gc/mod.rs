//! The collector: non-moving, generational by sticky mark bits, exact in the heap and conservative on the stack.
//!
//! A cell stays alive while a pointer to it, or into it, is on the stack, so runtime code holds [`Gc`] handles freely.
//! Rust's own heap is not scanned: values go in a [`Record`], an array, or something that is [`Trace`]d.

mod cell;
mod collect;
mod exhaustion;
mod heap;
mod space;
mod stack;
mod statistics;
mod trace;

pub use cell::{Gc, Header, Record, private_kind};
pub use exhaustion::is_too_much;
pub use heap::Heap;
pub use stack::StackBounds;
pub(crate) use trace::trace_fields;
pub use trace::{Trace, Tracer};
