//! Gives each loop one block to be entered from, and makes that of an outermost loop a place to come back to.
//!
//! Everything that is live there becomes a parameter of the block, so the generic copy can supply all of it.

use super::variables::{demote, promote};
use crate::analysis::{Liveness, Loops};
use crate::code::{BlockId, Function, Inst, Target, ValueId};
use crate::dialect::Opcode::*;
use crate::dialect::Type;

/// Puts a new block, with the same parameters, on all the edges that enter each loop, and gives those of the outermost.
fn add_preheaders(function: &mut Function) -> Vec<BlockId> {
    let (loops, predecessors, mut outermost) = (Loops::new(function), function.predecessors(), Vec::new());
    for it in &loops.all {
        let (preheader, parameters) = (function.add_block(), function[it.header].parameters.clone());
        let arguments = parameters
            .iter()
            .map(|&own| function.add_parameter(preheader, Type::Value, function[own].prediction.clone()))
            .collect();
        function[preheader].insts.push(Inst::jump(Target { block: it.header, arguments }));
        for &from in predecessors[it.header.index()].iter().filter(|&&from| !it.contains(from)) {
            let edges = function[from].terminator_mut().targets.iter_mut().filter(|target| target.block == it.header);
            edges.for_each(|edge| edge.block = preheader);
        }
        outermost.extend((it.depth == 1).then_some(preheader));
    }
    outermost
}

/// Prepares a function to be the model of fast copies and the generic copy. Its blocks end up in order.
pub(super) fn prepare(function: &mut Function) {
    let entries = add_preheaders(function);
    if !entries.is_empty() {
        add_entries(function, &entries);
    }
    function.order_blocks();
    function.renumber_values();
}

fn add_entries(function: &mut Function, entries: &[BlockId]) {
    let liveness = Liveness::new(function);
    let outside = |&entry: &BlockId| {
        liveness.before(function, entry, 0).into_iter().filter(|it| !function[entry].parameters.contains(it)).collect()
    };
    let live: Vec<Vec<ValueId>> = entries.iter().map(outside).collect();
    let (variables, predecessors) = (demote(function, live.iter().flatten().copied()), function.predecessors());
    for (number, (&entry, live)) in (0i64..).zip(entries.iter().zip(&live)) {
        let mut sources = predecessors[entry.index()].clone();
        sources.dedup();
        for value in live {
            let parameter = function.add_parameter(entry, Type::Value, function[*value].prediction.clone());
            function[entry].insts.insert(0, Inst::new(Store, [], &[variables[value], parameter]));
            for &from in &sources {
                let (load, mut terminator) = (
                    function.make(Load, [], &[variables[value]]),
                    function[from].insts.pop().expect("it has a terminator"),
                );
                terminator
                    .targets
                    .iter_mut()
                    .filter(|target| target.block == entry)
                    .for_each(|edge| edge.arguments.push(load.value()));
                function[from].insts.extend([load, terminator]);
            }
        }
        let marker = Inst::new(LoopEntry, [number.into()], &function[entry].parameters);
        function[entry].insts.insert(0, marker);
    }
    promote(function);
}

/// Makes each round of an outermost loop start at its entry, so that the generic copy hands back as soon as it can.
pub(super) fn repeat_through_entries(function: &mut Function) {
    let loops = Loops::new(function);
    for entry in function.block_ids() {
        let [marker, jump] = &function[entry].insts[..] else { continue };
        let Some(first) = jump.targets.first().filter(|_| marker.opcode == LoopEntry).cloned() else { continue };
        let parameters = function[entry].parameters.clone();
        for &latch in loops.with_header(first.block).iter().flat_map(|it| &it.latches) {
            for edge in function[latch].terminator_mut().targets.iter_mut().filter(|edge| edge.block == first.block) {
                let next = |own: &ValueId| {
                    first.arguments.iter().position(|given| given == own).map_or(*own, |at| edge.arguments[at])
                };
                *edge = Target { block: entry, arguments: parameters.iter().map(next).collect() };
            }
        }
    }
}
