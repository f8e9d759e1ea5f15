//! The type errors that have been found in a body.

use std::ops::Range;

use crate::diagnostic::Problem;
use crate::hir::Anchor;

/// Collects errors, or drops them if the checker runs only to learn a type.
pub struct Diagnostics {
    is_enabled: bool,
    problems: Vec<Problem>,
}

impl Diagnostics {
    pub fn new(is_enabled: bool) -> Self {
        Self { is_enabled, problems: Vec::new() }
    }

    /// Whether errors are wanted. A check that affects no type can be skipped if they are not.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Records an error under TypeScript's number for it. The message is made only if errors are wanted.
    pub fn report(&mut self, code: u32, at: Anchor, message: impl FnOnce() -> String) {
        if self.is_enabled {
            self.problems.push(Problem::new(code, at, message()));
        }
    }

    /// Records a problem that may be only a warning.
    pub fn add(&mut self, problem: Problem) {
        if self.is_enabled {
            self.problems.push(problem);
        }
    }

    pub fn count(&self) -> usize {
        self.problems.len()
    }

    /// Withdraws all that has been reported since there were `count` problems.
    pub fn roll_back(&mut self, count: usize) {
        self.problems.truncate(count);
    }

    /// Withdraws all that has been reported within a stretch of the body.
    pub fn withdraw_within(&mut self, stretch: Range<Anchor>) {
        self.problems.retain(|problem| !stretch.contains(&problem.at));
    }

    pub fn into_problems(self) -> Vec<Problem> {
        self.problems
    }
}
