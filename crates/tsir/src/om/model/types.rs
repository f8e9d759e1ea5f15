//! The types. They are interned, so two are equal exactly when their ids are.

use std::ops::Index;

use indexmap::IndexSet;
pub use pliron::builtin::types::Signedness;
use rustc_hash::FxBuildHasher;

use super::{NameId, TypeId};

/// What a type is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    /// `!om.integer`.
    Integer,
    /// `!om.string`.
    String,
    /// `iN`, `siN` or `uiN`.
    Builtin(Signedness, u32),
    /// `f64`.
    Float,
    /// `!om.list<T>`.
    List(TypeId),
    /// `!om.ref`.
    InnerRef,
    /// `!om.sym_ref`.
    Symbol,
    /// `!om.class.type<@C>`.
    Class(NameId),
    /// `!om.any`.
    Any,
    /// `!om.frozenbasepath`.
    BasePath,
    /// `!om.frozenpath`.
    Path,
    /// `!om.basepath`. Only an argument can supply one: the ops that make them need a hardware design, and are refused.
    UnfrozenBasePath,
    /// `!om.path`. The ops that make these are refused too, so every value of this type is unknown.
    UnfrozenPath,
    /// The type that is recorded for an op with no result.
    Nothing,
}

/// A table of types.
#[derive(Clone, Debug)]
pub struct Types(IndexSet<TypeData, FxBuildHasher>);

/// Puts the common types at fixed indices of every table, so that constants can name them.
macro_rules! well_known {
    ($($index:literal $name:ident $data:expr;)*) => {
        #[allow(missing_docs)]
        impl TypeId {
            $(pub const $name: Self = Self($index);)*
        }

        impl Default for Types {
            fn default() -> Self {
                use TypeData::*;
                Self([$($data),*].into_iter().collect())
            }
        }
    };
}

well_known! {
    0 NOTHING Nothing;
    1 INTEGER Integer;
    2 STRING String;
    3 BOOLEAN Builtin(Signedness::Signless, 1);
    4 FLOAT Float;
    5 INNER_REF InnerRef;
    6 SYMBOL Symbol;
    7 ANY Any;
    8 BASE_PATH BasePath;
    9 PATH Path;
    10 ANY_LIST List(TypeId::ANY);
    11 UNFROZEN_BASE_PATH UnfrozenBasePath;
    12 UNFROZEN_PATH UnfrozenPath;
}

impl Types {
    /// The id of a type.
    pub fn intern(&mut self, data: TypeData) -> TypeId {
        TypeId::new(self.0.insert_full(data).0)
    }

    pub(crate) fn find(&self, data: TypeData) -> Option<TypeId> {
        self.0.get_index_of(&data).map(TypeId::new)
    }

    /// Every type, each after those that it is made of.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = TypeData> {
        self.0.iter().copied()
    }

    /// The type of the elements, if `ty` is the type of a list.
    pub fn element(&self, ty: TypeId) -> Option<TypeId> {
        if let TypeData::List(element) = self[ty] { Some(element) } else { None }
    }

    /// The name of the class, if `ty` is the type of an object.
    pub fn class(&self, ty: TypeId) -> Option<NameId> {
        if let TypeData::Class(name) = self[ty] { Some(name) } else { None }
    }
}

impl Index<TypeId> for Types {
    type Output = TypeData;

    fn index(&self, ty: TypeId) -> &TypeData {
        &self.0[ty.index()]
    }
}
