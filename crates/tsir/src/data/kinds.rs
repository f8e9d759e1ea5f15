//! The sorts of value that the flow analysis tells apart.

use std::ops::BitOr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ElementType, Prediction};

/// A set of sorts of value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Kinds(u32);

impl Kinds {
    pub const NONE: Self = Self(0);
    /// `undefined` or `null`.
    pub const NULLISH: Self = Self(1);
    /// What comes from where the analysis cannot see.
    pub const UNKNOWN: Self = Self(1 << 1);
    /// A function, a symbol or any other object.
    pub const OTHER: Self = Self(1 << 2);
    pub const NUMBER: Self = Self(1 << 3);
    pub const STRING: Self = Self(1 << 4);
    pub const BOOLEAN: Self = Self(1 << 5);
    pub const ARRAY: Self = Self(1 << 6);
    const BIGINT: Self = Self(1 << 7);
    const MAP: Self = Self(1 << 8);
    const SET: Self = Self(1 << 9);
    const FIRST_TYPED_ARRAY: u32 = 10;

    pub fn typed_array(element: ElementType) -> Self {
        Self(1 << (Self::FIRST_TYPED_ARRAY + element as u32))
    }

    /// What a prediction says, unless the value may be a function.
    pub fn of(prediction: &Prediction) -> Option<Self> {
        Some(match prediction {
            Prediction::Any | Prediction::Function | Prediction::Object(_) => return None,
            Prediction::Nullable(inner) => Self::of(inner)? | Self::NULLISH,
            Prediction::Number => Self::NUMBER,
            Prediction::String => Self::STRING,
            Prediction::Boolean => Self::BOOLEAN,
            Prediction::BigInt => Self::BIGINT,
            Prediction::Array(_) => Self::ARRAY,
            Prediction::TypedArray(element) => Self::typed_array(*element),
            Prediction::Map => Self::MAP,
            Prediction::Set => Self::SET,
            Prediction::Instance(_) => Self::OTHER,
        })
    }

    fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// `then` if it has any of `these`.
    fn gives(self, these: Self, then: Self) -> Self {
        if self.has(these) { then } else { Self::NONE }
    }

    /// What `a + b` may be, if one of the two is of these kinds.
    pub fn sum(self) -> Self {
        let kept = Self::NUMBER | Self::BIGINT | Self::UNKNOWN;
        let is_text = self.without(kept | Self::NULLISH | Self::BOOLEAN);
        Self(self.0 & kept.0) | self.gives(is_text, Self::STRING)
    }

    /// What indexing a value of these kinds may give.
    ///
    /// Typed arrays are rare, so where one has been seen, what has not been seen is taken to be the same.
    pub fn element(self) -> Self {
        let typed = Self(self.0 >> Self::FIRST_TYPED_ARRAY << Self::FIRST_TYPED_ARRAY);
        let of_bigints = Self::typed_array(ElementType::BigInt64) | Self::typed_array(ElementType::BigUint64);
        let others = self.without(typed | Self::STRING | Self::NULLISH | self.gives(typed, Self::UNKNOWN));
        self.gives(typed.without(of_bigints), Self::NUMBER)
            | self.gives(of_bigints, Self::BIGINT)
            | self.gives(Self::STRING, Self::STRING)
            | self.gives(others, Self::UNKNOWN)
    }

    /// What is worth guarding on, for a value of these kinds.
    pub fn prediction(self) -> Prediction {
        let is_open = self.has(Self::UNKNOWN);
        let sure = match self.without(Self::NULLISH | Self::UNKNOWN) {
            only if let Some(&element) = ElementType::ALL.iter().find(|&&it| Self::typed_array(it) == only) => {
                Prediction::TypedArray(element)
            }
            // One that may be missing is guarded only where it is used as a number, and so is this.
            Self::NUMBER if is_open => return Prediction::Nullable(Arc::new(Prediction::Number)),
            _ if is_open => return Prediction::Any,
            Self::NUMBER => Prediction::Number,
            Self::STRING => Prediction::String,
            Self::BOOLEAN => Prediction::Boolean,
            Self::BIGINT => Prediction::BigInt,
            Self::ARRAY => Prediction::Array(Arc::default()),
            Self::MAP => Prediction::Map,
            Self::SET => Prediction::Set,
            _ => return Prediction::Any,
        };
        if self.has(Self::NULLISH) { Prediction::Nullable(Arc::new(sure)) } else { sure }
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_kind_that_all_sources_agree_on_is_predicted() {
        let bytes = Kinds::typed_array(ElementType::Uint8);
        assert_eq!(Kinds::STRING.prediction(), Prediction::String);
        assert_eq!((Kinds::STRING | Kinds::NUMBER).prediction(), Prediction::Any);
        assert_eq!((Kinds::ARRAY | Kinds::UNKNOWN).prediction(), Prediction::Any);
        assert_eq!((bytes | Kinds::UNKNOWN).prediction(), Prediction::TypedArray(ElementType::Uint8));
        assert_eq!((bytes | Kinds::ARRAY).prediction(), Prediction::Any);
    }

    #[test]
    fn operators_pass_on_what_they_would_give() {
        assert_eq!((Kinds::NUMBER | Kinds::NULLISH).sum(), Kinds::NUMBER);
        assert_eq!(Kinds::ARRAY.sum(), Kinds::STRING);
        assert_eq!((Kinds::typed_array(ElementType::Int32) | Kinds::UNKNOWN).element(), Kinds::NUMBER);
        assert_eq!((Kinds::STRING | Kinds::ARRAY).element(), Kinds::STRING | Kinds::UNKNOWN);
    }
}
