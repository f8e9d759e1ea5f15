//! From source files to a program.

use std::path::Path;
use std::sync::Arc;

use tsir::internal::Module;
use tsir_frontend::internal::Frontend;

use crate::error::Error;
use crate::files::Disk;
use crate::program::Program;

/// Compiles programs from their source files. It reads each file once, and remembers its work.
pub struct Compiler {
    frontend: Frontend,
    checks_types: bool,
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl Compiler {
    /// A compiler that has read nothing yet.
    pub fn new() -> Self {
        Self { frontend: Frontend::new(Arc::new(Disk)), checks_types: true }
    }

    /// Whether type errors stop a program from being compiled, as they do by default.
    #[must_use]
    pub fn check_types(self, checks_types: bool) -> Self {
        Self { checks_types, ..self }
    }

    /// Compiles the program that starts in a file, with all that this imports.
    ///
    /// # Errors
    /// If a file is missing or malformed, has a type error, or uses something that is not supported.
    pub fn compile(&mut self, entry: impl AsRef<Path>) -> Result<Program, Error> {
        let entry = entry.as_ref();
        let entry = std::path::absolute(entry)
            .map_err(|error| Error::other(format!("cannot read `{}`: {error}", entry.display())))?;
        let (ir, warnings) = self.frontend.compile(&entry, self.checks_types).map_err(Error::in_source)?;
        let module = Module::new(&ir);
        module.verify().map_err(Error::internal)?;
        Ok(Program { module, entry, warnings })
    }
}
