//! What is known of the whole program, and which of its functions get fast copies.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Model;
use super::{arrays, callbacks};
use crate::analysis::{Classes, Globals, Heat, heat_of_functions};
use crate::code::{Function, Inst, Program, Symbol};
use crate::dialect::Opcode;
use crate::passes::{Level, locals, loop_entries};

/// LLVM takes too long over a function with more ops.
const LARGEST: usize = 6000;
/// How many ops get fast copies below `-O3`: this many, and one in so many of the program's.
const BUDGET: (usize, usize) = (20_000, 20);
/// How many of those may be in functions that are only perhaps hot.
const BUDGET_IN_DOUBT: usize = 1500;
/// How many ops inlining may add to a program, about.
const INLINING_BUDGET: usize = 12_000;

pub(super) struct Survey<'a> {
    pub program: &'a Program,
    pub level: Level,
    pub globals: Globals,
    pub classes: Classes,
    /// The functions that get fast copies.
    pub models: IndexMap<Symbol, Model>,
    /// How many ops may be inlined into a function, for each of its own.
    pub growth: f64,
    /// The files in which a value of unknown type may well be a bigint.
    pub bigint_files: FxHashSet<&'a str>,
    /// Whether it may make proxies, or accessors whose names are not known, other than in packages.
    pub has_hidden_accessors: bool,
    /// Whether it makes arrays of holes and does not fill them at once.
    pub has_holes: bool,
}

impl<'a> Survey<'a> {
    pub fn new(program: &'a Program, level: Level) -> Self {
        let globals = Globals::new(program);
        let classes = Classes::new(program, &globals);
        let prepare = |(function, heat): (&Function, Heat)| {
            let (mut prepared, runs_once) =
                (function.clone(), level < Level::O3 && globals.runs_once(&function.symbol));
            locals::hide_all_but_constant_parameters(&mut prepared);
            if level >= Level::O2 {
                callbacks::expand(&mut prepared, runs_once);
            }
            loop_entries::prepare(&mut prepared);
            (function.symbol.clone(), Model::new(prepared, runs_once, heat))
        };
        let models: IndexMap<_, _> =
            choose(program, heat_of_functions(program, &globals, &classes), level).map(prepare).collect();
        let mentions = |function: &Function, names: &[&str]| {
            let mut lookups =
                function.insts().filter(|inst| matches!(inst.opcode, Opcode::LookupName | Opcode::GetProperty));
            lookups.any(|inst| names.iter().any(|name| inst.text(0).is(name)))
        };
        let functions = || program.functions.values();
        let hiders = || functions().filter(|it| mentions(it, &["Proxy", "defineProperty", "defineProperties"]));
        Self {
            growth: INLINING_BUDGET as f64 / models.values().map(|model: &Model| model.size).sum::<usize>() as f64,
            bigint_files: bigint_files(program),
            has_hidden_accessors: hiders().any(|function| !function.file.contains("node_modules")),
            has_holes: functions().any(arrays::makes_holes),
            program,
            level,
            globals,
            classes,
            models,
        }
    }
}

/// The files that make bigints more than once in a great while, as a parser does for one kind of literal.
fn bigint_files(program: &Program) -> FxHashSet<&str> {
    const OPS_PER_MENTION: isize = 4000;
    let mut balances = FxHashMap::<&str, isize>::default();
    for function in program.functions.values() {
        let weigh = |inst: &Inst| match inst.opcode {
            Opcode::BigInt => OPS_PER_MENTION,
            Opcode::LookupName | Opcode::GetProperty if inst.text(0).is("BigInt") => OPS_PER_MENTION,
            _ => -1,
        };
        *balances.entry(&function.file).or_default() += function.insts().map(weigh).sum::<isize>();
    }
    balances.into_iter().filter_map(|(file, balance)| (balance > 0).then_some(file)).collect()
}

/// The hottest functions that the budget allows, in the program's order.
fn choose(program: &Program, heats: Vec<Heat>, level: Level) -> impl Iterator<Item = (&Function, Heat)> {
    let size = |function: &Function| function.insts().filter(|inst| !inst.opcode.is_for_debugger()).count();
    let sizes: Vec<_> = program.functions.values().map(size).collect();
    let mut chosen: Vec<_> = (0..sizes.len()).filter(|&it| sizes[it] <= LARGEST).collect();
    if level < Level::O3 {
        let mut left = BUDGET.0 + sizes.iter().sum::<usize>() / BUDGET.1;
        // In a program with no loop, nothing is in doubt.
        let mut left_in_doubt = if heats.iter().any(|heat| heat.total() > 0) { BUDGET_IN_DOUBT } else { 0 };
        let spend = |left: &mut usize, it: usize| left.checked_sub(sizes[it]).map(|rest| *left = rest).is_some();
        chosen.sort_by_key(|&it| (Reverse(heats[it].total()), sizes[it]));
        chosen.retain(|&it| {
            (heats[it].total() > 0 || (heats[it].is_in_doubt && spend(&mut left_in_doubt, it))) && spend(&mut left, it)
        });
        chosen.sort_unstable();
    }
    chosen.into_iter().map(move |it| (&program.functions[it], heats[it]))
}
