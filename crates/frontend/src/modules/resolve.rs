//! What a specifier stands for.

use std::path::{Path, PathBuf};

use oxc_resolver::ResolveError;
use tsir::internal::abi::node;

use super::libraries;
use super::packages;
use crate::config::project;
use crate::db::{Db, File, Language};
use crate::hir::Name;
use crate::host_modules::host_module;
use crate::library;
use crate::members;
use crate::sources::Sources;
use crate::syntax::item_tree;

/// What a file is looked for as, which decides a package's conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Asking {
    Import,
    Require,
    Types,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    File(File),
    /// One of Node's modules, which the library may lack.
    Builtin(&'static str),
    /// Machine code for Node.
    Addon,
    /// With the reason, if a package is there and will not give it.
    Missing(Option<String>),
}

/// The files that a path in TypeScript may mean, best first.
fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> {
    let typed = match path.extension().and_then(|extension| extension.to_str()) {
        Some("js") => Some(path.with_extension("ts")),
        Some("mjs") => Some(path.with_extension("mts")),
        Some("cjs") => Some(path.with_extension("cts")),
        Some("jsx") => Some(path.with_extension("tsx")),
        _ => None,
    };
    let endings = ["", ".ts", ".tsx", ".js", ".jsx", ".json", ".d.ts", "/index.ts", "/index.tsx", "/index.js"];
    let others = ["tsx", "d.ts"]
        .map(|ending| path.with_extension(ending))
        .into_iter()
        .filter(|_| typed.is_some())
        .collect::<Vec<_>>();
    typed.into_iter().chain(endings.map(|ending| format!("{}{ending}", path.display()).into())).chain(others)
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
    if library::has(db, from) {
        return library::imported(db, from, &specifier).map_or(Target::Missing(None), Target::File);
    } else if let Some(target) = libraries::recorded(db, from, &specifier, asking) {
        return target;
    } else if let Some(module) = host_module(db, &specifier) {
        return Target::File(if asking == Asking::Types { module.declarations } else { module.code });
    } else if let Some(path) = sources.resolve(&specifier, from.path(db)) {
        return at(&path);
    } else if let Some(name) = node::module_named(&specifier) {
        return Target::Builtin(name);
    }
    let named = match specifier.strip_prefix("file://") {
        Some(path) => vec![path.into()],
        None if is_path(&specifier) => vec![from.path(db).parent().unwrap_or(Path::new("/")).join(&*specifier)],
        None if from.is_in_package(db) => Vec::new(),
        None => project(db).0.aliased_paths(&specifier),
    };
    // TypeScript means a source file by the name of its output. JavaScript means what it says.
    let exact = named
        .iter()
        .filter(|_| from.language(db) == Language::JavaScript)
        .flat_map(|path| [path.clone(), format!("{}.js", path.display()).into()]);
    let is_usable = |path: &PathBuf| {
        asking == Asking::Types || !from.is_in_package(db) || !path.to_string_lossy().ends_with(".d.ts")
    };
    let found = exact
        .chain(named.iter().flat_map(|path| spellings(path)))
        .find(|path| sources.is_file(path) && is_usable(path));
    let is_code = |path: &PathBuf| !path.to_string_lossy().ends_with(".d.ts") && !members::may_be_library(path);
    let library = || named.iter().filter(|_| from.is_native(db)).find_map(|path| libraries::stand_in(db, path));
    if let Some(target) =
        found.as_ref().filter(|it| is_code(it)).map(|it| at(it)).or_else(library).or_else(|| found.as_deref().map(at))
    {
        return target;
    }
    match packages::find(db, from, &specifier, asking) {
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
        Err(other) => Target::Missing(Some(other.to_string())),
    }
}

/// What an `import` statement loads.
pub(super) fn imported<'db>(db: &'db dyn Db, from: File, specifier: &Name) -> &'db Target {
    let as_import = || resolve(db, from, specifier.clone(), Asking::Import);
    let required = is_transpiled(db, from).then(|| resolve(db, from, specifier.clone(), Asking::Require));
    required.filter(|target| !matches!(target, Target::Missing(_))).unwrap_or_else(as_import)
}

/// Firewall: whether `tsc` would make CommonJS of a file.
#[salsa::tracked(returns(copy))]
pub(crate) fn is_transpiled(db: &dyn Db, file: File) -> bool {
    item_tree(db, file).is_transpiled
}

pub(crate) fn imported_file(db: &dyn Db, from: File, specifier: &Name) -> Option<File> {
    if let &Target::File(file) = imported(db, from, specifier) { Some(file) } else { None }
}

/// What imports are followed for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    Code,
    /// JavaScript is seen through its declaration file. With none, TypeScript does not see it at all.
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
            Target::Builtin(name) => return library::declarations(db, name),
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
