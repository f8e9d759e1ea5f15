//! 64-bit Arm, with its standard calling convention. `x86_64.rs` says what each item is for.

use std::arch::asm;

pub const NODE_NAME: &str = "arm64";

pub const RELATIVE_RELOCATION: u32 = 1027;

/// Rust and C keep frame pointers here.
#[cfg(feature = "embedding")]
pub const UNWINDING_REGISTERS: Option<super::UnwindingRegisters> = None;

/// A value may be kept in one of the floating-point registers too.
#[inline(always)]
pub fn preserved_registers() -> [usize; 18] {
    let mut registers = [0; 18];
    // SAFETY: the code writes only to the array.
    unsafe {
        asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]", "stp x25, x26, [x0, 48]",
            "stp x27, x28, [x0, 64]", "stp d8, d9, [x0, 80]", "stp d10, d11, [x0, 96]", "stp d12, d13, [x0, 112]",
            "stp d14, d15, [x0, 128]",
            in("x0") registers.as_mut_ptr(),
        );
    }
    registers
}

#[inline(always)]
pub fn frame_registers() -> [usize; 3] {
    let (instruction, stack, frame);
    // SAFETY: the code only copies registers.
    unsafe { asm!("adr x0, .", "mov x1, sp", "mov x2, x29", out("x0") instruction, out("x1") stack, out("x2") frame) };
    [instruction, stack, frame]
}

#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch changes nothing that a program can see, and never faults.
    unsafe { asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, preserves_flags)) };
}

#[cfg(feature = "embedding")]
pub fn lacks_extension(extension: &str) -> bool {
    use std::arch::is_aarch64_feature_detected as has;
    match extension {
        "dotprod" => !has!("dotprod"),
        "fullfp16" => !has!("fp16"),
        "i8mm" => !has!("i8mm"),
        "sha3" => !has!("sha3"),
        "sve" => !has!("sve"),
        "sve2" => !has!("sve2"),
        _ => false,
    }
}
