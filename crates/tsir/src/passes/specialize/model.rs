//! A generic function, with all that copying it needs to know.

use std::sync::Arc;

use super::observed::predict_values;
use crate::analysis::{Aliases, Liveness, Loops, Numbers, Words, Workload};
use crate::data::{Header, Symbol};
use crate::dialect::{Opcode, View};
use crate::facts::{Contents, Inquiry, Member};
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

/// The one function that a callee is likely to be, as far as that is known before the copy is made.
fn likely_function(ir: &Module, callee: Value, facts: &Inquiry) -> Option<Symbol> {
    match callee.definition(ir)? {
        View::ExpectFunction { functions, .. } => <[_; 1]>::try_from(functions).ok().map(|[only]| only),
        View::Predict { value } | View::CheckInitialized { value, .. } => likely_function(ir, value, facts),
        View::LoadGlobal { global } if let Some(Contents::Function(function)) = facts.settled(&global) => {
            Some(function)
        }
        View::GetProperty { name, .. } if let [Member::Method(only)] = &facts.candidates(&None, &name)[..] => {
            Some(only.clone())
        }
        _ => None,
    }
}

/// What a function computes and passes to another that uses it as an index.
fn passed_indexes(ir: &Module, function: FunctionOp, facts: &Inquiry) -> Vec<Value> {
    let is_computed = |value: &Value| value.underlying(ir).source(ir).is_some_and(Opcode::is_arithmetic);
    let of_call = |call: OpRef| {
        let View::Call { callee, arguments, .. } = call.view(ir) else { return None };
        arguments.iter().any(is_computed).then_some(())?;
        let outline = facts.outline(&likely_function(ir, callee, facts)?)?;
        Some(
            outline
                .indexes
                .into_iter()
                .filter_map(move |position| arguments.get(position).copied().filter(is_computed)),
        )
    };
    function.ops_of(ir, Opcode::Call).into_iter().filter_map(of_call).flatten().collect()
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
            numbers: Numbers::new(ir, function, passed_indexes(ir, function, facts)),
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
