//! The model that is being built, and which of the program's classes are in it.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use tsir::internal::om::{self, Local, TypeData, TypeId};

use super::emit::Emitter;
use super::refusal::At;
use crate::db::{Db, file_label};
use crate::hir::ClassId;
use crate::source::position;
use crate::syntax::{self, BodyId};

/// A class of the program: the body of its module, and its id there.
pub(super) type ClassKey = (BodyId, ClassId);

/// A class is known by its position in `classes`, which is the order in which classes were first referred to.
pub(super) struct Registry<'db> {
    pub db: &'db dyn Db,
    pub model: om::Draft,
    pub classes: IndexMap<ClassKey, Registered>,
    /// The position of the class that each type is the type of.
    pub by_type: FxHashMap<TypeId, usize>,
}

/// An `om` class, which may still lack some of its ops.
pub(super) struct Registered {
    pub class: om::Class,
    pub ty: TypeId,
}

impl<'db> Registry<'db> {
    pub fn new(db: &'db dyn Db) -> Self {
        Self { db, model: om::Draft::default(), classes: IndexMap::new(), by_type: FxHashMap::default() }
    }

    /// Makes a class part of the model. If another module's has its name, it gets a number too.
    pub fn register(&mut self, key: ClassKey, name: &str) -> usize {
        if let Some(known) = self.classes.get_index_of(&key) {
            return known;
        }
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}.{number}")));
        let (name, ty) = loop {
            let name = self.model.name(&names.next().unwrap_or_default());
            let ty = self.model.types.intern(TypeData::Class(name));
            if !self.by_type.contains_key(&ty) {
                break (name, ty);
            }
        };
        let class = om::Class::new(name, self.place(At(key.0, syntax::body(self.db, key.0).anchor(key.1))));

        self.by_type.insert(ty, self.classes.len());
        self.classes.insert_full(key, Registered { class, ty }).0
    }

    pub fn place(&mut self, at: At) -> om::PlaceId {
        let position = self.position(at);
        self.model.place(position)
    }

    fn position(&mut self, At(body, anchor): At) -> om::Position {
        let file = body.file(self.db);
        let at = position(self.db, file, body.span(self.db, anchor).start);
        let file = self.model.name(file_label(self.db, file));
        om::Position { file, line: at.line, column: at.column }
    }

    pub fn type_of(&self, class: usize, value: Local) -> TypeId {
        self.classes[class].class.type_of(value)
    }

    /// Adds ops to a class, all of them from one position in the source.
    pub fn emitter(&mut self, class: usize, at: At) -> Emitter<'_> {
        let position = self.position(at);
        Emitter { model: &mut self.model, class: &mut self.classes[class].class, position }
    }

    pub fn finish(mut self) -> om::Draft {
        for registered in self.classes.into_values() {
            self.model.add(registered.class).expect("each has been given a name of its own");
        }
        self.model
    }
}
