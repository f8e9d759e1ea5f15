//! What a file shows to the rest of the program: its bodies, imports and exports.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::*;

/// A file from outside. Its ids and anchors are those of the module's body.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct ItemTree {
    pub format: Format,
    /// Whether it has an `import` or `export` statement. A declaration file with none declares globals.
    pub has_module_syntax: bool,
    pub has_top_level_await: bool,
    /// Whether its top-level code is strict.
    pub strict: bool,
    /// Whether it could not be parsed, so that nothing is known of what it exports.
    pub broken: bool,
    /// The module's body, then the others in source order.
    pub bodies: Vec<BodyKey>,
    /// Its `import` and `export ... from` statements, in order.
    pub requests: Vec<Request>,
    pub exports: Exports,
    /// Its `declare global` and `declare module "name"` blocks.
    pub ambient_blocks: Vec<NamespaceId>,
    /// The specifiers of its `import("...")` types.
    pub type_requests: Vec<Name>,
    /// The paths of its `/// <reference path="..." />` comments.
    pub referenced_paths: Vec<Name>,
}

/// How a file runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Module,
    CommonJs,
    /// Its body declares one constant, `default`.
    Json,
}

/// A statement that names another module.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Request {
    pub specifier: Ident,
    pub kind: RequestKind,
    /// The names that it takes from the module, except those marked `type`.
    pub names: Vec<RequestedName>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RequestKind {
    /// `import type` or `export type`: never run.
    TypeOnly,
    /// `import "x"` or `export * from "x"`: always run.
    Effect,
    /// It lists names, and TypeScript may drop it if none is a value.
    Names,
    /// `import name = require("x")`: run where it stands.
    Require,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct RequestedName {
    pub imported: Imported,
    pub anchor: Anchor,
    /// Whether the file uses it outside types, or exports it.
    pub used: bool,
}

/// Something of another module's.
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
    /// `= require("...")`.
    Require,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Exports {
    pub named: IndexMap<Name, Export, FxBuildHasher>,
    /// The `export * from` statements, each as the import of a namespace.
    pub stars: Vec<Import>,
    /// `export = value`.
    pub assignment: Option<ExprId>,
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
