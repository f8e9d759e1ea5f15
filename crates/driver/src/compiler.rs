//! From source files to a program.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tsir::Module;
use tsir::om::Model;
use tsir_frontend::internal::{Frontend, NoSources, Receipt, may_be_library, needs_of};
use tsir_frontend::{Diagnostic, Disk, Sources, Type};

use crate::HostModule;
use crate::cache::DiskCache;
use crate::error::Error;
use crate::files::Confined;
use crate::image::c_functions;
use crate::object_model::ObjectModel;
use crate::origin::Origin;
use crate::program::Program;
use crate::shared::{Dependencies, Library, Mounted};

/// Compiles programs from their source files. It remembers its work, so after an edit it checks and generates again
/// only the functions affected.
///
/// Each question is answered for the files as they then are. Relative paths start at the current folder.
///
/// ```
/// let mut compiler = tsir_driver::Compiler::in_memory();
/// compiler.set_file("main.ts", "function half(x: number) { return x / 2; }\nconsole.log(half(3));");
/// assert_eq!(compiler.check("main.ts")?, []);
/// assert_eq!(compiler.signature("main.ts", "half").unwrap(), "(x: number) => number");
///
/// compiler.set_file("main.ts", "function half(x: number) { return x * 0.5; }\nconsole.log(half(3));");
/// compiler.compile("main.ts")?;
/// assert_eq!(compiler.redone(), ["main.ts:half"]);
/// # Ok::<(), tsir_driver::Error>(())
/// ```
pub struct Compiler {
    pub(crate) frontend: Frontend,
    /// For IR text, which the front end knows nothing of: the last such file, and what was read there.
    ir_text: Option<(PathBuf, Option<Arc<str>>)>,
    pub(crate) checks_types: bool,
    is_confined: bool,
    /// The folder whose project has been checked, which may gain and lose files.
    project: Option<PathBuf>,
    redone: Vec<String>,
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

const CONFINED_LIBRARY: &str = "a shared library is not supported by a compiler that stays in one folder";

pub(crate) fn absolute(path: impl AsRef<Path>) -> PathBuf {
    std::env::current_dir().unwrap_or("/".into()).join(path)
}

impl Compiler {
    /// A compiler that reads from the disk.
    pub fn new() -> Self {
        Self::with_sources(Disk)
    }

    /// A compiler that has only the files that [`Self::set_file`] gives it.
    pub fn in_memory() -> Self {
        Self::with_sources(NoSources)
    }

    /// A compiler that reads from the disk, but only under one folder, wherever a path or a link leads. So a program cannot
    /// import what its author may not see. Shared libraries are not read at all, since they may bring machine code.
    pub fn within(folder: impl AsRef<Path>) -> Self {
        Self { is_confined: true, ..Self::with_sources(Confined::to(&absolute(folder))) }
    }

    /// A compiler that reads files, and may resolve specifiers, in the caller's own way.
    pub fn with_sources(sources: impl Sources) -> Self {
        let frontend = Frontend::new(Box::new(Mounted::new(sources)));
        Self { frontend, ir_text: None, checks_types: true, is_confined: false, project: None, redone: Vec::new() }
    }

    /// Whether type errors stop a program from being compiled, as they do by default.
    #[must_use]
    pub fn check_types(self, checks_types: bool) -> Self {
        Self { checks_types, ..self }
    }

    /// Keeps what is inferred about packages in a folder, so that a later compiler need not infer it again. The folder may be
    /// that of [`Options::cache`](crate::Options::cache). Unless this is set, nothing is kept.
    #[must_use]
    pub fn cache(mut self, folder: impl AsRef<Path>) -> Self {
        if let Some(cache) = DiskCache::open(folder.as_ref()) {
            self.frontend.set_cache(Arc::new(cache));
        }
        self
    }

    /// Gives a file this text, whatever the sources have.
    pub fn set_file(&mut self, path: impl AsRef<Path>, text: impl Into<String>) {
        self.frontend.override_file(&absolute(path), Some(text.into()));
    }

    /// Undoes [`Self::set_file`].
    pub fn unset_file(&mut self, path: impl AsRef<Path>) {
        self.frontend.override_file(&absolute(path), None);
    }

    /// Lets programs import a module of their host's, and checks them against its Rust types.
    pub fn declare(&mut self, module: &HostModule) {
        self.declare_module(module.specifier(), &tsir_runtime::internal::module_body(module));
    }

    /// The same with declarations that are written by hand, as a `.d.ts` file has them.
    /// [`Host::module_function`](crate::Host::module_function) must supply each function that they export.
    pub fn declare_module(&mut self, specifier: &str, declarations: &str) {
        self.frontend.declare_module(specifier, declarations);
    }

    /// Whether the last program's files have changed since the compiler last looked. A watcher can poll this.
    pub fn has_changed(&mut self) -> bool {
        if self.project.is_some() {
            _ = self.renew_project_entry();
        }
        let Some((path, text)) = &mut self.ir_text else { return self.frontend.refresh() };
        let now = self.frontend.read(path).ok().map(Arc::from);
        std::mem::replace(text, now) != *text
    }

    /// Looks for what is wrong with the program that starts in a file, and gives its warnings.
    ///
    /// # Errors
    /// As for [`Self::compile`].
    pub fn check(&mut self, entry: impl AsRef<Path>) -> Result<Vec<Diagnostic>, Error> {
        let entry = absolute(entry);
        if is_ir(&entry) {
            return self.parse(entry).map(|program| program.warnings);
        }
        self.check_source(&entry, false)
    }

    /// Checks all the files of the project that the nearest `tsconfig.json` at or above a folder describes, as `tsc` does.
    ///
    /// # Errors
    /// As for [`Self::check`], or if there is no such project, or it has no files.
    pub fn check_project(&mut self, folder: impl AsRef<Path>) -> Result<Vec<Diagnostic>, Error> {
        self.project = Some(absolute(folder));
        self.frontend.refresh();
        let entry = self.renew_project_entry()?;
        self.check_source(&entry, false)
    }

    /// Makes a file, in memory, that imports each module that the project has now.
    fn renew_project_entry(&mut self) -> Result<PathBuf, Error> {
        let found = self.project.as_ref().and_then(|folder| self.frontend.project_around(folder));
        let missing = || Error::other("there is no `tsconfig.json` in this folder or above it: name a file to check");
        let (settings, modules) = found.ok_or_else(missing)?;
        if modules.is_empty() {
            return Err(Error::other(format!("`{}` includes no TypeScript files", settings.display())));
        }
        let entry = settings.with_extension("json.mjs");
        let import = |module: &PathBuf| format!("import {};\n", serde_json::json!(module.to_string_lossy()));
        self.frontend.override_file(&entry, Some(modules.iter().map(import).collect()));
        Ok(entry)
    }

    fn check_source(&mut self, entry: &Path, is_library: bool) -> Result<Vec<Diagnostic>, Error> {
        if may_be_library(entry) {
            return Err(Error::other(format!(
                "`{}` is a shared library, and no program starts in one",
                entry.display()
            )));
        }
        self.ir_text = None;
        self.frontend.refresh();
        self.frontend.set_is_library(is_library);
        let verdict = self.frontend.check(entry, self.checks_types);
        self.redone = self.frontend.take_redone();
        verdict.map_err(Error::in_source)
    }

    /// Compiles the program that starts in a file, with all that this imports. A `.tsir` file is read as IR.
    ///
    /// # Errors
    /// If a file is missing or malformed, has a type error, or uses something that is not supported.
    pub fn compile(&mut self, entry: impl AsRef<Path>) -> Result<Program, Error> {
        let entry = absolute(entry);
        if is_ir(&entry) && self.is_confined {
            return Err(Error::other("a `.tsir` file is not supported by a compiler that stays in one folder"));
        } else if is_ir(&entry) {
            return self.parse(entry);
        }
        self.generate(&entry, false)
    }

    /// Compiles a file, with all that this imports, to be a shared library. The file may be such a library, from this or an
    /// earlier release, which is then made anew from the IR in it.
    ///
    /// # Errors
    /// As for [`Self::compile`].
    pub fn compile_library(&mut self, entry: impl AsRef<Path>) -> Result<Library, Error> {
        let entry = absolute(entry);
        if is_ir(&entry) {
            return Err(Error::other(
                "making a shared library of a `.tsir` file, which has no declarations, is not supported",
            ));
        }
        match may_be_library(&entry) {
            true if self.is_confined => Err(Error::other(CONFINED_LIBRARY)),
            true => Library::read(&entry),
            false => self.generate(&entry, true).map(Library::new),
        }
    }

    fn generate(&mut self, entry: &Path, is_library: bool) -> Result<Program, Error> {
        let (mut warnings, frontend) = (self.check_source(entry, is_library)?, &self.frontend);
        let mut program = frontend.generate();
        let origin = Origin {
            entry: frontend.real_path(entry),
            files: frontend.files(),
            outline: frontend.outline(),
            data_files: frontend.data_files(),
            host_imports: frontend.host_imports(),
            c_functions: c_functions(&program),
        };
        if let Some(need) = needs_of(&program).first().filter(|_| self.is_confined) {
            return Err(origin.refuse(need, CONFINED_LIBRARY.into()));
        }
        warnings.extend(crate::link::unbound_c_functions(&origin, &program));
        Dependencies::imported(&origin, &program)?.share_modules(&mut program)?;
        Ok(Program { ir: program.into(), origin, warnings })
    }

    /// Reads an object model: a `.mlir` file in the `om` dialect, or declarative classes of TypeScript. Of those it takes
    /// the one named or else all at the file's top level, and the classes that they refer to.
    ///
    /// # Errors
    /// If a file is missing or malformed, has a type error, or has something in those classes that is not declarative.
    pub fn object_model(&mut self, entry: impl AsRef<Path>, class: Option<&str>) -> Result<ObjectModel, Error> {
        let entry = absolute(entry);
        if has_extension(&entry, "mlir") {
            let (text, origin) = self.read_alone(&entry)?;
            let model = Model::parse(&origin.entry.file_name().unwrap_or_default().to_string_lossy(), &text);
            let warnings = Vec::from_iter(self.frontend.encoding_warning(&origin.entry, &text));
            return Ok(ObjectModel { model: model.map_err(|error| origin.explain(&error))?, origin, warnings });
        }
        if is_ir(&entry) {
            return Err(Error::other(format!("an object model in IR, as in `{}`, is not supported", entry.display())));
        }
        let warnings = self.check(&entry)?;
        let origin =
            Origin { entry: self.frontend.real_path(&entry), files: self.frontend.files(), ..Origin::default() };
        let draft = self.frontend.declarative_classes(class).map_err(|refusal| Error::in_source(vec![refusal]))?;
        Ok(ObjectModel { model: draft.finish().map_err(Error::internal)?, origin, warnings })
    }

    /// The receipt for the last program, if the front end has made that.
    pub(crate) fn receipt(&self, warnings: &[Diagnostic]) -> Option<Receipt> {
        self.ir_text.is_none().then(|| self.frontend.receipt(warnings))
    }

    /// Reads a file that the front end knows nothing of.
    fn read_alone(&mut self, entry: &Path) -> Result<(Arc<str>, Origin), Error> {
        let (text, entry) = (self.frontend.read(entry).map(Arc::<str>::from), self.frontend.real_path(entry));
        (self.ir_text, self.redone) = (Some((entry.clone(), text.as_ref().ok().cloned())), Vec::new());
        let text = text.map_err(|error| Error::other(format!("cannot read `{}`: {error}", entry.display())))?;
        Ok((text.clone(), Origin { files: vec![(entry.clone(), text)], entry, ..Origin::default() }))
    }

    fn parse(&mut self, entry: PathBuf) -> Result<Program, Error> {
        let (text, origin) = self.read_alone(&entry)?;
        let module = Module::parse(&origin.entry.to_string_lossy(), &text).map_err(|error| origin.explain(&error))?;
        let Program { ir, origin: Origin { c_functions, .. }, .. } = module.into();
        let warnings = Vec::from_iter(self.frontend.encoding_warning(&origin.entry, &text));
        Ok(Program { ir, origin: Origin { c_functions, ..origin }, warnings })
    }

    /// The functions that the last [`Self::check`] or [`Self::compile`] had to work on, by their symbols and sorted. A
    /// nested function counts as part of the one around it, and top-level code is `FILE:<module>`.
    pub fn redone(&self) -> &[String] {
        &self.redone
    }

    /// The type of the innermost expression, variable or function's name at a place, as the last program sees the file.
    /// Lines and columns count from 1, columns in UTF-16 code units. The wording may change between releases.
    pub fn type_at(&mut self, file: impl AsRef<Path>, line: u32, column: u32) -> Option<String> {
        self.frontend.refresh();
        self.frontend.type_at(&absolute(file), line, column)
    }

    /// The type of an expression as data, as the last program sees the file. `span` is a range of the file's bytes, as in
    /// a [`Diagnostic`]. The answer is for the expression that has exactly that span, or else for the innermost one
    /// around it, and is `None` if there is none. A variable's or parameter's name counts as an expression where it is
    /// declared.
    pub fn type_of(&mut self, file: impl AsRef<Path>, span: Range<usize>) -> Option<Type> {
        self.frontend.refresh();
        self.frontend.type_of(&absolute(file), span)
    }

    /// A function's signature, with what is not written inferred. `function` is its symbol without the file: `area`, or
    /// `Square.area`.
    pub fn signature(&mut self, file: impl AsRef<Path>, function: &str) -> Option<String> {
        self.frontend.refresh();
        self.frontend.signature(&absolute(file), function)
    }
}

fn is_ir(path: &Path) -> bool {
    has_extension(path, "tsir")
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
