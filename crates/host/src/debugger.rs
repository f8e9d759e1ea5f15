//! Telling a debugger of code in memory, by [gdb's interface](https://sourceware.org/gdb/current/onlinedocs/gdb.html/JIT-Interface.html).

use std::ptr::null_mut;
use std::sync::{Mutex, PoisonError};

use crate::contents::{DebugObject, relocate};

#[repr(C)]
struct Entry {
    next: *mut Entry,
    previous: *mut Entry,
    file: *const u8,
    size: u64,
}

#[repr(C)]
struct Descriptor {
    version: u32,
    action: u32,
    relevant: *mut Entry,
    first: *mut Entry,
}

const REGISTER: u32 = 1;
const UNREGISTER: u32 = 2;

// The symbols are weak, since another compiler in the same process may define them too.
std::arch::global_asm!(
    ".pushsection .text.__jit_debug_register_code,\"ax\"",
    ".weak __jit_debug_register_code",
    ".type __jit_debug_register_code,%function",
    "__jit_debug_register_code: ret",
    ".popsection",
    ".pushsection .data.__jit_debug_descriptor,\"aw\"",
    ".balign 8",
    ".weak __jit_debug_descriptor",
    ".type __jit_debug_descriptor,%object",
    "__jit_debug_descriptor: .long 1, 0, 0, 0, 0, 0",
    ".popsection",
);

unsafe extern "C" {
    static mut __jit_debug_descriptor: Descriptor;
    /// A debugger has a breakpoint in it.
    fn __jit_debug_register_code();
}

/// An object file that a debugger knows of, until this is dropped.
pub(crate) struct Registration {
    entry: *mut Entry,
    _file: Vec<u8>,
}

impl Registration {
    pub fn new(object: &DebugObject, address: usize) -> Self {
        let mut file = object.bytes.clone();
        relocate(&mut file, object.pointers.iter().copied(), address);
        let entry = Entry { next: null_mut(), previous: null_mut(), file: file.as_ptr(), size: file.len() as u64 };
        let registration = Self { entry: Box::into_raw(Box::new(entry)), _file: file };
        registration.announce(REGISTER);
        registration
    }

    /// Adds its entry to the list or takes that out, and lets the debugger look.
    fn announce(&self, action: u32) {
        static LIST: Mutex<()> = Mutex::new(());
        let _locked = LIST.lock().unwrap_or_else(PoisonError::into_inner);
        let descriptor = &raw mut __jit_debug_descriptor;
        // SAFETY: the list is locked, and each entry in it is alive.
        unsafe {
            let Entry { next, previous, .. } = *self.entry;
            if action == REGISTER {
                (*self.entry).next = std::mem::replace(&mut (*descriptor).first, self.entry);
                (*self.entry).next.as_mut().into_iter().for_each(|next| next.previous = self.entry);
            } else {
                next.as_mut().into_iter().for_each(|next| next.previous = previous);
                *previous.as_mut().map_or(&mut (*descriptor).first, |previous| &mut previous.next) = next;
            }
            (*descriptor).relevant = self.entry;
            (*descriptor).action = action;
            __jit_debug_register_code();
        }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.announce(UNREGISTER);
        // SAFETY: it came from a box, and is no longer in the list.
        drop(unsafe { Box::from_raw(self.entry) });
    }
}
