//! The contract between compiled code and the runtime: value bits, cell layouts, static data and functions.
//!
//! The compiler takes every offset and signature from here, and the runtime asserts at compile time that its own
//! types agree. What this module does not mention is the runtime's own business.

pub mod annex;
pub mod bits;
pub mod bytecode;
pub mod c;
pub mod data;
pub mod exits;
pub mod feedback;
pub mod functions;
pub mod layout;
pub mod library;
pub mod node;
pub mod places;
mod requirement;
pub mod table;
pub mod text;

pub use requirement::Requirement;
