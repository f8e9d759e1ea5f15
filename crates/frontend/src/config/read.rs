//! Reads a `tsconfig.json` and the files that it extends.

use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value};

use super::{Checks, Config, Jsx, PathAlias};

/// Stands for the folder of the project's own file, wherever in the chain of `extends` it is written.
const PROJECT_FOLDER: &str = "${configDir}";

/// A configuration file that could not be used.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ConfigError {
    pub file: PathBuf,
    /// Where in the file, in bytes.
    pub offset: usize,
    /// The number of tsc's diagnostic for the same mistake.
    pub code: u32,
    pub message: String,
}

/// Reads the file at `path` through `read`. Whatever is broken is reported and left at its default.
pub(crate) fn load(path: &Path, read: &dyn Fn(&Path) -> Option<String>) -> (Config, Vec<ConfigError>) {
    let mut loader =
        Loader { read, project: folder_of(path), options: Options::default(), open: Vec::new(), errors: Vec::new() };
    loader.file(path, &read(path).unwrap_or_default());
    (loader.options.resolve(), loader.errors)
}

/// `compilerOptions` as written, later files over earlier ones.
#[derive(Default)]
pub(super) struct Options {
    values: Map<String, Value>,
    base_url: Option<PathBuf>,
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
            verbatim_module_syntax: self.flag("verbatimModuleSyntax").unwrap_or(false),
            output: match self.text("module").unwrap_or_default().to_ascii_lowercase() {
                kind if kind == "commonjs" => super::Output::CommonJs,
                kind if kind.starts_with("node") => super::Output::LikeNode,
                _ => super::Output::EsModule,
            },
            jsx: self.jsx(),
            base_url: self.base_url.clone(),
            paths: self.paths(),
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

    fn paths(&self) -> Vec<PathAlias> {
        let project = self.project.to_string_lossy();
        let entries = self.values.get("paths").and_then(Value::as_object).into_iter().flatten();
        entries
            .map(|(pattern, targets)| PathAlias {
                pattern: pattern.clone(),
                targets: strings(targets).map(|target| target.replace(PROJECT_FOLDER, &project)).collect(),
                base: self.base_url.clone().unwrap_or_else(|| self.paths_folder.clone()),
            })
            .collect()
    }
}

struct Loader<'a> {
    read: &'a dyn Fn(&Path) -> Option<String>,
    project: PathBuf,
    options: Options,
    /// The files whose `extends` is being followed.
    open: Vec<PathBuf>,
    errors: Vec<ConfigError>,
}

impl Loader<'_> {
    fn file(&mut self, path: &Path, text: &str) {
        let Some(root) = self.parse(path, text) else { return };
        self.open.push(path.to_owned());
        for specifier in root.get("extends").into_iter().flat_map(strings) {
            let offset = text.find(specifier).unwrap_or(0);
            match self.find_base(&folder_of(path), specifier) {
                Some((base, _)) if self.open.contains(&base) => {
                    self.error(path, offset, 18000, format!("`{specifier}` leads back to this file"));
                }
                Some((base, text)) => self.file(&base, &text),
                None => self.error(path, offset, 6053, format!("cannot find `{specifier}`, which this file extends")),
            }
        }
        self.open.pop();
        if let Some(Value::Object(options)) = root.get("compilerOptions") {
            self.apply(&folder_of(path), options);
        }
    }

    fn parse(&mut self, path: &Path, text: &str) -> Option<Map<String, Value>> {
        let json = text.trim_start_matches('\u{feff}');
        match jsonc_parser::parse_to_serde_value::<Option<Value>>(json, &Default::default()) {
            Ok(Some(Value::Object(root))) => return Some(root),
            Ok(None) => {}
            Ok(Some(_)) => self.error(path, 0, 5092, "a configuration file must hold an object".to_owned()),
            Err(error) => {
                let offset = error.range().start + text.len() - json.len();
                self.error(path, offset, 1005, format!("this is not valid JSON: {}", error.kind()));
            }
        }
        None
    }

    fn apply(&mut self, folder: &Path, options: &Map<String, Value>) {
        if let Some(url) = options.get("baseUrl") {
            let project = self.project.to_string_lossy();
            self.options.base_url =
                url.as_str().map(|url| normalize(&folder.join(url.replace(PROJECT_FOLDER, &project))));
        }
        if options.contains_key("paths") {
            self.options.paths_folder = folder.to_owned();
        }
        self.options.project.clone_from(&self.project);
        self.options.values.extend(options.clone());
    }

    /// The path and text of the file that `extends` names: a path, a package, or a file in a package.
    fn find_base(&self, folder: &Path, specifier: &str) -> Option<(PathBuf, String)> {
        let is_path = specifier.starts_with('.') || Path::new(specifier).is_absolute();
        let roots: Vec<PathBuf> = if is_path {
            vec![folder.to_owned()]
        } else {
            folder.ancestors().map(|ancestor| ancestor.join("node_modules")).collect()
        };
        let names = [specifier.to_owned(), format!("{specifier}.json"), format!("{specifier}/tsconfig.json")];
        let mut candidates = roots.iter().flat_map(|root| names.iter().map(|name| normalize(&root.join(name))));
        candidates.find_map(|path| (self.read)(&path).map(|text| (path, text)))
    }

    fn error(&mut self, file: &Path, offset: usize, code: u32, message: String) {
        self.errors.push(ConfigError { file: file.to_owned(), offset, code, message });
    }
}

/// The strings in a value that is one string or a list of them.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().map(Path::to_owned).unwrap_or_default()
}

/// Removes `.` and `..`, so that one file has one path.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}
