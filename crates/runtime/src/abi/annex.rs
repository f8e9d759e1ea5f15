//! How the runtime reaches the services of `tsir-annex`.
//!
//! A request is two values of MessagePack: an operation's name, and the array of its arguments. An answer is `[true, result]`, or
//! `[false, [class, message]]` for an error. Each of the extensions below holds some words.

use std::ffi::c_void;

use super::data::Text;

/// Takes the caller's state, and the answer.
pub type Reply = unsafe extern "C" fn(*mut c_void, *const u8, usize);
/// Takes a request, and calls the reply once before it returns.
pub type Entry = unsafe extern "C" fn(*const u8, usize, Reply, *mut c_void);

/// A service that an executable or a shared library is linked with.
#[repr(C)]
pub struct Service {
    /// What the platform calls it.
    pub name: Text,
    /// Its function.
    pub entry: Entry,
}

/// An address of the annex's. In an answer, it is followed by that of the function that must be given it in the end.
pub const HANDLE: i8 = 1;
/// A key, and the address and the length of bytes that the handle in the first argument owns.
pub const LOAN: i8 = 2;
/// The key of a loan that has ended.
pub const RECALL: i8 = 3;
