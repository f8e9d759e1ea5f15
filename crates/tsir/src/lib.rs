//! The IR of the tsir TypeScript compiler: dialects, text form and passes. It needs no LLVM.
//!
//! A program is a [`Module`] of [`ts`] ops, which pliron hosts. A [`Builder`] adds ops, a [`Pass`] rewrites them, and a
//! [`Pipeline`] runs passes, ours and yours. The crate `tsir-driver` makes modules from TypeScript, and machine code
//! from modules.
//!
//! ```
//! use tsir::{Module, TextOptions, ts};
//!
//! let mut module = Module::new();
//! let mut build = module.at_end(module.main().entry(&module));
//! let (left, right) = (build.number(6.0), build.number(7.0));
//! let product = build.multiply(left, right);
//! build.ret(product);
//!
//! for op in module.ops::<ts::MultiplyOp>() {
//!     module.replace(op, |build| build.add(op.left(build), op.right(build)));
//! }
//! module.verify()?;
//! assert!(module.to_text(TextOptions::new()).contains("%2 = ts.add %0, %1"));
//! # Ok::<(), tsir::Error>(())
//! ```
#![deny(missing_docs)]

mod analysis;
mod code;
mod dialect;
mod error;
mod hosted;
pub mod om;
mod passes;
mod pipeline;
mod text;
mod verify;

pub use code::{ElementType, FunctionKind, Prediction, Symbol, Text};
pub use error::{Error, Finding, Location, Severity};
pub use hosted::{Block, Builder, Module, ts};
pub use passes::Level;
pub use pipeline::{Findings, Pass, Pipeline, Point, Report};
/// The version of pliron whose types this crate's API has.
pub use pliron;
pub use pliron::value::Value;
pub use text::{FORMAT_VERSION, TextOptions};

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {

    pub use tsir_runtime::internal::{abi, semantics};

    pub use crate::analysis::{deepest_loop, exposed_functions, may_read_any_method};
    pub use crate::code::*;
    pub use crate::dialect::*;
    pub use crate::hosted::{REGISTERED, Registration, dense, host};
    /// The dense form of the `om` dialect.
    pub mod om {
        pub use crate::om::model::*;
    }
    pub use crate::passes::GENERIC;
    pub use crate::pipeline::{lowered, lowered_for_debugger, remarks};
    pub use crate::text::print_program;
}
