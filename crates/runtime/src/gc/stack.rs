//! The running thread's stack: how deep it may go, and the cells that it may point to.

use super::space::Space;
use crate::abi::bits::PAYLOAD_MASK;
use crate::abi::layout::header::SHAPE_SHIFT;

/// How much of the stack is kept for the runtime's own frames.
const RESERVE: usize = 192 << 10;

#[derive(Clone)]
pub struct StackBounds {
    low: usize,
    high: usize,
}

impl StackBounds {
    /// The stack of the calling thread.
    pub fn current() -> Self {
        // For the main thread, the system's answer takes time in step with the number of mappings.
        thread_local!(static CURRENT: StackBounds = StackBounds::ask_system().unwrap_or_else(StackBounds::of_main_thread));
        CURRENT.with(Clone::clone)
    }

    /// For the main thread, that needs `/proc`.
    fn ask_system() -> Option<Self> {
        let mut low = std::ptr::null_mut();
        let mut size = 0;
        // SAFETY: the attributes are filled in before they are read, and destroyed once.
        unsafe {
            let mut attributes = std::mem::zeroed();
            (libc::pthread_getattr_np(libc::pthread_self(), &mut attributes) == 0).then_some(())?;
            libc::pthread_attr_getstack(&attributes, &mut low, &mut size);
            libc::pthread_attr_destroy(&mut attributes);
        }
        Some(Self { low: low as usize, high: low as usize + size })
    }

    fn of_main_thread() -> Self {
        use rustix::process::{Resource, getrlimit};
        unsafe extern "C" {
            /// Where the stack pointer was when the process started.
            safe static __libc_stack_end: usize;
        }
        // The arguments and the environment are above that, and may take a quarter of the limit.
        let size = getrlimit(Resource::Stack).current.map_or(usize::MAX, |limit| limit as usize / 4 * 3);
        Self { low: __libc_stack_end.saturating_sub(size), high: __libc_stack_end }
    }

    /// A stack with nothing on it, so that a test decides exactly what is alive.
    #[cfg(test)]
    pub(super) const EMPTY: Self = Self { low: 0, high: 0 };

    /// The address below which a call throws `RangeError`.
    pub fn limit(&self) -> usize {
        const DEEPEST: usize = 6 << 20;
        Self::pointer().saturating_sub(DEEPEST).max(self.low + RESERVE)
    }

    /// How much must be left of a stack for a program to start there.
    #[cfg(feature = "embedding")]
    pub const LEAST_LEFT: usize = RESERVE + (32 << 10);

    /// How many bytes are left of it, if it is the one in use.
    #[cfg(feature = "embedding")]
    pub fn left(&self) -> Option<usize> {
        self.is_current().then(|| Self::pointer() - self.low)
    }

    /// Whether this is the stack that is now in use. A host's coroutines have others.
    #[inline]
    pub fn is_current(&self) -> bool {
        (self.low..self.high).contains(&Self::pointer())
    }

    /// The word at an address, if the part of the stack that is in use has one there.
    #[inline]
    pub fn word_at(&self, address: usize) -> Option<usize> {
        let is_in_use = (Self::pointer().max(self.low)..self.high).contains(&address) && address.is_multiple_of(8);
        // SAFETY: the address is an aligned word of this thread's stack.
        is_in_use.then(|| unsafe { (address as *const usize).read_volatile() })
    }

    /// About where the stack now ends.
    #[inline(always)]
    pub fn pointer() -> usize {
        let marker = std::mem::MaybeUninit::<u8>::uninit();
        std::hint::black_box(&raw const marker) as usize
    }

    /// The cells that a word of the stack or a register points into: as a pointer, a value or a header's shape.
    #[inline(never)]
    pub(super) fn cells(&self, space: &Space) -> Vec<usize> {
        let registers = crate::target::preserved_registers();
        let mut cells = Vec::new();
        for address in (registers.as_ptr() as usize..self.high).step_by(8) {
            // SAFETY: the address is an aligned word of this thread's stack.
            let word = unsafe { (address as *const usize).read_volatile() };
            cells.extend(space.cell_at(word & PAYLOAD_MASK as usize).or_else(|| space.cell_at(word >> SHAPE_SHIFT)));
        }
        std::hint::black_box(&registers);
        cells
    }
}
