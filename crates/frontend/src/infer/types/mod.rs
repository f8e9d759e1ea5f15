//! Types, and all that can be asked about them without looking at an expression.
//!
//! Invariant: an answer is either what TypeScript would give or says that it is unsure, with [`Ty::Unsure`] or
//! [`Verdict::Maybe`]. Errors are reported only for a certain "no".

mod algebra;
mod assignable;
mod display;
mod export;
mod instantiate;
mod iteration;
mod limits;
mod listing;
mod mapped;
mod members;
mod native;
mod nominal;
mod operators;
mod shared;
mod solver;
mod ty;
mod verdict;
mod widen;
mod written;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use nominal::{class_outline, this_type};
use rustc_hash::FxHashMap;
pub use shared::Shared;
pub use solver::{Solution, Solver};
pub use ty::*;
pub use verdict::Verdict;
pub use written::excess_of;

use crate::config::Checks;
use crate::db::{Db, File};

/// Answers questions about types, and remembers some. It lasts for one query.
pub struct Typer<'a> {
    pub db: &'a dyn Db,
    pub checks: Checks,
    depth: Cell<u32>,
    steps: Cell<u32>,
    /// The gravest limit that has been passed.
    excess: Cell<Option<limits::Excess>>,
    layers: Memo<Ty, Rc<[nominal::Layer]>>,
    mapped: Memo<Ty, Rc<mapped::MappedKeys>>,
    properties: Memo<(Ty, crate::hir::Name), Option<Property>>,
    verdicts: Memo<(Ty, Ty), Verdict>,
}

struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: std::hash::Hash + Eq, V: Clone> Memo<K, V> {
    fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let value = compute();
        self.0.borrow_mut().insert(key, value.clone());
        value
    }
}

impl<'a> Typer<'a> {
    /// A typer with the settings of the entry file's project.
    pub fn new(db: &'a dyn Db) -> Self {
        Self {
            db,
            checks: crate::config::of_entry(db).checks,
            depth: Cell::default(),
            steps: Cell::default(),
            excess: Cell::default(),
            layers: Memo::default(),
            mapped: Memo::default(),
            properties: Memo::default(),
            verdicts: Memo::default(),
        }
    }

    /// A typer for the code of one file, which may belong to a project with other settings than the entry file's.
    pub fn for_file(db: &'a dyn Db, file: File) -> Self {
        let mut typer = Self::new(db);
        if !file.is_embedded(db) {
            typer.checks = crate::config::of(db, file).checks.shared_with(typer.checks);
        }
        typer
    }
}
