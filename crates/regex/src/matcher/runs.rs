//! Repetitions of one class, such as `\w+`. However long, a run takes one entry of the trail.

use std::ops::Range;

use super::Matcher;
use super::trail::{Entry, Trail};
use crate::error::Overflow;
use crate::program::{Address, Class, Filter, Instruction};
use crate::subject::Unit;
use crate::syntax::Direction;

/// Where a run ends, unless it has no more ends to offer.
type RunEnd = Result<Option<usize>, Overflow>;

impl<U: Unit> Matcher<'_, U> {
    /// Takes up to `most` members, and gives the range from the end of the shortest run allowed to that of the longest.
    #[inline(always)]
    pub(super) fn take_run(&self, class: &Class, at: usize, least: u32, most: u32) -> Option<Range<usize>> {
        let rest = &self.subject.units[at..];
        let room = &rest[..rest.len().min(most as usize)];
        let is_latin1_member = |unit: &U| class.latin1.get(unit.code() as usize) == Some(&true);
        let count = room.iter().position(|unit| !is_latin1_member(unit)).unwrap_or(room.len());
        if U::IS_WIDE && room.get(count).is_some_and(|unit| unit.code() > 0xFF) {
            return self.take_wide_run(class, at, count, least as usize, most as usize);
        }
        (count >= least as usize).then_some(at + least as usize..at + count)
    }

    /// Goes on with a run that has taken `count` units, now that a character may be two.
    #[inline(never)]
    fn take_wide_run(
        &self,
        class: &Class,
        start: usize,
        mut count: usize,
        least: usize,
        most: usize,
    ) -> Option<Range<usize>> {
        let mut ends = start + least..start + count;
        while count < most
            && let Some(past) = self.take(class, ends.end, Direction::Forward)
        {
            count += 1;
            ends.end = past;
            if count == least {
                ends.start = past;
            }
        }
        (count >= least).then_some(ends)
    }

    /// Chooses the last end that what follows can start from, and remembers the earlier ones.
    #[inline(always)]
    pub(super) fn end_greedily(
        &self,
        run: Address,
        follow: Filter,
        shortest: usize,
        longest: usize,
        trail: &mut Trail,
    ) -> RunEnd {
        let filter = &self.program.filters[follow as usize];
        let is_end = |&at: &usize| filter[self.symbol(at)] && (at == shortest || !self.subject.splits_pair(at));
        let Some(end) = (shortest..longest + 1).rfind(is_end) else { return Ok(None) };
        if end > shortest {
            trail.push(Entry::Shorten { run, position: end as u32, shortest: shortest as u32 })?;
        }
        Ok(Some(end))
    }

    #[inline(always)]
    pub(super) fn shorten(&self, run: Address, end: usize, shortest: usize, trail: &mut Trail) -> RunEnd {
        let Instruction::GreedyRun { follow, .. } = self.program.instructions[run as usize] else {
            unreachable!("only a greedy run is shortened")
        };
        self.end_greedily(run, follow, shortest, end - 1, trail)
    }

    /// Chooses the first end, from a position on, that what follows can start from, and remembers the later ones.
    #[inline(always)]
    pub(super) fn end_lazily(
        &self,
        run: Address,
        class: &Class,
        follow: Filter,
        mut at: usize,
        mut room: u32,
        trail: &mut Trail,
    ) -> RunEnd {
        let filter = &self.program.filters[follow as usize];
        while !filter[self.symbol(at)] {
            let Some(past) = self.take(class, at, Direction::Forward).filter(|_| room > 0) else { return Ok(None) };
            at = past;
            room -= 1;
        }
        if room > 0 {
            trail.push(Entry::Lengthen { run, position: at as u32, room })?;
        }
        Ok(Some(at))
    }

    #[inline(always)]
    pub(super) fn lengthen(&self, run: Address, end: usize, room: u32, trail: &mut Trail) -> RunEnd {
        let Instruction::LazyRun { class, follow, .. } = self.program.instructions[run as usize] else {
            unreachable!("only a lazy run is lengthened")
        };
        let class = &self.program.classes[class as usize];
        let Some(past) = self.take(class, end, Direction::Forward) else { return Ok(None) };
        self.end_lazily(run, class, follow, past, room - 1, trail)
    }
}
