//! An object model that has been read from files.

use std::ops::Deref;
use std::path::Path;

use tsir::om::Model;
use tsir_frontend::Diagnostic;

use crate::error::Error;
use crate::origin::Origin;

/// Classes for an [`Evaluator`](tsir::om::Evaluator), with their source. It dereferences to their [`Model`].
///
/// ```
/// use tsir_driver::tsir::om::Evaluator;
///
/// let mut compiler = tsir_driver::Compiler::in_memory();
/// compiler.set_file("site.ts", "class Site { readonly url: string; constructor(port: number) { this.url = `localhost:${port}`; } }");
/// let model = compiler.object_model("site.ts", Some("Site"))?;
/// let mut evaluator = Evaluator::new(&model);
/// let site = evaluator.instantiate("Site", &[8080.into()])?;
/// assert_eq!(site.field("url")?.deserialize::<String>()?, "localhost:8080");
/// # Ok::<(), tsir_driver::Error>(())
/// ```
pub struct ObjectModel {
    pub(crate) model: Model,
    pub(crate) origin: Origin,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl ObjectModel {
    /// What is doubtful about its source.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// A failure to evaluate it, with an excerpt of the source.
    pub fn explain(&self, error: &tsir::Error) -> Error {
        self.origin.explain(error)
    }

    /// Writes its text form to a file.
    ///
    /// # Errors
    /// If the file cannot be written, or is one of the sources. It is then left as it was.
    pub fn emit_to(&self, output: impl AsRef<Path>) -> Result<(), Error> {
        self.origin.replace(output.as_ref(), |draft| draft.write(self.model.to_string().as_bytes()))
    }
}

impl Deref for ObjectModel {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}
