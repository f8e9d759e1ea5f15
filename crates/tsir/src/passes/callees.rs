//! Notes, before each call in a hot function, the functions that it probably calls.

use rustc_hash::FxHashMap;

use crate::dialect::View::*;
use crate::facts::Inquiry;
use crate::ir::prelude::*;

pub(super) fn predict(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    let calls = facts.calls_in(&function.symbol(ir)).into_iter().filter(|call| !call.is_certain);
    let mut by_site: FxHashMap<_, _> = calls.map(|call| (call.site, call)).collect();
    for op in function.operations(ir) {
        let mut view = op.view(ir);
        if let Call { callee, .. } | Construct { callee, .. } = &mut view
            && let Some(call) = by_site.remove(&op.origin(ir).site)
        {
            *callee = ir.before(op).value(ExpectFunction {
                is_sure: call.is_closed.into(),
                functions: call.functions,
                value: *callee,
            });
            ir.rewrite(op, view);
        }
    }
}
