//! The plain data that ops and functions carry. None of it refers to a pliron context.

mod attr;
mod header;
mod key_set;
mod kinds;
mod layout;
mod local;
mod names;
mod prediction;
mod primitive;
mod provenance;
mod site;
mod source_text;
mod table;
mod value_name;
mod way;

pub use attr::Attr;
pub use header::{Header, Signature};
pub use key_set::{KeySet, KeySetMember};
pub(crate) use kinds::Kinds;
pub use layout::{Layout, ObjectSite};
pub use local::Local;
pub use names::{Symbol, Text};
pub use prediction::Prediction;
pub use primitive::Primitive;
pub use provenance::{InlinedCall, Origin, Position, Provenance, Span};
pub use site::Site;
pub use source_text::{Excerpt, SourceText};
pub use table::{TableContents, TableNumbers, TableStep};
pub use tsir_runtime::internal::abi::data::FunctionKind;
pub use tsir_runtime::internal::abi::layout::ElementType;
pub(crate) use value_name::Name;
pub use way::Way;
