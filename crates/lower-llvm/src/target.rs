//! Running LLVM on each unit.

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine};
use tsir::internal::Program;

use crate::data::Data;
use crate::emitter::Emitter;
use crate::function;
use crate::plan::{Form, Plan};

/// LLVM recurses on the depth of what it is given.
const STACK_SIZE: usize = 256 << 20;

/// How to compile.
#[derive(Clone, Copy)]
pub struct Options {
    /// Whether the collector must never run.
    pub never_collect: bool,
    /// How many bytes may be alive before the program is stopped.
    pub heap_limit: Option<usize>,
    /// Whether each function and loop starts by heeding the context's signal.
    pub polls: bool,
    /// Whether LLVM checks what it is given, as it must if the `low` ops came from outside.
    pub verifies: bool,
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

/// Compiles a program that all passes have run on to object files, which together define its `tsir_program`.
pub fn compile(program: &Program, options: Options) -> Result<Vec<Vec<u8>>, String> {
    let has_fast_copies = program.functions.values().any(|function| Form::of(function) == Form::Fast);
    let units: &[&[Form]] = &[&[Form::Plain, Form::Generic], &[Form::Fast]];
    compile_units(program, &units[..1 + usize::from(has_fast_copies)], options, Output::Object)
}

/// Compiles such a program as one unit.
pub fn compile_as_one(program: &Program, options: Options, output: Output) -> Result<Vec<u8>, String> {
    compile_units(program, &[&[Form::Plain, Form::Generic, Form::Fast]], options, output)
        .map(|outputs| outputs.concat())
}

fn compile_units(
    program: &Program,
    units: &[&[Form]],
    options: Options,
    output: Output,
) -> Result<Vec<Vec<u8>>, String> {
    Target::initialize_native(&InitializationConfig::default())?;
    let plan = &Plan::new(program, options);
    std::thread::scope(|scope| {
        let start = |number| {
            std::thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, move || compile_unit(plan, units, number, output))
        };
        let threads = (0..units.len()).map(start).collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|_| Err("code generation panicked".into())))
            .collect()
    })
}

fn machine(optimizes: bool) -> Result<TargetMachine, String> {
    // Rounding is one instruction from this level on, which every x86-64 processor since 2009 has.
    let (triple, cpu) =
        (TargetMachine::get_default_triple(), if cfg!(target_arch = "x86_64") { "x86-64-v2" } else { "generic" });
    let level = if optimizes { OptimizationLevel::Default } else { OptimizationLevel::None };
    let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
    target
        .create_target_machine(&triple, cpu, "", level, RelocMode::PIC, CodeModel::Small)
        .ok_or("LLVM has no such target".into())
}

fn compile_unit(plan: &Plan, units: &[&[Form]], number: usize, output: Output) -> Result<Vec<u8>, String> {
    let (llvm, forms) = (Context::create(), units[number]);
    let (emit, optimizes) = (Emitter::new(&llvm), forms.contains(&Form::Fast));
    let (data, machine, module) = (Data::new(&emit, plan), machine(optimizes)?, &emit.module);
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    for function in plan.program.functions.values().filter(|function| forms.contains(&Form::of(function))) {
        function::lower(&emit, &data, plan, function);
    }
    if number == 0 {
        data.define_program(units.len());
    }
    data.define_unit(number);
    if plan.options.verifies {
        module.verify().map_err(|error| error.to_string())?;
    }
    if optimizes {
        module.run_passes("default<O2>", &machine, PassBuilderOptions::create()).map_err(|error| error.to_string())?;
    }
    let file_type = match output {
        Output::Object => FileType::Object,
        Output::Assembly => FileType::Assembly,
        Output::Llvm => return Ok(module.to_string().into_bytes()),
    };
    let buffer = machine.write_to_memory_buffer(module, file_type).map_err(|error| error.to_string())?;
    let bytes = buffer.as_slice();
    Ok(bytes.strip_suffix(&[0]).filter(|_| output == Output::Assembly).unwrap_or(bytes).to_vec())
}
