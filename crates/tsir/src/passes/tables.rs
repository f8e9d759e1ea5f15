//! Makes each large literal of constants one `low.table`, whose contents are data and not code.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tsir_runtime::internal::abi::Requirement;

use super::simplify::remove_unused;
use crate::analysis::Loops;
use crate::data::{Primitive, TableContents, TableStep};
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::facts::Inquiry;
use crate::ir::prelude::*;

/// The fewest steps of a table in code that runs once.
const LEAST_ONCE: usize = 16;
/// Elsewhere a small literal is better made inline, or not at all.
const LEAST_OFTEN: usize = 128;

pub(super) fn gather(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    if !function.operations(ir).iter().any(|op| matches!(op.opcode(ir), Opcode::Array | Opcode::Object)) {
        return;
    }
    let loops = facts.runs_once(&function.symbol(ir)).then(|| Loops::new(ir, function));
    let mut has_changed = false;
    for block in function.blocks(ir) {
        let least = if loops.as_ref().is_some_and(|it| it.depth(block) == 0) { LEAST_ONCE } else { LEAST_OFTEN };
        // A literal is part of another only within a block, where each is made once for each time that the other is.
        let mut finder = Finder { ir, literals: IndexMap::default(), additions: FxHashMap::default() };
        block.ops(ir).into_iter().for_each(|op| finder.see(op));
        for mut literal in finder.literals.into_values().filter(|it| it.steps.len() >= least) {
            literal.finish();
            let (steps, strings) = TableContents(literal.steps).spell();
            ir.rewrite(literal.maker, Table { steps, strings });
            ir.discard_all(&literal.parts);
            has_changed = true;
        }
    }
    if has_changed {
        remove_unused(ir, function);
    }
}

/// An array or object that holds only constants and others like it.
struct Literal {
    steps: Vec<TableStep>,
    /// For an array, whose last step is still to come.
    length: Option<u32>,
    /// The op that gives it.
    maker: OpRef,
    /// The other ops that build it.
    parts: Vec<OpRef>,
    /// Whether another op has used it, so that what is added later cannot be there from the start.
    is_seen: bool,
}

impl Literal {
    fn finish(&mut self) {
        self.steps.extend(self.length.take().map(TableStep::Array));
    }
}

struct Finder<'m> {
    ir: &'m Module,
    /// Those of the block that are part of no other.
    literals: IndexMap<Value, Literal, FxBuildHasher>,
    /// For a literal, how many of its uses are by ops that have become part of it.
    additions: FxHashMap<Value, usize>,
}

impl Finder<'_> {
    fn constant(&self, value: Value) -> Option<TableStep> {
        let op = value.underlying(self.ir).defining_op().filter(|op| op.opcode(self.ir).is_constant())?;
        match op.view(self.ir) {
            Empty {} => Some(TableStep::Hole),
            view => view.as_constant().map(TableStep::Constant),
        }
    }

    /// Whether the op that uses a value can have it as a part.
    fn is_data(&self, value: Value) -> bool {
        let other_uses = || value.num_uses(self.ir) - self.additions.get(&value).unwrap_or(&0);
        self.constant(value).is_some() || (self.literals.contains_key(&value) && other_uses() == 1)
    }

    fn absorb(&mut self, whole: &mut Literal, value: Value) {
        let Some(mut part) = self.literals.swap_remove(&value) else { return whole.steps.extend(self.constant(value)) };
        part.finish();
        whole.steps.append(&mut part.steps);
        whole.parts.extend(part.parts.into_iter().chain([part.maker]));
    }

    fn see(&mut self, op: OpRef) {
        if self.literals.is_empty() && !matches!(op.opcode(self.ir), Opcode::Array | Opcode::Object) {
            return;
        }
        let all_data = |values: &[Value]| values.iter().all(|&value| self.is_data(value));
        match op.view(self.ir) {
            Array { elements } if all_data(&elements) => self.begin(op, &elements).length = Some(elements.len() as u32),
            Object { keys, values } if all_data(&values) => self.begin(op, &values).steps.push(TableStep::Object(keys)),
            Predict { value } if self.literals.contains_key(&value) && self.is_data(value) => {
                self.begin(op, &[value]).is_seen = true
            }
            // What is checked here is known of an array that nothing else has seen.
            Require { requirement, value }
                if requirement == Requirement::PlainArray as i64
                    && let Some(literal) = self.literals.get_mut(&value)
                    && literal.length.is_some()
                    && !literal.is_seen =>
            {
                literal.parts.push(op);
                *self.additions.entry(value).or_default() += 1;
            }
            view if let Some((whole, key, value)) = self.addition(op, &view) => self.add(op, whole, key, value),
            _ => {
                for used in op.used_values(self.ir) {
                    self.literals.entry(used).and_modify(|literal| literal.is_seen = true);
                }
            }
        }
    }

    fn begin(&mut self, maker: OpRef, contents: &[Value]) -> &mut Literal {
        let mut literal = Literal { steps: Vec::new(), length: None, maker, parts: Vec::new(), is_seen: false };
        contents.iter().for_each(|&value| self.absorb(&mut literal, value));
        self.literals.entry(maker.result(self.ir)).or_insert(literal)
    }

    /// The literal that an op adds data to, the key if that is an object, and the value.
    fn addition(&self, op: OpRef, view: &View) -> Option<(Value, Option<TableStep>, Value)> {
        let (whole, key, value) = match view {
            Append { array, value } => (*array, None, *value),
            DefineProperty { name, object, value } => {
                (*object, Some(TableStep::Constant(Primitive::String(name.clone()))), *value)
            }
            DefineElement { object, key, value } => (*object, Some(self.constant(*key)?), *value),
            _ => return None,
        };
        let literal = self.literals.get(&whole).filter(|it| !it.is_seen && it.length.is_some() == key.is_none());
        (literal.is_some() && value != whole && !op.result(self.ir).is_used(self.ir) && self.is_data(value))
            .then_some((whole, key, value))
    }

    fn add(&mut self, op: OpRef, whole: Value, key: Option<TableStep>, value: Value) {
        let Some(mut literal) = self.literals.swap_remove(&whole) else { return };
        literal.steps.extend(key);
        self.absorb(&mut literal, value);
        match &mut literal.length {
            Some(length) => *length += 1,
            None => literal.steps.push(TableStep::Define),
        }
        literal.parts.push(op);
        *self.additions.entry(whole).or_default() += 1;
        self.literals.insert(whole, literal);
    }
}
