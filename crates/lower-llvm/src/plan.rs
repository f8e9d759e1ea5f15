//! What the units of a program must agree on.

use indexmap::{IndexMap, IndexSet};
use tsir::internal::abi::data::PARTS;
use tsir::internal::{Attr, BlockId, Function, GENERIC, Inst, Opcode, Program, Symbol};

use crate::target::Options;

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

/// A place where a generic copy can start.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
}

/// A layout's mask of number claims, its position, and its keys.
pub(crate) fn layout_of(inst: &Inst) -> Option<Vec<Attr>> {
    match inst.opcode {
        Opcode::CheckLayout => Some(inst.attrs.to_vec()),
        Opcode::NewObject | Opcode::ExtendObject => Some(inst.attrs[2..].to_vec()),
        Opcode::Object => Some([&[Attr::Integer(0), Attr::Integer(0)], &inst.attrs[..]].concat()),
        _ => None,
    }
}

fn part_of(inst: &Inst) -> Option<&'static str> {
    PARTS.iter().copied().find(|name| inst.opcode == Opcode::Intrinsic && inst.text(0).is(name))
}

pub(crate) struct Plan<'a> {
    pub program: &'a Program,
    pub options: Options,
    pub layouts: IndexSet<Vec<Attr>>,
    /// The parts of the runtime that must be linked.
    pub parts: IndexSet<&'static str>,
    /// For each generic copy that anything leaves for.
    pub points: IndexMap<Symbol, IndexSet<Point>>,
}

impl<'a> Plan<'a> {
    pub fn new(program: &'a Program, options: Options) -> Self {
        let mut points = IndexMap::<Symbol, IndexSet<Point>>::new();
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
        Self {
            program,
            options,
            layouts: program.functions.values().flat_map(Function::insts).filter_map(layout_of).collect(),
            parts: program.functions.values().flat_map(Function::insts).filter_map(part_of).collect(),
            points,
        }
    }
}
