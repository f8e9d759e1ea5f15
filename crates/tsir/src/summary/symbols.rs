//! How a function uses other functions and module-level variables.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::Scan;
use crate::data::{Primitive, Symbol};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

/// What becomes of a closure.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Fate {
    /// It is only stored in this global.
    Stored(Symbol),
    /// It is only called, and at most once for each call of the function that makes it.
    CalledOnce,
    Other,
}

/// How a value comes from constants and other globals.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Formula {
    Constant(Primitive),
    Closure(Symbol),
    Global(Symbol),
    Operator(Opcode, Vec<Formula>),
    /// The second if the first is truthy, and else the third.
    Choice(std::boxed::Box<[Formula; 3]>),
    Unknown,
}

/// A value that is certainly a closure of one function, or is what a global holds, which may be such a closure.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum FunctionRef {
    Closure(Symbol),
    Global(Symbol),
}

impl FunctionRef {
    pub fn of(ir: &Module, mut source: Value) -> Option<Self> {
        loop {
            match source.definition(ir)? {
                Closure { function, .. } | MakeClosure { function, .. } => return Some(Self::Closure(function)),
                LoadGlobal { global } => return Some(Self::Global(global)),
                Predict { value } | CheckInitialized { value, .. } | ExpectFunction { value, .. } => source = value,
                _ => return None,
            }
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct GlobalStore {
    pub global: Symbol,
    pub is_in_loop: bool,
    pub value: Formula,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SymbolUses {
    /// One for each op that makes one.
    pub closures: Vec<(Symbol, Fate)>,
    pub loads: Vec<Symbol>,
    pub stores: Vec<GlobalStore>,
    /// The globals that it offers to other programs, each with whether those may store there.
    pub offers: Vec<(Symbol, bool)>,
    /// Whether it lets anything get hold of its own function object.
    pub uses_callee: bool,
}

impl SymbolUses {
    pub fn globals(&self) -> impl Iterator<Item = &Symbol> {
        self.read_globals().chain(self.stores.iter().map(|store| &store.global))
    }

    pub fn read_globals(&self) -> impl Iterator<Item = &Symbol> {
        self.loads.iter().chain(self.offers.iter().map(|(global, _)| global))
    }
}

pub(super) fn summarize(scan: &Scan) -> SymbolUses {
    let ir = scan.ir;
    let mut uses = SymbolUses::default();
    let mut loads = IndexSet::new();
    for (op, view) in &scan.ops {
        match view {
            Closure { function, .. } | MakeClosure { function, .. } => {
                uses.closures.push((function.clone(), fate(scan, op.result(ir))))
            }
            LoadGlobal { global } => _ = loads.insert(global),
            StoreGlobal { global, value } => {
                let value = Formulator { scan, terms_left: MOST_TERMS }.formula(*value);
                uses.stores.push(GlobalStore { global: global.clone(), is_in_loop: scan.depth(*op) > 0, value });
            }
            OfferGlobal { global, is_writable } => uses.offers.push((global.clone(), *is_writable != 0)),
            _ => {}
        }
    }
    uses.loads = loads.into_iter().cloned().collect();
    uses.uses_callee = scan.function.callee(ir).users(ir).iter().any(|user| !user.is(ir, Opcode::Launch));
    uses
}

fn fate(scan: &Scan, closure: Value) -> Fate {
    let ir = scan.ir;
    let [user] = closure.users(ir)[..] else { return Fate::Other };
    // The runtime's loader calls the function that is the second argument of its `define` at most once.
    let is_define =
        |callee: Value| matches!(callee.definition(ir), Some(Intrinsic { path }) if path.is("Modules.define"));
    match user.view(ir) {
        StoreGlobal { global, .. } => Fate::Stored(global),
        Call { callee, arguments, .. }
            if (callee == closure || (is_define(callee) && arguments.get(1) == Some(&closure)))
                && scan.depth(user) == 0 =>
        {
            Fate::CalledOnce
        }
        _ => Fate::Other,
    }
}

/// A value that takes more terms than this is unknown.
const MOST_TERMS: usize = 64;

struct Formulator<'a> {
    scan: &'a Scan<'a>,
    terms_left: usize,
}

impl Formulator<'_> {
    fn formula(&mut self, value: Value) -> Formula {
        self.known(value).unwrap_or(Formula::Unknown)
    }

    fn known(&mut self, source: Value) -> Option<Formula> {
        let ir = self.scan.ir;
        self.terms_left = self.terms_left.checked_sub(1)?;
        let Some(op) = source.defining_op() else { return self.choice(source) };
        match op.view(ir) {
            Closure { function, .. } | MakeClosure { function, .. } => Some(Formula::Closure(function)),
            LoadGlobal { global } => Some(Formula::Global(global)),
            Predict { value } | CheckInitialized { value, .. } => self.known(value),
            Foreign => None,
            view if let Some(constant) = view.as_constant() => Some(Formula::Constant(constant)),
            _ if op.with_attrs(ir, <[_]>::is_empty) && !op.operands(ir).is_empty() => {
                let operands = op.operands(ir).into_iter().map(|operand| self.known(operand));
                Some(Formula::Operator(op.opcode(ir), operands.collect::<Option<_>>()?))
            }
            _ => None,
        }
    }

    /// A block's parameter, if it is where the two sides of one branch meet, as for `?:` and `||`.
    fn choice(&mut self, parameter: Value) -> Option<Formula> {
        let ir = self.scan.ir;
        let dominators = self.scan.loops().dominators();
        let join = parameter.home(ir);
        let branch = dominators.parent(join)?.terminator(ir);
        let (Branch { condition }, edges @ [_, _]) = (branch.view(ir), &join.incoming(ir)[..]) else { return None };
        let given_on = |side: usize| {
            let first = branch.targets(ir)[side].block;
            let is_on_side = |edge: &&crate::ir::edges::Edge| match first == join {
                true => edge.terminator == branch && edge.position == side,
                false => {
                    dominators.cfg().predecessors(first).len() == 1 && dominators.dominates(first, edge.source(ir))
                }
            };
            edges.iter().find(is_on_side).map(|edge| edge.argument(ir, parameter.find_index(ir)))
        };
        let sides = [given_on(0)?, given_on(1)?];
        let condition = self.known(condition)?;
        let [then, otherwise] = sides.map(|side| self.formula(side));
        Some(Formula::Choice([condition, then, otherwise].into()))
    }
}
