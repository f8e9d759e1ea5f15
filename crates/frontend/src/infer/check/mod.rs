//! Gives types to a body's expressions and bindings, and reports where they do not fit.
//!
//! Each type is inferred when it is first asked for, so one question about a body costs only what it needs. That makes
//! inference one recursion: an expression needs its variables' types, which need narrowing, which needs other
//! expressions' types. Only the steps of that recursion are methods of [`Checker`]. Every other job takes just the parts
//! of the checker's state that it needs:
//!
//! | Part | Holds |
//! |---|---|
//! | [`BodyContext`] | The body, its flow graph and its settings, which never change |
//! | [`RecordedTypes`] | The types that have been inferred |
//! | [`Diagnostics`] | The errors that have been found |
//! | [`NarrowingCache`] | The narrowed types of variables at points of the flow graph |
//! | [`Notes`] | The uses of the native extensions |
//! | [`TrialBudget`] | How many more overloads may be tried and given up |

mod access;
mod annotations;
mod arguments;
mod assignments;
mod bindings;
mod calls;
mod class_rules;
mod classes;
mod context;
mod diagnostics;
mod expressions;
mod functions;
mod literal_parts;
mod literals;
mod members;
mod mismatch;
mod names;
mod native;
mod operators;
mod overloads;
mod patterns;
mod recorded;
mod signatures;
mod spread;
mod statements;

use self::annotations::AnnotationChecker;
pub(super) use self::context::BodyContext;
pub(super) use self::diagnostics::Diagnostics;
pub(super) use self::expressions::super_type;
use self::members::MemberLookup;
pub(crate) use self::native::may_be_in_c;
pub(super) use self::native::type_named_by;
use self::native::{Extensions, Notes};
use self::overloads::TrialBudget;
pub(super) use self::recorded::RecordedTypes;
use super::flow::NarrowingCache;
use super::native::Native;
use crate::db::Db;
use crate::hir::{ClassId, FunctionId, Root};
use crate::syntax::BodyId;

/// Infers the types of one body. It lasts for one query.
pub(super) struct Checker<'a> {
    pub cx: BodyContext<'a>,
    pub types: RecordedTypes,
    pub diagnostics: Diagnostics,
    pub narrowing: NarrowingCache,
    /// The functions and classes that have been met. Their code is checked after the code around them.
    pending: Vec<Pending>,
    notes: Notes,
    trials: TrialBudget,
}

#[derive(Clone, Copy)]
enum Pending {
    Function(FunctionId),
    Class(ClassId),
}

/// A moment of checking that can be gone back to. Trying an overload and narrowing around a loop both infer types under
/// an assumption, and must forget them afterwards.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    types: recorded::Lengths,
    diagnostics: usize,
    narrowing: usize,
    pending: usize,
    notes: usize,
}

impl<'a> Checker<'a> {
    pub fn new(db: &'a dyn Db, id: BodyId, diagnostics: Diagnostics) -> Self {
        Self {
            cx: BodyContext::new(db, id),
            types: RecordedTypes::default(),
            diagnostics,
            narrowing: NarrowingCache::default(),
            pending: Vec::new(),
            notes: Notes::default(),
            trials: TrialBudget::default(),
        }
    }

    /// A checker that is run only to learn types, and reports nothing.
    pub fn silent(db: &'a dyn Db, id: BodyId) -> Self {
        Self::new(db, id, Diagnostics::new(false))
    }

    pub fn check_body(&mut self) {
        match self.cx.body.root {
            Root::Function { function, .. } => self.pending.push(Pending::Function(function)),
            Root::Module(_) => self.check_statements(None),
        }
        self.check_pending();
        if self.diagnostics.is_enabled() {
            self.annotations().check_all();
        }
    }

    /// Checks the pending functions and classes, including those that are met on the way.
    fn check_pending(&mut self) {
        for next in 0.. {
            match self.pending.get(next) {
                Some(&Pending::Function(function)) => self.check_function(function),
                Some(&Pending::Class(class)) => self.check_class(class),
                None => break,
            }
        }
    }

    /// What the native extensions mean in the body, once it has been checked.
    pub fn elaborate(&mut self) -> Native {
        native::elaborate(&self.cx, &self.types, &self.notes, &mut self.diagnostics)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            types: self.types.lengths(),
            diagnostics: self.diagnostics.count(),
            narrowing: self.narrowing.count(),
            pending: self.pending.len(),
            notes: self.notes.count(),
        }
    }

    /// Forgets all that has been found since a checkpoint.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.types.roll_back(checkpoint.types);
        self.diagnostics.roll_back(checkpoint.diagnostics);
        self.narrowing.roll_back(checkpoint.narrowing);
        self.pending.truncate(checkpoint.pending);
        self.notes.roll_back(checkpoint.notes);
    }

    fn annotations(&mut self) -> AnnotationChecker<'_> {
        AnnotationChecker { cx: &self.cx, diagnostics: &mut self.diagnostics }
    }

    fn members(&mut self) -> MemberLookup<'_> {
        MemberLookup { cx: &self.cx, diagnostics: &mut self.diagnostics }
    }

    fn extensions(&mut self) -> Extensions<'_> {
        Extensions { cx: &self.cx, types: &self.types, notes: &mut self.notes }
    }
}
