//! Cutting a program into units, and compiling those that the cache lacks.

use std::cmp::Reverse;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use tsir::internal::{Cache, Opcode, Packed, Program, batches, in_parallel, in_parallel_sparing};
use xxhash_rust::xxh3::Xxh3;

use crate::compile::compile_unit;
use crate::options::{Options, Output, Startup};
use crate::plan::{Effort, Plan};
use crate::symbols;

/// LLVM recurses on the depth of what it is given.
const STACK_SIZE: usize = 256 << 20;
/// The usual number of ops in a unit that LLVM optimises.
const OPTIMIZED_UNIT_SIZE: usize = 1500;
/// The usual number of ops in any other unit.
const PLAIN_UNIT_SIZE: usize = 6000;

/// What one object file has. It refers to the others only by names that do not depend on how the program is cut.
pub(crate) struct Unit<'a> {
    pub functions: Vec<&'a Packed>,
    pub effort: Effort,
    /// In the *root* unit, which defines the data that all share: the names of the other units.
    pub others: Option<Vec<String>>,
}

impl Unit<'_> {
    /// What the linker calls its tables.
    pub fn name(&self) -> String {
        let first = self.functions.first().filter(|_| self.others.is_none());
        first.map_or("tsir.unit".into(), |first| symbols::link_name(&first.symbol().derived("unit")))
    }

    fn size(&self) -> usize {
        self.functions.iter().map(|function| function.summary().size).sum()
    }

    /// A hash of all that its code depends on, and of nothing else, so that an edit elsewhere leaves it in the cache.
    pub fn key(&self, plan: &Plan) -> u128 {
        let Options {
            collector,
            heap_limit,
            polls,
            is_hosted,
            verifies,
            debug_folder,
            linked_names,
            processor,
            allows_bytecode: _,
        } = &plan.options;
        let mut hasher = Xxh3::new();
        (processor, polls, is_hosted, verifies, debug_folder, plan.is_increment(), self.effort, &self.functions)
            .hash(&mut hasher);
        for function in &self.functions {
            plan.linkage(function).hash(&mut hasher);
            function.summary().has(Opcode::IsLinked).then_some(linked_names).hash(&mut hasher);
            // Stack traces and debuggers show these of each function that has been inlined.
            for call in function.header().provenance.inlined_calls() {
                let callee = plan.program.functions[&call.callee].header();
                (&callee.signature, &callee.file, &callee.provenance.owner, callee.provenance.start).hash(&mut hasher);
            }
        }
        if let Some(others) = &self.others {
            let globals = Vec::from_iter(plan.program.globals.keys());
            (others, collector, heap_limit, &plan.program.main, globals).hash(&mut hasher);
            (plan.layouts.as_slice(), plan.startup, &plan.sources).hash(&mut hasher);
        }
        hasher.digest128()
    }
}

/// All the units of a program, with the root last. The functions of one unit get the same effort.
pub(crate) fn cut<'a>(plan: &Plan<'a>) -> Vec<Unit<'a>> {
    let mut units = Vec::new();
    for effort in Effort::ALL {
        let usual_size = if effort <= Effort::Quick { PLAIN_UNIT_SIZE } else { OPTIMIZED_UNIT_SIZE };
        let functions =
            Vec::from_iter(plan.functions.iter().copied().filter(|function| plan.effort(function) == effort));
        let unit = |batch: &[&'a Packed]| Unit { functions: batch.to_vec(), effort, others: None };
        units.extend(batches(&functions, usual_size).map(unit));
    }
    if !plan.is_increment() {
        let others = Some(units.iter().map(Unit::name).collect());
        units.push(Unit { functions: Vec::new(), effort: Effort::None, others });
    }
    units
}

/// Compiles a program that all passes have run on to object files, which together define its `tsir_program`.
///
/// `report_progress` is told how many of the units that the cache lacks are done, and how many of those there are.
pub fn compile(
    program: &Program,
    options: Options,
    startup: &Startup,
    cache: Option<&dyn Cache>,
    report_progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Vec<Vec<u8>>, String> {
    let plan = &Plan::new(program, options, startup);
    compile_units(plan, &cut(plan), cache, report_progress)
}

pub(crate) fn compile_units(
    plan: &Plan,
    units: &[Unit],
    cache: Option<&dyn Cache>,
    report_progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Vec<Vec<u8>>, String> {
    let keys = Vec::from_iter(units.iter().map(|unit| unit.key(plan)));
    let mut objects = Vec::from_iter(keys.iter().map(|&key| cache?.find(key)));

    let mut missing = Vec::from_iter((0..units.len()).filter(|&number| objects[number].is_none()));
    // The longest jobs start first, so that the threads end together.
    missing.sort_by_cached_key(|&number| Reverse((units[number].effort, units[number].size())));
    let done = Mutex::new(0);
    // A program that is running keeps a processor for itself.
    let compiled = in_parallel_sparing(plan.is_increment().into(), &missing, STACK_SIZE, |&number| {
        let object = compile_unit(plan, &units[number], Output::Object)?;
        if let Some(cache) = cache {
            cache.keep(keys[number], &object);
        }
        // The lock is held during the report, so that the counts arrive in order.
        let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        report_progress(*done, missing.len());
        Ok::<_, String>(object)
    })?;
    for (number, object) in missing.into_iter().zip(compiled) {
        objects[number] = Some(object?);
    }
    Ok(objects.into_iter().flatten().collect())
}

/// Compiles such a program as one unit, which is all machine code.
pub fn compile_as_one(
    program: &Program,
    options: Options,
    startup: &Startup,
    output: Output,
) -> Result<Vec<u8>, String> {
    let plan = &Plan::new(program, Options { allows_bytecode: false, ..options }, startup);
    let wanted = plan.functions.iter().map(|function| plan.effort(function)).max().unwrap_or(Effort::None);
    let effort = plan.functions.iter().copied().map(Effort::most_for).fold(wanted, Effort::min);
    let unit = Unit { functions: plan.functions.clone(), effort, others: Some(Vec::new()) };
    in_parallel(&[unit], STACK_SIZE, |unit| compile_unit(plan, unit, output))?.remove(0)
}
