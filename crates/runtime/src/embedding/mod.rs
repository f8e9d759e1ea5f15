//! A compiled program as a Rust program sees it. The driver's crate re-exports the types here, so they are API.
#![deny(missing_docs)]

mod bare;
mod capture;
mod deserialize;
mod error;
mod handle;
mod host;
mod instance;
mod scope;
mod serialize;
mod tuples;

pub use bare::through_builtins;
pub use capture::Capture;
pub use error::{Exception, RunError};
pub use handle::Handle;
pub use host::{Host, Interrupter};
pub use instance::{Instance, load};
pub use scope::Scope;
pub use serialize::Bytes;
pub use tuples::{Arguments, Parameters};
