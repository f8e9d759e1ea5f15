//! What compiled code can ask the runtime to check before it uses a value with no checks of its own.

/// The second parameter of [`RuntimeFn::Require`](super::functions::RuntimeFn::Require), as its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Requirement {
    /// The place of a variable that `OfferGlobal` has recorded.
    Place,
    /// The place of a variable that `OfferGlobal` has recorded as writable.
    WritablePlace,
    /// A private name.
    PrivateName,
    /// An array of the kind `NUMBER_ARRAY` or `VALUE_ARRAY`.
    PlainArray,
}

impl Requirement {
    /// Every requirement, in the order of its number.
    pub const ALL: [Self; 4] = [Self::Place, Self::WritablePlace, Self::PrivateName, Self::PlainArray];
}
