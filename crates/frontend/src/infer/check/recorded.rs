//! The types that have been inferred for the parts of a body.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::hir::{BindingId, ExprId, FunctionId, PatternId};
use crate::infer::types::{Predicate, Signature, Ty};

/// A map that keeps its entries in the order of insertion, so that truncating it removes the latest ones.
type Table<K, V> = IndexMap<K, V, FxBuildHasher>;

/// The checker's result, which is also its memo: nothing that has an entry here is inferred again.
#[derive(Default)]
pub struct RecordedTypes {
    pub exprs: Table<ExprId, Ty>,
    pub patterns: Table<PatternId, Ty>,
    pub bindings: Table<BindingId, Ty>,
    /// For each call of a type guard or an assertion: what it says about its argument.
    pub predicates: Table<ExprId, Predicate>,
    /// The functions whose parameters have been given types, each with its signature as its own code sees it.
    pub(super) signatures: Table<FunctionId, Signature>,
}

/// The length of each table at some moment.
#[derive(Clone, Copy)]
pub(super) struct Lengths {
    exprs: usize,
    patterns: usize,
    bindings: usize,
    predicates: usize,
    signatures: usize,
}

impl RecordedTypes {
    /// The type of an expression, which is unsure if it has not been inferred.
    pub fn expr(&self, expr: ExprId) -> Ty {
        self.exprs.get(&expr).cloned().unwrap_or_default()
    }

    pub(super) fn lengths(&self) -> Lengths {
        Lengths {
            exprs: self.exprs.len(),
            patterns: self.patterns.len(),
            bindings: self.bindings.len(),
            predicates: self.predicates.len(),
            signatures: self.signatures.len(),
        }
    }

    /// Removes the entries that have been added since the tables had these lengths.
    pub(super) fn roll_back(&mut self, lengths: Lengths) {
        self.exprs.truncate(lengths.exprs);
        self.patterns.truncate(lengths.patterns);
        self.bindings.truncate(lengths.bindings);
        self.predicates.truncate(lengths.predicates);
        self.signatures.truncate(lengths.signatures);
    }
}
