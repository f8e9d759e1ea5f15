//! What the rest of the program needs to know of one function.
//!
//! No pass looks into another function. Each function is summarised on its own, [`crate::facts`] about the whole program
//! are worked out from the summaries, and a pass asks those. A summary is plain data with no positions, and it is cached
//! with its function.

mod builtins;
mod captures;
mod classes;
mod codegen;
mod construction;
mod exposure;
mod flow;
mod heat;
mod hints;
mod outline;
mod results;
mod symbols;
mod texts;

use std::cell::OnceCell;
use std::sync::Arc;

pub(crate) use builtins::BuiltinUses;
pub use builtins::{COMMON_JS, MAYBE_GLOBAL, ThisUse};
pub(crate) use captures::SharedVariable;
pub(crate) use classes::{ClassSummary, MemberKind};
pub use codegen::{Codegen, Form, ResumePoint};
pub(crate) use construction::{Construction, ConstructionOps, Step};
pub(crate) use exposure::{Exposure, Holder};
pub(crate) use flow::{Flow, NOTHING, Shared, Transfer, UNKNOWN, places_of_values};
pub(crate) use heat::Use;
pub(crate) use hints::Hints;
pub(crate) use outline::{Outline, Wish};
use serde::{Deserialize, Serialize};
pub(crate) use symbols::{Fate, Formula, FunctionRef, SymbolUses};

use crate::analysis::{Loops, Numbers};
use crate::data::{Signature, Symbol};
use crate::dialect::{Opcode, View};
use crate::ir::Declarations;
use crate::ir::prelude::*;
use crate::passes;

/// Which of a summary's costlier parts are wanted. The others are left empty.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Parts {
    /// Those that are read off the ops as the front end makes them.
    source: bool,
    /// Those that predictions come from.
    behavior: bool,
    outline: bool,
}

impl Parts {
    pub const NONE: Self = Self { source: false, behavior: false, outline: false };
    pub const SOURCE: Self = Self { source: true, ..Self::NONE };
    pub const BEHAVIOR: Self = Self { behavior: true, ..Self::NONE };
    pub const OUTLINE: Self = Self { outline: true, ..Self::NONE };

    /// What may yet be asked of a program that has been through some passes.
    pub fn after(declarations: &Declarations) -> Self {
        let behavior = declarations.has_run(passes::CONVERT_CLOSURES) && !declarations.has_run(passes::SPECIALIZE);
        Self { behavior, ..Self::SOURCE }
    }
}

/// What the rest of the program needs to know of one function.
#[derive(Debug, Serialize, Deserialize)]
pub struct Summary {
    pub(crate) file: Arc<str>,
    pub(crate) signature: Signature,
    /// The rows that it has ops of, in order.
    opcodes: Vec<Opcode>,
    /// How many ops it has, but for those that only carry notes.
    pub size: usize,
    pub(crate) symbols: SymbolUses,
    /// What the code generator needs before it starts.
    pub codegen: Codegen,

    pub(crate) shared_variables: Vec<SharedVariable>,
    pub(crate) builtins: BuiltinUses,
    pub(crate) exposure: Exposure,

    pub(crate) flow: Flow,
    pub(crate) classes: ClassSummary,
    pub(crate) construction: Option<Construction>,
    /// Each with the number of loops around it.
    pub(crate) uses: Vec<(Use, u32)>,
    pub(crate) hints: Hints,

    pub(crate) outline: Option<Outline>,
}

impl Summary {
    pub(crate) fn new(ir: &Module, function: FunctionOp, parts: Parts) -> Self {
        let scan = &Scan::new(ir, function);
        let header = function.header(ir);
        let mut opcodes: Vec<_> = scan.ops.iter().map(|(op, _)| op.opcode(ir)).collect();
        let size = opcodes.iter().filter(|it| !it.is_for_debugger() && **it != Opcode::ExpectFunction).count();
        opcodes.sort_unstable();
        opcodes.dedup();
        opcodes.shrink_to_fit();
        fn part<T: Default>(is_wanted: bool, scan: &Scan, summarize: fn(&Scan) -> T) -> T {
            if is_wanted { summarize(scan) } else { T::default() }
        }
        Self {
            file: header.file.clone(),
            signature: header.signature.clone(),
            opcodes,
            size,
            symbols: symbols::summarize(scan),
            codegen: codegen::summarize(scan),
            shared_variables: part(parts.source, scan, captures::summarize),
            builtins: part(parts.source, scan, builtins::summarize),
            exposure: part(parts.source, scan, exposure::summarize),
            flow: part(parts.behavior, scan, flow::summarize),
            classes: part(parts.behavior, scan, classes::summarize),
            construction: part(parts.behavior, scan, construction::summarize),
            uses: part(parts.behavior, scan, heat::summarize),
            hints: part(parts.behavior, scan, hints::summarize),
            outline: part(parts.outline, scan, outline::summarize),
        }
    }

    /// The rows that it has ops of.
    pub fn opcodes(&self) -> &[Opcode] {
        &self.opcodes
    }

    /// Whether it has an op of this row.
    pub fn has(&self, opcode: Opcode) -> bool {
        self.opcodes.binary_search(&opcode).is_ok()
    }

    /// Whether it names a built-in by this path.
    pub fn names_builtin(&self, path: &str) -> bool {
        self.builtins.paths.contains(&format!("{path}."))
    }

    /// The functions that it makes closures of.
    pub fn closures(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.closures.iter().map(|(function, _)| function)
    }

    /// The module-level variables that it uses in any way. Some may come twice.
    pub fn globals(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.globals()
    }
}

/// A function while it is summarised, with what several parts need.
struct Scan<'m> {
    ir: &'m Module,
    function: FunctionOp,
    ops: Vec<(OpRef, View)>,
    loops: OnceCell<Loops>,
    numbers: OnceCell<Numbers>,
    /// The position of each op among `ops`.
    positions: OnceCell<rustc_hash::FxHashMap<OpRef, usize>>,
}

impl<'m> Scan<'m> {
    fn new(ir: &'m Module, function: FunctionOp) -> Self {
        let ops = function.operations(ir).into_iter().map(|op| (op, op.view(ir))).collect();
        Self { ir, function, ops, loops: OnceCell::new(), numbers: OnceCell::new(), positions: OnceCell::new() }
    }

    fn views(&self) -> impl Iterator<Item = &View> {
        self.ops.iter().map(|(_, view)| view)
    }

    fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(self.ir, self.function))
    }

    fn is_number(&self, value: Value) -> bool {
        self.numbers.get_or_init(|| Numbers::numeric_only(self.ir, self.function)).is_number(value)
    }

    /// Whether one op has run whenever another does.
    fn precedes(&self, first: OpRef, second: OpRef) -> bool {
        if first.block(self.ir) != second.block(self.ir) {
            return self.loops().dominators().dominates(first.block(self.ir), second.block(self.ir));
        }
        let positions = self.positions.get_or_init(|| self.ops.iter().map(|(op, _)| *op).zip(0..).collect());
        positions.get(&first) < positions.get(&second)
    }

    /// How many loops are around an op. The region of another dialect's op may be a loop.
    fn depth(&self, op: OpRef) -> u32 {
        let block = op.block(self.ir);
        if self.loops().cfg().is_reachable(block) { self.loops().depth(block) } else { 1 }
    }
}
