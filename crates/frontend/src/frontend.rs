//! The front end as its callers see it.

use std::collections::BTreeSet;
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use salsa::plumbing::FromId;
use salsa::{Database as _, DatabaseKeyIndex};
use tsir::Severity;
use tsir::internal::{Cache, Program};

use crate::config;
use crate::db::{Database, Db, File, Product, Workspace};
use crate::diagnostic::{Diagnostic, Problem};
use crate::encoding::replacement_warning;
use crate::lower::manifest;
use crate::members::Outline;
use crate::source::{self, Span};
use crate::sources::Sources;
use crate::stack::deeply;
use crate::syntax::{BodyId, lowered};
use crate::types::Type;
use crate::{declarative, generate, host_modules, infer, linking, modules};

/// Checks and compiles programs, and remembers its work, so that after an edit it redoes only what has changed.
///
/// Paths must be absolute. It sees a change of a file that it has read only after [`Self::refresh`].
pub struct Frontend {
    pub(crate) db: ManuallyDrop<Database>,
}

impl Drop for Frontend {
    /// A type can be as deep as its source, and dropping it recurses.
    fn drop(&mut self) {
        // SAFETY: nothing uses the database again.
        deeply(|| unsafe { ManuallyDrop::drop(&mut self.db) });
    }
}

impl Frontend {
    /// A front end that has read nothing yet.
    pub fn new(sources: Box<dyn Sources>) -> Self {
        Self { db: ManuallyDrop::new(Database::new(sources)) }
    }

    /// Has what is inferred about packages kept in a cache, and looked for there.
    pub fn set_cache(&mut self, cache: Arc<dyn Cache + Send>) {
        self.db.cache = Some(cache);
    }

    /// Overrides the text of a file or, for `None`, ceases to.
    pub fn override_file(&mut self, path: &Path, text: Option<String>) {
        self.db.sources.set(path, text);
    }

    /// The text of a file as it now is.
    ///
    /// # Errors
    /// If the sources cannot give it.
    pub fn read(&self, path: &Path) -> std::io::Result<String> {
        self.db.sources.read(path)
    }

    /// Warns if the text that [`Self::read`] has given stands for bytes that are not text.
    pub fn encoding_warning(&self, path: &Path, text: &Arc<str>) -> Option<Diagnostic> {
        replacement_warning(&*self.db.sources, path, text)
    }

    /// The path by which a file is known.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        self.db.sources.real_path(path)
    }

    /// Makes a specifier stand for functions of the host, which a declaration file's text describes.
    pub fn declare_module(&mut self, specifier: &str, declarations: &str) {
        deeply(|| host_modules::declare(&mut self.db, specifier, declarations));
    }

    /// Reads everything again, and says whether the last program's files or their texts have changed.
    pub fn refresh(&mut self) -> bool {
        let files = |db: &Database| deeply(|| (config::project_file(db), infer::files(db).to_vec()));
        if !self.has_entry() {
            return false;
        }
        let before = files(&self.db);
        let is_edited = self.db.reread_texts();
        let is_rearranged = self.db.reread_layout();
        is_edited || (is_rearranged && files(&self.db) != before)
    }

    fn has_entry(&self) -> bool {
        Workspace::get(&*self.db).entry(&*self.db).is_absolute()
    }

    /// The nearest `tsconfig.json` at or above a folder, and the modules of that project.
    pub fn project_around(&self, folder: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
        deeply(|| config::project_around(&*self.db, &self.real_path(folder)))
    }

    /// Whether what is checked and generated from now on is a shared library.
    pub fn set_is_library(&mut self, is_library: bool) {
        self.db.set_product(if is_library { Product::Library } else { Product::Program });
    }

    /// Whether packages get predictions from their types from now on, as they do at first. Inferring those takes nearly half of the
    /// time, and a program that starts as bytecode sees for itself what its code meets.
    #[doc(hidden)]
    pub fn set_predicts_packages(&mut self, predicts: bool) {
        self.db.set_predicts_packages(predicts);
    }

    /// Checks the program that starts at `entry`, and gives its warnings.
    ///
    /// # Errors
    /// What is wrong with the program, file by file in source order.
    pub fn check(&mut self, entry: &Path, checks_types: bool) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        self.db.set_entry(entry);
        let db = &*self.db;
        deeply(|| {
            modules::parse_in_advance(db);
            unless_any(manifest_problems(db))?;
            let settings = unless_any(config::diagnostics(db, linking::own_modules(db)))?;
            // A byte that has been replaced may well be why the syntax is wrong.
            let replaced = encoding_warnings(db);
            unless_any([replaced.clone(), for_each_module(db, |file| syntax_problems(db, file))].concat())?;
            unless_any(host_modules::declarations(db).flat_map(|file| syntax_problems(db, file)).collect())?;
            let mut found = for_each_module(db, |file| modules::diagnostics(db, file));
            found.extend(for_each_module(db, |file| {
                [modules::offers::diagnostics(db, file), linking::diagnostics(db, file)].concat()
            }));
            found.extend(generate::in_advance(db, || if checks_types { infer::diagnostics(db) } else { Vec::new() }));
            found.extend(for_each_module(db, |file| generate::diagnostics(db, file)));
            found.extend(settings.into_iter().chain(replaced));
            unless_any(in_order(found))
        })
    }

    /// The IR of the program that has just passed [`Self::check`].
    pub fn generate(&self) -> Program {
        deeply(|| generate::link(&*self.db, "<main>"))
    }

    /// One declarative class of the entry file that has just passed [`Self::check`], or else all its classes.
    ///
    /// # Errors
    /// The first thing in them, or in those that they refer to, that is not declarative.
    pub fn declarative_classes(&self, only: Option<&str>) -> Result<tsir::internal::om::Draft, Diagnostic> {
        deeply(|| declarative::lower(&*self.db, self.db.file(Workspace::get(&*self.db).entry(&*self.db)), only))
    }

    /// The outline of that program, if it is a shared library or uses one.
    pub fn outline(&self) -> Option<Outline> {
        deeply(|| generate::has_libraries(&*self.db).then(|| Outline::of(&*self.db)))
    }

    /// The files and folders that the code of that program names by paths from its own place.
    pub fn data_files(&self) -> Vec<modules::DataFile> {
        deeply(|| modules::data_files(&*self.db))
    }

    /// Where that program imports a module of its host's, each as an error whose message is the specifier.
    pub fn host_imports(&self) -> Vec<Diagnostic> {
        deeply(|| for_each_module(&*self.db, |file| host_modules::imports(&*self.db, file)))
    }

    /// The real path and the text of each file that the last program was made from.
    pub fn files(&self) -> Vec<(PathBuf, Arc<str>)> {
        let with_text = |file: &File| Some((file.path(&*self.db).to_owned(), file.text(&*self.db).clone()?));
        deeply(|| infer::files(&*self.db).iter().filter_map(with_text).collect())
    }

    /// The bodies that have been checked or generated since the last call, by their symbols and sorted.
    pub fn take_redone(&self) -> Vec<String> {
        let db = &*self.db;
        let is_per_body =
            |run: &DatabaseKeyIndex| matches!(&*db.ingredient_debug_name(run.ingredient_index()), "infer" | "generate");
        let bodies = db.take_log().into_iter().filter(is_per_body).map(|run| BodyId::from_id(run.key_index()));
        let symbols = bodies
            .filter(|id| !id.file(db).is_embedded(db))
            .map(|id| id.file(db).symbol(db, &id.key(db).0).to_string());
        symbols.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The type of the innermost thing at a line and column.
    pub fn type_at(&mut self, path: &Path, line: u32, column: u32) -> Option<String> {
        self.ask(path, |db, file| {
            infer::type_at(db, file, source::offset(file.text(db).as_deref()?, line, column)? as u32)
        })
    }

    /// The type of the innermost expression or pattern that covers a range of a file's bytes.
    pub fn type_of(&mut self, path: &Path, span: Range<usize>) -> Option<Type> {
        self.ask(path, |db, file| infer::type_of(db, file, span))
    }

    /// The signature of the function that has this path in a file.
    pub fn signature(&mut self, path: &Path, function: &str) -> Option<String> {
        self.ask(path, |db, file| infer::signature_of(db, file, function))
    }

    /// With no program yet, the file is taken to start one.
    fn ask<T>(&mut self, path: &Path, question: impl FnOnce(&dyn Db, File) -> T) -> T {
        if !self.has_entry() {
            self.db.set_entry(path);
        }
        deeply(|| question(&*self.db, self.db.file(&self.real_path(path))))
    }
}

fn syntax_problems(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    lowered(db, file).problems.iter().map(|problem| problem.locate(db, file)).collect()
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

/// A package is taken as Node takes it, since its user cannot mend it.
fn encoding_warnings(db: &dyn Db) -> Vec<Diagnostic> {
    let settings = config::project_file(db).map(|path| db.file(&path));
    let own = settings.into_iter().chain(infer::files(db).iter().copied()).filter(|file| !file.is_in_package(db));
    own.filter_map(|file| replacement_warning(&**db.sources(), file.path(db), file.text(db).as_ref()?)).collect()
}

/// A `package.json` says what kind of module a file is, so to pass over a broken one would change the program.
fn manifest_problems(db: &dyn Db) -> Vec<Diagnostic> {
    let depends_on_it = |file: &File| {
        let extension = file.path(db).extension().unwrap_or_default();
        (extension == "js" || extension == "ts") && !file.is_in_package(db) && !file.is_embedded(db)
    };
    let manifests: IndexSet<_> =
        linking::own_modules(db).filter(depends_on_it).filter_map(|it| manifest(db, it)).collect();
    manifests.into_iter().flat_map(|manifest| syntax_problems(db, manifest)).collect()
}

fn for_each_module(db: &dyn Db, find: impl Fn(File) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
    let of_file = |file: File| {
        if file.text(db).is_none() {
            let reason = db.sources().read(file.path(db)).err().map(|error| format!(": {error}")).unwrap_or_default();
            let message = format!("cannot read `{}`{reason}", file.path(db).display());
            return vec![Problem::new(6053, Span::default(), message).locate(db, file)];
        }
        in_order(find(file))
    };
    linking::own_modules(db).flat_map(of_file).collect()
}
