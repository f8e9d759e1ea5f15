//! TypeScript source to tsir's IR, as memoized queries. Files come through a [`Host`]; nothing here does I/O.
//!
//! The stages, each of which uses only those before it: `lower`, `syntax`, `modules`, `infer`, `generate`.
#![deny(missing_docs)]

mod config;
mod db;
mod diagnostic;
mod frontend;
mod generate;
mod hir;
mod host;
#[cfg(test)]
mod incremental_tests;
mod infer;
mod lower;
mod modules;
mod source;
mod spelling;
mod syntax;

pub use diagnostic::{Code, Diagnostic, Severity};

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use crate::frontend::Frontend;
    pub use crate::host::Host;
}
