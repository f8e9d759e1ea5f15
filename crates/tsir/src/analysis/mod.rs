//! Questions about a function or a program. An analysis changes nothing, and holds until the IR changes.
//!
//! These are the ones that the built-in passes use. Those of a function are also pliron analyses, so a pliron pass can ask
//! its `AnalysisManager` for them.

mod aliases;
mod call_graph;
mod cfg;
mod dominators;
mod emptiness;
mod incoming;
mod liveness;
mod loops;
mod numbering;
mod numbers;
mod ranges;
mod reaching;
#[cfg(test)]
mod tests;
mod words;
mod workload;

pub(crate) use aliases::Aliases;
pub use call_graph::{CallGraph, Callees};
pub use cfg::Cfg;
pub use dominators::Dominators;
pub(crate) use emptiness::maybe_empty;
pub(crate) use incoming::Incoming;
pub(crate) use liveness::Liveness;
pub use loops::{Loop, Loops};
#[doc(hidden)]
pub use numbering::Numbering;
pub(crate) use numbers::Numbers;
pub(crate) use ranges::{Range, whole_numbers};
pub(crate) use reaching::{Frontiers, Reaching};
pub(crate) use words::Words;
pub(crate) use workload::Workload;

macro_rules! for_pliron {
    ($($analysis:ident $name:literal)*) => {$(
        impl pliron::pass::Analysis for $analysis {
            fn name(&self) -> &str {
                $name
            }

            fn compute(
                op: crate::ir::OpRef,
                context: &pliron::context::Context,
                _: &mut pliron::pass::AnalysisManager,
            ) -> pliron::result::Result<Self> {
                crate::ir::FunctionOp::required(context, op).map(|function| Self::new(context, function))
            }
        }
    )*};
}

for_pliron!(Cfg "ts-cfg" Dominators "ts-dominators" Loops "ts-loops");
