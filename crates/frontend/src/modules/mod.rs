//! How files find each other, and what their exports stand for.

mod default_import;
mod exports;
mod graph;
mod libraries;
pub(crate) mod offers;
mod packages;
mod problems;
mod resolve;

pub(crate) use self::exports::{Resolution, augmented, builtin_exports, export, run_time_exports};
pub(crate) use self::graph::{Dependency, Loaded, dependencies, evaluation_order, import_order, imports};
pub(crate) use self::libraries::{ASKINGS, members_behind};
pub(crate) use self::offers::offered;
pub(crate) use self::problems::{diagnostics, missing_export, missing_module};
pub(crate) use self::resolve::{Asking, Target, View, imported_file, is_transpiled, resolve as target_of};
