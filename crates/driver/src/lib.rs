//! Compile and run TypeScript as native code.
//!
//! ```no_run
//! use tsir_driver::{Compiler, Level, Options};
//!
//! let program = Compiler::new().compile("main.ts")?;
//! program.build("main", &Options::new().level(Level::O3))?;
//! # Ok::<(), tsir_driver::Error>(())
//! ```
#![deny(missing_docs)]

mod compiler;
mod error;
mod files;
mod link;
mod options;
mod program;
mod report;

pub use compiler::Compiler;
pub use error::Error;
pub use options::{Emit, Gc, Options};
pub use program::Program;
pub use report::render;
pub use tsir::Level;
pub use tsir_frontend::{Code, Diagnostic, Severity};
