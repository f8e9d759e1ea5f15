//! Gives each loop one block to be entered from, and makes that of an outermost loop a place to come back to.
//!
//! Everything that is live there becomes a parameter of the block, so the generic copy can supply all of it.

use pliron::basic_block::BasicBlock;
use pliron::r#type::Typed;

use super::variables::{demote, promote};
use crate::analysis::{Cfg, Liveness, Loop, Loops};
use crate::dialect::View::*;
use crate::dialect::{Opcode, Type};
use crate::feedback::FunctionFeedback;
use crate::ir::naming;
use crate::ir::prelude::*;

/// Puts a new block, with the same parameters, on all the edges that enter each loop, and gives those of the outermost.
pub(super) fn add_preheaders(ir: &mut Module, function: FunctionOp) -> Vec<Block> {
    let loops = Loops::new(ir, function);
    let mut outermost = Vec::new();
    for it in loops.all() {
        let mut ways_in = it.header().incoming(ir);
        ways_in.retain(|edge| !it.contains(edge.source(ir)));
        let preheader = function.add_block(ir);
        for own in it.header().parameters(ir) {
            let index = BasicBlock::push_argument(preheader, ir, own.get_type(ir));
            let parameter = preheader.deref(ir).get_argument(index);
            parameter.set_prediction(ir, own.prediction(ir));
            naming::name_after(ir, parameter, own);
        }
        let arguments = preheader.parameters(ir);
        ir.at_end(preheader).jump(it.header(), &arguments);
        ways_in.into_iter().for_each(|edge| edge.redirect(ir, Target { block: preheader, ..edge.target(ir) }));
        outermost.extend((it.depth() == 1).then_some(preheader));
    }
    function.order_blocks(ir);
    outermost
}

/// Prepares a function to be the model of fast copies and the generic copy. A loop that has never been seen to run gets no
/// entry, so that the fast copy need not have it.
pub(super) fn prepare(ir: &mut Module, function: FunctionOp, feedback: Option<&FunctionFeedback>) {
    let mut entries = add_preheaders(ir, function);
    if let Some(feedback) = feedback.filter(|_| !entries.is_empty()) {
        let loops = Loops::new(ir, function);
        let has_run = |it: &Loop| {
            let mut branches = it.blocks().map(|block| block.terminator(ir)).filter(|op| op.is(ir, Opcode::Branch));
            // A loop that a pass has written has no sites.
            branches.any(|op| op.origin(ir).site == 0 || feedback.of(ir, op).is_some())
        };
        entries
            .retain(|entry| entry.successors(ir).iter().filter_map(|&header| loops.with_header(header)).any(has_run));
    }
    if entries.is_empty() {
        return;
    }
    let liveness = Liveness::new(ir, function, &Cfg::new(ir, function));
    let from_outside = |&entry: &Block| {
        let mut live = liveness.before(ir, entry.first(ir));
        live.retain(|value| value.defining_block() != Some(entry));
        live
    };
    let live: Vec<_> = entries.iter().map(from_outside).collect();
    let variables = demote(ir, function, live.iter().flatten().copied());
    for (number, (entry, live)) in (0..).zip(entries.into_iter().zip(live)) {
        for value in live {
            let parameter = entry.add_parameter(ir, Type::Value, value.prediction(ir));
            ir.at_head(entry).store(variables[&value], parameter);
            for edge in entry.incoming(ir) {
                let argument = ir.exactly_before(edge.terminator).load(variables[&value]);
                edge.push_argument(ir, argument);
            }
        }
        let live = entry.parameters(ir).to_vec();
        ir.at_head(entry).emit(LoopEntry { number, live });
    }
    promote(ir, function);
}

/// Makes each round of an outermost loop start at its entry, so that the generic copy hands back as soon as it can.
///
/// It changes only edges that lead back, so the order of the blocks and the numbers of the ops and values stay the same.
pub(super) fn repeat_through_entries(ir: &mut Module, function: FunctionOp) {
    let loops = Loops::new(ir, function);
    for entry in function.blocks(ir).into_iter().filter(|block| block.starts_with(ir, Opcode::LoopEntry)) {
        let [_, jump] = entry.ops(ir)[..] else { continue };
        let Ok([first]) = <[Target; 1]>::try_from(jump.targets(ir)) else { continue };
        let Some(it) = loops.with_header(first.block) else { continue };
        for edge in first.block.incoming(ir).into_iter().filter(|edge| it.contains(edge.source(ir))) {
            let next = |own: Value| {
                first.arguments.iter().position(|&given| given == own).map_or(own, |at| edge.argument(ir, at))
            };
            edge.redirect(ir, Target { block: entry, arguments: entry.parameters(ir).into_iter().map(next).collect() });
        }
    }
}
