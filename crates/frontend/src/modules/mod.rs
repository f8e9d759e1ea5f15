//! How files find each other, and what their exports stand for.

mod data_files;
mod default_import;
mod exports;
mod graph;
mod libraries;
mod naming;
pub(crate) mod offers;
mod problems;
mod resolve;

pub use self::data_files::DataFile;
pub(crate) use self::data_files::data_files;
pub(crate) use self::exports::{Resolution, augmented, builtin_exports, export, run_time_exports};
pub(crate) use self::graph::{
    Dependency, Loaded, Way, dependencies, evaluation_order, import_order, imports, is_in_transpiled_cycle,
    parse_in_advance, unforeseen_load,
};
pub(crate) use self::libraries::{ASKINGS, members_behind};
pub(crate) use self::offers::offered;
pub(crate) use self::problems::{diagnostics, missing_export, missing_module};
pub(crate) use self::resolve::{Target, View, imported_file, is_transpiled, resolve as target_of};
pub(crate) use crate::packages::Asking;
