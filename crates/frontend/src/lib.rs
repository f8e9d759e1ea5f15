//! TypeScript source to tsir's IR, as memoized queries. Files come through a [`Host`]; nothing here does I/O.
#![allow(dead_code, unused_imports)]

mod check;
mod config;
mod db;
mod diagnostic;
mod frontend;
mod hir;
mod host;
mod lower;
mod source;
mod syntax;

pub use diagnostic::{Code, Diagnostic, Severity};
pub use frontend::{Compilation, Frontend, Options};
pub use host::Host;
