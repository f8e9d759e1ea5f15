//! The tidying that other passes end with: it folds the obvious, merges blocks and drops what is unused.

use rustc_hash::FxHashMap;

use crate::code::{BlockId, Function, Inst, ValueId};
use crate::dialect::Opcode::{self, *};

pub(super) fn simplify(function: &mut Function) {
    function.order_blocks();
    loop {
        remove_trivial_parameters(function);
        if !fold(function) {
            break;
        }
        function.order_blocks();
    }
    merge_blocks(function);
    remove_unused(function);
}

/// Whether the block's parameters are given values by something other than its edges.
fn has_fixed_parameters(function: &Function, block: BlockId) -> bool {
    block == BlockId::ENTRY || function[block].insts[0].opcode == LoopEntry
}

/// Replaces each parameter that is always given the same value.
fn remove_trivial_parameters(function: &mut Function) {
    let (incoming, mut replacements) = (function.incoming(), FxHashMap::default());
    let blocks = function.block_ids().filter(|&block| !has_fixed_parameters(function, block));
    let mut open: Vec<_> = blocks.flat_map(|block| function[block].parameters.clone()).collect();
    let mut known = usize::MAX;
    while std::mem::replace(&mut known, replacements.len()) != replacements.len() {
        open.retain(|&parameter| {
            let resolve =
                |value: &ValueId| std::iter::successors(Some(*value), |value| replacements.get(value).copied()).last();
            let mut sources =
                incoming[parameter.index()].iter().filter_map(resolve).filter(|&source| source != parameter);
            let only = sources.next().filter(|&first| sources.all(|other| other == first));
            only.map(|only| replacements.insert(parameter, only)).is_none()
        });
    }
    function.retain_parameters(|parameter| !replacements.contains_key(&parameter));
    function.replace_uses(&replacements);
}

/// Which values may be the `empty` marker.
fn maybe_empty(function: &Function) -> Vec<bool> {
    let gives_empty = |opcode| {
        matches!(
            opcode,
            Empty
                | Load
                | LoadGlobal
                | LoadOffered
                | LoadField
                | IterationStep
                | IterationMethod
                | Step
                | NextKey
                | LoadElement
                | PresentElement
                | FindEntry
                | HandedBack
                | Select
        )
    };
    let mut empty: Vec<_> =
        function.definitions().iter().map(|inst| inst.is_some_and(|inst| gives_empty(inst.opcode))).collect();
    let (incoming, mut changed) = (function.incoming(), true);
    while std::mem::take(&mut changed) {
        let parameters = function
            .blocks
            .iter()
            .flat_map(|block| &block.parameters)
            .map(|&value| (value, &incoming[value.index()][..]));
        for (value, sources) in parameters.chain(
            function.insts().filter(|inst| inst.opcode == Predict).map(|inst| (inst.value(), &inst.operands[..])),
        ) {
            if !empty[value.index()] && sources.iter().any(|source| empty[source.index()]) {
                (empty[value.index()], changed) = (true, true);
            }
        }
    }
    empty
}

/// Folds tests whose outcome is plain, and says whether that removed an edge.
fn fold(function: &mut Function) -> bool {
    let empty = maybe_empty(function);
    let mut known: Vec<Option<(Opcode, Option<ValueId>)>> = vec![None; function.values.len()];
    let mut removed_edge = false;
    for block in &mut function.blocks {
        let mut is_caught = false;
        for inst in &mut block.insts {
            let operand = inst.operands.first().copied();
            let truth = |holds: bool| if holds { True } else { False };
            match (inst.opcode, operand.and_then(|operand| known[operand.index()])) {
                (CheckInitialized, _) if !empty[inst.operands[0].index()] => {
                    *inst = Inst { caught: false, ..inst.replaced_by(Predict, [], &inst.operands) }
                }
                (IsEmpty, source) if !empty[inst.operands[0].index()] || matches!(source, Some((Empty, _))) => {
                    *inst = inst.replaced_by(truth(empty[inst.operands[0].index()]), [], &[]);
                }
                (Not, Some((constant @ (True | False), _))) => {
                    *inst = inst.replaced_by(truth(constant == False), [], &[])
                }
                (Branch, Some((Not, Some(inner)))) | (If, Some((Invert, Some(inner)))) => {
                    inst.operands[0] = inner;
                    inst.targets.swap(0, 1);
                }
                (Branch, Some((constant @ (True | False), _))) => {
                    *inst = Inst::jump(inst.targets.swap_remove(usize::from(constant == False)));
                    removed_edge = true;
                }
                (IfThrew, _) if !is_caught => {
                    *inst = Inst::jump(inst.targets.swap_remove(1));
                    removed_edge = true;
                }
                _ => {}
            }
            is_caught = inst.caught;
            inst.result
                .into_iter()
                .for_each(|result| known[result.index()] = Some((inst.opcode, inst.operands.first().copied())));
        }
    }
    removed_edge
}

fn merge_blocks(function: &mut Function) {
    let predecessors = function.predecessors();
    for block in function.block_ids() {
        while let Some(jump) = function[block].insts.last().filter(|last| last.opcode == Jump)
            && let next = jump.targets[0].block
            && predecessors[next.index()].len() == 1
            && !has_fixed_parameters(function, next)
            && function[next].parameters.is_empty()
        {
            let moved = std::mem::take(&mut function[next].insts);
            function[block].insts.pop();
            function[block].insts.extend(moved);
        }
    }
    function.order_blocks();
}

/// Drops the ops and parameters that nothing with an effect depends on.
pub(super) fn remove_unused(function: &mut Function) {
    let is_needed = |inst: &Inst| !inst.opcode.is_removable() && inst.opcode != HandedBack;
    let (definitions, incoming, mut used) =
        (function.definitions(), function.incoming(), vec![false; function.values.len()]);
    let mut pending: Vec<_> =
        function.insts().filter(|inst| is_needed(inst)).flat_map(|inst| inst.operands.iter().copied()).collect();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut used[value.index()], true) {
            pending.extend(definitions[value.index()].map_or(&incoming[value.index()][..], |inst| &inst.operands));
        }
    }
    function.retain_parameters(|parameter| used[parameter.index()]);
    for block in &mut function.blocks {
        block.insts.retain(|inst| is_needed(inst) || inst.result.is_some_and(|result| used[result.index()]));
    }
}
