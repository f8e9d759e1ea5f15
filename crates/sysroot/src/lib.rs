//! The files that a C toolchain would add to a link. The build script makes them, and tells its dependents' where they are.
//!
//! | Files | Are |
//! |---|---|
//! | `libc.so`, `libm.so`, `libpthread.so`, `libdl.so`, `ld.so` | *Stubs*: glibc's symbols with no code, at the versions that [`OLDEST_GLIBC`] has |
//! | `start.o`, `backports.o` | What that glibc lacks, from the modules of those names |
//! | `Scrt1.o`, `crtbeginS.o`, `crtendS.o`, `libc_nonshared.a`, `libgcc.a`, `libgcc_eh.a` | Copies of the toolchain's own |

// Each is compiled alone, into an object file. They are named here for the linter.
#[cfg(clippy)]
mod backports;
mod glibc;
#[cfg(clippy)]
mod start;

pub use glibc::OLDEST_GLIBC;
