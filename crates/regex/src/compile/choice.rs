//! Alternatives.
//!
//! Those of a long choice that start alike share their start, so `for|if|from|in` is matched as `f(?:or|rom)|i(?:f|n)`.
//! A list of words becomes a trie, and takes time in step with the length of a word and not with the length of the list.

use std::collections::BTreeMap;

use super::{Compiler, Context, Task, Terms};
use crate::first_set::FirstSet;
use crate::program::Instruction;
use crate::set::{CharSet, Span};
use crate::syntax::{Direction, Node, NodeId};

/// A shorter choice is a chain of forks, and its alternatives share nothing.
const ALTERNATIVES_WORTH_A_SWITCH: usize = 4;

/// Some alternatives, in their order. If there are several, they start with the same character or set.
type Branch<'a> = Vec<Terms<'a>>;

/// The branches that a later alternative may still join, by the characters that they start with.
///
/// To join a branch is to be tried before the branches after it. That changes nothing so long as no character can start
/// both, so the spans here never overlap.
#[derive(Default)]
struct OpenBranches {
    /// By the first character of a span: its last, and its branch.
    spans: BTreeMap<u32, (u32, usize)>,
}

impl OpenBranches {
    /// A branch that can start with one of these characters.
    fn overlapping(&self, characters: &CharSet) -> Option<usize> {
        let overlapping = |&(first, last): &Span| {
            let (_, &(end, branch)) = self.spans.range(..=last).next_back()?;
            (end >= first).then_some(branch)
        };
        characters.spans().iter().find_map(overlapping)
    }

    fn open(&mut self, characters: &CharSet, branch: usize) {
        for &(first, last) in characters.spans() {
            self.spans.insert(first, (last, branch));
        }
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn terms_of(&self, way: &'a NodeId) -> Terms<'a> {
        match &self.nodes[*way] {
            Node::Sequence(terms) => terms,
            _ => std::slice::from_ref(way),
        }
    }

    pub(super) fn choice(&mut self, ways: Vec<Terms<'a>>, context: Context) {
        let branches = match ways.len() >= ALTERNATIVES_WORTH_A_SWITCH && context.direction == Direction::Forward {
            true => self.gather(ways),
            false => ways.into_iter().map(|way| vec![way]).collect(),
        };
        if branches.len() >= ALTERNATIVES_WORTH_A_SWITCH {
            self.switch(&branches, context)
        } else {
            self.forks(&branches, context)
        }
    }

    /// What the term at a position takes, if that is exactly one character.
    fn characters_at(&self, terms: Terms, at: usize) -> Option<CharSet> {
        match &self.nodes[*terms.get(at)?] {
            Node::Character(character) => Some(CharSet::of(*character)),
            Node::Set(set) => Some(set.clone()),
            _ => None,
        }
    }

    /// Puts alternatives that start alike together, wherever that cannot change which of them matches.
    fn gather(&self, ways: Vec<Terms<'a>>) -> Vec<Branch<'a>> {
        let mut branches = Vec::<Branch>::new();
        let mut open = OpenBranches::default();
        for way in ways {
            let head = self.characters_at(way, 0);
            match head.as_ref().map(|head| open.overlapping(head)) {
                Some(Some(branch)) if self.characters_at(branches[branch][0], 0) == head => {
                    branches[branch].push(way);
                    continue;
                }
                Some(None) => {}
                // It may match where an earlier branch does, so no later alternative may pass it.
                Some(Some(_)) | None => open = OpenBranches::default(),
            }
            if let Some(head) = &head {
                open.open(head, branches.len());
            }
            branches.push(vec![way]);
        }
        branches
    }

    /// The first set of some terms and what follows them.
    fn first_of_terms(&self, terms: Terms, context: Context) -> FirstSet {
        if context.direction == Direction::Backward {
            return FirstSet::ALL;
        }
        let solid = terms.iter().position(|&term| !self.openings[term].may_be_empty);
        let leading = solid.map_or(terms, |solid| &terms[..=solid]);
        leading.iter().rfold(context.follow, |follow, &term| self.openings[term].before(follow))
    }

    fn branch(&mut self, ways: &[Terms<'a>], context: Context) {
        let (&first, others) = ways.split_first().expect("a branch has an alternative");
        if others.is_empty() {
            return self.expansion.push(Task::Sequence(first, context));
        }
        let is_shared = |&at: &usize| {
            let characters = self.characters_at(first, at);
            characters.is_some() && others.iter().all(|other| self.characters_at(other, at) == characters)
        };
        let shared = (0..).take_while(is_shared).count();
        let rests: Vec<_> = ways.iter().map(|way| &way[shared..]).collect();
        let follow = rests.iter().fold(FirstSet::NONE, |all, rest| all | self.first_of_terms(rest, context));
        self.expansion.push(Task::Sequence(&first[..shared], Context { follow, ..context }));
        self.expansion.push(Task::Choice(rests, context));
    }

    fn forks(&mut self, branches: &[Branch<'a>], context: Context) {
        let end = self.assembler.label();
        let mut rest = branches;
        while let [branch, later @ ..] = rest
            && !later.is_empty()
        {
            let later_first =
                later.iter().fold(FirstSet::NONE, |all, later| all | self.first_of_terms(later[0], context));
            let this = self.new_way(self.first_of_terms(branch[0], context));
            let others = self.new_way(later_first);
            self.emit(Instruction::Fork(this, others));
            self.bind(this.address);
            self.branch(branch, context);
            self.emit(Instruction::Jump(end));
            self.bind(others.address);
            rest = later;
        }
        self.branch(&rest[0], context);
        self.bind(end);
    }

    fn switch(&mut self, branches: &[Branch<'a>], context: Context) {
        let end = self.assembler.label();
        let case = |branch: &Branch| (self.assembler.label(), self.first_of_terms(branch[0], context));
        let cases: Vec<_> = branches.iter().map(case).collect();
        let switch = self.assembler.switch(&cases);
        self.emit(switch);
        for (branch, (label, _)) in branches.iter().zip(cases) {
            self.bind(label);
            self.branch(branch, context);
            self.emit(Instruction::Jump(end));
        }
        self.bind(end);
    }
}
