//! Load and call TypeScript that tsir has compiled.
//!
//! This crate has no compiler, and needs no LLVM. An [`Image`] comes from the crate `tsir-driver`, which re-exports all
//! that is here, or from the bytes that one has been saved as. Each [`Instance`] of it has a [`Host`], which says what the
//! program is offered and allowed.
//!
//! ```no_run
//! use tsir_host::{Host, Image};
//!
//! // SAFETY: our own build has written this file.
//! let image = unsafe { Image::from_bytes(&std::fs::read("greeter.image")?)? };
//! let mut greeter = image.load(Host::new())?;
//! assert_eq!(greeter.call::<String>("greet", ("Ada",))?, "Hello, Ada");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod contents;
mod debugger;
mod image;
mod imports;
mod mapping;

pub use image::Image;
/// The crate that derives TypeScript's types from Rust's. Its macro needs `#[ts(crate = "tsir_host::ts_rs")]`, unless you
/// also depend on it yourself.
pub use ts_rs;
#[doc(inline)]
pub use tsir_runtime::internal::{
    Arguments, Bytes, Capture, Class, Exception, Handle, Host, HostClass, HostModule, HostObject, Instance,
    Interrupter, Parameters, RunError, Scope, TypedParameters,
};

/// What the driver needs. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use crate::contents::{Contents, DebugObject, Import, Linked};
    pub use crate::image::{Scripted, command, new_image, provide_annex, run, scripted_image};
    pub use crate::imports::{Addresses, unexported_address};
    pub use crate::mapping::Mapping;
}
