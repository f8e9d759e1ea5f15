//! What the checker expects a value to be.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ElementType, Symbol, Text};

/// What a value probably is. It picks the fast path and its guard; a wrong one costs speed, never correctness.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Prediction {
    /// Nothing is expected.
    #[default]
    Any,
    /// A number, including a numeric enum.
    Number,
    /// A string.
    String,
    /// A boolean.
    Boolean,
    /// A bigint.
    BigInt,
    /// An array or tuple, with what its elements have in common.
    Array(Arc<Prediction>),
    /// A typed array.
    TypedArray(ElementType),
    /// A `Map`.
    Map,
    /// A `Set`.
    Set,
    /// A function.
    Function,
    /// An instance of the class with this constructor, or of a subclass.
    Instance(Symbol),
    /// An object with at least these properties, sorted: an interface, a literal's type, or what a union's members
    /// share.
    Object(Arc<[Text]>),
    /// `undefined`, `null`, or else this.
    Nullable(Arc<Prediction>),
}

impl Prediction {
    /// The prediction for the value when it is neither `undefined` nor `null`.
    pub fn non_null(&self) -> &Self {
        match self {
            Self::Nullable(inner) => inner,
            other => other,
        }
    }
}
