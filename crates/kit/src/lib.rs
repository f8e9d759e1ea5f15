//! A *kit* is all that programs for one target are linked with. The driver has this crate's, for the machine that it runs on.
//! For another target, `scripts/add-target` builds this crate, and keeps the files from its `OUT_DIR`.
//!
//! It changes with every release and is not API.

/// The runtime, as an archive.
pub const RUNTIME: &str = "runtime.a";
/// The annex, as an archive in one LZ4 frame.
pub const ANNEX: &str = "tsir_annex.a";
/// The compiler for text, as a shared library in one LZ4 frame.
pub const TEXT_COMPILER: &str = "tsir_text.so";
/// Text that names the release and the runtime's sources. A kit suits only a compiler whose own has the same.
pub const STAMP: &str = "stamp.txt";

macro_rules! built {
    ($name:literal) => {
        ($name, include_bytes!(concat!(env!("OUT_DIR"), "/", $name)))
    };
}

/// Each file, after its name. [`tsir_sysroot`] explains those that have no constant here.
pub static FILES: &[(&str, &[u8])] = &[
    built!("stamp.txt"),
    #[cfg(feature = "runtime")]
    built!("runtime.a"),
    #[cfg(feature = "whole")]
    (ANNEX, tsir_artifacts::archive!(tsir_annex)),
    #[cfg(feature = "whole")]
    (TEXT_COMPILER, tsir_artifacts::shared_library!(tsir_text)),
    built!("libc.so"),
    built!("libm.so"),
    built!("libpthread.so"),
    built!("libdl.so"),
    built!("ld.so"),
    built!("start.o"),
    built!("backports.o"),
    built!("Scrt1.o"),
    built!("crtbeginS.o"),
    built!("crtendS.o"),
    built!("libc_nonshared.a"),
    built!("libgcc.a"),
    built!("libgcc_eh.a"),
];
