//! Questions that passes ask about a function or a program. An analysis changes nothing.

mod callees;
mod classes;
mod dominators;
mod globals;
mod hotness;
mod liveness;
mod loops;
mod numbers;
mod reaching;
mod reflection;
mod words;

pub(crate) use callees::Callees;
pub(crate) use classes::{Classes, Member};
pub(crate) use dominators::Dominators;
pub(crate) use globals::{Constant, Globals};
pub(crate) use hotness::{Heat, heat_of_functions};
pub(crate) use liveness::Liveness;
pub use loops::deepest_loop;
pub(crate) use loops::{Loop, Loops};
pub(crate) use numbers::Numbers;
pub(crate) use reaching::{Frontiers, Reaching};
pub use reflection::{exposed_functions, may_read_any_method};
pub(crate) use words::Words;
