//! Making and finding calls of the runtime's own functions, which IR names by paths such as `Libraries.open`.

use tsir::internal::View;
use tsir::internal::prelude::*;

/// Calls a function of one of the runtime's objects.
pub(crate) fn call_runtime(build: &mut Builder, object: &str, function: &str, arguments: &[Value]) -> Value {
    let callee = build.intrinsic(&*format!("{object}.{function}"));
    let this = build.undefined();
    build.call(function, callee, this, arguments)
}

/// A function's calls of the runtime's function at a path, each with its arguments.
pub(crate) fn calls_of(module: &Module, function: FunctionOp, wanted: &str) -> Vec<(OpRef, Vec<Value>)> {
    let as_call = |op: OpRef| {
        let View::Call { callee, arguments, .. } = op.view(module) else { return None };
        let View::Intrinsic { path } = callee.underlying(module).definition(module)? else { return None };
        path.is(wanted).then_some((op, arguments))
    };
    function.operations(module).into_iter().filter_map(as_call).collect()
}
