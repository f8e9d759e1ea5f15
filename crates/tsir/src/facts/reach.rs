//! What a program can reach: its functions and globals, and through those the built-ins, the parts of the runtime and
//! Node's modules. Every answer errs towards more.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use tsir_runtime::internal::abi::data::PARTS;
use tsir_runtime::internal::abi::text::Code;

use super::{Summaries, summaries_of};
use crate::data::{Position, Symbol, Text};
use crate::dialect::Opcode;
use crate::error::Location;
use crate::ir::prelude::OpExt;
use crate::packed::{Packed, Program};
use crate::summary::{Fate, Summary, ThisUse};

/// The functions that may run, and the globals that those read. A closure that only goes to a global which nothing reads
/// is never called. There is no answer if the program has an op of another dialect, which may name anything.
pub(super) fn reached<'a>(
    main: &'a Symbol,
    summaries: &'a Summaries,
) -> Option<(FxHashSet<&'a Symbol>, FxHashSet<&'a Symbol>)> {
    if summaries.values().any(|summary| summary.has(Opcode::Foreign)) {
        return None;
    }
    let mut functions = FxHashSet::default();
    let mut globals = FxHashSet::default();
    let mut pending = vec![main];
    // For each global that nothing has read yet, the functions that are kept there.
    let mut waiting = FxHashMap::<&Symbol, Vec<&Symbol>>::default();
    while let Some(function) = pending.pop() {
        let Some(summary) = summaries.get(function).filter(|_| functions.insert(function)) else { continue };
        for global in summary.symbols.read_globals() {
            globals.insert(global);
            pending.extend(waiting.remove(global).unwrap_or_default());
        }
        for (inner, fate) in &summary.symbols.closures {
            match fate {
                Fate::Stored(global) if !globals.contains(global) => waiting.entry(global).or_default().push(inner),
                _ => pending.push(inner),
            }
        }
    }
    Some((functions, globals))
}

/// What some programs that are linked together can reach outside themselves.
#[derive(Default)]
pub struct Reach {
    builtins: Builtins,
    /// Each with the function that has it.
    constant_texts: BTreeMap<Code, Location>,
    unknown_text: Option<Location>,
}

/// What code can get hold of among the built-ins.
#[derive(Default)]
pub struct Builtins {
    /// Each is a path of names from the global object or from one of Node's modules. Whatever can be reached from its end
    /// may be used, unless that end is a dot: then it has only to exist.
    pub paths: BTreeSet<String>,
    /// The paths that are called with more than one argument.
    pub called_with_several: BTreeSet<String>,
    /// The modules of Node's whose names it has as strings.
    pub module_names: BTreeSet<String>,
    /// Whether it may read a method whose name it does not spell.
    pub reads_any_method: bool,
    /// The most that any sloppy function does with its `this`.
    pub this: ThisUse,
    names: FxHashSet<Text>,
}

impl Builtins {
    /// Whether the code spells a name, as that of a property or a global, or as a string.
    pub fn spells(&self, name: &str) -> bool {
        self.names.contains(&name.into())
    }

    fn add(&mut self, summary: &Summary) {
        let uses = &summary.builtins;
        self.paths.extend(uses.paths.iter().cloned());
        self.called_with_several.extend(uses.called_with_several.iter().cloned());
        self.module_names.extend(uses.module_names.iter().cloned());
        self.names.extend(uses.names.iter().cloned());
        self.reads_any_method |= uses.reads_any_method;
        self.this = self.this.max(uses.this);
    }
}

impl Reach {
    /// Adds a program, as it is before [`lower`](crate::pipeline::lower).
    pub fn add(&mut self, program: &Program) {
        let summaries = summaries_of(program);
        // The passes give functions further ways to name each other.
        let reached = reached(&program.main, &summaries).filter(|_| program.history.is_empty());
        let is_reached = |function| reached.as_ref().is_none_or(|(functions, _)| functions.contains(function));
        for (symbol, function) in program.functions.iter().filter(|(symbol, _)| is_reached(*symbol)) {
            self.builtins.add(&summaries[symbol]);
            self.add_texts(function);
        }
    }

    fn add_texts(&mut self, function: &Packed) {
        let texts = &function.summary().builtins.texts;
        let header = function.header();
        let at = |position: Position| Location::new(header.file.clone(), position.line, position.column);
        self.constant_texts.extend(texts.constants.iter().map(|code| (code.clone(), at(header.provenance.start))));
        // Code that the compiler has made up has no place, so any other is a better answer.
        if let Some(op) = texts.first_unknown.filter(|_| self.unknown_text.as_ref().is_none_or(|it| it.line() == 0)) {
            self.unknown_text =
                Some(at(function.inspect(|ir, function| function.operations(ir)[op].origin(ir).position)));
        }
    }

    /// The texts that they may have compiled and that are known already, each with where its function is.
    pub fn constant_texts(&self) -> &BTreeMap<Code, Location> {
        &self.constant_texts
    }

    /// A place that may have any other text compiled, or a module loaded from disk.
    pub fn unknown_text(&self) -> Option<&Location> {
        self.unknown_text.as_ref()
    }

    /// What they can get hold of among the built-ins.
    pub fn builtins(&self) -> &Builtins {
        &self.builtins
    }

    /// The parts of the runtime that must be linked.
    pub fn parts(&self) -> Vec<&'static str> {
        // A string's `match` leads to regular expressions.
        let has = |name: &str| self.builtins.spells(name) || (name == "match" && self.builtins.reads_any_method);
        let has_any = |names: &str| names.split_whitespace().any(has);
        let is_needed = |(part, leads): &&(&str, &str)| {
            has(part) || has_any(leads) || (!leads.is_empty() && has_any("global globalThis"))
        };
        PARTS.iter().filter(is_needed).map(|(part, _)| *part).collect()
    }
}
