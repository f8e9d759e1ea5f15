//! Runs a program by backtracking.

use std::cell::Cell;

use super::class::Class;
use super::program::{END, Program, Step, WIDE};
use super::syntax::{Anchor, is_word};
use crate::builtins::regexp::Match;

const UNSET: u32 = u32::MAX;

/// What to do when a way has failed.
#[derive(Clone, Copy)]
enum Undo {
    Restore {
        slot: u32,
        position: u32,
    },
    Resume {
        step: u32,
        position: u32,
    },
    /// Goes on after the run at this step with one unit less, or more, as far as the limit.
    Shorten {
        run: u32,
        position: u32,
        limit: u32,
    },
    Lengthen {
        run: u32,
        position: u32,
        limit: u32,
    },
}

struct Matcher<'a, U> {
    program: &'a Program,
    units: &'a [U],
    slots: Vec<u32>,
    stack: Vec<Undo>,
    /// Whether it has met a surrogate where code points are wanted, so that its answer is no good.
    is_lost: Cell<bool>,
}

/// Whether there is a match, unless the general engine must say.
pub fn find<U: Copy + Eq + Into<u16>>(
    program: &Program,
    units: &[U],
    from: usize,
    is_sticky: bool,
    into: &mut Match,
) -> Option<bool> {
    thread_local!(static SPARE: Cell<(Vec<u32>, Vec<Undo>)> = const { Cell::new((Vec::new(), Vec::new())) });
    let mut matcher = Matcher { program, units, slots: Vec::new(), stack: Vec::new(), is_lost: Cell::new(false) };
    let last = if is_sticky || program.is_anchored { from } else { units.len() };
    let Some(from) = (from..=last).find(|&start| matcher.may_go(0, start)) else { return Some(false) };
    (matcher.slots, matcher.stack) = SPARE.take();
    matcher.slots.clear();
    matcher.slots.resize(program.slots, UNSET);
    matcher.stack.clear();
    let whole = (from..=last).find_map(|start| Some(start..matcher.may_go(0, start).then(|| matcher.run(0, start))??));
    whole.iter().for_each(|whole| {
        [whole.start, whole.end]
            .into_iter()
            .filter_map(|at| units.get(at))
            .for_each(|&unit| matcher.notice(unit.into()))
    });
    let found = (!matcher.is_lost.get()).then_some(whole.is_some());
    if found == Some(true) {
        let inner = matcher.slots[2..2 * program.groups].as_chunks().0.iter();
        into.groups.clear();
        into.groups.push(whole);
        into.groups.extend(inner.map(|&[start, end]| (end != UNSET).then_some(start as usize..end as usize)));
        into.named.clear();
        into.named.extend(program.names.iter().map(|(name, group)| (name.clone(), into.groups[*group].clone())));
    }
    SPARE.set((matcher.slots, matcher.stack));
    found
}

impl<U: Copy + Eq + Into<u16>> Matcher<'_, U> {
    fn notice(&self, unit: u16) {
        if self.program.is_unicode && (0xD800..0xE000).contains(&unit) {
            self.is_lost.set(true);
        }
    }

    #[inline(always)]
    fn is_in(&self, class: &Class, unit: U) -> bool {
        class.table.get(usize::from(unit.into())).copied().unwrap_or_else(|| {
            self.notice(unit.into());
            class.has_wide(unit.into())
        })
    }

    #[inline(always)]
    fn has(&self, class: u32, position: usize) -> bool {
        self.units.get(position).is_some_and(|&unit| self.is_in(&self.program.classes[class as usize], unit))
    }

    /// Whether the next unit leaves a step any chance.
    #[inline(always)]
    fn may_go(&self, step: usize, position: usize) -> bool {
        self.program.aheads[usize::from(self.program.ahead_of[step])][self.next(position)]
    }

    /// What is at a position, as an index of the program's tables.
    #[inline(always)]
    fn next(&self, position: usize) -> usize {
        self.units.get(position).map_or(END, |&unit| usize::from(unit.into()).min(WIDE))
    }

    fn is_at(&self, anchor: Anchor, position: usize) -> bool {
        let [before, after] =
            [position.wrapping_sub(1), position].map(|at| self.units.get(at).map(|&unit| unit.into()));
        let ends_line = |unit: Option<u16>| matches!(unit, None | Some(10 | 13 | 0x2028 | 0x2029));
        let is_in_word = |unit: Option<u16>| unit.and_then(|unit| u8::try_from(unit).ok()).is_some_and(is_word);
        match anchor {
            Anchor::Start => before.is_none(),
            Anchor::End => after.is_none(),
            Anchor::LineStart => ends_line(before),
            Anchor::LineEnd => ends_line(after),
            Anchor::Boundary(is_wanted) => (is_in_word(before) != is_in_word(after)) == is_wanted,
        }
    }

    #[inline(always)]
    fn set(&mut self, slot: u32, position: u32) {
        let position = std::mem::replace(&mut self.slots[slot as usize], position);
        self.stack.push(Undo::Restore { slot, position });
    }

    /// Where a match of the steps from one on ends. If there is none, the slots are as they were.
    fn run(&mut self, mut step: usize, mut at: usize) -> Option<usize> {
        let (program, base) = (self.program, self.stack.len());
        loop {
            let (here, position) = (step as u32, at as u32);
            step += 1;
            let goes_on = match program.steps[here as usize] {
                Step::One { class } => {
                    at += 1;
                    self.has(class, at - 1)
                }
                Step::Run { class, least, most, is_greedy, is_final } => {
                    let (rest, class) = (&self.units[at..], &program.classes[class as usize]);
                    let room = &rest[..rest.len().min(if is_greedy { most } else { least } as usize)];
                    let count = room.iter().position(|&unit| !self.is_in(class, unit)).unwrap_or(room.len()) as u32;
                    at += count as usize;
                    if is_greedy && count > least && !(is_final && size_of::<U>() == 1) {
                        self.stack.push(Undo::Shorten { run: here, position: at as u32, limit: position + least });
                    } else if !is_greedy && count == least {
                        self.stack.push(Undo::Lengthen {
                            run: here,
                            position: at as u32,
                            limit: position.saturating_add(most),
                        });
                    }
                    count >= least && self.may_go(step, at)
                }
                Step::Fork { first, second } => {
                    let [first_may, second_may] = [first, second].map(|way| self.may_go(way as usize, at));
                    if first_may && second_may {
                        self.stack.push(Undo::Resume { step: second, position });
                    }
                    step = if first_may { first } else { second } as usize;
                    first_may || second_may
                }
                Step::Jump(to) => {
                    step = to as usize;
                    true
                }
                Step::Switch(table) => {
                    step = program.switches[table as usize][self.next(at)].into();
                    true
                }
                Step::Save { slot } => {
                    self.set(slot, position);
                    true
                }
                Step::Clear { slot } => {
                    if self.slots[slot as usize] != UNSET {
                        self.set(slot, UNSET);
                    }
                    true
                }
                Step::Progress { slot } => self.slots[slot as usize] != position,
                Step::Anchor(anchor) => self.is_at(anchor, at),
                Step::Look { back, is_negated, after } => {
                    let inner = std::mem::replace(&mut step, after as usize);
                    at.checked_sub(back as usize).is_some_and(|start| self.look(inner, start, at)) != is_negated
                }
                Step::Reference { slot } => {
                    let [start, end] = [slot, slot + 1].map(|slot| self.slots[slot as usize] as usize);
                    let text = self.units.get(start..end).unwrap_or_default();
                    let is_next = self.units[at..].starts_with(text);
                    at += text.len();
                    is_next
                }
                Step::Accept => return Some(at),
            };
            if !goes_on {
                (step, at) = self.backtrack(base)?;
            }
        }
    }

    /// Whether the steps from one on match. What they have captured stays, and their other ways are dropped.
    fn look(&mut self, step: usize, start: usize, at: usize) -> bool {
        self.units[start..at].iter().for_each(|&unit| self.notice(unit.into()));
        let base = self.stack.len();
        let is_match = self.may_go(step, start) && self.run(step, start).is_some();
        self.stack.extract_if(base.., |undo| !matches!(undo, Undo::Restore { .. })).for_each(drop);
        is_match
    }

    /// The step and position of the next way to try.
    #[inline(always)]
    fn backtrack(&mut self, base: usize) -> Option<(usize, usize)> {
        while self.stack.len() > base {
            let (again, run, position) = match self.stack.pop()? {
                Undo::Restore { slot, position } => {
                    self.slots[slot as usize] = position;
                    continue;
                }
                Undo::Resume { step, position } => return Some((step as usize, position as usize)),
                Undo::Shorten { run, position, limit } => {
                    let Some(position) = (limit..position).rfind(|&at| self.may_go(run as usize + 1, at as usize))
                    else {
                        continue;
                    };
                    (Undo::Shorten { run, position, limit }, run, position)
                }
                Undo::Lengthen { run, position, limit } => {
                    let Step::Run { class, .. } = self.program.steps[run as usize] else { continue };
                    let mut ends = (position..limit).take_while(|&at| self.has(class, at as usize)).map(|at| at + 1);
                    let Some(position) = ends.find(|&at| self.may_go(run as usize + 1, at as usize)) else { continue };
                    (Undo::Lengthen { run, position, limit }, run, position)
                }
            };
            self.stack.push(again);
            return Some((run as usize + 1, position as usize));
        }
        None
    }
}
