//! Decides how each captured variable is shared: by copying its value if that is final, and else through a record.
//!
//! Invariant: afterwards no variable is captured, so each belongs to one function.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Dominators, Loops};
use crate::code::{BlockId, Function, Inst, Program, ValueId};
use crate::dialect::Opcode::*;
use crate::dialect::Type;

/// A variable as one function has it: the function's position, and its value there.
type Holder = (usize, ValueId);

pub(super) fn convert(program: &mut Program) {
    let captures: Vec<Vec<_>> = program
        .functions
        .values()
        .map(|function| {
            function.insts().filter(|inst| inst.opcode == Capture).map(|inst| (inst.integer(0), inst.value())).collect()
        })
        .collect();
    let (mut links, mut pending) = (FxHashMap::<Holder, Vec<Holder>>::default(), Vec::new());
    for (outer, function) in program.functions.values().enumerate() {
        pending.extend(changing_variables(function).into_iter().map(|variable| (outer, variable)));
        for closure in function.insts().filter(|inst| inst.opcode == Closure) {
            let inner = program.functions.get_index_of(closure.symbol(0)).expect("the verifier has found the function");
            for &(position, capture) in &captures[inner] {
                let ends = [(outer, closure.operands[position as usize]), (inner, capture)];
                (0..2).for_each(|end| links.entry(ends[end]).or_default().push(ends[1 - end]));
            }
        }
    }
    let mut in_records = FxHashSet::default();
    while let Some(holder) = pending.pop() {
        if in_records.insert(holder) {
            pending.extend(links.get(&holder).into_iter().flatten());
        }
    }
    for (index, function) in program.functions.values_mut().enumerate() {
        rewrite(function, |variable| in_records.contains(&(index, variable)));
    }
}

/// The shared variables that the function may change after a closure has them.
fn changing_variables(function: &Function) -> Vec<ValueId> {
    let (definitions, homes, dominators, loops) =
        (function.definitions(), function.homes(), Dominators::new(function), Loops::new(function));
    let (mut stores, mut shares) = (FxHashMap::<ValueId, Vec<(BlockId, usize)>>::default(), Vec::new());
    let mut changing = Vec::new();
    for (block, (index, inst)) in
        function.block_ids().flat_map(|block| function[block].insts.iter().enumerate().map(move |it| (block, it)))
    {
        let variables = inst.uses().filter(|&value| function[value].ty == Type::Variable);
        match inst.opcode {
            Load | ShowVariable => {}
            Store if definitions[inst.operands[0].index()].is_some_and(|it| it.opcode == Variable) => {
                stores.entry(inst.operands[0]).or_default().push((block, index))
            }
            Closure => shares.extend(variables.map(|variable| (variable, block, index))),
            _ => changing.extend(variables),
        }
    }
    changing.extend(
        function
            .blocks
            .iter()
            .flat_map(|block| &block.parameters)
            .filter(|&&value| function[value].ty == Type::Variable),
    );
    let is_final =
        |&(variable, block, index): &(ValueId, BlockId, usize)| match stores.get(&variable).map(Vec::as_slice) {
            Some(&[(stored_in, at)]) => {
                let comes_first = if stored_in == block { at < index } else { dominators.dominates(stored_in, block) };
                comes_first && loops.depth(stored_in) <= loops.depth(homes[variable.index()])
            }
            _ => definitions[variable.index()].is_some_and(|it| it.opcode == Capture),
        };
    changing.extend(shares.iter().filter(|share| !is_final(share)).map(|share| share.0));
    changing
}

fn rewrite(function: &mut Function, in_record: impl Fn(ValueId) -> bool) {
    let is_capture: Vec<_> =
        function.definitions().iter().map(|inst| inst.is_some_and(|inst| inst.opcode == Capture)).collect();
    let is_value = |variable: ValueId| in_record(variable) || is_capture[variable.index()];
    for block in function.block_ids() {
        for mut inst in std::mem::take(&mut function[block].insts) {
            let (field, attrs) = ([0i64.into()], inst.attrs.clone());
            let replacement = match inst.opcode {
                Variable if in_record(inst.value()) => inst.replaced_by(NewRecord, [1i64.into()], &[]),
                Capture => inst.replaced_by(Captured, attrs, &inst.operands),
                SloppyArguments => inst.replaced_by(MappedArguments, [], &inst.operands),
                Load if in_record(inst.operands[0]) => inst.replaced_by(LoadField, field, &inst.operands),
                Load if is_value(inst.operands[0]) => inst.replaced_by(Predict, [], &inst.operands),
                Store if in_record(inst.operands[0]) => inst.replaced_by(StoreField, field, &inst.operands),
                ShowVariable if in_record(inst.operands[0]) => inst.replaced_by(ShowField, attrs, &inst.operands),
                ShowVariable if is_value(inst.operands[0]) => inst.replaced_by(ShowValue, attrs, &inst.operands),
                ShowVariable => {
                    let load = function.make(Load, [], &inst.operands);
                    let shown = inst.replaced_by(ShowValue, attrs, &[load.value()]);
                    function[block].insts.push(load);
                    shown
                }
                Closure => {
                    for variable in inst.operands.iter_mut().filter(|variable| !is_value(**variable)) {
                        let load: Inst = function.make(Load, [], &[*variable]);
                        *variable = load.value();
                        function[block].insts.push(load);
                    }
                    inst.replaced_by(MakeClosure, attrs, &inst.operands)
                }
                _ => inst,
            };
            function[block].insts.push(replacement);
        }
    }
    for variable in (0..is_capture.len() as u32).map(ValueId).filter(|&value| is_value(value)) {
        function[variable].ty = Type::Value;
        function[variable].prediction = Default::default();
    }
}
