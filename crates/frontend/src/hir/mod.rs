//! A file's syntax as position-free data: the input of the checker and of `generate`.
//!
//! A file is cut into [`Body`]s: one for each top-level function and for each method, accessor and constructor of a
//! top-level class, and one for all the rest. Invariant: a body holds neither a position nor an id from another body,
//! so an edit leaves every other body equal to what it was. Positions are in a table at the side, by [`Anchor`].

mod arena;
mod body;
mod declaration;
mod expression;
mod item_tree;
mod parts;
mod scope;
mod statement;
mod type_syntax;

pub(crate) use arena::{Anchor, Arena, Id};
pub(crate) use body::*;
pub(crate) use declaration::*;
pub(crate) use expression::*;
pub(crate) use item_tree::*;
pub(crate) use scope::*;
pub(crate) use statement::*;
pub(crate) use type_syntax::*;

/// An identifier or property name. It derefs to `str`, and is cheap to clone, hash and compare.
pub(crate) type Name = swc_atoms::Atom;

/// A name and where it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ident {
    pub name: Name,
    pub anchor: Anchor,
}
