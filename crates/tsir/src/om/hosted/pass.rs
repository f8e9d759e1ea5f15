//! Runs a pliron pass over a model.

use pliron::context::Context;
use pliron::pass::{AnalysisManager, Pass};

use super::locations::to_place;
use crate::Error;
use crate::om::Model;
use crate::om::model::Draft;

impl Model {
    /// Runs a pliron pass over the classes, and gives the verified result. The pass is handed their
    /// [`ModuleOp`](super::ops::ModuleOp). To run several passes, put them in pliron's `Passes`.
    ///
    /// # Errors
    /// If the pass fails, or leaves ops that are not valid. The error has the location that the pass gave, or that of
    /// the op at fault.
    pub fn transform(&self, pass: &mut dyn Pass) -> Result<Self, Error> {
        let context = &mut Context::new();
        let module = self.to_ops(context);
        let outcome = match pass.run(module, context, &mut AnalysisManager::default()) {
            Ok(_) => Self::from_ops(context, module),
            Err(error) => Err(located(context, &error)),
        };
        // A pass manager does not say which of its passes was at fault, and its own name would not help.
        let is_single_pass = pass.as_pass_manager().is_none();
        outcome.map_err(|error| error.blaming(is_single_pass.then(|| pass.name())))
    }
}

/// Makes an error that can outlive the context, which a pliron error needs in order to show its location.
fn located(context: &Context, error: &pliron::result::Error) -> Error {
    // The verifiers of the `om` ops wrap an error that has its location already.
    if let Some(error) = error.err.downcast_ref::<Error>() {
        return error.clone();
    }
    let mut model = Draft::default();
    let place = to_place(context, &mut model, &error.loc, None);
    model.error(place, error.err.to_string())
}
