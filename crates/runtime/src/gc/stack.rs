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
        thread_local!(static CURRENT: StackBounds = StackBounds::ask_system());
        CURRENT.with(Clone::clone)
    }

    fn ask_system() -> Self {
        let mut low = std::ptr::null_mut();
        let mut size = 0;
        // SAFETY: the attributes are filled in before they are read, and destroyed once.
        unsafe {
            let mut attributes = std::mem::zeroed();
            assert_eq!(libc::pthread_getattr_np(libc::pthread_self(), &mut attributes), 0, "the stack has bounds");
            libc::pthread_attr_getstack(&attributes, &mut low, &mut size);
            libc::pthread_attr_destroy(&mut attributes);
        }
        Self { low: low as usize, high: low as usize + size }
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
        let mut registers = [0usize; 20];
        save_registers(&mut registers);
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

/// Stores the registers that a callee must preserve. Its callers have spilled all the others.
#[inline(always)]
fn save_registers(registers: &mut [usize; 20]) {
    // SAFETY: the code writes only to the array.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!(
            "mov [rdi], rbx", "mov [rdi+8], rbp", "mov [rdi+16], r12",
            "mov [rdi+24], r13", "mov [rdi+32], r14", "mov [rdi+40], r15",
            in("rdi") registers.as_mut_ptr(),
        );
    }
    // SAFETY: the code writes only to the array.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]", "stp x25, x26, [x0, 48]",
            "stp x27, x28, [x0, 64]", "stp d8, d9, [x0, 80]", "stp d10, d11, [x0, 96]", "stp d12, d13, [x0, 112]",
            "stp d14, d15, [x0, 128]",
            in("x0") registers.as_mut_ptr(),
        );
    }
}
