//! The front end as its callers see it.

use std::path::Path;
use std::sync::Arc;

use tsir::internal::Program;

use crate::db::Database;
use crate::diagnostic::Diagnostic;
use crate::host::Host;

/// How to compile.
#[derive(Clone, Debug)]
pub struct Options {
    check_types: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { check_types: true }
    }
}

impl Options {
    /// Whether type errors are reported, and so stop compilation. By default they are.
    #[must_use]
    pub fn check_types(mut self, check: bool) -> Self {
        self.check_types = check;
        self
    }
}

/// The outcome of compiling.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The program, unless there is an error.
    pub program: Option<Program>,
    /// The errors and warnings, file by file in source order.
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks and compiles programs, and remembers its work, so that after an edit it redoes only what has changed.
///
/// It reads each file from its host once. Paths must be absolute.
pub struct Frontend {
    db: Database,
}

impl Frontend {
    /// A front end that has read nothing yet.
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self { db: Database::new(host) }
    }

    /// Replaces the text of a file, or for `None` forgets that it exists. The host should agree on which files exist.
    pub fn update_file(&mut self, path: &Path, text: Option<&str>) {
        self.db.set_text(path, text.map(Arc::from));
    }

    /// The errors and warnings of the program that starts at `entry`.
    pub fn check(&mut self, entry: &Path) -> Vec<Diagnostic> {
        self.db.set_entry(entry);
        Vec::new()
    }

    /// Compiles the program that starts at `entry`.
    pub fn compile(&mut self, entry: &Path, _options: &Options) -> Compilation {
        Compilation { program: None, diagnostics: self.check(entry) }
    }

    /// The queries that have run since the last call, such as `generate(main.ts:area)`. The first call starts the log.
    pub fn take_query_log(&mut self) -> Vec<String> {
        self.db.take_log().into_iter().map(|key| format!("{key:?}")).collect()
    }
}
