//! What is wrong with a file's imports and exports.

use indexmap::IndexSet;

use super::exports::import;
use super::graph::{is_erased, runs};
use super::naming::{LateRequest, UNKNOWN, named_by};
use super::resolve::{Target, View, imported, imported_file, is_path, resolve};
use crate::db::{Db, File, Language, file_label};
use crate::diagnostic::{Code, Diagnostic, Problem};
use crate::hir::*;
use crate::syntax::{BodyId, body, item_tree, lowered};
use crate::{members, platform};

pub(crate) fn missing_module(specifier: &Ident) -> Problem {
    Problem::new(2307, specifier.anchor, format!("cannot find the module `{}`", specifier.name))
}

pub(crate) fn missing_export(db: &dyn Db, source: File, specifier: &str, name: &Name, at: Anchor) -> Problem {
    let is_declared = body(db, BodyId::module(db, source)).declared_in(ScopeId::ROOT, name, Meanings::ANY).is_some();
    let (code, hint) = match crate::spelling::nearest(name, item_tree(db, source).exports.named.keys()) {
        _ if name == "default" => (1192, String::new()),
        Some(meant) => (2724, format!("; did you mean `{meant}`?")),
        None if is_declared => (2459, ", though it declares it".into()),
        None => (2305, String::new()),
    };
    Problem::new(code, at, format!("`{specifier}` does not export `{name}`{hint}"))
}

pub(crate) fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let late = named_by(db, file)
        .requests
        .iter()
        .filter_map(|request| late_problem(db, file, request).map(|problem| problem.locate(db, request.at.body)));
    problems(db, file).iter().map(|problem| problem.locate(db, BodyId::module(db, file))).chain(late).collect()
}

fn late_problem(db: &dyn Db, file: File, request: &LateRequest) -> Option<Problem> {
    let pattern = &request.pattern;
    let at = request.at.anchor(db);
    if pattern.contains(UNKNOWN) || request.is_guarded || request.only_resolves || !request.is_spelled {
        return None;
    }
    // A program can catch the failure of `require` or `import()`, so a module that is missing may be an optional one.
    let target = resolve(db, file, pattern.clone(), request.asking);
    let is_optional = file.is_lenient(db) || matches!(target, Target::Missing(_));
    Some(unloadable(db, pattern, target, at)?.only_warning_if(is_optional))
}

/// The first error that Node would meet in loading a module and all that it imports. A module that is loaded by
/// `require` or `import()` throws this at run time, and does not stop compilation.
#[salsa::tracked]
pub(super) fn load_fault(db: &dyn Db, file: File) -> Option<String> {
    let mut files = IndexSet::from([file]);
    for next in 0.. {
        let &file = files.get_index(next)?;
        if members::library_of(db, file).is_some() {
            continue;
        }
        let syntax = lowered(db, file).problems.iter().map(|it| (it.code, it.message.clone()));
        let mut all = syntax.chain(problems(db, file).into_iter().map(|it| (it.code, it.message)));
        if let Some((_, message)) = all.find(|it| it.0 != Code::Unsupported) {
            return Some(format!("{}: {message}", file_label(db, file)));
        }
        let running = item_tree(db, file).requests.iter().filter(|request| runs(db, file, request));
        files.extend(running.filter_map(|request| imported_file(db, file, &request.specifier.name)));
    }
    None
}

fn unloadable<At>(db: &dyn Db, specifier: &str, target: &Target, at: At) -> Option<Problem<At>> {
    let specifier = crate::assets::split(specifier).map_or(specifier, |(written, _)| written);
    let package = specifier.split('/').take(1 + usize::from(specifier.starts_with('@'))).collect::<Vec<_>>().join("/");
    Some(match target {
        Target::Builtin(name) if platform::module(db, name).is_none() => Problem::not_yet(at, &format!("node:{name}")),
        Target::Addon => Problem::unsupported(at, &format!("the native addon `{specifier}`")),
        Target::Missing(Some(reason)) => Problem::new(2307, at, format!("cannot load `{specifier}`: {reason}")),
        Target::Missing(None) if is_path(specifier) || package != specifier || specifier.contains([':', '#']) => {
            Problem::new(2307, at, format!("cannot find the module `{specifier}`"))
        }
        Target::Missing(None) => {
            Problem::new(2307, at, format!("cannot find the package `{package}`; is it installed?"))
        }
        Target::File(source) if source.language(db) == Language::Declarations => {
            Problem::new(2307, at, format!("`{specifier}` has declarations but no code"))
        }
        Target::Builtin(_) | Target::File(_) => return None,
    })
}

/// Whether a module parses and all its imports are found. If not, its exports are not all known, so no importer is told
/// that one is missing.
#[salsa::tracked(returns(copy))]
fn is_whole(db: &dyn Db, file: File) -> bool {
    let is_found =
        |it: &Request| !runs(db, file, it) || !matches!(imported(db, file, &it.specifier.name), Target::Missing(_));
    !item_tree(db, file).broken && item_tree(db, file).requests.iter().all(is_found)
}

fn problems(db: &dyn Db, file: File) -> Vec<Problem> {
    let items = item_tree(db, file);
    let module = BodyId::module(db, file);
    let mut problems = Vec::new();
    for request in items.requests.iter().filter(|request| runs(db, file, request)) {
        let Ident { name: specifier, anchor } = &request.specifier;
        let is_lenient = file.is_lenient(db);
        let target = imported(db, file, specifier);
        if let Some(problem) = unloadable(db, specifier, target, *anchor) {
            problems.push(problem.only_warning_if(is_lenient && matches!(target, Target::Builtin(_))));
            continue;
        }
        let warning = imported_file(db, file, specifier).and_then(|source| members::warning(db, source));
        problems.extend(
            warning.map(|it| Problem { message: it.into(), ..Problem::unsupported(*anchor, "") }.only_warning_if(true)),
        );
        for requested in request.names.iter().filter(|name| !is_erased(db, file, request, name)) {
            let at = requested.anchor;
            let Imported::Name(name) = &requested.meaning(db, file, specifier) else {
                continue;
            };
            problems.extend(match *target {
                Target::Builtin(module) if platform::lacks(module, name) => {
                    Some(Problem::not_yet(at, &format!("{module}.{name}")).only_warning_if(is_lenient))
                }
                // A name that is only re-exported may be a type, which the platform's code does not export.
                Target::Builtin(module)
                    if requested.local.is_some()
                        && name != "default"
                        && !super::builtin_exports(db, module).contains(name) =>
                {
                    Some(Problem::new(2305, at, format!("`{specifier}` does not export `{name}`")))
                }
                Target::File(source)
                    if is_whole(db, source)
                        && import(db, file, specifier, &Imported::Name(name.clone()), View::Code).is_none() =>
                {
                    Some(missing_export(db, source, specifier, name, at))
                }
                _ => None,
            });
        }
    }
    for export in items.exports.named.values() {
        if let Export::Local { name, .. } = export
            && body(db, module).lookup(ScopeId::ROOT, &name.name, Meanings::ANY).is_none()
        {
            problems.push(Problem::new(2304, name.anchor, format!("cannot find the name `{}`", name.name)));
        }
    }
    problems
}
