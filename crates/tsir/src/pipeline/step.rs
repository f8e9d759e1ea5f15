//! Running one step of a built-in pass, whichever module its functions are in.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pliron::op::Op;
use pliron::pass::{AnalysisManager, Pass};

use crate::error::Error;
use crate::facts::Inquiry;
use crate::ir::prelude::*;
use crate::passes::{Builtin, FunctionPass, Transform};

/// Makes an error of a panic.
pub(super) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::new(format!("it panicked: {}", text.unwrap_or("with no message")), None)
    })
}

pub(super) fn run_step(
    module: &mut Module,
    functions: &[FunctionOp],
    pass: &Builtin,
    transform: Transform,
    inquiry: Option<&Inquiry>,
) -> Result<(), Error> {
    let mut step = FunctionPass { name: pass.name, transform, inquiry };
    let mut analyses = AnalysisManager::default();
    let run = || {
        functions.iter().try_for_each(|function| step.run(function.get_operation(), module, &mut analyses).map(drop))
    };
    let outcome = guarded(run).and_then(|outcome| outcome.map_err(|error| Error::new(error.err.to_string(), None)));
    outcome.map_err(|error| error.blaming(Some(pass.name)))
}
