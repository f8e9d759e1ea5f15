//! Runs an executable's constructors.
//!
//! Since 2.34 glibc does that itself, and its start file passes no function for it. Older ones need that function, and newer
//! ones still call it if it is given. So the linker is told to `--wrap` the start file's call.

use core::ffi::{c_char, c_int, c_void};

type Strings = *const *const c_char;
type Constructor = unsafe extern "C" fn(c_int, Strings, Strings);
type Opaque = *const c_void;

unsafe extern "C" {
    static __init_array_start: Constructor;
    static __init_array_end: Constructor;
    fn __real___libc_start_main(
        main: Opaque,
        count: c_int,
        arguments: Strings,
        construct: Constructor,
        destroy: Opaque,
        unload: Opaque,
        stack_end: Opaque,
    ) -> c_int;
}

unsafe extern "C" fn construct(count: c_int, arguments: Strings, environment: Strings) {
    let mut next = &raw const __init_array_start;
    while next.addr() < (&raw const __init_array_end).addr() {
        // SAFETY: the linker has put the constructors between those two symbols.
        unsafe { next.read_volatile()(count, arguments, environment) };
        next = next.wrapping_add(1);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap___libc_start_main(
    main: Opaque,
    count: c_int,
    arguments: Strings,
    _construct: Opaque,
    destroy: Opaque,
    unload: Opaque,
    stack_end: Opaque,
) -> c_int {
    // SAFETY: all the other arguments are the start file's own.
    unsafe { __real___libc_start_main(main, count, arguments, construct, destroy, unload, stack_end) }
}
