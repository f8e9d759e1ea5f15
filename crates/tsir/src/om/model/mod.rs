//! Classes as flat tables. The text's reader and the front end fill these in, and the evaluator works on them.
//!
//! Invariant: nothing here nests. Types, constants and ops refer to each other by index, so that no input can exhaust
//! the stack, even when it is dropped.

mod class;
mod data;
mod op;
mod types;

use std::ops::Index;
use std::sync::Arc;

pub use class::{Class, FieldDeclaration, Local, Op, Parameter};
pub use data::{Cell, Data};
use indexmap::{IndexMap, IndexSet};
pub use op::{Attr, Opcode};
pub(crate) use op::{Count, Form, om_ops};
use rustc_hash::FxBuildHasher;
pub use types::{Signedness, TypeData, Types};

use crate::{Error, Location};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            pub(crate) fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// The name of a class, field, parameter, symbol or file.
    NameId
    /// A type. Equal types have the same id.
    TypeId
    /// A [`Place`].
    PlaceId
    /// A [`Cell`]: a constant, or what an evaluator has made.
    ValueId
    /// An object that an evaluator has made.
    InstanceId
}

/// A line and column of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The file.
    pub file: NameId,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, in UTF-16 code units.
    pub column: u32,
}

/// The two positions of a class, field or op. They differ when the text was generated from another file, and says so
/// with `loc(...)`.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Its position in the text that was read. Errors point here.
    pub written: Position,
    /// The position that its `loc(...)` names, or `written` if it has none. It is `None` for `loc(unknown)`.
    pub origin: Option<Position>,
}

/// Classes that may not yet be well formed, with the tables that they refer to.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// The types.
    pub types: Types,
    pub(crate) names: IndexSet<Arc<str>, FxBuildHasher>,
    pub(crate) places: Vec<Place>,
    /// The value of each constant. The elements of a list are constants too, and come before the list.
    pub(crate) constants: Vec<Cell>,
    pub(crate) classes: IndexMap<NameId, Class, FxBuildHasher>,
}

/// A set of classes that has been verified. It is shown in CIRCT's text form, without locations.
#[derive(Clone, Debug)]
pub struct Model(pub(crate) Draft);

impl Model {
    /// The names of its classes, in the order in which they are written.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.0.classes.keys().map(|&name| &self.0[name])
    }
}

impl Draft {
    /// The id of a name.
    pub fn name(&mut self, name: &str) -> NameId {
        self.find_name(name).unwrap_or_else(|| NameId::new(self.names.insert_full(name.into()).0))
    }

    pub(crate) fn find_name(&self, name: &str) -> Option<NameId> {
        self.names.get_index_of(name).map(NameId::new)
    }

    /// Adds the place of something that has no `loc(...)`. Line 0 means that the position is not known.
    pub fn place(&mut self, written: Position) -> PlaceId {
        self.add_place(Place { written, origin: Some(written).filter(|it| it.line > 0) })
    }

    /// Adds a place for something that is in no file.
    pub(crate) fn nowhere(&mut self) -> PlaceId {
        let file = self.name("");
        self.place(Position { file, line: 0, column: 0 })
    }

    pub(crate) fn add_place(&mut self, place: Place) -> PlaceId {
        self.places.push(place);
        PlaceId::new(self.places.len() - 1)
    }

    /// Adds a constant.
    pub fn constant(&mut self, cell: Cell) -> ValueId {
        self.constants.push(cell);
        ValueId::new(self.constants.len() - 1)
    }

    /// Adds a class.
    ///
    /// # Errors
    /// If the model already has a class with that name.
    pub fn add(&mut self, class: Class) -> Result<(), Error> {
        if self.classes.contains_key(&class.name) {
            return Err(self.error(class.place, format!("duplicate class `{}`", &self[class.name])));
        }
        self.classes.insert(class.name, class);
        Ok(())
    }

    /// Verifies the classes.
    ///
    /// # Errors
    /// The first fault.
    pub fn finish(mut self) -> Result<Model, Error> {
        self.classes.keys().for_each(|&name| _ = self.types.intern(TypeData::Class(name)));
        super::verify::verify(&self).map(|()| Model(self))
    }

    /// A type in the text form.
    pub fn type_text(&self, ty: TypeId) -> String {
        super::text::type_text(self, ty)
    }

    pub(crate) fn location(&self, Position { file, line, column }: Position) -> Location {
        Location::new(self.names[file.index()].clone(), line, column)
    }

    /// The start of the first file, which is where errors about the whole model point.
    pub(crate) fn start(&self) -> Option<Location> {
        let first = self.places.first().map(|place| place.written).filter(|it| it.line > 0)?;
        Some(self.location(Position { line: 1, column: 1, ..first }))
    }

    pub(crate) fn origin(&self, place: PlaceId) -> Option<Location> {
        self.places[place.index()].origin.map(|origin| self.location(origin))
    }

    /// An error at the position where something is written. If its origin is elsewhere, the message gives that too.
    pub(crate) fn error(&self, place: PlaceId, message: String) -> Error {
        let Place { written, origin } = self.places[place.index()];
        let message = match origin.filter(|&origin| origin != written) {
            Some(origin) => format!("{message} (from {})", self.location(origin)),
            None => message,
        };
        Error::new(message, Some(self.location(written)).filter(|_| written.line > 0))
    }
}

impl Index<NameId> for Draft {
    type Output = str;

    fn index(&self, name: NameId) -> &str {
        &self.names[name.index()]
    }
}
