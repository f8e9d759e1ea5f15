//! The part of the C library that cannot be looked up by name.

use std::ffi::c_void;

/// Declares the functions that glibc does not export. A linker copies them from `libc_nonshared.a` into each program
/// that uses them, so naming them here gives this process its own copies.
macro_rules! not_exported {
    ($($name:ident)*) => {
        // Only their addresses are taken, so their signatures do not matter.
        #[allow(clashing_extern_declarations)]
        unsafe extern "C" {
            $(fn $name();)*
        }

        /// Where one of those functions is in this process.
        pub(super) fn unexported_address(name: &str) -> Option<usize> {
            match name {
                $(stringify!($name) => Some($name as *const c_void as usize),)*
                _ => None,
            }
        }
    };
}

// Those for files are exported since glibc 2.33.
not_exported! {
    atexit at_quick_exit pthread_atfork
    stat stat64 fstat fstat64 lstat lstat64 fstatat fstatat64 mknod mknodat
}
