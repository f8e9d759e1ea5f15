//! Running LLVM on each unit.

use inkwell::context::Context;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::FileType;

use crate::data::Data;
use crate::dwarf::Dwarf;
use crate::emitter::Emitter;
use crate::options::Output;
use crate::places::Places;
use crate::plan::{Effort, Plan};
use crate::target::machine;
use crate::units::Unit;
use crate::{call_table, function};

const LIGHT_PASSES: &str = "function(simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg)";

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
