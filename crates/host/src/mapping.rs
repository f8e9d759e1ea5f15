//! Putting linked code in memory. Its data is reached at a fixed distance from it, so each instance has the code at an
//! address of its own, but the instances of an image share the pages.

use std::ffi::c_void;
use std::fs::File;
use std::io::{self, Write};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::mm::{self, MapFlags, MprotectFlags, ProtFlags};

use crate::contents::{Linked, relocate};
use crate::debugger::Registration;
use crate::imports::{Addresses, resolved_data};

pub(crate) fn cannot_map(error: &io::Error) -> String {
    format!("cannot put the program's code in memory: {error}")
}

/// A file in memory that has some code, for mappings to share.
pub(crate) fn code_file(linked: &Linked) -> io::Result<File> {
    let mut file = File::from(memfd_create("tsir", MemfdFlags::CLOEXEC)?);
    file.write_all(&linked.bytes[..linked.data]).map(|()| file)
}

/// Code and a fresh copy of its data, which stay in memory until this is dropped.
pub struct Mapping {
    start: *mut c_void,
    size: usize,
    registrations: Vec<Registration>,
}

impl Mapping {
    /// Code that is mapped only once, given the addresses of any imports that are neither the runtime's nor C's.
    ///
    /// # Errors
    /// If an import is missing, or there is no room.
    pub fn of(linked: &Linked, addresses: &Addresses) -> Result<Self, String> {
        Self::new(linked, &resolved_data(linked, addresses)?, None).map_err(|error| cannot_map(&error))
    }

    /// `data` has its imports resolved. With no file to share, the code is copied.
    pub(crate) fn new(linked: &Linked, data: &[u8], shared: Option<&File>) -> io::Result<Self> {
        let size = linked.data + data.len();
        // These flags are the heaps' too, so that the system can count neighbours as one mapping.
        let flags = MapFlags::PRIVATE | MapFlags::NORESERVE;
        // SAFETY: a new anonymous mapping touches nothing that exists.
        let start =
            unsafe { mm::mmap_anonymous(std::ptr::null_mut(), size, ProtFlags::READ | ProtFlags::WRITE, flags)? };
        let mut mapping = Self { start, size, registrations: Vec::new() };
        // SAFETY: the range is ours, and nothing else refers to it yet.
        unsafe {
            let bytes = std::slice::from_raw_parts_mut(start.cast::<u8>(), size);
            bytes[linked.data..].copy_from_slice(data);
            relocate(bytes, linked.pointers.iter().copied(), start.addr());
            if let Some(file) = shared {
                let flags = MapFlags::PRIVATE | MapFlags::FIXED;
                mm::mmap(start, linked.data, ProtFlags::READ | ProtFlags::EXEC, flags, file, 0)?;
            } else {
                bytes[..linked.data].copy_from_slice(&linked.bytes[..linked.data]);
                mm::mprotect(start, linked.data, MprotectFlags::READ | MprotectFlags::EXEC)?;
            }
        }
        mapping.registrations.extend(linked.debug_objects.iter().map(|object| Registration::new(object, start.addr())));
        Ok(mapping)
    }

    /// The address of a place in it.
    pub fn at<T>(&self, place: usize) -> *const T {
        self.start.wrapping_byte_add(place).cast()
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.registrations.clear();
        // SAFETY: the range is ours, and its program has ended.
        _ = unsafe { mm::munmap(self.start, self.size) };
    }
}
