//! Gives types to a body's expressions and bindings, and reports where they do not fit.
//!
//! Everything is worked out when it is first asked for, so one question about a body costs only what it needs.

mod access;
mod annotations;
mod assignments;
mod bindings;
mod calls;
mod classes;
mod expressions;
mod functions;
mod literals;
mod mismatch;
mod native;
mod operators;
mod overloads;
mod statements;

pub(crate) use self::native::may_be_in_c;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::flow::{Effect, FlowGraph, FlowId, Subject, flow_graph};
use super::types::{Predicate, Signature, Ty, Typer};
use crate::db::{Db, Language};
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::syntax::{self, BodyId};

type Table<K, V> = IndexMap<K, V, FxBuildHasher>;

/// All that has been found out, in order, so that a trial can be undone.
#[derive(Default)]
pub(super) struct Findings {
    pub exprs: Table<ExprId, Ty>,
    pub patterns: Table<PatternId, Ty>,
    pub bindings: Table<BindingId, Ty>,
    pub flows: Table<(Subject, FlowId), Ty>,
    /// What each call says about its arguments.
    pub predicates: Table<ExprId, Predicate>,
    /// The functions whose parameters have their types, each with its signature as its own code sees it.
    signatures: Table<FunctionId, Signature>,
    /// The functions and classes whose code is still to be checked.
    pending: Vec<Pending>,
    pub problems: Vec<Problem>,
    notes: Vec<(ExprId, native::Note)>,
}

#[derive(Clone, Copy)]
enum Pending {
    Function(FunctionId),
    Class(ClassId),
}

impl Findings {
    pub fn mark(&self) -> [usize; 9] {
        let Self { exprs, patterns, bindings, flows, predicates, signatures, pending, problems, notes } = self;
        [
            exprs.len(),
            patterns.len(),
            bindings.len(),
            flows.len(),
            predicates.len(),
            signatures.len(),
            pending.len(),
            problems.len(),
            notes.len(),
        ]
    }

    pub fn forget_since(
        &mut self,
        [exprs, patterns, bindings, flows, predicates, signatures, pending, problems, notes]: [usize; 9],
    ) {
        self.exprs.truncate(exprs);
        self.patterns.truncate(patterns);
        self.bindings.truncate(bindings);
        self.flows.truncate(flows);
        self.predicates.truncate(predicates);
        self.signatures.truncate(signatures);
        self.pending.truncate(pending);
        self.problems.truncate(problems);
        self.notes.truncate(notes);
    }
}

/// Lasts for one query about one body.
pub(super) struct Checker<'a> {
    pub db: &'a dyn Db,
    pub id: BodyId,
    pub body: &'a Body,
    pub flow: &'a FlowGraph,
    pub typer: Typer<'a>,
    /// Whether mistakes are looked for.
    pub reports: bool,
    /// Whether an error, here or in another body, may rest on the types that are found. If not, they are only
    /// predictions, and a good guess is better than being unsure.
    pub is_cautious: bool,
    /// Whether the native extensions apply.
    is_extended: bool,
    pub found: Findings,
    pub effects: FxHashMap<ExprId, Effect>,
    pub flow_steps: usize,
    /// How many overloads have been tried and given up since the outermost call began.
    failed_trials: u32,
}

impl<'a> Checker<'a> {
    pub fn new(db: &'a dyn Db, id: BodyId, reports: bool) -> Self {
        let (found, effects, flow_steps, failed_trials) = Default::default();
        let (body, flow, typer) = (syntax::body(db, id), flow_graph(db, id), Typer::for_file(db, id.file(db)));
        let is_extended = super::program::is_extended(db, id.file(db));
        let is_cautious = id.file(db).language(db) != Language::JavaScript && !id.file(db).is_embedded(db);
        Self { db, id, body, flow, typer, reports, is_cautious, is_extended, found, effects, flow_steps, failed_trials }
    }

    pub fn check_body(&mut self) {
        match self.body.root {
            Root::Function { function, .. } => self.found.pending.push(Pending::Function(function)),
            Root::Module(_) => self.check_statements(None),
        }
        self.check_pending();
        if self.reports {
            self.check_annotations();
        }
    }

    fn check_pending(&mut self) {
        for next in 0.. {
            match self.found.pending.get(next) {
                Some(&Pending::Function(function)) => self.check_function(function),
                Some(&Pending::Class(class)) => self.check_class(class),
                None => break,
            }
        }
    }

    fn annotated(&self, annotation: Option<TypeSyntaxId>) -> Option<Ty> {
        self.typer.annotated(self.id, annotation)
    }

    /// Records a mistake under TypeScript's number for it. The message is made only if it is wanted.
    fn report(&mut self, code: u32, at: Anchor, message: impl FnOnce(&Typer) -> String) {
        if self.reports {
            self.found.problems.push(Problem::new(code, at, message(&self.typer)));
        }
    }
}
