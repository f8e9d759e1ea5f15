//! x86-64, with the System V calling convention.

use std::arch::asm;
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

/// What `process.arch` is.
pub const NODE_NAME: &str = "x64";

/// The type of the relocation that adds a file's base to an address.
pub const RELATIVE_RELOCATION: u32 = 8;

/// It is `None` where all code keeps frame pointers, and the tables are not needed.
#[cfg(feature = "embedding")]
pub const UNWINDING_REGISTERS: Option<super::UnwindingRegisters> = Some(super::UnwindingRegisters {
    stack_pointer: gimli::X86_64::RSP,
    frame_pointer: gimli::X86_64::RBP,
    return_address: gimli::X86_64::RA,
});

/// The registers that a callee must preserve. Its callers have spilled all the others.
#[inline(always)]
pub fn preserved_registers() -> [usize; 6] {
    let mut registers = [0; 6];
    // SAFETY: the code writes only to the array.
    unsafe {
        asm!(
            "mov [rdi], rbx", "mov [rdi+8], rbp", "mov [rdi+16], r12",
            "mov [rdi+24], r13", "mov [rdi+32], r14", "mov [rdi+40], r15",
            in("rdi") registers.as_mut_ptr(),
        );
    }
    registers
}

/// The instruction pointer, the stack pointer and the frame pointer.
#[inline(always)]
pub fn frame_registers() -> [usize; 3] {
    let (instruction, stack, frame);
    // SAFETY: the code only copies registers.
    unsafe {
        asm!(
            "lea rax, [rip]", "mov rcx, rsp", "mov rdx, rbp",
            out("rax") instruction, out("rcx") stack, out("rdx") frame,
        );
    }
    [instruction, stack, frame]
}

/// Starts to load the cache line of an address, which need not be valid.
#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch changes nothing that a program can see, and never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address as *const i8) };
}

/// Whether this processor lacks an extension that LLVM has this name for. Those that are not listed are for the system's use,
/// or are used only by code that asks for them by name.
#[cfg(feature = "embedding")]
pub fn lacks_extension(extension: &str) -> bool {
    macro_rules! lacks {
        ($($name:tt)*) => {
            match extension {
                "bmi" => !is_x86_feature_detected!("bmi1"),
                $($name => !is_x86_feature_detected!($name),)*
                _ => false,
            }
        };
    }

    lacks! {
        "sse3" "ssse3" "sse4.1" "sse4.2" "sse4a" "popcnt" "tbm" "adx"
        "avx" "avx2" "bmi2" "f16c" "fma" "lzcnt" "movbe" "gfni" "avxvnni" "avxifma" "avxneconvert" "avxvnniint8"
        "avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl" "avx512vbmi" "avx512vbmi2" "avx512vnni" "avx512bitalg"
        "avx512vpopcntdq" "avx512ifma" "avx512bf16" "avx512fp16"
    }
}
