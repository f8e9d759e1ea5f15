//! What an import or an export stands for.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::abi::node;

use super::resolve::{Asking, Target, View, imported, is_transpiled, resolve};
use crate::db::{Db, File, Language};
use crate::hir::*;
use crate::platform;
use crate::syntax::{BodyId, Definition, body, item_tree};

/// What a name stands for once imports have been followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    Binding(Definition),
    /// The namespace object of a module.
    Module(File),
    /// A property of a CommonJS module's `exports` object, which the binding holds.
    Property(Definition, Name),
    /// One of Node's modules or one of its exports, by the path that the IR names it with, such as `node:fs.readFile`.
    Builtin(Name),
}

impl Resolution {
    pub fn of(db: &dyn Db, definition: Definition, view: View) -> Option<Self> {
        Search { db, view, asked: FxHashSet::default() }.binding(definition)
    }

    /// Whether it is still there once types are erased.
    pub fn exists_at_run_time(&self, db: &dyn Db) -> bool {
        self.binding().is_none_or(|definition| definition.data(db).storage.is_some())
    }

    pub fn binding(&self) -> Option<Definition> {
        if let &Self::Binding(definition) = self { Some(definition) } else { None }
    }

    fn builtin(module: &str, export: Option<&str>) -> Self {
        Self::Builtin(
            format!("{}{module}{}", node::SCHEME, export.map(|name| format!(".{name}")).unwrap_or_default()).into(),
        )
    }
}

/// [ResolveExport](https://tc39.es/ecma262/#sec-resolveexport). An ambiguous name resolves to nothing.
pub(crate) fn export(db: &dyn Db, file: File, name: &Name, view: View) -> Option<Resolution> {
    Search { db, view, asked: FxHashSet::default() }.export(file, name)
}

/// What a declaration in `declare module` adds to: an export, or a member of what `export =` names.
pub(crate) fn augmented(db: &dyn Db, file: File, name: &Name) -> Option<Resolution> {
    let mut search = Search { db, view: View::Types, asked: FxHashSet::default() };
    let exports = &item_tree(db, file).exports;
    search
        .export(file, name)
        .or_else(|| exports.named.get(&Name::from(WHOLE)).and_then(|_| search.property(file, name)))
}

pub(super) fn import(db: &dyn Db, from: File, specifier: &Name, imported: &Imported, view: View) -> Option<Resolution> {
    Search { db, view, asked: FxHashSet::default() }.import(from, specifier, imported)
}

struct Search<'db> {
    db: &'db dyn Db,
    view: View,
    asked: FxHashSet<(File, Name)>,
}

impl Search<'_> {
    fn binding(&mut self, definition: Definition) -> Option<Resolution> {
        match definition.data(self.db).declarations.first() {
            Some(Declaration::Import(it)) => {
                let from = definition.body.file(self.db);
                let local = &definition.data(self.db).name;
                self.import(from, &it.specifier, &it.imported.meaning(self.db, from, &it.specifier, local))
            }
            _ => Some(Resolution::Binding(definition)),
        }
    }

    fn import(&mut self, from: File, specifier: &Name, wanted: &Imported) -> Option<Resolution> {
        let db = self.db;
        let default = &Name::from("default");
        if let (Target::Builtin(module), View::Code) = (imported(db, from, specifier), self.view) {
            let export = match wanted {
                Imported::Name(name) => Some(&**name),
                Imported::Namespace => None,
                Imported::Whole => Some("default"),
            };
            return Some(Resolution::builtin(module, export));
        }
        let file = self.view.file(db, from, specifier)?;
        let items = item_tree(db, file);
        let is_common_js = items.format != Format::Module;
        let is_assigned = items.exports.named.contains_key(&Name::from(WHOLE));
        let is_marked = || common_js_names(db, file).contains(&Name::from("__esModule"));
        let is_as_tsc = is_common_js && self.view == View::Code && is_transpiled(db, from);
        match wanted {
            Imported::Whole if is_assigned => self.export(file, &WHOLE.into()),
            Imported::Whole if is_common_js => self.export(file, default),
            Imported::Namespace if is_as_tsc => self.export(file, default),
            Imported::Namespace if is_assigned && self.view == View::Types => None,
            Imported::Namespace | Imported::Whole => Some(Resolution::Module(file)),
            Imported::Name(name) if name == default && is_as_tsc && is_marked() => self.property(file, name),
            // The declarations of Node's modules describe the default export and the named ones at once.
            Imported::Name(name)
                if name == default && file.is_embedded(db) && file.language(db) == Language::Declarations =>
            {
                self.export(file, name).or(Some(Resolution::Module(file)))
            }
            // Node refuses a named import that it cannot find in the text of a CommonJS module. Bundlers and `tsc` read
            // a property instead, and so does this.
            Imported::Name(name) if (is_common_js && items.format != Format::Json) || is_assigned => {
                self.export(file, name).or_else(|| self.property(file, name))
            }
            Imported::Name(name) => self.export(file, name),
        }
    }

    fn property(&mut self, file: File, name: &Name) -> Option<Resolution> {
        let whole = Search { asked: FxHashSet::default(), ..*self }.export(file, &"default".into())?.binding()?;
        if self.view == View::Code {
            return Some(Resolution::Property(whole, name.clone()));
        }
        let body = body(self.db, whole.body);
        self.binding(Definition {
            binding: body.declared_in(body.members_of(whole.binding)?, name, Meanings::ANY)?,
            ..whole
        })
    }

    fn export(&mut self, file: File, name: &Name) -> Option<Resolution> {
        if !self.asked.insert((file, name.clone())) {
            return None;
        }
        let db = self.db;
        let exports = &item_tree(self.db, file).exports;
        let module = BodyId::module(self.db, file);
        match exports.named.get(name) {
            Some(Export::From(import)) => self.import(file, &import.specifier, &import.imported),
            Some(Export::Local { name, .. }) => self.binding(Definition {
                body: module,
                binding: body(db, module).lookup(ScopeId::ROOT, &name.name, Meanings::ANY)?,
            }),
            None if name == "default" => None,
            None if !exports.passed_on.is_empty() && common_js_names(db, file).contains(name) => {
                self.property(file, name)
            }
            None if exports.stars.is_empty() => None,
            None => {
                let stars = stars_by_name(db, file, self.view).get(name)?.iter().map(|&at| &exports.stars[at]);
                let through = |star: &Import| match imported(db, file, &star.specifier) {
                    Target::Builtin(module) if self.view == View::Code => Some(Resolution::builtin(module, Some(name))),
                    _ => self.export(self.view.file(db, file, &star.specifier)?, name),
                };
                let found: Vec<_> = stars.filter_map(through).collect();
                found.first().filter(|first| found.iter().all(|other| other == *first)).cloned()
            }
        }
    }
}

/// For each name, the positions of the `export *` statements of a file that may lead to it. With this index, finding a
/// name in a barrel of many modules does not ask each of them.
#[salsa::tracked]
fn stars_by_name(db: &dyn Db, file: File, view: View) -> FxHashMap<Name, Vec<usize>> {
    let mut index = FxHashMap::<Name, Vec<usize>>::default();
    for (position, star) in item_tree(db, file).exports.stars.iter().enumerate() {
        for name in names_behind(db, file, star, view) {
            index.entry(name).or_default().push(position);
        }
    }
    index
}

/// The names that an `export *` statement may lead to, through any further ones.
fn names_behind(db: &dyn Db, file: File, star: &Import, view: View) -> FxHashSet<Name> {
    let mut names = FxHashSet::default();
    let mut seen = FxHashSet::from_iter([file]);
    let mut pending = vec![(file, star)];
    while let Some((from, star)) = pending.pop() {
        if let (Target::Builtin(module), View::Code) = (imported(db, from, &star.specifier), view) {
            names.extend(builtin_exports(db, module));
        } else if let Some(source) = view.file(db, from, &star.specifier).filter(|&it| seen.insert(it)) {
            names.extend(common_js_names(db, source).iter().cloned());
            pending.extend(item_tree(db, source).exports.stars.iter().map(|star| (source, star)));
        }
    }
    names
}

/// The exports that can be seen in the text of a module, and of the CommonJS modules that it re-exports.
#[salsa::tracked]
fn common_js_names(db: &dyn Db, file: File) -> IndexSet<Name> {
    let mut files = IndexSet::from([file]);
    let mut names = IndexSet::new();
    for next in 0.. {
        let Some(&source) = files.get_index(next) else { break };
        let exports = &item_tree(db, source).exports;
        names.extend(exports.named.keys().cloned());
        let targets = exports.passed_on.iter().map(|specifier| resolve(db, source, specifier.clone(), Asking::Require));
        files.extend(targets.filter_map(|target| if let &Target::File(file) = target { Some(file) } else { None }));
    }
    names
}

/// The properties of a module's namespace object, sorted.
#[salsa::tracked]
pub(crate) fn run_time_exports(db: &dyn Db, file: File) -> Vec<(Name, Resolution)> {
    let mut files = IndexSet::from([file]);
    let mut names = IndexSet::new();
    for next in 0.. {
        let Some(&source) = files.get_index(next) else { break };
        let exports = &item_tree(db, source).exports;
        let is_value = |export: &Export| {
            !matches!(export, Export::Local { type_only: true, .. } | Export::From(Import { type_only: true, .. }))
        };
        names.extend(exports.named.iter().filter(|(_, export)| is_value(export)).map(|(name, _)| name.clone()));
        names.extend(
            (!exports.passed_on.is_empty()).then(|| common_js_names(db, source)).into_iter().flatten().cloned(),
        );
        for star in exports.stars.iter().filter(|star| !star.type_only) {
            match *imported(db, source, &star.specifier) {
                Target::File(other) => _ = files.insert(other),
                Target::Builtin(module) => names.extend(builtin_exports(db, module)),
                Target::Addon | Target::Missing(_) => {}
            }
        }
    }
    names.sort_by(|left, right| left.encode_utf16().cmp(right.encode_utf16()));
    let resolved = names.into_iter().filter_map(|name| export(db, file, &name, View::Code).map(|found| (name, found)));
    resolved.filter(|(_, found)| found.exists_at_run_time(db)).collect()
}

/// The names that one of Node's modules exports.
pub(crate) fn builtin_exports(db: &dyn Db, name: &str) -> Vec<Name> {
    platform::module(db, name)
        .into_iter()
        .flat_map(|file| run_time_exports(db, file))
        .map(|export| export.0.clone())
        .collect()
}
