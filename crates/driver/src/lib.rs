//! Compile and run TypeScript as native code.
//!
//! A [`Compiler`] turns sources into a [`Program`], which holds IR. That can be rewritten with the crate [`tsir`], written
//! as an executable, run, or made into an [`Image`] whose [`Instance`]s Rust can call.
//!
//! ```
//! use tsir_driver::{Compiler, Host, Options};
//!
//! let mut compiler = Compiler::in_memory();
//! compiler.set_file("main.ts", "export const greet = (name: string) => `Hello, ${name}`;");
//! let mut instance = compiler.compile("main.ts")?.image(&Options::new())?.load(Host::new())?;
//! assert_eq!(instance.call::<String>("greet", ("Ada",))?, "Hello, Ada");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod annex;
mod cache;
mod carried;
mod compiler;
mod draft;
mod error;
mod files;
mod image;
mod ir;
mod launch;
mod link;
mod lowered;
mod object_model;
mod options;
mod origin;
mod profile;
mod program;
mod report;
mod shared;
mod text;
mod tiers;

pub use compiler::Compiler;
pub use error::Error;
pub use object_model::ObjectModel;
pub use options::{Emit, Gc, Options, Tiers};
pub use profile::{Profile, Recorded};
pub use program::Program;
pub use report::render;
pub use shared::Library;
/// The IR, as this crate's API has it.
pub use tsir;
#[doc(inline)]
pub use tsir::internal::Fit;
pub use tsir::{Level, Severity};
pub use tsir_frontend::{Code, Diagnostic, Disk, Element, Property, Sources, Type};
#[doc(inline)]
pub use tsir_host::{
    Arguments, Bytes, Capture, Class, Exception, Handle, Host, HostClass, HostModule, HostObject, Image, Instance,
    Interrupter, Parameters, RunError, Scope, TypedParameters, ts_rs,
};
