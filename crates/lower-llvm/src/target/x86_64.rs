//! x86-64.

use inkwell::targets::InitializationConfig;
use object::elf::*;

use super::{Reference, Target};

pub(super) struct X86_64;

impl Target for X86_64 {
    fn triple(&self) -> &'static str {
        "x86_64-unknown-linux-gnu"
    }

    fn initialize(&self) {
        inkwell::targets::Target::initialize_x86(&InitializationConfig::default());
    }

    /// Every processor since 2009 is the first, and rounds a number in one instruction.
    fn processors(&self) -> &'static [&'static str] {
        &[
            "x86-64-v2",
            "x86-64",
            "x86-64-v3",
            "x86-64-v4",
            "haswell",
            "skylake",
            "skylake-avx512",
            "icelake-server",
            "alderlake",
            "sapphirerapids",
            "znver1",
            "znver2",
            "znver3",
            "znver4",
            "znver5",
        ]
    }

    fn extends(&self, processor: &str) -> Option<(&'static str, &'static str)> {
        Some(match processor {
            "x86-64-v2" => ("x86-64", "sse3 ssse3 sse4.1 sse4.2 popcnt"),
            "x86-64-v3" | "haswell" => ("x86-64-v2", "avx avx2 bmi bmi2 f16c fma lzcnt movbe"),
            "x86-64-v4" => ("x86-64-v3", "avx512f avx512bw avx512cd avx512dq avx512vl"),
            "skylake" => ("x86-64-v3", "adx"),
            "skylake-avx512" => ("x86-64-v4", "adx"),
            "icelake-server" => {
                ("skylake-avx512", "gfni avx512vbmi avx512vbmi2 avx512vnni avx512bitalg avx512vpopcntdq avx512ifma")
            }
            "alderlake" => ("skylake", "gfni avxvnni"),
            "sapphirerapids" => ("icelake-server", "avxvnni avx512bf16 avx512fp16"),
            "znver1" | "znver2" | "znver3" => ("skylake", "sse4a"),
            "znver4" => ("icelake-server", "sse4a avx512bf16"),
            "znver5" => ("znver4", "avxvnni"),
            _ => return None,
        })
    }

    /// LLVM tunes the levels for Intel's processors of their day. It would rotate with `shld`, which others are slow at.
    fn tuning(&self, processor: &str) -> &'static str {
        if processor.starts_with("x86-64-v") { "-fast-shld-rotate" } else { "" }
    }

    fn scratch_registers(&self) -> &'static str {
        "~{rax},~{rcx},~{rdx},~{rsi},~{rdi},~{r8},~{r9},~{r10},~{r11}"
    }

    fn saturates(&self) -> bool {
        false
    }

    fn page_size(&self) -> usize {
        4 << 10
    }

    fn elf_machine(&self) -> u16 {
        EM_X86_64
    }

    fn emulation(&self) -> &'static str {
        "elf_x86_64"
    }

    fn loader(&self) -> &'static str {
        "/lib64/ld-linux-x86-64.so.2"
    }

    /// `jmp [rip + 0]`, and two `int3`.
    fn stub(&self) -> (&'static [u8], &'static [(usize, u32, i64)]) {
        (&[0xFF, 0x25, 0, 0, 0, 0, 0xCC, 0xCC], &[(2, R_X86_64_PC32, -4)])
    }

    fn reference(&self, relocation: u32) -> Option<Reference> {
        match relocation {
            R_X86_64_64 => Some(Reference::Absolute),
            R_X86_64_PC32 => Some(Reference::Near),
            R_X86_64_PLT32 => Some(Reference::Callable),
            R_X86_64_GOTPCREL | R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX => Some(Reference::Slot),
            _ => None,
        }
    }

    fn relax(&self, relocation: u32, code: &mut [u8], at: usize) -> bool {
        const MOV: u8 = 0x8B;
        const LEA: u8 = 0x8D;
        let loads = relocation == R_X86_64_REX_GOTPCRELX && code[at - 2] == MOV;
        if loads {
            code[at - 2] = LEA;
        }
        loads
    }

    fn patch(&self, _: u32, code: &mut [u8], at: usize, destination: i64) -> Option<()> {
        *code[at..].first_chunk_mut()? = i32::try_from(destination - at as i64).ok()?.to_le_bytes();
        Some(())
    }
}
