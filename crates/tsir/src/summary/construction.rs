//! What a constructor does from the moment that it has its `this`, as far as giving that its fields is concerned.

use serde::{Deserialize, Serialize};

use super::Scan;
use crate::analysis::Loops;
use crate::data::{FunctionKind, Text};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Step {
    /// It defines a property of `this`, or assigns to one.
    Store { key: Text, is_assigned: bool },
    /// It does something else, which a store may not be able to wait for.
    Other {
        uses_this: bool,
        ends_block: bool,
        /// Whether it gives `this` a slot that no layout can name, as a private field does.
        takes_slot: bool,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Construction {
    /// Whether it makes `this` itself, as a base class does.
    pub creates_this: bool,
    /// Each with whether it stores what is probably a number.
    pub steps: Vec<(Step, bool)>,
}

/// The ops behind a [`Construction`].
pub(crate) struct ConstructionOps {
    /// The op that gives `this`.
    pub maker: OpRef,
    pub steps: Vec<(OpRef, Step)>,
}

impl ConstructionOps {
    pub fn new(ir: &Module, loops: &Loops) -> Option<Self> {
        let makes_this = |op: &OpRef| match op.view(ir) {
            Construct { callee, .. } | ConstructSpread { callee, .. } => callee.is_from(ir, Opcode::GetPrototype),
            view => matches!(view, CreateThis { .. }),
        };
        let ops = spine(ir, loops).flat_map(|block| block.ops(ir)).filter(|op| !op.opcode(ir).is_for_debugger());
        let mut ops = ops.skip_while(|op| !makes_this(op));
        let maker = ops.next().filter(|maker| !maker.is_caught(ir))?;
        let mut steps: Vec<_> = ops.filter_map(|op| Some((op, step(ir, op, maker.result(ir))?))).collect();
        steps.dedup_by(|(_, later), (_, earlier)| later == earlier && matches!(later, Step::Other { .. }));
        Some(Self { maker, steps })
    }
}

/// The blocks that run exactly once in any call that returns, in order.
fn spine(ir: &Module, loops: &Loops) -> impl Iterator<Item = Block> {
    let blocks = loops.cfg().blocks().iter().copied();
    let returns: Vec<_> = blocks.clone().filter(|block| block.terminator(ir).is(ir, Opcode::Return)).collect();
    blocks.filter(move |&block| {
        loops.depth(block) == 0 && returns.iter().all(|&it| loops.dominators().dominates(block, it))
    })
}

/// An op that has no effect and does not use `this` is no step.
fn step(ir: &Module, op: OpRef, this: Value) -> Option<Step> {
    let view = op.view(ir);
    if let DefineProperty { name, object, value } | SetProperty { name, object, value } = &view
        && *object == this
        && *value != this
        && !op.is_caught(ir)
    {
        return Some(Step::Store { key: name.clone(), is_assigned: op.is(ir, Opcode::SetProperty) });
    }
    let uses_this = op.used_values(ir).contains(&this);
    let takes_slot = matches!(
        view,
        DefinePrivate { object, .. } | DefineElement { object, .. } | DefineProperty { object, .. } if object == this
    );
    let ends_block = op.opcode(ir).is_terminator();
    (uses_this || !op.is_removable(ir)).then_some(Step::Other { uses_this, ends_block, takes_slot })
}

pub(super) fn summarize(scan: &Scan) -> Option<Construction> {
    let ir = scan.ir;
    let ops = (scan.function.kind(ir) == FunctionKind::Class).then(|| ConstructionOps::new(ir, scan.loops()))??;
    let stores_number = |op: OpRef| matches!(op.view(ir), DefineProperty { value, .. } | SetProperty { value, .. } if scan.is_number(value));
    Some(Construction {
        creates_this: ops.maker.is(ir, Opcode::CreateThis),
        steps: ops.steps.into_iter().map(|(op, step)| (step, stores_number(op))).collect(),
    })
}
