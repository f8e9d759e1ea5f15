//! 64-bit Arm.

use inkwell::targets::InitializationConfig;
use object::elf::*;

use super::{Reference, Target};

/// `adrp` gives an address without this many low bits, and the next instruction adds those.
const LOW_BITS: u32 = 12;

pub(super) struct Aarch64;

/// The bits of a signed number, if it fits in so many.
fn signed_field(number: i64, bits: u32) -> Option<u32> {
    matches!(number >> (bits - 1), 0 | -1).then_some((number & ((1 << bits) - 1)) as u32)
}

impl Target for Aarch64 {
    fn triple(&self) -> &'static str {
        "aarch64-unknown-linux-gnu"
    }

    fn initialize(&self) {
        inkwell::targets::Target::initialize_aarch64(&InitializationConfig::default());
    }

    /// The first is Armv8.0, which all of them are.
    fn processors(&self) -> &'static [&'static str] {
        &["generic", "cortex-a72", "cortex-a76", "neoverse-n1", "neoverse-v1", "neoverse-n2", "neoverse-v2", "apple-m1"]
    }

    fn extends(&self, processor: &str) -> Option<(&'static str, &'static str)> {
        Some(match processor {
            "cortex-a76" | "neoverse-n1" => ("generic", "dotprod fullfp16"),
            "neoverse-v1" => ("neoverse-n1", "i8mm sve"),
            "neoverse-n2" | "neoverse-v2" => ("neoverse-v1", "sve2"),
            "apple-m1" => ("neoverse-n1", "sha3"),
            _ => return None,
        })
    }

    fn scratch_registers(&self) -> &'static str {
        "~{x0},~{x1},~{x2},~{x3},~{x4},~{x5},~{x6},~{x7},~{x8},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x16},~{x17}"
    }

    fn saturates(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        64 << 10
    }

    fn elf_machine(&self) -> u16 {
        EM_AARCH64
    }

    fn emulation(&self) -> &'static str {
        "aarch64linux"
    }

    fn loader(&self) -> &'static str {
        "/lib/ld-linux-aarch64.so.1"
    }

    /// `adrp x16, 0`, `ldr x16, [x16]`, `br x16` and `brk 0`.
    fn stub(&self) -> (&'static [u8], &'static [(usize, u32, i64)]) {
        let code = &[0x10, 0, 0, 0x90, 0x10, 0x02, 0x40, 0xF9, 0, 0x02, 0x1F, 0xD6, 0, 0, 0x20, 0xD4];
        (code, &[(0, R_AARCH64_ADR_PREL_PG_HI21, 0), (4, R_AARCH64_LDST64_ABS_LO12_NC, 0)])
    }

    fn reference(&self, relocation: u32) -> Option<Reference> {
        match relocation {
            R_AARCH64_ABS64 => Some(Reference::Absolute),
            R_AARCH64_CALL26 | R_AARCH64_JUMP26 => Some(Reference::Callable),
            R_AARCH64_ADR_GOT_PAGE | R_AARCH64_LD64_GOT_LO12_NC => Some(Reference::Slot),
            R_AARCH64_PREL32 | R_AARCH64_ADR_PREL_PG_HI21 => Some(Reference::Near),
            _ => scale_of(relocation).map(|_| Reference::Near),
        }
    }

    fn patch(&self, relocation: u32, code: &mut [u8], at: usize, destination: i64) -> Option<()> {
        let from = at as i64;
        let field = match relocation {
            R_AARCH64_PREL32 => signed_field(destination - from, 32)?,
            R_AARCH64_CALL26 | R_AARCH64_JUMP26 => signed_field((destination - from) >> 2, 26)?,
            R_AARCH64_ADR_PREL_PG_HI21 | R_AARCH64_ADR_GOT_PAGE => {
                let pages = signed_field((destination >> LOW_BITS) - (from >> LOW_BITS), 21)?;
                (pages & 0b11) << 29 | (pages >> 2) << 5
            }
            _ => (destination as u32 % (1 << LOW_BITS)) >> scale_of(relocation)? << 10,
        };
        // An object file has zeros in each field.
        let word = code[at..].first_chunk_mut()?;
        *word = (u32::from_le_bytes(*word) | field).to_le_bytes();
        Some(())
    }
}

/// For a relocation of an address's low bits, how many of those its instruction takes to be zero.
fn scale_of(relocation: u32) -> Option<u32> {
    match relocation {
        R_AARCH64_ADD_ABS_LO12_NC | R_AARCH64_LDST8_ABS_LO12_NC => Some(0),
        R_AARCH64_LDST16_ABS_LO12_NC => Some(1),
        R_AARCH64_LDST32_ABS_LO12_NC => Some(2),
        R_AARCH64_LDST64_ABS_LO12_NC | R_AARCH64_LD64_GOT_LO12_NC => Some(3),
        R_AARCH64_LDST128_ABS_LO12_NC => Some(4),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An instruction at the offset 4, once it has been patched.
    fn patched(instruction: u32, relocation: u32, destination: i64) -> Option<u32> {
        let mut code = [0, instruction].map(u32::to_le_bytes);
        Aarch64.patch(relocation, code.as_flattened_mut(), 4, destination).map(|()| u32::from_le_bytes(code[1]))
    }

    #[test]
    fn instructions_are_as_an_assembler_makes_them() {
        const BL: u32 = 0x9400_0000;
        assert_eq!(patched(BL, R_AARCH64_CALL26, 0), Some(0x97FF_FFFF));
        assert_eq!(patched(BL, R_AARCH64_CALL26, 4 + (1 << 27)), None);
        // `adrp x16, 0x12000` and `ldr x16, [x16, 0x348]`.
        assert_eq!(patched(0x9000_0010, R_AARCH64_ADR_GOT_PAGE, 0x12348), Some(0xD000_0090));
        assert_eq!(patched(0xF940_0210, R_AARCH64_LD64_GOT_LO12_NC, 0x12348), Some(0xF941_A610));
    }
}
