//! Reads a `tsconfig.json` and the files that it extends.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::scope::Scope;
use super::{Checks, Config, Jsx, Output, PathAlias, options};
use crate::diagnostic::Problem;
use crate::overlay::normal;
use crate::source::Span;

/// Stands for the folder of the project's own file, wherever in the chain of `extends` it is written.
const PROJECT_FOLDER: &str = "${configDir}";

/// All that a configuration file says.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Project {
    pub config: Config,
    pub scope: Scope,
    /// The configuration files of the projects that it refers to.
    pub references: Vec<PathBuf>,
    /// Each with the file that it is in.
    pub problems: Vec<(PathBuf, Problem<Span>)>,
}

type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;
/// Finds the file that `extends` names, from a folder.
type Find<'a> = &'a dyn Fn(&Path, &str) -> Option<PathBuf>;

/// Reads the file at `path`. Whatever is broken is reported and left at its default.
pub(super) fn load(path: &Path, read: Read, find: Find) -> Project {
    let options = Options { project: folder_of(path), ..Options::default() };
    let (scope, references, open, refusals, problems) = Default::default();
    let mut loader = Loader { read, find, options, scope, references, open, refusals, problems };
    loader.file(path, &read(path).unwrap_or_default());
    let Loader { options, scope, references, refusals, mut problems, .. } = loader;
    problems.extend(refusals.into_values());
    Project { config: options.resolve(), scope, references, problems }
}

/// `compilerOptions` as written, later files over earlier ones.
#[derive(Default)]
pub(super) struct Options {
    values: Map<String, Value>,
    base_url: Option<PathBuf>,
    root_dirs: Vec<PathBuf>,
    /// The folder of the file that gave `paths`.
    paths_folder: PathBuf,
    project: PathBuf,
}

impl Options {
    fn flag(&self, name: &str) -> Option<bool> {
        self.values.get(name)?.as_bool()
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.values.get(name)?.as_str()
    }

    pub(super) fn resolve(&self) -> Config {
        let target_year = self.text("target").and_then(|target| target.get(2..)?.parse::<u32>().ok());
        Config {
            checks: self.checks(),
            use_define_for_class_fields: self
                .flag("useDefineForClassFields")
                .unwrap_or(target_year.is_none_or(|year| year >= 2022)),
            experimental_decorators: self.flag("experimentalDecorators").unwrap_or(false),
            emit_decorator_metadata: self.flag("emitDecoratorMetadata").unwrap_or(false),
            keeps_unused_imports: self.flag("verbatimModuleSyntax") == Some(true)
                || self.flag("preserveValueImports") == Some(true)
                || self.text("importsNotUsedAsValues").is_some_and(|it| !it.eq_ignore_ascii_case("remove")),
            always_strict: self.flag("alwaysStrict").or(self.flag("strict")).unwrap_or(true),
            output: match self.text("module").unwrap_or_default().to_ascii_lowercase() {
                kind if ["commonjs", "umd", "none"].contains(&&*kind) => Output::CommonJs,
                kind if kind.starts_with("node") => Output::LikeNode,
                _ => Output::EsModule,
            },
            jsx: self.jsx(),
            base_url: self.base_url.clone(),
            paths: self.paths(),
            root_dirs: self.root_dirs.clone(),
            has_other_globals: self.values.contains_key("typeRoots")
                || self.values.get("types").into_iter().flat_map(strings).any(|package| package != "node"),
            custom_conditions: self
                .values
                .get("customConditions")
                .into_iter()
                .flat_map(strings)
                .map(Into::into)
                .collect(),
        }
    }

    fn checks(&self) -> Checks {
        let strict = |name| self.flag(name).or(self.flag("strict")).unwrap_or(true);
        let opt_in = |name| self.flag(name).unwrap_or(false);
        Checks {
            no_check: opt_in("noCheck"),
            strict_null_checks: strict("strictNullChecks"),
            strict_function_types: strict("strictFunctionTypes"),
            strict_property_initialization: strict("strictPropertyInitialization") && strict("strictNullChecks"),
            no_implicit_any: strict("noImplicitAny"),
            no_implicit_this: strict("noImplicitThis"),
            use_unknown_in_catch_variables: strict("useUnknownInCatchVariables"),
            no_unchecked_indexed_access: opt_in("noUncheckedIndexedAccess"),
            no_implicit_override: opt_in("noImplicitOverride"),
        }
    }

    fn jsx(&self) -> Jsx {
        let mode = self.text("jsx").unwrap_or_default().to_ascii_lowercase();
        let source = self.text("jsxImportSource");
        if mode.starts_with("react-jsx") || (source.is_some() && mode != "react") {
            let import_source = source.unwrap_or("react").to_owned();
            return Jsx::Automatic { import_source, development: mode == "react-jsxdev" };
        }
        let namespace = self.text("reactNamespace").unwrap_or("React");
        let name = |option, member| self.text(option).map_or_else(|| format!("{namespace}.{member}"), str::to_owned);
        Jsx::Classic { factory: name("jsxFactory", "createElement"), fragment: name("jsxFragmentFactory", "Fragment") }
    }

    /// The path that a file in a folder means by some text.
    fn path(&self, folder: &Path, text: &str) -> PathBuf {
        normal(&folder.join(text.replace('\\', "/").replace(PROJECT_FOLDER, &self.project.to_string_lossy())))
    }

    fn paths(&self) -> Vec<PathAlias> {
        let project = self.project.to_string_lossy();
        let entries = self.values.get("paths").and_then(Value::as_object).into_iter().flatten();
        entries
            .map(|(pattern, targets)| PathAlias {
                pattern: pattern.clone(),
                targets: strings(targets)
                    .map(|target| target.replace(PROJECT_FOLDER, &project).replace('\\', "/"))
                    .collect(),
                base: self.base_url.clone().unwrap_or_else(|| self.paths_folder.clone()),
            })
            .collect()
    }
}

struct Loader<'a> {
    read: Read<'a>,
    find: Find<'a>,
    options: Options,
    scope: Scope,
    references: Vec<PathBuf>,
    /// The files whose `extends` is being followed.
    open: Vec<PathBuf>,
    /// By the option that is at fault, since a later file may override it.
    refusals: indexmap::IndexMap<String, (PathBuf, Problem<Span>)>,
    problems: Vec<(PathBuf, Problem<Span>)>,
}

impl Loader<'_> {
    fn file(&mut self, path: &Path, text: &str) {
        let Some(root) = self.parse(path, text) else { return };
        let folder = folder_of(path);
        let faulty = root.keys().map(|key| options::problem_with_key(key, span_of(text, key)));
        self.problems.extend(faulty.flatten().map(|problem| (path.to_owned(), problem)));
        self.open.push(path.to_owned());
        root.get("extends").into_iter().flat_map(strings).for_each(|specifier| self.extend(path, text, specifier));
        self.open.pop();
        if let Some(Value::Object(options)) = root.get("compilerOptions") {
            options.iter().for_each(|(name, value)| self.apply(path, span_of(text, name), name, value));
        }
        let paths = |key| Some(strings(root.get(key)?).map(|it| self.options.path(&folder, it)).collect());
        let Scope { files, include, exclude } = std::mem::take(&mut self.scope);
        self.scope = Scope {
            files: paths("files").or(files),
            include: paths("include").or(include),
            exclude: paths("exclude").or(exclude),
        };
        // They are not inherited, and this file is the last to get here.
        let references = root.get("references").and_then(Value::as_array).into_iter().flatten();
        let references = references.filter_map(|it| Some(self.options.path(&folder, it.get("path")?.as_str()?)));
        let is_file = |path: &Path| path.extension().is_some_and(|extension| extension == "json");
        self.references = references.map(|it| if is_file(&it) { it } else { it.join("tsconfig.json") }).collect();
    }

    fn extend(&mut self, path: &Path, text: &str, specifier: &str) {
        let at = span_of(text, specifier);
        let base = (self.find)(&folder_of(path), &specifier.replace('\\', "/"));
        match base.and_then(|base| Some(((self.read)(&base)?, base))) {
            Some((_, base)) if self.open.contains(&base) => {
                self.error(path, at, 18000, format!("`{specifier}` leads back to this file"))
            }
            Some((text, base)) => self.file(&base, &text),
            None => self.error(path, at, 6053, format!("cannot find `{specifier}`, which this file extends")),
        }
    }

    fn parse(&mut self, path: &Path, text: &str) -> Option<Map<String, Value>> {
        let json = text.trim_start_matches('\u{feff}');
        match jsonc_parser::parse_to_serde_value::<Option<Value>>(json, &Default::default()) {
            Ok(Some(Value::Object(root))) => return Some(root),
            Ok(None) => {}
            Ok(Some(_)) => {
                self.error(path, Span::default(), 5092, "a configuration file must hold an object".to_owned())
            }
            Err(error) => {
                let start = (error.range().start + text.len() - json.len()) as u32;
                self.error(path, Span { start, end: start }, 1005, format!("this is not valid JSON: {}", error.kind()));
            }
        }
        None
    }

    fn apply(&mut self, path: &Path, at: Span, name: &str, value: &Value) {
        let folder = folder_of(path);
        let options = &mut self.options;
        self.problems.extend(options::problem_with(name, value, at).map(|problem| (path.to_owned(), problem)));
        self.refusals.shift_remove(name);
        let refusal = options::refusal(name, value).map(|what| (path.to_owned(), Problem::unsupported(at, &what)));
        self.refusals.extend(refusal.map(|refusal| (name.to_owned(), refusal)));
        match name {
            "baseUrl" => options.base_url = value.as_str().map(|url| options.path(&folder, url)),
            "rootDirs" => options.root_dirs = strings(value).map(|root| options.path(&folder, root)).collect(),
            "paths" => options.paths_folder = folder,
            _ => {}
        }
        options.values.insert(name.into(), value.clone());
    }

    fn error(&mut self, file: &Path, at: Span, code: u32, message: String) {
        self.problems.push((file.to_owned(), Problem::new(code, at, message)));
    }
}

/// Where a file first has a string, or its start if it spells that in an unusual way.
fn span_of(text: &str, string: &str) -> Span {
    let quoted = Value::from(string).to_string();
    text.find(&quoted).map_or(Span::default(), |at| Span { start: at as u32, end: (at + quoted.len()) as u32 })
}

/// The strings in a value that is one string or a list of them.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().map(Path::to_owned).unwrap_or_default()
}
