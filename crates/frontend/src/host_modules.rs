//! Modules whose values are the host's. Each is two embedded files: the caller's declarations for the checker, and
//! code, made from those, that fetches each value from the runtime.

use salsa::Setter;

use crate::db::{Database, Db, File, Workspace};
use crate::diagnostic::{Diagnostic, Problem};
use crate::hir::{Export, Meanings, Name, ScopeId};
use crate::source::Span;
use crate::syntax::{BodyId, body, item_tree};

const FOLDER: &str = "host";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct HostModule {
    pub declarations: File,
    pub code: File,
}

pub(crate) fn declare(db: &mut Database, specifier: &str, text: &str) {
    let declarations = db.embed(&format!("{FOLDER}/{specifier}.d.ts"), text);
    let module = body(db, BodyId::module(db, declarations));
    let is_value = |export: &Export| matches!(export, Export::Local { name, .. } if module.lookup(ScopeId::ROOT, &name.name, Meanings::VALUE).is_some());
    let names =
        item_tree(db, declarations).exports.named.iter().filter(|(_, export)| is_value(export)).map(|it| &**it.0);
    let fetch = |(number, name): (usize, &str)| {
        format!(
            "const f{number} = $Modules.hostFunction({specifier:?}, {name:?}); export {{ f{number} as {name:?} }};\n"
        )
    };
    let code: String = names.enumerate().map(fetch).collect();
    let code = db.embed(&format!("{FOLDER}/{specifier}.mjs"), &code);
    let workspace = Workspace::get(db);
    let mut all = workspace.host_modules(db).clone();
    all.insert(specifier.into(), HostModule { declarations, code });
    workspace.set_host_modules(db).to(all);
}

pub(crate) fn host_module(db: &dyn Db, specifier: &str) -> Option<HostModule> {
    Workspace::get(db).host_modules(db).get(specifier).copied()
}

pub(crate) fn declarations(db: &dyn Db) -> impl Iterator<Item = File> {
    Workspace::get(db).host_modules(db).values().map(|module| module.declarations)
}

/// An error for each place where a file imports such a module and runs it. Its message is the specifier.
pub(crate) fn imports(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let of_host = crate::modules::imports(db, file).iter().filter(|it| host_module(db, &it.specifier).is_some());
    let locate = |specifier: &Name| {
        let request = item_tree(db, file).requests.iter().find(|request| request.specifier.name == *specifier);
        let found = match request {
            Some(request) => Problem::unsupported(request.specifier.anchor, "").locate(db, BodyId::module(db, file)),
            None => Problem::unsupported(Span::default(), "").locate(db, file),
        };
        Diagnostic { message: specifier.to_string(), ..found }
    };
    of_host.map(|dependency| locate(&dependency.specifier)).collect()
}
