//! The specification's abstract operations on any value.
//!
//! They are in one layer with the objects because the specification defines each in terms of the other: a property may have
//! a getter to call, and converting an object reads its properties.

mod access;
mod call;
mod convert;
mod describe;
mod equality;
mod iterator_result;
mod require;

pub use call::{instance_capacity, slots_asked_by};
pub use convert::{Hint, MAX_SAFE_INTEGER};
pub use describe::{maker_key, source_text};
