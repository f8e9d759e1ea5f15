//! Drops the functions that nothing can call: those whose closures only go to globals that are never read.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Function, Inst, Program, Symbol, ValueId};
use crate::dialect::Opcode::*;

/// For each value that is a closure and is only stored in one global, that global.
fn only_stored(function: &Function) -> FxHashMap<ValueId, &Symbol> {
    let (definitions, mut uses) = (function.definitions(), vec![0; function.values.len()]);
    function.insts().flat_map(Inst::uses).for_each(|value| uses[value.index()] += 1);
    let is_lone =
        |value: ValueId| uses[value.index()] == 1 && definitions[value.index()].is_some_and(|it| it.opcode == Closure);
    let stores = function.insts().filter(|inst| inst.opcode == StoreGlobal && is_lone(inst.operands[0]));
    stores.map(|store| (store.operands[0], store.symbol(0))).collect()
}

/// The functions that may run, and the globals that those read.
fn reached(program: &Program) -> [FxHashSet<Symbol>; 2] {
    let (mut functions, mut globals, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![&program.main]);
    let mut waiting = FxHashMap::<&Symbol, Vec<&Symbol>>::default();
    while let Some(symbol) = pending.pop() {
        let Some(function) = program.functions.get(symbol).filter(|_| functions.insert(symbol.clone())) else {
            continue;
        };
        let stored = only_stored(function);
        for inst in function.insts() {
            match inst.result.and_then(|result| stored.get(&result)).filter(|global| !globals.contains(**global)) {
                Some(global) => waiting.entry(global).or_default().push(inst.symbol(0)),
                None if matches!(inst.opcode, LoadGlobal | OfferGlobal) => {
                    globals.insert(inst.symbol(0).clone());
                    pending.extend(waiting.remove(inst.symbol(0)).unwrap_or_default());
                }
                None if inst.opcode == Closure => pending.push(inst.symbol(0)),
                None => {}
            }
        }
    }
    [functions, globals]
}

pub(super) fn remove(program: &mut Program) {
    // Another dialect's op may name anything.
    if program.functions.values().flat_map(Function::insts).any(|inst| inst.opcode == Custom) {
        return;
    }
    let [functions, globals] = reached(program);
    program.functions.retain(|symbol, _| functions.contains(symbol));
    program.globals.retain(|symbol, _| globals.contains(symbol));
    let is_dead = |inst: &Inst| match inst.opcode {
        StoreGlobal => !globals.contains(inst.symbol(0)),
        Closure => !functions.contains(inst.symbol(0)),
        _ => false,
    };
    let blocks = program.functions.values_mut().flat_map(|function| &mut function.blocks);
    blocks.for_each(|block| block.insts.retain(|inst| !is_dead(inst)));
}
