//! Making an LLVM module of one unit, and running LLVM on it.

use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::FileType;
use tsir::internal::{Form, Module, Packed};

use crate::call_table;
use crate::data::{self, Tables};
use crate::dwarf::Dwarf;
use crate::emitter::Emitter;
use crate::function::{self, UnitContext};
use crate::options::Output;
use crate::places::Places;
use crate::plan::{Effort, Plan};
use crate::runtime::RuntimeFunctions;
use crate::units::Unit;

const FULL_PASSES: &str = "default<O2>";
const LIGHT_PASSES: &str = "function(simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg)";

pub(crate) fn compile_unit(plan: &Plan, unit: &Unit, output: Output) -> Result<Vec<u8>, String> {
    let llvm = Context::create();
    let machine = plan.options.processor.machine(unit.effort > Effort::None)?;
    let emit = Emitter::new(&llvm, plan.options.processor.target, &machine);
    let places = Places::new(plan.program);
    fill_module(&emit, &places, plan, unit);

    let module = &emit.module;
    if plan.options.verifies {
        module.verify().map_err(|error| error.to_string())?;
    }
    if unit.effort == Effort::Quick {
        // LLVM then selects instructions and skips passes as at its lowest level, but keeps its good register allocator.
        for function in module.get_functions().filter(|function| function.count_basic_blocks() > 0) {
            for name in ["optnone", "noinline"] {
                function.add_attribute(AttributeLoc::Function, emit.attribute(name, 0));
            }
        }
    } else if unit.effort > Effort::None {
        let passes = if unit.effort == Effort::Full { FULL_PASSES } else { LIGHT_PASSES };
        module.run_passes(passes, &machine, PassBuilderOptions::create()).map_err(|error| error.to_string())?;
    }
    let write = |file_type| machine.write_to_memory_buffer(module, file_type).map_err(|error| error.to_string());
    match output {
        Output::Object => {
            let keeps_dwarf = plan.options.debug_folder.is_some();
            call_table::fill(write(FileType::Object)?.as_slice(), &emit, &places, keeps_dwarf)
        }
        Output::Assembly => {
            let buffer = write(FileType::Assembly)?;
            let text = buffer.as_slice();
            Ok(text.strip_suffix(&[0]).unwrap_or(text).to_vec())
        }
        Output::Llvm => Ok(module.to_string().into_bytes()),
    }
}

fn fill_module(emit: &Emitter, places: &Places, plan: &Plan, unit: &Unit) {
    let tables = &Tables::new(emit);
    let runtime = &RuntimeFunctions::new(emit, plan.options.is_hosted);
    let dwarf = &Dwarf::new(emit, plan.options.debug_folder.as_deref(), places);
    let context =
        UnitContext { emit, tables, runtime, dwarf, options: &plan.options, is_increment: plan.is_increment() };

    // Only one function is unpacked at a time. They take turns in one context, which saves registering the dialects
    // anew.
    let mut ir = Module::scratch();
    for packed in &unit.functions {
        if plan.effort(packed) == Effort::Bytecode {
            add_bytecode(emit, plan, packed);
            continue;
        }
        let function = packed.unpack(&mut ir);
        function::lower(context, &ir, function, &plan.linkage(packed));
        function.erase(&mut ir);
    }

    let name = unit.name();
    if let Some((others, startup)) = unit.others.as_ref().zip(plan.startup) {
        data::define_program(emit, tables, plan, startup, others.iter().chain([&name]));
        dwarf.describe_program(plan.program);
    }
    dwarf.finish();
    tables.define(&name, call_table::declare(emit, places));
}

fn add_bytecode(emit: &Emitter, plan: &Plan, function: &Packed) {
    if !plan.is_increment() {
        data::define_bytecode(emit, function);
    }
    if function.summary().codegen.form == Form::Generic {
        data::define_exit_thunk(emit, function.symbol());
    }
}
