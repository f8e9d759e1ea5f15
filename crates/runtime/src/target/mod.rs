//! All that the runtime knows of the processor. Each has a file, which defines the names below.
//!
//! The rest assumes only what they share: 64-bit little-endian words, addresses of 48 bits, a stack that grows down, and frames
//! that start with the caller's frame pointer and the return address. It relies on no order of memory accesses but that of
//! atomics, on no size of page, and on no NaN's sign.

#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
mod processor;

pub use processor::{NODE_NAME, RELATIVE_RELOCATION, frame_registers, prefetch, preserved_registers};
#[cfg(feature = "embedding")]
pub use processor::{UNWINDING_REGISTERS, lacks_extension};

/// The numbers that unwinding tables have for three registers.
#[cfg(feature = "embedding")]
pub struct UnwindingRegisters {
    pub stack_pointer: gimli::Register,
    pub frame_pointer: gimli::Register,
    pub return_address: gimli::Register,
}
