//! The functions that run just once, and the module-level variables that never change.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Loops;
use crate::code::{Function, Inst, Program, Symbol, ValueId};
use crate::dialect::Opcode;

/// What a global holds from its one store on.
#[derive(Clone)]
pub(crate) enum Constant {
    Number(f64),
    /// A closure of this function.
    Function(Symbol),
    Other,
}

pub(crate) struct Globals {
    run_once: FxHashSet<Symbol>,
    constants: FxHashMap<Symbol, Constant>,
}

fn makes_closure(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::Closure | Opcode::MakeClosure)
}

/// The ops of a function that are in no loop.
fn straight_insts(function: &Function) -> impl Iterator<Item = &Inst> {
    let loops = Loops::new(function);
    function.block_ids().filter(move |&block| loops.depth(block) == 0).flat_map(|block| &function[block].insts)
}

impl Globals {
    pub fn new(program: &Program) -> Self {
        let mut counts = FxHashMap::<(bool, &Symbol), u32>::default();
        for inst in program
            .functions
            .values()
            .flat_map(Function::insts)
            .filter(|inst| makes_closure(inst) || inst.opcode == Opcode::StoreGlobal)
        {
            *counts.entry((makes_closure(inst), inst.symbol(0))).or_default() += 1;
        }
        // Another program may store there, any number of times.
        for inst in
            program.functions.values().flat_map(Function::insts).filter(|inst| inst.opcode == Opcode::OfferGlobal)
        {
            *counts.entry((false, inst.symbol(0))).or_default() += u32::from(inst.integer(1) != 0);
        }
        let main = &program.functions[&program.main];
        let mut run_once: FxHashSet<_> =
            (!counts.contains_key(&(true, &main.symbol))).then(|| main.symbol.clone()).into_iter().collect();
        if !run_once.is_empty() {
            let definitions = main.definitions();
            // The runtime's loader calls the function that is the second argument of its `define` at most once.
            let defines = |call: &Inst| {
                definitions[call.operands[0].index()]
                    .is_some_and(|it| it.opcode == Opcode::Intrinsic && it.text(0).is("Modules.define"))
            };
            let calls = straight_insts(main).filter(|inst| inst.opcode == Opcode::Call);
            let callees =
                calls.filter_map(|call| definitions[call.operands.get(if defines(call) { 3 } else { 0 })?.index()]);
            let mut uses = vec![0; main.values.len()];
            main.insts().flat_map(Inst::uses).for_each(|value| uses[value.index()] += 1);
            let once = callees
                .filter(|it| makes_closure(it) && uses[it.value().index()] == 1 && counts[&(true, it.symbol(0))] == 1);
            let hides_itself = |symbol: &&Symbol| {
                let function = &program.functions[*symbol];
                function
                    .insts()
                    .all(|inst| inst.opcode == Opcode::Launch || inst.uses().all(|value| value != function.callee()))
            };
            run_once.extend(once.map(|closure| closure.symbol(0)).filter(hides_itself).cloned());
        }
        let mut constants = FxHashMap::default();
        for function in run_once.iter().map(|symbol| &program.functions[symbol]) {
            let definitions = function.definitions();
            for store in straight_insts(function)
                .filter(|inst| inst.opcode == Opcode::StoreGlobal && counts[&(false, inst.symbol(0))] == 1)
            {
                constants.insert(store.symbol(0).clone(), Self::classify(&definitions, store.operands[0]));
            }
        }
        Self { run_once, constants }
    }

    fn classify(definitions: &[Option<&Inst>], value: ValueId) -> Constant {
        match definitions[value.index()] {
            Some(inst) if inst.opcode == Opcode::Predict => Self::classify(definitions, inst.operands[0]),
            Some(inst) if inst.opcode == Opcode::Number => Constant::Number(inst.number(0)),
            Some(inst) if makes_closure(inst) => Constant::Function(inst.symbol(0).clone()),
            _ => Constant::Other,
        }
    }

    pub fn runs_once(&self, function: &Symbol) -> bool {
        self.run_once.contains(function)
    }

    pub fn constant(&self, global: &Symbol) -> Option<&Constant> {
        self.constants.get(global)
    }

    /// The function that a value is certainly a closure of, unless it is `empty`.
    pub fn function_of(&self, definitions: &[Option<&Inst>], value: ValueId) -> Option<Symbol> {
        match definitions[value.index()]? {
            inst if makes_closure(inst) => Some(inst.symbol(0).clone()),
            inst if matches!(inst.opcode, Opcode::Predict | Opcode::CheckInitialized | Opcode::ExpectFunction) => {
                self.function_of(definitions, inst.operands[0])
            }
            inst if inst.opcode == Opcode::LoadGlobal
                && let Constant::Function(symbol) = self.constant(inst.symbol(0))? =>
            {
                Some(symbol.clone())
            }
            _ => None,
        }
    }
}
