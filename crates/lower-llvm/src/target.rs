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

/// LLVM's name for a processor, and its further features.
pub(crate) fn prepare(processor: &str) -> Result<[String; 2], String> {
    static READY: OnceLock<Result<(), String>> = OnceLock::new();
    READY.get_or_init(|| Target::initialize_native(&InitializationConfig::default())).clone()?;
    Ok(match processor {
        "native" => {
            [TargetMachine::get_host_cpu_name(), TargetMachine::get_host_cpu_features()].map(|it| it.to_string())
        }
        name => [name.into(), String::new()],
    })
}

pub(crate) fn machine([name, features]: &[String; 2], optimizes: bool) -> Result<TargetMachine, String> {
    let triple = TargetMachine::get_default_triple();
    let level = if optimizes { OptimizationLevel::Default } else { OptimizationLevel::None };
    let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
    target
        .create_target_machine(&triple, name, features, level, RelocMode::PIC, CodeModel::Small)
        .ok_or("LLVM has no such target".into())
}
