//! Values and objects, and the context that they live in.
//!
//! This layer defines no built-in. It gets their definitions from a [`Catalogue`](realm::Catalogue), and keeps the state of
//! the layers above as [`Extension`](extension::Extension)s. Only this layer gives [`Context`](context::Context) methods.

mod allocation;
pub mod bigint;
pub mod builtin;
mod code;
pub mod context;
mod data;
pub mod ending;
pub mod extension;
pub mod interpreted;
pub mod jobs;
pub mod key;
pub mod object;
pub mod offered;
pub mod ops;
pub mod private_kind;
pub mod realm;
pub mod record;
pub mod scan;
mod setbacks;
pub mod string;
mod throwing;
pub mod traces;
pub mod value;
