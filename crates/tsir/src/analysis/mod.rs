//! Facts about code that several passes need. Nothing here changes the IR.

mod dominators;

pub use dominators::Dominators;
