//! All that the compiler knows of the machines that code is made for. Each has a file, which implements [`Target`].
//!
//! The rest assumes only what they share: Linux and ELF, 64-bit little-endian words, arithmetic that makes no signalling NaN,
//! and C functions that take each scalar in a register or a word of its own.

mod aarch64;
mod processor;
mod x86_64;

use std::hash::{Hash, Hasher};

pub use self::processor::{NATIVE, Processor};

/// Every target that code can be made for.
pub const TARGETS: [&dyn Target; 2] = [&x86_64::X86_64, &aarch64::Aarch64];

/// The one that the compiler runs on.
pub fn host_target() -> &'static dyn Target {
    let is_host = |target: &&dyn Target| target.architecture() == std::env::consts::ARCH;
    TARGETS.into_iter().find(is_host).expect("the runtime compiles for no other")
}

/// What a relocation wants the address of.
#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    /// Its symbol, as a whole word, which only the loader can finish.
    Absolute,
    /// Its symbol, which must be near.
    Near,
    /// Its symbol, or a stub that jumps there.
    Callable,
    /// A word that has its symbol's address.
    Slot,
}

/// An instruction set, with Linux's conventions for it.
pub trait Target: Sync + std::panic::RefUnwindSafe {
    /// The name that Rust and LLVM have for it.
    fn triple(&self) -> &'static str;

    /// The first part of that name.
    fn architecture(&self) -> &'static str {
        self.triple().split('-').next().unwrap_or_default()
    }

    /// Makes LLVM's code generator ready.
    fn initialize(&self);

    /// The processors that can be named. The first is the default for a file.
    fn processors(&self) -> &'static [&'static str];

    /// An earlier processor, and the extensions that one has besides all of that one's, as LLVM names them.
    fn extends(&self, processor: &str) -> Option<(&'static str, &'static str)>;

    /// Where code for a processor is to differ from LLVM's, as a list of its features.
    fn tuning(&self, _processor: &str) -> &'static str {
        ""
    }

    /// The integer registers that a call may change, as the constraints of inline assembly that changes them.
    fn scratch_registers(&self) -> &'static str;

    /// Whether converting a float that is too large gives the highest integer.
    fn saturates(&self) -> bool;

    /// A multiple of every size that its pages may have.
    fn page_size(&self) -> usize;

    /// What an ELF header has for it.
    fn elf_machine(&self) -> u16;

    /// What a linker's `-m` takes for it.
    fn emulation(&self) -> &'static str;

    /// The path of the program that loads executables.
    fn loader(&self) -> &'static str;

    /// Code that jumps to the address in a slot, and its relocations for that slot: each an offset, a type and an addend.
    fn stub(&self) -> (&'static [u8], &'static [(usize, u32, i64)]);

    /// It is `None` for a type of relocation that compiled code does not have.
    fn reference(&self, relocation: u32) -> Option<Reference>;

    /// Rewrites the instruction that has a [`Reference::Slot`] as one that has a [`Reference::Near`], and says whether it could.
    fn relax(&self, _relocation: u32, _code: &mut [u8], _at: usize) -> bool {
        false
    }

    /// Applies a relocation that is not absolute, unless its destination is too far. Both offsets are from the start of a page.
    fn patch(&self, relocation: u32, code: &mut [u8], at: usize, destination: i64) -> Option<()>;
}

impl Hash for dyn Target {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.triple().hash(hasher);
    }
}

impl PartialEq for dyn Target {
    fn eq(&self, other: &Self) -> bool {
        self.triple() == other.triple()
    }
}
