//! The ways in which a cached access may find its property without calling the runtime.

use tsir_runtime::internal::abi::layout::shape::METHOD_SLOTS;

/// One of them. `low.load_cached` and `low.store_cached` list those that they are to try, as integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// In this inline slot.
    Slot(u32),
    /// In the inline slot where the cache has last found it.
    LatestSlot,
    /// As the cache's answer for one shape: what that inherits, or for a store the shape that it leads to.
    Answer,
    /// At the place in the overflow that the cache has for one shape.
    Overflow,
    /// In this entry of the shape's method table.
    Table(u32),
    /// None is worth trying.
    Runtime,
}

impl Way {
    const FIRST_ENTRY: i64 = -5;

    /// The integer for it.
    pub fn code(self) -> i64 {
        match self {
            Self::Slot(slot) => slot.into(),
            Self::LatestSlot => -1,
            Self::Answer => -2,
            Self::Overflow => -3,
            Self::Runtime => -4,
            Self::Table(entry) => Self::FIRST_ENTRY - i64::from(entry),
        }
    }

    /// The one for an integer.
    pub fn of(code: i64) -> Self {
        match code {
            0.. => Self::Slot(code as u32),
            -1 => Self::LatestSlot,
            -2 => Self::Answer,
            -3 => Self::Overflow,
            -4 => Self::Runtime,
            _ => Self::Table((Self::FIRST_ENTRY - code) as u32 % METHOD_SLOTS),
        }
    }
}
