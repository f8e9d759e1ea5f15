//! The processors that code is made for.

use std::sync::OnceLock;

use inkwell::OptimizationLevel;
use inkwell::targets::{CodeModel, InitializationConfig, RelocMode, Target, TargetMachine};

/// The processors that code can be made for. The first is the default: every x86-64 processor since 2009 is one, and
/// rounds a number in one instruction. `native` is the one that the compiler runs on.
pub const PROCESSORS: &[&str] = &[
    "x86-64-v2",
    "native",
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
];

/// The extensions of the instruction set that code for one of the [`PROCESSORS`] may use unasked, as LLVM names them.
pub fn extensions_of(processor: &str) -> Vec<String> {
    let (earlier, more) = match processor {
        "native" => {
            let all = TargetMachine::get_host_cpu_features().to_string();
            return all.split(',').filter_map(|name| Some(name.strip_prefix('+')?.into())).collect();
        }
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
        _ => return Vec::new(),
    };
    extensions_of(earlier).into_iter().chain(more.split(' ').map(Into::into)).collect()
}

/// A processor, as LLVM knows it.
#[derive(Hash)]
pub(crate) struct Processor {
    name: String,
    /// How it differs from what its name implies.
    features: String,
}

impl Processor {
    /// One of the [`PROCESSORS`].
    pub fn named(name: &str) -> Result<Self, String> {
        static INITIALIZED: OnceLock<Result<(), String>> = OnceLock::new();
        INITIALIZED.get_or_init(|| Target::initialize_native(&InitializationConfig::default())).clone()?;
        Ok(match name {
            "native" => Self {
                name: TargetMachine::get_host_cpu_name().to_string(),
                features: TargetMachine::get_host_cpu_features().to_string(),
            },
            // LLVM tunes these levels for Intel's processors of their day. It would rotate with `shld`, which others are slow at.
            _ if name.starts_with("x86-64-v") => Self { name: name.into(), features: "-fast-shld-rotate".into() },
            _ => Self { name: name.into(), features: String::new() },
        })
    }

    /// LLVM's code generator for it.
    pub fn machine(&self, optimizes: bool) -> Result<TargetMachine, String> {
        let triple = TargetMachine::get_default_triple();
        let level = if optimizes { OptimizationLevel::Default } else { OptimizationLevel::None };
        let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
        target
            .create_target_machine(&triple, &self.name, &self.features, level, RelocMode::PIC, CodeModel::Small)
            .ok_or("LLVM has no such target".into())
    }
}
