//! The Rust functions that the self-hosted built-ins call, which are those written in TypeScript. Their `native.d.ts`
//! says what each function does.

pub mod annex;
pub mod bytes;
mod children;
#[cfg(feature = "collation")]
mod collation;
pub mod compression;
pub mod descriptors;
pub mod files;
pub mod hashes;
pub mod http;
pub mod machine;
mod own_process;
pub mod patterns;
pub mod ports;
pub mod self_hosted;
mod signals;
pub mod sockets;
pub mod system;
pub mod tls;
pub mod unicode;
pub mod urls;
pub mod zones;
