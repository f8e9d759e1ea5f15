//! Makes a fast copy of each hot function.
//!
//! First the function is prepared to be a *model*. The fast copy is built from that op by op: each prediction becomes a
//! guard, and then the cheap op that the guard allows. Guards are repeated freely, since later passes hoist and merge them.
//! A call of a small known function is copied in the same way, in place. The model itself becomes the *generic copy*, which
//! takes over when a guard fails.

mod arithmetic;
mod arrays;
mod bigints;
mod builtins;
mod callbacks;
mod calls;
mod clones;
mod collections;
mod control;
mod copier;
mod forwarding;
mod inlining;
mod model;
mod observed;
mod properties;
mod remarks;
mod seen_properties;
mod typed_arrays;
mod values;
mod words;

use pliron::op::Op;

use self::clones::Requests;
use self::copier::Copier;
pub(crate) use self::inlining::TOO_LARGE_TO_INLINE;
pub(crate) use self::remarks::{Remark, remarks_on};
use super::{GENERIC, Level, locals, loop_entries};
use crate::facts::Inquiry;
use crate::ir::prelude::*;

/// Whether only the loops of a function are worth any guards.
fn only_loops_are_hot(ir: &Module, function: FunctionOp, facts: &Inquiry) -> bool {
    facts.level() < Level::O3 && facts.only_loops_repeat(&function.symbol(ir))
}

pub(super) fn prepare(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    locals::hide_all_but_constant_parameters(ir, function);
    let symbol = function.symbol(ir);
    let feedback = facts.feedback(&symbol);
    if facts.level() >= Level::O2 {
        callbacks::expand(ir, function, only_loops_are_hot(ir, function, facts), feedback.as_deref());
    }
    loop_entries::prepare(ir, function, feedback.as_deref().filter(|_| !facts.is_cautious(&symbol)));
}

pub(super) fn copy(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    if facts.heat(&function.symbol(ir)).is_none() {
        return;
    }
    let mut clones = Requests::default();
    let (fast, _) = Copier::fast_copy(ir, function, None, &mut clones, facts);
    fast.get_operation().insert_before(ir, function.get_operation());
    loop_entries::repeat_through_entries(ir, function);
    function.update_header(ir, |header| header.symbol = header.symbol.derived(GENERIC));
    add_clones(ir, function, clones, facts);
}

/// Makes some clones, and those that they call, and puts them after a function.
fn add_clones(ir: &mut Module, function: FunctionOp, mut clones: Requests, facts: &Inquiry) {
    for position in 0.. {
        let Some(request) = clones.get_index(position).cloned() else { break };
        if ir.function(request.symbol().as_str()).is_none() {
            let model = facts.model(&request.function).expect("it has an outline").unpack(ir);
            let (clone, _) = Copier::fast_copy(ir, model, Some(&request), &mut clones, facts);
            clone.get_operation().insert_after(ir, function.get_operation());
            model.erase(ir);
        }
    }
}
