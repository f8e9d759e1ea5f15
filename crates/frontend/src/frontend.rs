//! The front end as its callers see it.

use std::path::Path;
use std::sync::Arc;

use tsir::internal::Program;

use crate::db::{Database, Db, File};
use crate::diagnostic::{Diagnostic, Problem, Severity};
use crate::host::Host;
use crate::source::Span;
use crate::syntax::lowered;
use crate::{generate, infer, modules};

/// The parser and the stages after it recurse on the depth of the source, which the lowering limits. This is only
/// address space until a program is that deep.
const STACK_SIZE: usize = 2 << 30;

/// Checks and compiles programs, and remembers its work, so that after an edit it redoes only what has changed.
///
/// It reads each file from its host once. Paths must be absolute.
pub struct Frontend {
    pub(crate) db: Database,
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

    /// Compiles the program that starts at `entry`, and gives its warnings too.
    ///
    /// # Errors
    /// What is wrong with the program, file by file in source order.
    pub fn compile(&mut self, entry: &Path, checks_types: bool) -> Result<(Program, Vec<Diagnostic>), Vec<Diagnostic>> {
        self.db.set_entry(entry);
        stacker::grow(STACK_SIZE, || {
            let db = &self.db;
            unless_any(project_problems(db))?;
            unless_any(for_each_module(db, |file| {
                lowered(db, file).problems.iter().map(|problem| problem.locate(db, file)).collect()
            }))?;
            let mut found = for_each_module(db, |file| modules::diagnostics(db, file));
            found.extend(if checks_types { infer::diagnostics(db) } else { Vec::new() });
            found.extend(for_each_module(db, |file| generate::diagnostics(db, file)));
            let warnings = unless_any(in_order(found))?;
            Ok((generate::link(db), warnings))
        })
    }
}

/// Fails if there is an error, and else gives the warnings.
fn unless_any(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    if diagnostics.iter().all(|it| it.severity == Severity::Warning) { Ok(diagnostics) } else { Err(diagnostics) }
}

/// File by file in source order, with one at each place: a second would merely follow from the first.
fn in_order(mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.sort_by(|a, b| (&a.file, a.span.start).cmp(&(&b.file, b.span.start)));
    found.dedup_by(|a, b| (&a.file, &a.span) == (&b.file, &b.span));
    found
}

fn project_problems(db: &dyn Db) -> Vec<Diagnostic> {
    let settings = modules::project(db).1.iter().map(|error| {
        let at = Span { start: error.offset as u32, end: error.offset as u32 };
        Problem::new(error.code, at, &error.message).locate(db, db.file(&error.file))
    });
    settings.collect()
}

fn for_each_module(db: &dyn Db, find: impl Fn(File) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
    let of_file = |&file: &File| {
        if file.text(db).is_none() {
            let reason = db.host().read(file.path(db)).err().map(|error| format!(": {error}")).unwrap_or_default();
            let message = format!("cannot read `{}`{reason}", file.path(db).display());
            return vec![Problem::new(6053, Span::default(), message).locate(db, file)];
        }
        in_order(find(file))
    };
    modules::evaluation_order(db).iter().flat_map(of_file).collect()
}
