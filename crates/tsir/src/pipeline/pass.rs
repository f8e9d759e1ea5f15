//! What another crate's pass is.

use crate::error::{Finding, Location, Severity};
use crate::hosted::Module;

/// A step of a [`Pipeline`](crate::Pipeline). To read what a pass has gathered, lend it to the pipeline as `&mut pass`.
pub trait Pass {
    /// What errors and [`Point`](crate::Point)s call it.
    fn name(&self) -> &str;

    /// Looks at the program, or changes it.
    fn run(&mut self, module: &mut Module, findings: &mut Findings);
}

impl<P: Pass + ?Sized> Pass for &mut P {
    fn name(&self) -> &str {
        P::name(self)
    }

    fn run(&mut self, module: &mut Module, findings: &mut Findings) {
        P::run(self, module, findings);
    }
}

/// Takes what a [`Pass`] has to say about the program.
pub struct Findings {
    pub(super) pass: String,
    pub(super) all: Vec<Finding>,
}

impl Findings {
    /// Reports an error. The pipeline stops when the pass has finished.
    pub fn error(&mut self, location: Option<Location>, message: impl Into<String>) {
        self.add(Severity::Error, location, message.into());
    }

    /// Reports a warning.
    pub fn warning(&mut self, location: Option<Location>, message: impl Into<String>) {
        self.add(Severity::Warning, location, message.into());
    }

    fn add(&mut self, severity: Severity, location: Option<Location>, message: String) {
        self.all.push(Finding { severity, pass: Some(self.pass.clone()), message, location });
    }
}
