//! Serialises the runtime's enums by number, for `#[serde(with = "ordinals")]`. The runtime itself does without serde.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use super::{ElementType, FunctionKind};

pub(super) trait Listed: Copy + PartialEq + 'static {
    const VARIANTS: &[Self];
}

impl Listed for ElementType {
    const VARIANTS: &[Self] = &Self::ALL;
}

impl Listed for FunctionKind {
    const VARIANTS: &[Self] = &[
        Self::Plain,
        Self::Method,
        Self::Getter,
        Self::Setter,
        Self::Class,
        Self::Generator,
        Self::Async,
        Self::AsyncGenerator,
    ];
}

pub(super) fn serialize<T: Listed, S: Serializer>(variant: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u8(T::VARIANTS.iter().position(|it| it == variant).expect("every variant is listed") as u8)
}

pub(super) fn deserialize<'de, T: Listed, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let ordinal = u8::deserialize(deserializer)?;
    T::VARIANTS.get(usize::from(ordinal)).copied().ok_or_else(|| D::Error::custom("there is no such variant"))
}
