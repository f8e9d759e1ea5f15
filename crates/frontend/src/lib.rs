//! TypeScript source to tsir's IR, as memoized queries. Files come through [`Sources`]; only [`Disk`] does I/O.
//!
//! The stages, each of which uses only those before it: `members`, `config`, `lower`, `syntax`, `modules`, `infer`,
//! `linking`, `generate`.
#![deny(missing_docs)]

mod assets;
mod config;
mod db;
mod declarative;
mod diagnostic;
mod directives;
mod disk;
mod encoding;
#[cfg(test)]
mod fixture;
mod frontend;
mod generate;
mod hir;
mod host_modules;
#[cfg(test)]
mod incremental_tests;
mod infer;
mod linking;
mod lower;
mod members;
mod modules;
mod overlay;
mod packages;
mod platform;
mod receipt;
mod run_time;
mod source;
mod sources;
mod spelling;
mod stack;
mod syntax;
mod types;

pub use diagnostic::{Code, Diagnostic};
pub use disk::Disk;
pub use sources::Sources;
pub use tsir::Severity;
pub use types::{Element, Property, Type};

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use crate::diagnostic::{diagnostic_of, refusal_at};
    pub use crate::encoding::decode;
    pub use crate::frontend::Frontend;
    pub use crate::infer::editors::{EDITOR_DECLARATIONS_FILE, editor_declarations};
    pub use crate::linking::borrow::{borrow_modules, has_module};
    pub use crate::linking::include::{include, set_apart};
    pub use crate::linking::needs::{Binding, Need, needs_of, settle_need};
    pub use crate::members::{CFunction, Link, Member, Outline, Showing, may_be_library, member_label};
    pub use crate::modules::DataFile;
    pub use crate::overlay::normal;
    pub use crate::platform::{Audience, platform_for, platform_texts, prebuild_platform, starts_workers};
    pub use crate::receipt::Receipt;
    pub use crate::run_time::{generate_code, generate_import};
    pub use crate::sources::NoSources;
}
