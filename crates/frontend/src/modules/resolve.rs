//! What a specifier stands for.

use std::path::{Path, PathBuf};

use oxc_resolver::ResolveError;
use tsir::internal::abi::node;

use super::libraries;
use crate::db::{Db, File, Language};
use crate::hir::{Format, Name};
use crate::host_modules::host_module;
pub(super) use crate::packages::Asking;
use crate::sources::Sources;
use crate::syntax::item_tree;
use crate::{assets, config, members, packages, platform};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    File(File),
    /// One of Node's modules, by its name. The platform may not implement it.
    Builtin(&'static str),
    /// A native addon for Node: a `.node` file.
    Addon,
    /// Nothing was found. There is a reason if something is there and cannot be used, as when a package does not export
    /// the path.
    Missing(Option<String>),
}

/// Whether a path's extension is that of a module.
pub(super) fn is_code(path: &Path) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    matches!(extension, Some("ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" | "json"))
}

fn with_endings(path: &Path, endings: &[&str]) -> Vec<PathBuf> {
    endings.iter().map(|ending| format!("{}{ending}", path.display()).into()).collect()
}

/// The files that a path may mean, best first, apart from those in a folder of that name. In TypeScript `./a.js` means
/// `a.ts`, and a file with no extension comes last. In JavaScript the file that Node would load comes first.
fn spellings(path: &Path, language: Language) -> Vec<PathBuf> {
    let sources: &[&str] = match path.extension().and_then(|extension| extension.to_str()) {
        Some("js" | "jsx") => &["ts", "tsx"],
        Some("mjs") => &["mts"],
        Some("cjs") => &["cts"],
        _ => &[],
    };
    let as_node: &[&str] = if language == Language::JavaScript { &["", ".js", ".json", ".node"] } else { &[] };
    let mut all = with_endings(path, as_node);
    all.extend(sources.iter().map(|extension| path.with_extension(extension)));
    all.extend(is_code(path).then(|| path.to_owned()));
    all.extend(with_endings(path, &[".ts", ".tsx", ".js", ".jsx", ".json", ".d.ts", ""]));
    all.extend(sources.first().map(|_| path.with_extension("d.ts")));
    all
}

/// The file that a path stands for. For a folder, that is the one that its `package.json` names, or else its `index`.
fn file_at(db: &dyn Db, from: File, path: &Path, asking: Asking) -> Option<PathBuf> {
    let is_usable = |path: &PathBuf| {
        let is_wanted =
            asking == Asking::Types || !from.is_in_package(db) || !path.to_string_lossy().ends_with(".d.ts");
        is_wanted && db.sources().is_file(path)
    };
    let by_manifest = || {
        let folder = db.sources().is_file(&path.join("package.json")).then(|| format!("{}/", path.display()))?;
        packages::find(db, from, &folder, asking, &[]).ok()
    };
    let index =
        || spellings(&path.join("index"), from.language(db)).into_iter().filter(|it| is_code(it)).find(is_usable);
    spellings(path, from.language(db)).into_iter().find(is_usable).or_else(by_manifest).or_else(index)
}

pub(super) fn is_path(specifier: &str) -> bool {
    specifier.starts_with(['.', '/'])
}

#[salsa::tracked]
pub(crate) fn resolve(db: &dyn Db, from: File, specifier: Name, asking: Asking) -> Target {
    let sources = db.sources();
    let at = |path: &Path| match path.extension() {
        Some(extension) if extension == "node" => Target::Addon,
        _ => Target::File(db.file(&sources.real_path(path))),
    };
    if platform::has(db, from) {
        return platform::imported(db, from, &specifier).map_or(Target::Missing(None), Target::File);
    } else if let Some(target) = libraries::recorded(db, from, &specifier, asking) {
        return target;
    } else if let Some((specifier, ending)) = assets::split(&specifier) {
        return asset(db, from, specifier, ending);
    } else if let Some(target) = with_query(db, from, &specifier, asking) {
        return target;
    } else if let Some(module) = host_module(db, &specifier) {
        return Target::File(if asking == Asking::Types { module.declarations } else { module.code });
    } else if let Some(path) = sources.resolve(&specifier, from.path(db)) {
        return at(&path);
    } else if let Some(name) = node::module_named(&specifier) {
        return Target::Builtin(name);
    }
    let config = config::of(db, from);
    let named = match specifier.strip_prefix("file://") {
        Some(path) => vec![path.into()],
        // A package's declarations are found as `tsc` finds them, through the `types` of any folder's own manifest.
        None if asking == Asking::Types && from.is_in_package(db) && from.language(db) == Language::Declarations => {
            Vec::new()
        }
        None if is_path(&specifier) => {
            config.in_each_root(&from.path(db).parent().unwrap_or(Path::new("/")).join(&*specifier))
        }
        None if from.is_in_package(db) => Vec::new(),
        None => config.aliased_paths(&specifier),
    };
    let found = named.iter().find_map(|path| file_at(db, from, path, asking));
    let has_code = |path: &&PathBuf| !path.to_string_lossy().ends_with(".d.ts") && !members::may_be_library(path);
    let shared_library =
        || named.iter().filter(|_| from.is_own_typescript(db)).find_map(|path| libraries::stand_in(db, path));
    if let Some(target) =
        found.as_ref().filter(has_code).map(|it| at(it)).or_else(shared_library).or_else(|| found.as_deref().map(at))
    {
        return target;
    }
    let conditions = if asking == Asking::Types { &config.custom_conditions[..] } else { &[] };
    match packages::find(db, from, &specifier, asking, conditions) {
        Ok(path) => at(&path),
        Err(ResolveError::Builtin { resolved, .. }) if let Some(name) = node::module_named(&resolved) => {
            Target::Builtin(name)
        }
        Err(ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..) | ResolveError::Builtin { .. }) => {
            Target::Missing(None)
        }
        Err(ResolveError::PackagePathNotExported { subpath, .. }) => {
            Target::Missing(Some(format!("its package does not export `{subpath}`")))
        }
        Err(ResolveError::Json(error)) => {
            // The parser's message ends with the place, unless it is about the whole file.
            Target::Missing(Some(format!("`{}` is not valid JSON: {}", error.path.display(), error.message)))
        }
        Err(other) => Target::Missing(Some(other.to_string())),
    }
}

/// What a path with a query or a fragment stands for, unless it names a file as it is. To `import` it is a URL, and each gives
/// an ES module of its own.
fn with_query(db: &dyn Db, from: File, specifier: &str, asking: Asking) -> Option<Target> {
    let (path, query) = node::split_query(specifier);
    let is_url = !query.is_empty() && asking != Asking::Require && (is_path(path) || path.starts_with("file://"));
    if !is_url || file_at(db, from, &from.path(db).with_file_name("").join(specifier), asking).is_some() {
        return None;
    }
    Some(match *resolve(db, from, path.into(), asking) {
        Target::File(file) if asking == Asking::Import && item_tree(db, file).format == Format::Module => {
            Target::File(db.file(node::instance_path(file.path(db).to_str()?, query).as_ref()))
        }
        ref other => other.clone(),
    })
}

/// The module that stands for a file which is imported as text or as bytes.
fn asset(db: &dyn Db, from: File, specifier: &str, ending: &str) -> Target {
    let path = match *resolve(db, from, specifier.into(), Asking::Import) {
        _ if is_path(specifier) => from.path(db).with_file_name(specifier),
        Target::File(file) => file.path(db).to_owned(),
        _ => return Target::Missing(None),
    };
    if !db.sources().is_file(&path) {
        return Target::Missing(None);
    }
    Target::File(db.file(format!("{}{ending}", db.sources().real_path(&path).display()).as_ref()))
}

/// What an `import` statement loads.
pub(super) fn imported<'db>(db: &'db dyn Db, from: File, specifier: &Name) -> &'db Target {
    let as_import = || resolve(db, from, specifier.clone(), Asking::Import);
    let required = is_transpiled(db, from).then(|| resolve(db, from, specifier.clone(), Asking::Require));
    required.filter(|target| !matches!(target, Target::Missing(_))).unwrap_or_else(as_import)
}

/// Firewall: whether `tsc` would compile a file to CommonJS.
#[salsa::tracked(returns(copy))]
pub(crate) fn is_transpiled(db: &dyn Db, file: File) -> bool {
    item_tree(db, file).is_transpiled
}

pub(crate) fn imported_file(db: &dyn Db, from: File, specifier: &Name) -> Option<File> {
    if let &Target::File(file) = imported(db, from, specifier) { Some(file) } else { None }
}

/// The purpose for which an import is followed. The code that runs and the types that describe it may be in different
/// files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum View {
    Code,
    /// For the checker. It sees a JavaScript file through its declaration file, and TypeScript code sees nothing of one
    /// that has none.
    Types,
}

impl View {
    pub fn file(self, db: &dyn Db, from: File, specifier: &Name) -> Option<File> {
        let is_javascript = from.language(db) == Language::JavaScript;
        if self == Self::Code || (is_javascript && from.is_in_package(db)) {
            return imported_file(db, from, specifier);
        }
        let file = match *resolve(db, from, specifier.clone(), Asking::Types) {
            Target::File(file) => file,
            Target::Builtin(name) => return platform::declarations(db, name),
            Target::Addon | Target::Missing(_) => return None,
        };
        match file.language(db) {
            Language::JavaScript => {
                let extension = file.path(db).extension().unwrap_or_default().to_string_lossy().replace("js", "ts");
                let declarations = Some(file.path(db).with_extension(format!("d.{extension}")));
                declarations
                    .filter(|path| db.sources().is_file(path))
                    .map(|path| db.file(&path))
                    .or(is_javascript.then_some(file))
            }
            Language::Json => None,
            _ => Some(file),
        }
    }
}
