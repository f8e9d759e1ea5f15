//! The specification's abstract operations on any value.

mod access;
mod call;
mod compare;
mod convert;
mod describe;
mod iterate;
mod operators;
mod require;

pub use call::instance_capacity;
pub use convert::{Hint, MAX_SAFE_INTEGER};
pub use iterate::{Enumeration, Iteration};
