//! The Rust functions that the self-hosted built-ins call, which are those written in TypeScript. Their `native.d.ts`
//! says what each function does.

pub mod bytes;
mod children;
#[cfg(feature = "collation")]
mod collation;
pub mod files;
pub mod hashes;
pub mod machine;
mod own_process;
pub mod patterns;
pub mod self_hosted;
mod signals;
pub mod system;
pub mod unicode;
pub mod urls;
pub mod zones;
