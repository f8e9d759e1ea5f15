//! Evaluates the operators whose operands are constants, and takes the branches that those decide.
//!
//! A global that one op stores, with a constant, holds that or is still `empty`. So a `const` is known in every module,
//! while the check that it has been initialised stays.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use tsir_runtime::internal::semantics::Arithmetic;

use super::simplify::simplify;
use crate::code::Primitive;
use crate::code::{BlockId, Function, Inst, Program, Symbol, Text, ValueId};
use crate::dialect::Opcode::{self, *};

/// A longer string is left to the runtime, so that a few lines cannot make an enormous program.
const LONGEST_STRING: usize = 1024;

pub(super) fn fold(program: &mut Program) {
    let mut stores = FxHashMap::<Symbol, u32>::default();
    // Another program may store to a global that it is offered.
    let writes = |inst: &&Inst| inst.opcode == StoreGlobal || (inst.opcode == OfferGlobal && inst.integer(1) != 0);
    for store in program.functions.values().flat_map(Function::insts).filter(writes) {
        *stores.entry(store.symbol(0).clone()).or_default() += 1;
    }
    let is_final = |inst: &Inst| inst.opcode == StoreGlobal && stores[inst.symbol(0)] == 1;
    // Modules are in the order in which they run, so each finds the constants of those that it imports.
    let (modules, others): (Vec<_>, Vec<_>) = program.functions.values_mut().partition(|it| it.insts().any(is_final));
    let mut globals = FxHashMap::default();
    for function in modules.into_iter().chain(others) {
        function.order_blocks();
        let known = vec![None; function.values.len()];
        if (Folder { globals: &mut globals, is_final: &is_final, known, has_changed: false }).run(function) {
            simplify(function);
        }
    }
}

#[derive(Clone)]
struct Known {
    value: Primitive,
    /// The global that it was loaded from, if it may be `empty` instead. No operator is given that.
    unchecked: Option<Symbol>,
}

/// Lasts for one function.
struct Folder<'a> {
    globals: &'a mut FxHashMap<Symbol, Primitive>,
    is_final: &'a dyn Fn(&Inst) -> bool,
    known: Vec<Option<Known>>,
    has_changed: bool,
}

impl Folder<'_> {
    /// Says whether it has changed anything.
    fn run(mut self, function: &mut Function) -> bool {
        // For each block, the arguments of the edges that may be taken to it. Nothing is known of a loop's.
        let mut arrivals: Vec<Vec<Vec<ValueId>>> = vec![Vec::new(); function.blocks.len()];
        for (block, predecessors) in function.block_ids().zip(function.predecessors()) {
            if block != BlockId::ENTRY && predecessors.iter().all(|&from| from < block) {
                let Some((first, others)) = arrivals[block.index()].split_first() else { continue };
                for (at, parameter) in function[block].parameters.iter().enumerate() {
                    let agrees = |it: &Primitive| {
                        others.iter().all(|edge| self.certain(edge[at]).is_some_and(|other| same(it, other)))
                    };
                    let value = self.certain(first[at]).filter(|it| agrees(it)).cloned();
                    self.known[parameter.index()] = value.map(|value| Known { value, unchecked: None });
                }
            }
            let mut initialized = FxHashSet::default();
            function[block].insts.iter_mut().for_each(|inst| self.inst(inst, &mut initialized));
            for target in &function[block].terminator().targets {
                arrivals[target.block.index()].push(target.arguments.clone());
            }
        }
        self.has_changed
    }

    fn certain(&self, value: ValueId) -> Option<&Primitive> {
        self.known[value.index()].as_ref().filter(|known| known.unchecked.is_none()).map(|known| &known.value)
    }

    /// `initialized` are the constant globals that this block has stored or checked.
    fn inst(&mut self, inst: &mut Inst, initialized: &mut FxHashSet<Symbol>) {
        let first = inst.operands.first().and_then(|operand| self.known[operand.index()].clone());
        let known = match (inst.opcode, first) {
            _ if let Some(value) = Primitive::of(inst) => Known { value, unchecked: None },
            (LoadGlobal, _) if let Some(value) = self.globals.get(inst.symbol(0)).cloned() => {
                if initialized.contains(inst.symbol(0)) {
                    self.replace(inst, value)
                } else {
                    Known { value, unchecked: Some(inst.symbol(0).clone()) }
                }
            }
            (StoreGlobal, Some(Known { value, unchecked: None })) if (self.is_final)(inst) => {
                initialized.insert(inst.symbol(0).clone());
                self.globals.insert(inst.symbol(0).clone(), value);
                return;
            }
            (Predict, Some(known)) => known,
            (CheckInitialized, Some(Known { value, unchecked })) => {
                initialized.extend(unchecked.filter(|_| !inst.caught));
                Known { value, unchecked: None }
            }
            (Branch, Some(Known { value, .. })) => {
                *inst = Inst::jump(inst.targets.swap_remove(usize::from(!value.is_truthy())));
                self.has_changed = true;
                return;
            }
            (_, Some(_)) => {
                let operands = inst.operands.iter().map(|operand| Some(&self.known[operand.index()].as_ref()?.value));
                let Some(value) = operands.collect::<Option<Vec<_>>>().and_then(|it| evaluate(inst, &it)) else {
                    return;
                };
                self.replace(inst, value)
            }
            (_, None) => return,
        };
        self.known[inst.value().index()] = Some(known);
    }

    fn replace(&mut self, inst: &mut Inst, value: Primitive) -> Known {
        let (opcode, attr) = value.op();
        (*inst, self.has_changed) = (Inst { caught: false, ..inst.replaced_by(opcode, attr, &[]) }, true);
        Known { value, unchecked: None }
    }
}

/// Unlike `===`, it tells the zeros apart.
fn same(left: &Primitive, right: &Primitive) -> bool {
    left.op() == right.op()
}

fn arithmetic(opcode: Opcode) -> Option<Arithmetic> {
    Some(match opcode {
        Add => Arithmetic::Add,
        Subtract => Arithmetic::Subtract,
        Multiply => Arithmetic::Multiply,
        Divide => Arithmetic::Divide,
        Remainder => Arithmetic::Remainder,
        Power => Arithmetic::Power,
        BitAnd => Arithmetic::BitAnd,
        BitOr => Arithmetic::BitOr,
        BitXor => Arithmetic::BitXor,
        ShiftLeft => Arithmetic::ShiftLeft,
        ShiftRight => Arithmetic::ShiftRight,
        ShiftRightUnsigned => Arithmetic::ShiftRightUnsigned,
        _ => return None,
    })
}

fn evaluate(inst: &Inst, operands: &[&Primitive]) -> Option<Primitive> {
    use Primitive as P;
    let order = |holds: fn(Ordering) -> bool| P::Boolean(operands[0].compare(operands[1]).is_some_and(holds));
    let with = |operator, number| P::Number(operands[0].arithmetic(operator, &P::Number(number)));
    Some(match (inst.opcode, operands) {
        (Concat, _) | (Add, [P::String(_), _] | [_, P::String(_)]) => {
            let parts: Vec<_> = operands.iter().map(|operand| operand.to_text()).collect();
            let is_short = parts.iter().map(|part| part.units().len()).sum::<usize>() <= LONGEST_STRING;
            P::String(is_short.then(|| parts.iter().flat_map(Text::units).copied().collect())?)
        }
        (opcode, [left, right]) if let Some(operator) = arithmetic(opcode) => {
            P::Number(left.arithmetic(operator, right))
        }
        (Less, _) => order(Ordering::is_lt),
        (LessEqual, _) => order(Ordering::is_le),
        (Greater, _) => order(Ordering::is_gt),
        (GreaterEqual, _) => order(Ordering::is_ge),
        (LooseEqual, [left, right]) if left.is_nullish() || right.is_nullish() => {
            P::Boolean(left.is_nullish() && right.is_nullish())
        }
        (LooseEqual, _) => order(Ordering::is_eq),
        (StrictEqual, [left, right]) => P::Boolean(left == right),
        (Negate, [value]) => P::Number(-value.to_number()),
        (BitNot, _) => with(Arithmetic::BitXor, -1.0),
        (Increment, _) => with(Arithmetic::Add, 1.0),
        (Decrement, _) => with(Arithmetic::Subtract, 1.0),
        (Not, [value]) => P::Boolean(!value.is_truthy()),
        (IsNullish, [value]) => P::Boolean(value.is_nullish()),
        (TypeOf, [value]) => P::String(value.type_name().into()),
        (ToNumber | ToNumeric, [value]) => P::Number(value.to_number()),
        (ToString, [value]) => P::String(value.to_text()),
        (ToPropertyKey, [key @ (P::String(_) | P::Number(_)), _]) => (*key).clone(),
        (GetProperty, [P::String(text)]) if inst.text(0).is("length") => P::Number(text.units().len() as f64),
        _ => return None,
    })
}
