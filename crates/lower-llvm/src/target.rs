//! Running LLVM on each unit.

use std::sync::OnceLock;

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine};

use crate::data::Data;
use crate::dwarf::Dwarf;
use crate::emitter::Emitter;
use crate::places::Places;
use crate::plan::{Effort, Plan};
use crate::units::Unit;
use crate::{call_table, function};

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

const LIGHT_PASSES: &str = "function(simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg)";

/// How to compile.
#[derive(Clone, Hash)]
pub struct Options {
    /// One of the [`PROCESSORS`].
    pub processor: &'static str,
    /// Whether the collector must never run.
    pub never_collect: bool,
    /// How many bytes may be alive before the program is stopped.
    pub heap_limit: Option<usize>,
    /// Whether each function and loop starts by heeding the context's signal.
    pub polls: bool,
    /// Whether LLVM checks what it is given, as it must if the `low` ops came from outside.
    pub verifies: bool,
    /// The folder that the functions' files are relative to, if the code is to be described for a debugger.
    pub debug_folder: Option<String>,
}

/// What to compile to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// A position-independent object file.
    Object,
    /// Assembly text.
    Assembly,
    /// LLVM's text, after its passes.
    Llvm,
}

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

pub(crate) fn compile_unit(plan: &Plan, unit: &Unit, output: Output) -> Result<Vec<u8>, String> {
    let llvm = Context::create();
    let (emit, effort) = (Emitter::new(&llvm), unit.effort);
    let (data, machine, module) =
        (Data::new(&emit, plan), machine(&plan.processor, effort > Effort::None)?, &emit.module);
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    let places = Places::new(plan.program);
    let dwarf = Dwarf::new(&emit, plan, &places);
    unit.functions.iter().for_each(|function| function::lower(&emit, &data, &dwarf, plan, function));
    if let Some(others) = &unit.others {
        data.define_program(others.iter().chain([&unit.name()]));
        dwarf.describe_program();
    }
    dwarf.finish();
    let calls = call_table::declare(&emit, &data, &places);
    data.define_unit(&unit.name(), calls);
    if plan.options.verifies {
        module.verify().map_err(|error| error.to_string())?;
    }
    if effort > Effort::None {
        let passes = if effort == Effort::Full { "default<O2>" } else { LIGHT_PASSES };
        module.run_passes(passes, &machine, PassBuilderOptions::create()).map_err(|error| error.to_string())?;
    }
    let file_type = match output {
        Output::Object => FileType::Object,
        Output::Assembly => FileType::Assembly,
        Output::Llvm => return Ok(module.to_string().into_bytes()),
    };
    let buffer = machine.write_to_memory_buffer(module, file_type).map_err(|error| error.to_string())?;
    let bytes = buffer.as_slice();
    if output == Output::Object {
        return call_table::fill(bytes, &emit, &places, plan.options.debug_folder.is_some());
    }
    Ok(bytes.strip_suffix(&[0]).unwrap_or(bytes).to_vec())
}
