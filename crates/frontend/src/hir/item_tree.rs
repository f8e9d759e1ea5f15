//! What a file shows to the rest of the program: its bodies, imports and exports.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::*;

/// A file as other files see it. Its ids and anchors belong to the module's body.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct ItemTree {
    pub format: Format,
    pub has_top_level_await: bool,
    /// Whether it uses `import()` or `import.meta`.
    pub uses_record: bool,
    /// Whether it is TypeScript that `tsc` would compile to CommonJS. Such a file can use `require`, and its imports
    /// behave like calls of `require`.
    pub is_transpiled: bool,
    /// Whether it could not be parsed, so that nothing is known of what it exports.
    pub broken: bool,
    /// The module's body, then the others in source order.
    pub bodies: Vec<BodyKey>,
    /// Its `import` and `export ... from` statements, in order.
    pub requests: Vec<Request>,
    pub exports: Exports,
    /// The imported names that it uses outside types, or exports.
    pub used_imports: FxHashSet<Name>,
    pub linkage: Linkage,
}

/// A file's uses of the native extensions that join it to other files and to shared libraries.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Linkage {
    /// The specifiers of its `import "x"` statements.
    pub bare_imports: Vec<Name>,
    /// Whether its syntax alone shows that it uses an extension.
    pub is_extended: bool,
    /// A made-up statement that calls the file's `main`. It runs only if the file turns out to be native.
    pub call_of_main: Option<StmtId>,
    /// The specifiers of the imports that are marked `@static`.
    pub bound_early: Vec<Name>,
    pub imports: Vec<DllImport>,
    /// The names that are marked `@dllexport`.
    pub exports: Vec<Ident>,
}

/// A name that is declared with `@dllimport`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct DllImport {
    pub name: Ident,
    /// The path of the shared library, if the decorator gives one.
    pub library: Option<Name>,
    pub binding: BindingId,
}

/// How a file runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Module,
    /// All its code is in one function, [`BodyKey::common_js`]. The module's own body declares only the names that it
    /// exports.
    CommonJs,
    Json,
    /// It is no module, but text that a running program has compiled. All its code is in [`BodyKey::text`].
    Text,
}

/// A statement that names another module.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Request {
    pub specifier: Ident,
    pub kind: RequestKind,
    /// The names that it takes from the module, except those marked `type`.
    pub names: Vec<RequestedName>,
    /// Whether the requested module runs when this statement is reached, as in `tsc`'s CommonJS output. Otherwise it
    /// runs before any statement of this file.
    pub runs_in_place: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RequestKind {
    /// `import type` or `export type`: never run.
    TypeOnly,
    /// `import "x"` or `export * from "x"`: always run.
    Effect,
    /// It lists names. TypeScript drops the statement if none of them is used as a value.
    Names,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RequestedName {
    pub imported: Imported,
    pub anchor: Anchor,
    /// The name that the file gives it, or `None` if the file only re-exports it.
    pub local: Option<Name>,
}

/// Something that is imported from another module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Import {
    pub specifier: Name,
    pub imported: Imported,
    pub type_only: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Imported {
    /// One export, perhaps `default`.
    Name(Name),
    /// `* as name`.
    Namespace,
    /// `name = require(...)`.
    Whole,
}

/// The export that `require` gives in place of the namespace. It is what `export =` declares.
pub(crate) const WHOLE: &str = "module.exports";

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Exports {
    pub named: IndexMap<Name, Export, FxBuildHasher>,
    /// The `export * from` statements, each as the import of a namespace.
    pub stars: Vec<Import>,
    /// The specifiers of the modules that a CommonJS file re-exports, as by `module.exports = require("x")`.
    pub passed_on: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Export {
    /// Every meaning of a name of this file, which may itself be an import.
    Local {
        name: Reference,
        type_only: bool,
    },
    From(Import),
}
