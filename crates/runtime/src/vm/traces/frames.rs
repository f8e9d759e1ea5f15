//! Going from a frame of the machine's stack to its caller's.
//!
//! Compiled code keeps frame pointers, and so does the runtime in an executable. A C function may not. Then the walk
//! misses a frame or ends early, but it never reads outside the stack.

#[cfg(feature = "embedding")]
pub(super) use super::host_frames::Rules;
use crate::gc::StackBounds;

const WORD: usize = size_of::<usize>();

/// A function that is running.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// Where it goes on.
    pub address: usize,
    pub stack_pointer: usize,
    /// What that register holds, which need not be a pointer.
    pub frame_pointer: usize,
}

impl Frame {
    /// The frame that this is inlined into.
    #[inline(always)]
    pub fn current() -> Self {
        let [address, stack_pointer, frame_pointer] = crate::target::frame_registers();
        Self { address, stack_pointer, frame_pointer }
    }

    /// The caller of a function that keeps a frame pointer.
    #[inline]
    pub fn caller(self, stack: &StackBounds) -> Option<Self> {
        self.caller_from(self.frame_pointer.wrapping_add(2 * WORD), Some(self.frame_pointer), stack)
    }

    /// The caller, given where this frame ends, and where it has saved the frame pointer if it has.
    #[inline]
    pub fn caller_from(self, end: usize, saved: Option<usize>, stack: &StackBounds) -> Option<Self> {
        let read = |address: usize| stack.word_at(address).filter(|_| address >= self.stack_pointer);
        let address = read(end.wrapping_sub(WORD))?;
        let frame_pointer = saved.map_or(Some(self.frame_pointer), read)?;
        Some(Self { address, stack_pointer: end, frame_pointer })
    }
}

/// How to get past the frames that are not the program's.
#[cfg(not(feature = "embedding"))]
#[derive(Default)]
pub(super) struct Rules;

#[cfg(not(feature = "embedding"))]
impl Rules {
    pub fn caller_of(&mut self, frame: Frame, stack: &StackBounds) -> Option<Frame> {
        frame.caller(stack)
    }
}
