//! Finding what compiled code uses of this process: the runtime, and C.

use std::ffi::{CString, c_void};

use tsir_runtime::internal::abi::functions::RuntimeFn;
use tsir_runtime::internal::{entry_addresses, part_addresses};

use crate::contents::{Linked, relocate};

/// Symbols of C whose addresses are known, whatever else this process has by their names. Null hides one.
pub type Addresses = Vec<(String, usize)>;

/// A copy of the data, with the addresses of the imports in it.
pub(crate) fn resolved_data(linked: &Linked, known: &Addresses) -> Result<Vec<u8>, String> {
    let mut data = linked.bytes[linked.data..].to_vec();
    for import in &linked.imports {
        let given = known.iter().find(|(name, _)| *name == import.name).map(|&(_, address)| address);
        let address = given.or_else(|| in_runtime(&import.name)).or_else(|| in_c(&import.name));
        let missing = || format!("this process has no C function `{}`", import.name);
        let address = address.or(import.is_weak.then_some(0)).ok_or_else(missing)?;
        relocate(&mut data, import.places.iter().map(|place| place - linked.data), address);
    }
    Ok(data)
}

fn in_runtime(name: &str) -> Option<usize> {
    let functions = RuntimeFn::ALL.iter().map(|function| (function.signature().symbol, function.address()));
    functions
        .chain(part_addresses())
        .chain(entry_addresses())
        .find(|&(symbol, _)| symbol == name)
        .map(|(_, address)| address)
}

/// A host that has no use for libm of its own is not linked with it.
fn in_c(name: &str) -> Option<usize> {
    let symbol = CString::new(name).ok()?;
    // SAFETY: the names outlive the calls, and libm has no initialiser that could do harm.
    let (in_library, libm) = unsafe {
        (
            |library| Some(libc::dlsym(library, symbol.as_ptr()).addr()).filter(|&address| address != 0),
            || libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_LAZY),
        )
    };
    unexported_address(name).or_else(|| in_library(libc::RTLD_DEFAULT)).or_else(|| in_library(libm()))
}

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
        pub fn unexported_address(name: &str) -> Option<usize> {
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
