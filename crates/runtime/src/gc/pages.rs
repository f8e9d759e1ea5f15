//! Moving the contents of a large cell by moving its pages, which takes a small part of the time that copying would.

/// A multiple of any machine's page size.
pub const PAGE_GRAIN: usize = 64 << 10;

/// Moves bytes from one place to another, and leaves anything in the first.
///
/// # Safety
/// Both ranges must be the caller's own, in a heap's space, and apart.
pub unsafe fn move_bytes(from: usize, to: usize, bytes: usize) {
    let before = (from.next_multiple_of(PAGE_GRAIN) - from).min(bytes);
    let whole = (bytes - before) / PAGE_GRAIN * PAGE_GRAIN;
    // SAFETY: these three parts make up the ranges.
    unsafe {
        copy(from, to, before);
        move_pages(from + before, to + before, whole);
        copy(from + before + whole, to + before + whole, bytes - before - whole);
    }
}

unsafe fn move_pages(from: usize, to: usize, bytes: usize) {
    use libc::{MAP_FAILED, MREMAP_DONTUNMAP, MREMAP_FIXED, MREMAP_MAYMOVE, c_void, mremap};
    let half = bytes / 2 / PAGE_GRAIN * PAGE_GRAIN;
    // SAFETY: the caller owns both ranges, and both stay mapped. The mapping in between is this function's own.
    unsafe {
        if half == 0 {
            return copy(from, to, bytes);
        }
        // The system refuses a range that an earlier move has left in several mappings, and by then it may have unmapped a
        // fixed target. So the pages go by way of a place that it chooses.
        let anywhere = std::ptr::null_mut::<c_void>();
        let between = mremap(from as *mut _, bytes, bytes, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, anywhere);
        if between == MAP_FAILED {
            move_pages(from, to, half);
            move_pages(from + half, to + half, bytes - half);
        } else if mremap(between, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, to as *mut c_void) == MAP_FAILED {
            copy(between as usize, to, bytes);
            libc::munmap(between, bytes);
        }
    }
}

unsafe fn copy(from: usize, to: usize, bytes: usize) {
    // SAFETY: the caller owns both ranges, which are apart.
    unsafe { (to as *mut u8).copy_from_nonoverlapping(from as *const u8, bytes) };
}
