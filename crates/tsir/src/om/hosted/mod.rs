//! A model as pliron ops, which is the form that a user's pass works on.
//!
//! `write` makes ops from a model, and `read` verifies ops and makes a model from them. The evaluator does not use this
//! form: it needs flat tables that it can index, and that threads can share.

mod attributes;
mod locations;
pub mod ops;
mod pass;
mod read;
#[cfg(test)]
mod tests;
pub mod types;
mod write;
