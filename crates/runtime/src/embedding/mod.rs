//! A compiled program as a Rust program sees it. The crate `tsir-host` re-exports the types here, so they are API.
#![deny(missing_docs)]

mod alarm;
mod bare;
mod bytes;
mod calls;
mod capture;
mod class;
mod declarations;
mod deserialize;
mod error;
mod futures;
mod handle;
mod host;
mod instance;
mod module;
mod offer;
mod scope;
mod serialize;
mod state;
mod transit;
mod tuples;
mod waiting;

pub use bare::through_builtins;
pub use bytes::Bytes;
pub use capture::Capture;
pub use class::{Class, HostClass, HostObject};
pub use error::{Exception, RunError};
pub use handle::Handle;
pub use host::{Host, Interrupter};
pub use instance::{Instance, Loading, Needs};
pub use module::{HostModule, module_body};
pub use scope::Scope;
pub use tuples::{Arguments, Parameters, TypedParameters};
