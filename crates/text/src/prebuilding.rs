//! Generates the platform while the driver is being built. The shared library has the front end already, so that need not be
//! compiled a second time for a build script.

use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::panic::catch_unwind;

use tsir_frontend::internal::prebuild_platform;

/// Writes the platform's IR to a file, for `tsir_artifacts::written_by`, and says whether it could.
///
/// # Safety
/// `path` must point at a string that ends in NUL.
#[unsafe(no_mangle)]
unsafe extern "C" fn write_artifact(path: *const c_char) -> bool {
    // SAFETY: the caller vouches for the string.
    let path = OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes());
    catch_unwind(prebuild_platform).is_ok_and(|bytes| std::fs::write(path, bytes).is_ok())
}
