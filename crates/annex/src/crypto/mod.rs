//! Ciphers and public-key algorithms, from RustCrypto. The formats of keys, padding and the checks of arguments are the
//! platform's.

mod authenticated;
pub mod ciphers;
mod curves;
pub mod keys;
mod rsa;
