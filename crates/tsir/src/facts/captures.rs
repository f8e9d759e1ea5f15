//! Which captured variables may change once they are shared.
//!
//! A variable is known to each function that captures it under another position. Those positions are joined into one set,
//! and the variable changes if any of the functions changes it.

use rustc_hash::FxHashMap;

use super::Summaries;
use crate::data::{Symbol, Text};
use crate::summary::SharedVariable;

/// One variable, whichever function has it.
#[derive(Default)]
struct Variable {
    changes: bool,
    name: Option<Text>,
}

pub(super) struct Captures {
    variables: Vec<Variable>,
    /// For a function and the position of one of its captures, which of the variables that is.
    numbers: FxHashMap<(Symbol, u32), usize>,
}

impl Captures {
    pub fn new(summaries: &Summaries) -> Self {
        let all = || summaries.values().flat_map(|summary| &summary.shared_variables);
        let mut mentions = FxHashMap::<&(Symbol, u32), Vec<&SharedVariable>>::default();
        for shared in all() {
            shared.captures.iter().for_each(|capture| mentions.entry(capture).or_default().push(shared));
        }
        let mut captures = Self { variables: Vec::new(), numbers: FxHashMap::default() };
        for first in all() {
            let mut variable = Variable::default();
            let mut pending = vec![first];
            while let Some(shared) = pending.pop() {
                variable.changes |= shared.changes;
                variable.name = variable.name.or_else(|| shared.name.clone());
                for (capture, others) in shared.captures.iter().filter_map(|capture| mentions.remove_entry(capture)) {
                    captures.numbers.insert(capture.clone(), captures.variables.len());
                    pending.extend(others);
                }
            }
            captures.variables.push(variable);
        }
        captures
    }

    fn of<'a>(
        &'a self,
        summaries: &Summaries,
        function: &'a Symbol,
    ) -> impl Iterator<Item = Option<&'a Variable>> + use<'a> {
        let count = summaries.get(function).map_or(0, |summary| summary.signature.captures);
        (0..count)
            .map(|position| self.numbers.get(&(function.clone(), position)).map(|&number| &self.variables[number]))
    }

    pub fn records(&self, summaries: &Summaries, function: &Symbol) -> Vec<bool> {
        self.of(summaries, function).map(|variable| variable.is_some_and(|it| it.changes)).collect()
    }

    pub fn names(&self, summaries: &Summaries, function: &Symbol) -> Vec<Option<Text>> {
        self.of(summaries, function).map(|variable| variable?.name.clone()).collect()
    }
}
