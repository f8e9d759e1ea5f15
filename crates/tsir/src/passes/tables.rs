//! Makes each large literal of constants one `low.table`, whose contents are data and not code.

use rustc_hash::FxHashMap;

use super::simplify::remove_unused;
use crate::analysis::{Globals, Loops};
use crate::code::Primitive;
use crate::code::{Function, Inst, Program, TableContents, TableStep, ValueId};
use crate::dialect::Opcode::*;

/// The fewest steps of a table in code that runs once.
const LEAST_ONCE: usize = 16;
/// Elsewhere a small literal is better made inline, or not at all.
const LEAST_OFTEN: usize = 128;

pub(super) fn gather(program: &mut Program) {
    let globals = Globals::new(program);
    for function in program.functions.values_mut() {
        if function.insts().any(|inst| matches!(inst.opcode, Array | Object)) {
            tabulate(function, globals.runs_once(&function.symbol));
        }
    }
}

fn tabulate(function: &mut Function, runs_once: bool) {
    let (loops, mut has_changed) = (runs_once.then(|| Loops::new(function)), false);
    let mut finder = Finder { uses: vec![0; function.values.len()], ..Finder::default() };
    function.insts().flat_map(Inst::uses).for_each(|value| finder.uses[value.index()] += 1);
    for block in function.block_ids() {
        let least = if loops.as_ref().is_some_and(|it| it.depth(block) == 0) { LEAST_ONCE } else { LEAST_OFTEN };
        let insts = &mut function[block].insts;
        insts.iter().enumerate().for_each(|(at, inst)| finder.see(at, inst));
        let mut is_kept = vec![true; insts.len()];
        // A literal is part of another only within a block, where each is made once for each time that the other is.
        for mut literal in std::mem::take(&mut finder.literals).into_values().filter(|it| it.steps.len() >= least) {
            literal.finish();
            literal.parts.iter().for_each(|&part| is_kept[part] = false);
            let (maker, attrs) = (&mut insts[literal.maker], TableContents(literal.steps).to_attrs());
            (*maker, has_changed) = (maker.replaced_by(Table, attrs, &[]), true);
        }
        let mut is_kept = is_kept.into_iter();
        insts.retain(|_| is_kept.next() == Some(true));
    }
    if has_changed {
        remove_unused(function);
    }
}

/// An array or object that holds only constants and others like it.
#[derive(Default)]
struct Literal {
    steps: Vec<TableStep>,
    /// For an array, whose last step is still to come.
    length: Option<u32>,
    /// The position of the op that gives it.
    maker: usize,
    /// Those of the other ops that build it.
    parts: Vec<usize>,
    /// Whether another op has used it, so that what is added later cannot be there from the start.
    is_seen: bool,
}

impl Literal {
    fn finish(&mut self) {
        self.steps.extend(self.length.take().map(TableStep::Array));
    }
}

#[derive(Default)]
struct Finder {
    /// For each value, how many uses it has, apart from the ops that have become part of it.
    uses: Vec<u32>,
    constants: FxHashMap<ValueId, TableStep>,
    /// Those of the block that are part of no other.
    literals: FxHashMap<ValueId, Literal>,
}

impl Finder {
    /// Whether the op that uses a value can have it as a part.
    fn is_data(&self, value: &ValueId) -> bool {
        self.constants.contains_key(value) || (self.uses[value.index()] == 1 && self.literals.contains_key(value))
    }

    fn absorb(&mut self, whole: &mut Literal, value: ValueId) {
        let Some(mut part) = self.literals.remove(&value) else {
            return whole.steps.push(self.constants[&value].clone());
        };
        part.finish();
        whole.steps.append(&mut part.steps);
        whole.parts.extend(part.parts.into_iter().chain([part.maker]));
    }

    fn see(&mut self, at: usize, inst: &Inst) {
        let constant = match inst.opcode {
            Empty => Some(TableStep::Hole),
            Predict => self.constants.get(&inst.operands[0]).cloned(),
            _ => Primitive::of(inst).map(TableStep::Constant),
        };
        if let Some(constant) = constant {
            self.constants.insert(inst.value(), constant);
        } else if matches!(inst.opcode, Array | Object | Predict) && inst.operands.iter().all(|it| self.is_data(it)) {
            self.begin(at, inst);
        } else if self.adds_data(inst) {
            self.add(at, inst);
        } else {
            inst.uses().for_each(|used| self.literals.get_mut(&used).into_iter().for_each(|it| it.is_seen = true));
        }
    }

    fn begin(&mut self, at: usize, inst: &Inst) {
        let mut literal = Literal { maker: at, ..Literal::default() };
        inst.operands.iter().for_each(|&operand| self.absorb(&mut literal, operand));
        match inst.opcode {
            Array => literal.length = Some(inst.operands.len() as u32),
            Object => {
                literal.steps.push(TableStep::Object((0..inst.attrs.len()).map(|it| inst.text(it).clone()).collect()))
            }
            _ => literal.is_seen = true,
        }
        self.literals.insert(inst.value(), literal);
    }

    fn adds_data(&self, inst: &Inst) -> bool {
        let [whole, others @ ..] = &inst.operands[..] else { return false };
        let Some(literal) = self.literals.get(whole).filter(|it| !it.is_seen) else { return false };
        let fits = match inst.opcode {
            Append => literal.length.is_some(),
            DefineProperty => literal.length.is_none(),
            DefineElement => literal.length.is_none() && self.constants.contains_key(&others[0]),
            _ => false,
        };
        fits && !inst.caught && self.uses[inst.value().index()] == 0 && others.iter().all(|it| self.is_data(it))
    }

    fn add(&mut self, at: usize, inst: &Inst) {
        let whole = inst.operands[0];
        let Some(mut literal) = self.literals.remove(&whole) else { return };
        if inst.opcode == DefineProperty {
            literal.steps.push(TableStep::Constant(Primitive::String(inst.text(0).clone())));
        }
        inst.operands[1..].iter().for_each(|&operand| self.absorb(&mut literal, operand));
        match &mut literal.length {
            Some(length) => *length += 1,
            None => literal.steps.push(TableStep::Define),
        }
        literal.parts.push(at);
        self.uses[whole.index()] -= 1;
        self.literals.insert(whole, literal);
    }
}
