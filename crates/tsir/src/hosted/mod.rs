//! A program as pliron ops.
//!
//! This is the form in which a program is held between stages. The front end's memoized functions are replayed into
//! it, and the built-in passes, which want dense and comparable data, check a copy out.

mod attributes;
mod ops;
mod read;
mod write;

use pliron::context::{Context, Ptr};

use pliron::operation::Operation;

use crate::code::Program;
use crate::error::Error;

/// A `ts.program` op, with the context that owns it.
pub struct Module {
    context: Context,
    root: Ptr<Operation>,
}

impl Module {
    /// Replays a program into a new context. Each function's blocks must be in order.
    pub fn new(program: &Program) -> Self {
        let mut context = Context::new();
        let root = write::program(&mut context, program);
        Self { context, root }
    }

    /// The program as dense data.
    pub fn check_out(&self) -> Program {
        read::program(&self.context, self.root)
    }

    /// Runs each op's own verifier, and then the checks that span ops: ours, since pliron's take quadratic time.
    pub fn verify(&self) -> Result<(), Error> {
        let ops = read::children(&self.context, self.root).flat_map(|function| read::children(&self.context, function));
        for op in ops.map(|op| Operation::get_op_dyn(op, &self.context)) {
            op.op_ref().verify(&self.context).map_err(|error| Error::new(error.err.to_string(), None))?;
        }
        crate::verify::verify(&self.check_out())
    }
}
