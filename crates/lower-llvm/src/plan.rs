//! What the units of a program must agree on.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::abi::data::PARTS;
use tsir::internal::{
    Attr, BlockId, Function, GENERIC, Inst, Opcode, Program, SourceText, Symbol, TableContents, TableStep, Text,
    deepest_loop, may_read_any_method,
};

use crate::options::{Options, Startup};

/// LLVM's full effort on this many ops takes about three seconds.
const SMALL_PROGRAM: usize = 10_000;

/// How a function is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// It has only its generic entry.
    Plain,
    /// It also has a direct entry, and may leave.
    Fast,
    /// It is entered only by leaving, and keeps every value in its frame.
    Generic,
}

impl Form {
    pub fn of(function: &Function) -> Self {
        match function[BlockId::ENTRY].terminator().opcode {
            Opcode::Enter => Self::Fast,
            _ if function.symbol.as_str().rsplit_once('%').is_some_and(|(_, role)| role == GENERIC) => Self::Generic,
            _ => Self::Plain,
        }
    }
}

/// How hard LLVM works on a function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Effort {
    None,
    /// Tidying and good registers. The rest would take twice as long again, and gain little between calls.
    Light,
    Full,
}

impl Effort {
    pub const ALL: [Self; 3] = [Self::Full, Self::Light, Self::None];

    /// The most that a function can bear. Each further level of loops whose counters depend on each other takes LLVM's
    /// analysis of them nearly twice as long, in its passes and again in choosing addresses.
    pub fn most_for(function: &Function) -> Self {
        match if Form::of(function) == Form::Fast { deepest_loop(function) } else { 0 } {
            ..=10 => Self::Full,
            11..=16 => Self::Light,
            _ => Self::None,
        }
    }
}

impl Plan<'_> {
    pub fn effort(&self, function: &Function) -> Effort {
        /// A function that has fewer ops than this for each generic one is mostly calls.
        const OPS_PER_GENERIC: usize = 12;
        let warm = || {
            function.blocks.iter().flat_map(|block| block.insts.iter().take_while(|inst| inst.opcode != Opcode::Cold))
        };
        let generic = warm().filter(|inst| !inst.opcode.is_low() && inst.opcode.may_throw()).count();
        let has_loop = function.block_ids().any(|block| function[block].successors().any(|next| next <= block));
        let worthwhile = match Form::of(function) {
            Form::Fast if self.is_small || (has_loop && generic * OPS_PER_GENERIC <= warm().count()) => Effort::Full,
            Form::Fast => Effort::Light,
            Form::Plain | Form::Generic => Effort::None,
        };
        worthwhile.min(Effort::most_for(function))
    }
}

/// A place where a generic copy can start.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Point {
    pub block: BlockId,
    pub index: usize,
    /// Whether the op there has been run, as an inlined call, and its result is given.
    pub has_run: bool,
}

impl Point {
    pub fn of(checkpoint: &Inst, has_run: bool) -> Self {
        Self { block: BlockId(checkpoint.integer(1) as u32), index: checkpoint.integer(2) as usize, has_run }
    }

    /// What an exit calls it, whichever other points there are.
    pub fn number(self) -> u64 {
        u64::from(self.block.0) << 16 | (self.index as u64) << 1 | u64::from(self.has_run)
    }
}

/// A layout's mask of number claims, its position, and its keys.
pub(crate) fn layout_of(inst: &Inst) -> Option<Vec<Attr>> {
    match inst.opcode {
        Opcode::CheckLayout => Some(inst.attrs.to_vec()),
        Opcode::NewObject | Opcode::ExtendObject => Some(inst.attrs[2..].to_vec()),
        Opcode::Object => Some(literal_layout(inst.attrs.iter().cloned())),
        _ => None,
    }
}

pub(crate) fn literal_layout(keys: impl Iterator<Item = Attr>) -> Vec<Attr> {
    [Attr::Integer(0), Attr::Integer(0)].into_iter().chain(keys).collect()
}

/// Those of the objects in a `low.table`.
fn table_layouts(inst: &Inst) -> impl Iterator<Item = Vec<Attr>> {
    let contents = (inst.opcode == Opcode::Table).then(|| TableContents::of(inst)).flatten();
    contents.into_iter().flat_map(|it| it.0).filter_map(|step| match step {
        TableStep::Object(keys) => Some(literal_layout(keys.into_iter().map(Attr::Text))),
        _ => None,
    })
}

/// The parts of the runtime that a program names, or may reach in another way.
fn parts_of(program: &Program) -> IndexSet<&'static str> {
    let mut names = FxHashSet::default();
    // A string's `match` leads to regular expressions.
    names.extend(program.functions.values().any(may_read_any_method).then(|| "match".into()));
    for inst in program.functions.values().flat_map(Function::insts) {
        match inst.opcode {
            Opcode::CheckBuiltin => _ = names.insert(inst.text(1).clone()),
            Opcode::Intrinsic => names.extend(inst.text(0).to_string().split('.').map(Text::from)),
            Opcode::SloppyThis | Opcode::Expose => _ = names.insert("globalThis".into()),
            Opcode::CallC | Opcode::CallBoundC => _ = names.insert("Native".into()),
            Opcode::RegExp => _ = names.insert("RegExp".into()),
            Opcode::Call | Opcode::Construct => {}
            _ => names.extend(
                inst.attrs
                    .iter()
                    .filter_map(|attr| if let Attr::Text(text) = attr { Some(text.clone()) } else { None }),
            ),
        }
    }
    let mentions = |list: &str| list.split_whitespace().any(|name| names.contains(&name.into()));
    let is_needed = |(part, leads): &&(&str, &str)| {
        mentions(part) || mentions(leads) || (!leads.is_empty() && mentions("global globalThis"))
    };
    PARTS.iter().filter(is_needed).map(|(part, _)| *part).collect()
}

pub(crate) struct Plan<'a> {
    pub program: &'a Program,
    pub options: Options,
    pub startup: &'a Startup,
    pub sources: Vec<SourceText>,
    /// LLVM's name for the processor, and its further features.
    pub processor: [String; 2],
    pub layouts: IndexSet<Vec<Attr>>,
    /// The parts of the runtime that must be linked.
    pub parts: IndexSet<&'static str>,
    /// For each generic copy that anything leaves for.
    pub points: FxHashMap<Symbol, BTreeSet<Point>>,
    /// The fast copies that anything calls directly.
    pub called: FxHashSet<&'a Symbol>,
    /// Whether there is so little fast code that all of it can have the full effort.
    is_small: bool,
}

impl<'a> Plan<'a> {
    pub fn new(program: &'a Program, options: Options, startup: &'a Startup) -> Result<Self, String> {
        let mut points = FxHashMap::<Symbol, BTreeSet<Point>>::default();
        for function in program.functions.values().filter(|function| Form::of(function) == Form::Fast) {
            let definitions = function.definitions();
            for user in function.insts() {
                let used = user.operands.iter().filter_map(|operand| definitions[operand.index()]);
                for checkpoint in used.filter(|used| used.opcode == Opcode::Checkpoint) {
                    points
                        .entry(checkpoint.symbol(0).clone())
                        .or_default()
                        .insert(Point::of(checkpoint, user.opcode == Opcode::Checkpoint));
                }
            }
        }
        let insts = || program.functions.values().flat_map(Function::insts);
        let fast = program.functions.values().filter(|function| Form::of(function) == Form::Fast);
        Ok(Self {
            is_small: fast.flat_map(Function::insts).count() <= SMALL_PROGRAM,
            program,
            processor: crate::target::prepare(options.processor)?,
            options,
            startup,
            sources: crate::carried::sources_of(program),
            layouts: insts().filter_map(layout_of).chain(insts().flat_map(table_layouts)).collect(),
            parts: parts_of(program),
            points,
            called: insts().filter(|inst| inst.opcode == Opcode::CallDirect).map(|inst| inst.symbol(0)).collect(),
        })
    }

    /// The functions that need code.
    pub fn functions(&self) -> impl Iterator<Item = &'a Function> {
        let is_needed =
            |function: &&Function| Form::of(function) != Form::Generic || self.points.contains_key(&function.symbol);
        self.program.functions.values().filter(is_needed)
    }
}
