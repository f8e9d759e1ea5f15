//! How much memory the machine can give.

use std::sync::LazyLock;

/// This much is assumed to be there, so that a small program never has to ask the system.
const SURELY_THERE: usize = 32 << 20;

/// Three quarters of the memory that the machine, or the container, has. Past all of it, the system kills a process.
static MOST: LazyLock<usize> = LazyLock::new(|| {
    // SAFETY: these only read settings.
    let [pages, page] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) } as usize);
    let files = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let limits = files.iter().filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok());
    limits.fold(pages.saturating_mul(page), usize::min) / 4 * 3
});

/// Whether the machine cannot hold so many bytes.
#[inline]
pub fn is_too_much(bytes: usize) -> bool {
    bytes > SURELY_THERE && bytes > *MOST
}
