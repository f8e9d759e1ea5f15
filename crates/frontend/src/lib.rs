//! TypeScript source to tsir's IR, as memoized queries.

#[allow(dead_code, unused_imports)]
mod config;
