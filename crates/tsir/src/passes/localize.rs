//! Makes a variable of each global that only one module's top-level code uses, so that loops there keep it in a
//! register.

use rustc_hash::FxHashMap;

use crate::data::Symbol;
use crate::dialect::View;
use crate::facts::Inquiry;
use crate::ir::prelude::*;

pub(super) fn run(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    if !facts.runs_once(&function.symbol(ir)) {
        return;
    }
    let mut variables = FxHashMap::default();
    let mut variable_for = |ir: &mut Module, global: Symbol| {
        *variables.entry(global).or_insert_with_key(|global| {
            let prediction = facts.local(global)?;
            let mut build = ir.at_head(function.entry(ir));
            let variable = build.variable(global.as_str().rsplit(':').next().unwrap_or_default());
            Some(build.predicted(variable, prediction))
        })
    };
    for op in function.operations(ir) {
        let access = match op.view(ir) {
            View::LoadGlobal { global } => variable_for(ir, global).map(|variable| View::Load { variable }),
            View::StoreGlobal { global, value } => {
                variable_for(ir, global).map(|variable| View::Store { variable, value })
            }
            _ => None,
        };
        if let Some(access) = access {
            ir.rewrite(op, access);
        }
    }
}
