//! Prints a value, within the limit on output.

mod dot;
mod json;
mod scalar;
mod size;

use super::Value;
use crate::Error;

impl Value<'_> {
    /// Fails if `bytes` is over the limit on output.
    fn admit_output(self, bytes: u64) -> Result<(), Error> {
        let limits = self.graph.limits;
        if bytes > limits.output { Err(self.error(limits.too_much_output())) } else { Ok(()) }
    }
}
