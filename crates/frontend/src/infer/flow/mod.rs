//! Narrowing: what tests and assignments say about a variable or property at each use.
//!
//! `graph` links each point of a body to those before it. `walk` follows the links back from a use, and `conditions`
//! and `refine` say what each test on the way leaves of the type.

mod build;
mod cache;
mod conditions;
mod graph;
mod reach;
mod refine;
mod walk;

pub(super) use build::flow_graph;
pub(super) use cache::NarrowingCache;
pub(super) use graph::*;
pub(super) use refine::Refinement;
pub(super) use walk::Subject;
