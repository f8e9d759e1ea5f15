//! Functions of newer glibcs that Rust's standard library and the unwinder call, written with those of the oldest.

use core::ffi::{c_char, c_int, c_void};

/// The layout of `struct stat` that the kernel has. On 64-bit machines it is glibc's too.
const KERNEL_LAYOUT: c_int = 0;
const PT_LOAD: u32 = 1;
const PT_GNU_EH_FRAME: u32 = 0x6474_E550;

unsafe extern "C" {
    fn __xstat64(layout: c_int, path: *const c_char, status: *mut c_void) -> c_int;
    fn __lxstat64(layout: c_int, path: *const c_char, status: *mut c_void) -> c_int;
    fn __fxstat64(layout: c_int, file: c_int, status: *mut c_void) -> c_int;
    fn __fxstatat64(layout: c_int, folder: c_int, path: *const c_char, status: *mut c_void, flags: c_int) -> c_int;
    fn dl_iterate_phdr(visit: extern "C" fn(&Loaded, usize, &mut Search) -> c_int, search: &mut Search) -> c_int;
}

/// Defines each of two names as a call of the function that it stood for until glibc 2.33.
macro_rules! status_functions {
    ($([$short:ident, $long:ident] $parameters:tt => $older:ident $arguments:tt;)*) => {$(
        status_functions!($short $parameters $older $arguments);
        status_functions!($long $parameters $older $arguments);
    )*};
    ($name:ident $parameters:tt $older:ident($($argument:ident),*)) => {
        core::arch::global_asm!(concat!(".hidden ", stringify!($name)));

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name $parameters -> c_int {
            // SAFETY: both functions ask the same of their caller.
            unsafe { $older(KERNEL_LAYOUT, $($argument),*) }
        }
    };
}

status_functions! {
    [stat, stat64](path: *const c_char, status: *mut c_void) => __xstat64(path, status);
    [lstat, lstat64](path: *const c_char, status: *mut c_void) => __lxstat64(path, status);
    [fstat, fstat64](file: c_int, status: *mut c_void) => __fxstat64(file, status);
    [fstatat, fstatat64](folder: c_int, path: *const c_char, status: *mut c_void, flags: c_int)
        => __fxstatat64(folder, path, status, flags);
}

/// `Elf64_Phdr`.
#[repr(C)]
struct Segment {
    kind: u32,
    _flags: u32,
    _offset: usize,
    address: usize,
    _physical_address: usize,
    _size_in_file: usize,
    size: usize,
    _alignment: usize,
}

/// The start of `struct dl_phdr_info`.
#[repr(C)]
struct Loaded {
    base: usize,
    _name: *const c_char,
    segments: *const Segment,
    count: u16,
}

/// The start of `struct dl_find_object`. The unwinder reads only where the tables are.
#[repr(C)]
struct Found {
    _unused: [usize; 4],
    unwinding_tables: usize,
}

#[repr(C)]
struct Search<'a> {
    address: usize,
    found: &'a mut Found,
}

extern "C" fn search_file(file: &Loaded, _size: usize, search: &mut Search) -> c_int {
    // SAFETY: the loader has so many headers there.
    let segments = unsafe { core::slice::from_raw_parts(file.segments, file.count.into()) };
    let start = |segment: &Segment| file.base.wrapping_add(segment.address);
    search.found.unwinding_tables = segments.iter().find(|it| it.kind == PT_GNU_EH_FRAME).map_or(0, start);
    segments.iter().any(|it| it.kind == PT_LOAD && search.address.wrapping_sub(start(it)) < it.size).into()
}

core::arch::global_asm!(".hidden _dl_find_object");

/// From glibc 2.35: finds the file that has an address, and gives 0 if there is one.
#[unsafe(no_mangle)]
extern "C" fn _dl_find_object(address: usize, found: &mut Found) -> c_int {
    // SAFETY: the function is given nothing but the search.
    unsafe { dl_iterate_phdr(search_file, &mut Search { address, found }) }.wrapping_sub(1)
}
