//! Runs a program by backtracking.

mod runs;
mod trail;

use std::sync::atomic::{AtomicU8, Ordering};

use self::trail::{Entry, Trail, UNSET};
use crate::error::Overflow;
use crate::first_set::{END, WIDE};
use crate::program::{Address, Class, Filter, Instruction, Program};
use crate::subject::{Subject, Unit};
use crate::syntax::{Direction, Strings, UNBOUNDED};
use crate::unicode::Folding;
use crate::{Capture, Limits};

/// A program and what it reads. Neither changes during a search.
#[derive(Clone, Copy)]
struct Matcher<'a, U> {
    program: &'a Program,
    subject: Subject<'a, U>,
    stop: &'a AtomicU8,
}

pub fn find<U: Unit>(
    program: &Program,
    units: &[U],
    from: usize,
    is_sticky: bool,
    limits: Limits,
    groups: &mut Vec<Capture>,
) -> Result<bool, Overflow> {
    // Positions are kept in 32 bits.
    if units.len() >= UNSET as usize {
        return Err(Overflow);
    }
    let matcher = Matcher { program, subject: Subject { units, is_unicode: program.is_unicode }, stop: limits.stop };
    let last = if is_sticky || program.is_anchored { from.min(units.len()) } else { units.len() };
    // A search that is told to start inside a character starts with that character.
    let first = from - usize::from(matcher.subject.splits_pair(from));
    let Some(start) = matcher.next_start(first, last) else { return Ok(false) };
    Trail::lend(program.registers, limits.bytes, |trail| matcher.search(start, last, trail, groups))
}

/// Inside a group, only one of its ends is set.
#[inline]
fn captured(trail: &Trail, group: u32) -> Capture {
    let [start, end] = [2 * group, 2 * group + 1].map(|register| trail.get(register));
    (start != UNSET && end != UNSET).then_some(start as usize..end as usize)
}

impl<U: Unit> Matcher<'_, U> {
    /// Tries each position that a match could start at, from one that it can up to the last.
    #[inline(never)]
    fn search(
        &self,
        mut start: usize,
        last: usize,
        trail: &mut Trail,
        groups: &mut Vec<Capture>,
    ) -> Result<bool, Overflow> {
        let end = loop {
            if let Some(end) = self.attempt(start, trail)? {
                break end;
            }
            let next = (start < last).then(|| self.next_start(self.past_failure(start), last));
            let Some(next) = next.flatten() else { return Ok(false) };
            start = next;
        };
        groups.clear();
        groups.push(Some(start..end));
        groups.extend((1..self.program.groups).map(|group| captured(trail, group)));
        Ok(true)
    }

    /// Heeds the request to stop. It is called wherever the match may go back in the subject, so that the work between two
    /// calls is in step with the subject's length.
    #[inline(always)]
    fn poll(&self) -> Result<(), Overflow> {
        if self.stop.load(Ordering::Relaxed) == 0 { Ok(()) } else { Err(Overflow) }
    }

    /// The next position that is worth trying, after an attempt at this one has failed.
    #[inline(always)]
    fn past_failure(&self, start: usize) -> usize {
        let class = self.program.leading_run.map(|class| &self.program.classes[class as usize]);
        let run = class.and_then(|class| self.take_run(class, start, 1, UNBOUNDED));
        run.map_or(start + 1, |ends| ends.end)
    }

    /// The first position, up to the last, at which a match could start.
    #[inline(always)]
    fn next_start(&self, from: usize, last: usize) -> Option<usize> {
        if from >= last {
            return (from == last && self.passes(self.program.start, from)).then_some(from);
        }
        let filter = &self.program.filters[self.program.start as usize];
        let units = &self.subject.units[from..last];
        let offset = match self.program.first_unit {
            Some(unit) => U::find(units, unit),
            None => units.iter().position(|unit| filter[WIDE.min(unit.code() as usize)]),
        };
        offset.map(|offset| from + offset).or_else(|| filter[self.symbol(last)].then_some(last))
    }

    #[inline(always)]
    fn symbol(&self, at: usize) -> usize {
        self.subject.unit(at).map_or(END, |unit| WIDE.min(unit as usize))
    }

    #[inline(always)]
    fn passes(&self, filter: Filter, at: usize) -> bool {
        self.program.filters[filter as usize][self.symbol(at)]
    }

    /// The position past a member of a class, if one is on that side.
    #[inline(always)]
    fn take(&self, class: &Class, at: usize, direction: Direction) -> Option<usize> {
        let (index, past) = match direction {
            Direction::Forward => (at, at + 1),
            Direction::Backward => (at.wrapping_sub(1), at.wrapping_sub(1)),
        };
        match class.latin1.get(self.subject.unit(index)? as usize) {
            Some(is_member) => is_member.then_some(past),
            None => self.take_wide(class, at, direction),
        }
    }

    #[inline(never)]
    fn take_wide(&self, class: &Class, at: usize, direction: Direction) -> Option<usize> {
        let (character, past) = self.subject.read(at, direction)?;
        class.members.contains(character).then_some(past)
    }

    #[inline(always)]
    fn take_text(&self, text: &[u16], at: usize) -> Option<usize> {
        let units = self.subject.units.get(at..at + text.len())?;
        units.iter().zip(text).all(|(unit, wanted)| unit.code() == wanted.code()).then_some(at + text.len())
    }

    #[inline(never)]
    fn take_string(&self, strings: &Strings, mut at: usize, direction: Direction) -> Option<usize> {
        let length = strings.members[0].len();
        let mut string = Vec::with_capacity(length);
        while string.len() < length {
            let (character, past) = self.subject.read(at, direction)?;
            string.push(strings.folding.canonical(character));
            at = past;
        }
        if direction == Direction::Backward {
            string.reverse();
        }
        strings.members.binary_search(&string).is_ok().then_some(at)
    }

    /// A group that has not matched counts as empty.
    #[inline(never)]
    fn take_again(&self, text: Capture, at: usize, direction: Direction, folding: Folding) -> Option<usize> {
        text.map_or(Some(at), |text| self.subject.repeat(text.start, text.end, at, direction, folding))
    }

    /// Where a match that starts at a position ends. If there is none, the trail is left as it was.
    #[inline(always)]
    fn attempt(&self, mut at: usize, trail: &mut Trail) -> Result<Option<usize>, Overflow> {
        let program = self.program;
        let class = |index: u32| &program.classes[index as usize];
        let mut next: Address = 0;
        loop {
            let address = next;
            let position = at as u32;
            next += 1;
            // The position from which to go on, unless the instruction fails.
            let reached = match program.instructions[address as usize] {
                Instruction::Unit(unit) => (self.subject.unit(at) == Some(unit.code())).then_some(at + 1),
                Instruction::Text { start, end } => self.take_text(&program.text[start as usize..end as usize], at),
                Instruction::Class(index) => self.take(class(index), at, Direction::Forward),
                Instruction::ClassBackward(index) => self.take(class(index), at, Direction::Backward),
                Instruction::Strings { index, direction } => {
                    self.take_string(&program.strings[index as usize], at, direction)
                }
                Instruction::GreedyRun { class: index, least, most, follow, is_possessive } => {
                    match self.take_run(class(index), at, least, most) {
                        Some(ends) if is_possessive || ends.is_empty() => Some(ends.end),
                        Some(ends) => self.end_greedily(address, follow, ends.start, ends.end, trail)?,
                        None => None,
                    }
                }
                Instruction::LazyRun { class: index, least, most, follow } => {
                    match self.take_run(class(index), at, least, least) {
                        Some(ends) => self.end_lazily(address, class(index), follow, ends.end, most - least, trail)?,
                        None => None,
                    }
                }
                Instruction::Backreference { index, direction, folding } => {
                    let text = program.references[index as usize].iter().find_map(|&group| captured(trail, group));
                    self.take_again(text, at, direction, folding)
                }
                Instruction::Assert(assertion) => self.subject.satisfies(assertion, at).then_some(at),
                Instruction::Peek { class: index, direction, is_negated } => {
                    (self.take(class(index), at, direction).is_some() != is_negated).then_some(at)
                }
                Instruction::Jump(to) => {
                    next = to;
                    continue;
                }
                Instruction::Fork(first, second) => {
                    let symbol = self.symbol(at);
                    let first_passes = program.filters[first.filter as usize][symbol];
                    let second_passes = program.filters[second.filter as usize][symbol];
                    if first_passes && second_passes {
                        trail.push(Entry::Resume { address: second.address, position })?;
                    }
                    next = if first_passes { first.address } else { second.address };
                    (first_passes || second_passes).then_some(at)
                }
                Instruction::Switch(index) => {
                    let cases = &program.switches[index as usize].cases[self.symbol(at)];
                    if !cases.is_empty() {
                        next = self.first_case(cases.start, cases.end, position, trail)?;
                        continue;
                    }
                    None
                }
                Instruction::Mark(register) => {
                    trail.set(register, position)?;
                    continue;
                }
                Instruction::Clear { start, end } => {
                    for register in start..end {
                        if trail.get(register) != UNSET {
                            trail.set(register, UNSET)?;
                        }
                    }
                    continue;
                }
                Instruction::Progress(mark) => (trail.get(mark) != position).then_some(at),
                Instruction::ResetCounter(counter) => {
                    trail.set(counter, 0)?;
                    continue;
                }
                Instruction::Count { counter, least, most, mark, round } => {
                    self.poll()?;
                    let earlier = trail.get(counter);
                    if earlier + 1 == most {
                        next += 1;
                    } else if earlier < least || most != UNBOUNDED {
                        trail.set(counter, earlier + 1)?;
                        next = if earlier + 1 < least { round } else { next };
                    }
                    (earlier < least || mark.is_none_or(|mark| trail.get(mark) != position)).then_some(at)
                }
                Instruction::Look { height, on_failure, filter } => {
                    match self.passes(filter, at) {
                        true => trail.enter(height, on_failure, position)?,
                        false => next = on_failure,
                    }
                    continue;
                }
                Instruction::Looked { height, is_negated } => {
                    self.poll()?;
                    Some(trail.leave(height)).filter(|_| !is_negated)
                }
                Instruction::Fail => None,
                Instruction::Accept => return Ok(Some(at)),
            };
            (next, at) = match reached {
                Some(at) => (next, at),
                None => match self.backtrack(trail)? {
                    Some(way) => way,
                    None => return Ok(None),
                },
            };
        }
    }

    /// Gives the first of some of the program's cases, and remembers the others.
    #[inline(always)]
    fn first_case(&self, first: u32, end: u32, position: u32, trail: &mut Trail) -> Result<Address, Overflow> {
        if first + 1 < end {
            trail.push(Entry::Cases { next: first + 1, end, position })?;
        }
        Ok(self.program.cases[first as usize])
    }

    /// The address and the position of the next way to try.
    #[inline(always)]
    fn backtrack(&self, trail: &mut Trail) -> Result<Option<(Address, usize)>, Overflow> {
        self.poll()?;
        while let Some(entry) = trail.pop() {
            let way = match entry {
                Entry::Restore { register, value } => {
                    trail.registers[register as usize] = value;
                    continue;
                }
                Entry::Resume { address, position } => Some((address, position as usize)),
                Entry::Cases { next, end, position } => {
                    Some((self.first_case(next, end, position, trail)?, position as usize))
                }
                Entry::Shorten { run, position, shortest } => {
                    self.shorten(run, position as usize, shortest as usize, trail)?.map(|at| (run + 1, at))
                }
                Entry::Lengthen { run, position, room } => {
                    self.lengthen(run, position as usize, room, trail)?.map(|at| (run + 1, at))
                }
            };
            if way.is_some() {
                return Ok(way);
            }
        }
        Ok(None)
    }
}
