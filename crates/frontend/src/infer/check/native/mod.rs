//! The checker's side of the native extensions. Each gives a meaning to code that would otherwise be an error.
//!
//! It works in two phases. While types are inferred, the checker asks here before it reports such an error, and the
//! answers are kept as [`Notes`]. The questions that need more inference are methods of [`Checker`](super::Checker), and
//! the others are methods of [`Extensions`]. Afterwards [`elaborate()`] turns the notes and the types into plain data.

mod adoption;
mod c_functions;
mod calls;
mod conversions;
mod elaborate;
mod guards;
mod iteration;
mod members;
mod notes;
mod operators;
mod type_tests;
mod zeros;

pub(crate) use self::c_functions::may_be_in_c;
pub(super) use self::elaborate::elaborate;
use self::notes::Note;
pub(super) use self::notes::Notes;
pub(super) use self::operators::sized_unary;
pub use self::type_tests::type_named_by;
use super::{BodyContext, RecordedTypes};

/// Recognises the uses of extensions that can be told from the types which have already been inferred.
pub(super) struct Extensions<'c> {
    pub cx: &'c BodyContext<'c>,
    pub types: &'c RecordedTypes,
    pub notes: &'c mut Notes,
}
