//! Cutting a program into units, and compiling those that are not at hand.

use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use tsir::internal::{Function, GENERIC, Program, Symbol};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::compile::compile_unit;
use crate::options::{Options, Output, Startup};
use crate::plan::{Effort, Plan};

/// LLVM recurses on the depth of what it is given.
const STACK_SIZE: usize = 256 << 20;
/// The usual number of ops in a unit that is optimised, and in one that is not.
const FAST_UNIT: u64 = 1500;
const PLAIN_UNIT: u64 = 6000;

/// What compiling needs from its surroundings.
pub trait Workshop: Sync {
    /// The object file that was kept under a key.
    fn find(&self, key: u128) -> Option<Vec<u8>>;
    /// Offers an object file for later.
    fn keep(&self, key: u128, object: &[u8]);
    /// Says how many of the units that have to be compiled are done.
    fn report(&self, done: usize, all: usize);
}

/// What one object file has. It refers to the others only by names that do not depend on how the program is cut.
pub(crate) struct Unit<'a> {
    pub functions: Vec<&'a Function>,
    pub effort: Effort,
    /// In the unit that has what all share: the names of the others.
    pub others: Option<Vec<String>>,
}

impl Unit<'_> {
    pub fn name(&self) -> String {
        let first = self.functions.first().filter(|_| self.others.is_none());
        first.map_or("tsir.unit".into(), |first| crate::data::link_name(&first.symbol.derived("unit")))
    }

    /// A hash of all that its code depends on.
    fn key(&self, plan: &Plan) -> u128 {
        let (mut hasher, program) = (Xxh3::new(), plan.program);
        (&plan.options, &plan.processor, &self.others, self.effort, &self.functions).hash(&mut hasher);
        for Function { symbol, .. } in &self.functions {
            (program.functions.get(&symbol.derived(GENERIC)), plan.points.get(symbol), plan.called.contains(symbol))
                .hash(&mut hasher);
        }
        for call in self.functions.iter().flat_map(|function| function.provenance.inlined_calls()) {
            let callee = &program.functions[&call.callee];
            (&callee.signature, &callee.file, &callee.provenance.owner, callee.provenance.start).hash(&mut hasher);
        }
        if self.others.is_some() {
            let globals: Vec<&Symbol> = program.globals.keys().collect();
            (&program.main, globals, plan.layouts.as_slice(), plan.parts.as_slice(), plan.startup, &plan.sources)
                .hash(&mut hasher);
        }
        hasher.digest128()
    }
}

/// Whether a unit ends after a function depends on that function alone, so an edit leaves the other units as they were.
fn cut<'a>(plan: &Plan<'a>, effort: Effort) -> Vec<Unit<'a>> {
    let usual_size = if effort == Effort::None { PLAIN_UNIT } else { FAST_UNIT };
    let ends_unit = |function: &&Function| {
        xxh3_64(function.symbol.as_str().as_bytes()) % usual_size
            < (function.insts().count() as u64).next_power_of_two()
    };
    let functions: Vec<_> = plan.functions().filter(|function| plan.effort(function) == effort).collect();
    functions
        .split_inclusive(ends_unit)
        .map(|functions| Unit { functions: functions.to_vec(), effort, others: None })
        .collect()
}

/// Compiles a program that all passes have run on to object files, which together define its `tsir_program`.
pub fn compile(
    program: &Program,
    options: Options,
    startup: &Startup,
    workshop: &dyn Workshop,
) -> Result<Vec<Vec<u8>>, String> {
    let plan = &Plan::new(program, options, startup)?;
    let mut units: Vec<_> = Effort::ALL.into_iter().flat_map(|effort| cut(plan, effort)).collect();
    units.push(Unit {
        functions: Vec::new(),
        effort: Effort::None,
        others: Some(units.iter().map(Unit::name).collect()),
    });

    let keys: Vec<_> = units.iter().map(|unit| unit.key(plan)).collect();
    let objects: Vec<_> = keys.iter().map(|&key| workshop.find(key)).collect();
    let mut missing: Vec<_> = (0..units.len()).filter(|&number| objects[number].is_none()).collect();
    // The longest jobs start first, so that the threads end together.
    let size = |unit: &Unit| unit.functions.iter().map(|function| function.insts().count()).sum::<usize>();
    missing.sort_by_cached_key(|&number| std::cmp::Reverse((units[number].effort, size(&units[number]))));
    let (objects, next, done) = (Mutex::new(objects), AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        while let Some(&number) = missing.get(next.fetch_add(1, Ordering::Relaxed)) {
            let object = compile_unit(plan, &units[number], Output::Object)?;
            workshop.keep(keys[number], &object);
            let objects = &mut objects.lock().unwrap_or_else(PoisonError::into_inner);
            objects[number] = Some(object);
            workshop.report(done.fetch_add(1, Ordering::Relaxed) + 1, missing.len());
        }
        Ok(())
    };
    on_threads(std::thread::available_parallelism().map_or(1, usize::from).min(missing.len()), work)?;
    Ok(objects.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().flatten().collect())
}

/// Compiles such a program as one unit.
pub fn compile_as_one(
    program: &Program,
    options: Options,
    startup: &Startup,
    output: Output,
) -> Result<Vec<u8>, String> {
    let plan = &Plan::new(program, options, startup)?;
    let effort = plan.functions().map(|function| plan.effort(function)).max().unwrap_or(Effort::None);
    let effort = plan.functions().map(Effort::most_for).fold(effort, Effort::min);
    let unit = Unit { functions: plan.functions().collect(), effort, others: Some(Vec::new()) };
    on_threads(1, || compile_unit(plan, &unit, output)).map(|outputs| outputs.concat())
}

fn on_threads<T: Send>(count: usize, work: impl Fn() -> Result<T, String> + Sync) -> Result<Vec<T>, String> {
    std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, &work);
        let threads = (0..count).map(start).collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        let ends: Vec<_> = threads.into_iter().map(|thread| thread.join()).collect();
        ends.into_iter().map(|end| end.unwrap_or_else(|_| Err("code generation panicked".into()))).collect()
    })
}
