//! What another crate's pass is.

use pliron::pass::AnalysisManager;
use pliron::printable::Printable;

use crate::error::{Finding, Location, Severity};
use crate::ir::Module;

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

/// What a [`Pipeline`](crate::Pipeline) takes: a [`Pass`], or a `pliron::pass::Pass`, which is run on [`Module::root`].
///
/// `Kind` only tells those two cases apart, and is always inferred.
pub trait IntoPass<'a, Kind> {
    /// The pass, as one of ours.
    fn into_pass(self) -> Box<dyn Pass + 'a>;
}

/// The `Kind` of a [`Pass`].
pub enum OnModule {}

/// The `Kind` of one of pliron's passes.
pub enum OnOperation {}

impl<'a, P: Pass + 'a> IntoPass<'a, OnModule> for P {
    fn into_pass(self) -> Box<dyn Pass + 'a> {
        Box::new(self)
    }
}

impl<'a, P: pliron::pass::Pass + 'a> IntoPass<'a, OnOperation> for P {
    fn into_pass(self) -> Box<dyn Pass + 'a> {
        Box::new(OnRoot(self))
    }
}

struct OnRoot<P>(P);

impl<P: pliron::pass::Pass> Pass for OnRoot<P> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn run(&mut self, module: &mut Module, findings: &mut Findings) {
        if let Err(error) = self.0.run(module.root(), module, &mut AnalysisManager::default()) {
            let location = match &error.loc {
                pliron::location::Location::SrcPos { src, pos } if pos.line > 0 => {
                    let file = src.disp(module).to_string();
                    Some(Location::new(file.trim_matches('"'), pos.line as u32, pos.column as u32))
                }
                _ => None,
            };
            findings.error(location, error.err.to_string());
        }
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
