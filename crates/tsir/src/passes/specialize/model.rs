//! A generic function, with all that copying it needs to know.

use std::sync::Arc;

use super::observed::predict_values;
use crate::analysis::{Aliases, Liveness, Loops, Numbers, Words, Workload};
use crate::data::Header;
use crate::dialect::{Opcode, View};
use crate::facts::Inquiry;
use crate::feedback::FunctionFeedback;
use crate::ir::prelude::*;

pub(super) struct Model {
    pub function: FunctionOp,
    pub header: Arc<Header>,
    pub is_package: bool,
    pub feedback: Option<Arc<FunctionFeedback>>,
    pub aliases: Aliases,
    pub liveness: Liveness,
    pub loops: Loops,
    pub numbers: Numbers,
    pub words: Words,
    pub workload: Workload,
    /// Whether it reads any `length`, as code does that keeps its indexes in range.
    pub reads_length: bool,
    /// What each of its `ts.return`s gives.
    pub returned: Vec<Value>,
}

impl Model {
    pub fn new(ir: &Module, function: FunctionOp, facts: &Inquiry) -> Self {
        let only_loops_are_hot = super::only_loops_are_hot(ir, function, facts);
        let feedback = facts.feedback(&function.symbol(ir));
        feedback.iter().for_each(|feedback| predict_values(ir, function, feedback));
        let loops = Loops::new(ir, function);
        let is_length = |op: &OpRef| matches!(op.view(ir), View::GetProperty { name, .. } if name.is("length"));
        Self {
            function,
            header: function.header(ir),
            is_package: crate::passes::is_package(&function.header(ir).file),
            aliases: Aliases::new(ir, function),
            liveness: Liveness::new(ir, function, loops.cfg()),
            numbers: Numbers::new(ir, function),
            words: Words::new(ir, function),
            workload: Workload::new(ir, &loops, only_loops_are_hot),
            reads_length: function.ops_of(ir, Opcode::GetProperty).iter().any(is_length),
            returned: function.ops_of(ir, Opcode::Return).into_iter().flat_map(|op| op.operands(ir)).collect(),
            loops,
            feedback,
        }
    }

    /// How many ops its copy has, about.
    pub fn size(&self) -> usize {
        self.feedback.as_ref().map_or(self.workload.size, |feedback| feedback.size())
    }

    /// Whether it never returns from more than one place.
    pub fn returns_once(&self) -> bool {
        self.returned.len() <= 1
    }
}
