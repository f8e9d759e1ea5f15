//! The *search*: a trace of the whole heap, a slice in each pause, for cycles and for the cells whose counts are stuck.
//!
//! It sets the space's spare marks, which take the place of the others when it ends. The program runs between the slices, and may
//! store an unmarked cell in one that the search has passed. Counting sees every such store, and [keeps](Search::keep) that cell.
//! So marking is complete once a slice has nothing left to visit, even after another look at the roots.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::quotas::Quotas;
use super::{Counts, listed_cell, verify};
use crate::gc::prefetch::PrefetchQueue;
use crate::gc::space::Space;
use crate::gc::{Heap, Mutator, Tracer, Weak};

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    Marking,
    /// The dead are known, but keep their memory until their finalizers have run. So many of those are still to be looked at.
    Finalizing(usize),
    /// The dead have been freed. So many blocks are still to hear of that.
    Sweeping(u32),
}

#[derive(Default)]
pub struct Search {
    phase: Phase,
    marking: Marking,
    /// The next block to give back to the system, if it is free.
    returning: Option<u32>,
}

/// What a [`Tracer`] needs to go on in the next slice.
#[derive(Default)]
struct Marking {
    /// The marked cells whose contents are still to be visited. One that has been freed since has lost its mark.
    unvisited: Vec<usize>,
    /// The cells whose rows have been visited in part, and for each how much is left. A row is visited from its end.
    unfinished: Vec<usize>,
    left_of_row: FxHashMap<usize, usize>,
    /// By their addresses.
    weak: FxHashMap<usize, &'static dyn Weak>,
    has_visited_weak: bool,
    outside: usize,
}

impl Search {
    /// Keeps an old cell and what it leads to.
    #[inline]
    pub(super) fn keep(&mut self, space: &mut Space, cell: usize) {
        if self.phase == Phase::Marking && space.spare_marks.set(cell) {
            self.marking.unvisited.push(cell);
        }
    }

    /// Keeps a cell that is just becoming old. The caller keeps what it holds.
    #[inline]
    pub(super) fn spare(&self, space: &mut Space, cell: usize) {
        if self.has_marks() {
            space.spare_marks.set(cell);
        }
    }

    /// Is told that a cell has been freed.
    #[inline]
    pub(super) fn forget(&self, space: &mut Space, cell: usize) {
        if self.has_marks() {
            space.spare_marks.clear(cell);
        }
    }

    /// Whether a cell is dead, though it still has its memory.
    pub(super) fn has_found_dead(&self, space: &Space, cell: usize) -> bool {
        matches!(self.phase, Phase::Finalizing(_)) && space.is_marked(cell) && !space.spare_marks.has(cell)
    }

    #[inline]
    fn has_marks(&self) -> bool {
        matches!(self.phase, Phase::Marking | Phase::Finalizing(_))
    }

    /// Has some weak tables visited at the end of marking.
    pub(super) fn visit_later(&mut self, tables: &[&'static dyn Weak]) {
        if self.phase == Phase::Marking {
            self.marking.add_weak(tables);
        }
    }

    /// Visits so many places of a cell's row again, since values are moving there from the part that is left.
    pub fn rewind_row(&mut self, cell: usize, places: usize) {
        self.marking.left_of_row.entry(cell).and_modify(|left| *left = left.saturating_add(places));
    }
}

impl Heap {
    /// Takes a step of the search, or starts one if that is due. If `full`, it finishes the one that is under way and then a
    /// new one. It says how many bytes it has marked, and whether a search has ended.
    pub(super) fn search<M: Mutator>(
        &mut self,
        counts: &mut Counts,
        mutator: &mut M,
        on_stack: &[usize],
        full: bool,
    ) -> (usize, bool) {
        let (mut marked, mut has_ended) = (0, false);
        let mut may_start = full || self.pacing.wants_search();
        loop {
            counts.search.phase = match counts.search.phase {
                Phase::Idle if take(&mut may_start) => {
                    self.pacing.start_search();
                    Phase::Marking
                }
                Phase::Idle => break,
                Phase::Marking => {
                    let most = if full { usize::MAX } else { self.pacing.bytes_to_mark(counts.quotas.marked_bytes) };
                    self.mark_slice(counts, mutator, on_stack, most, &mut marked)
                }
                Phase::Finalizing(left) => self.finalize_slice(counts, left),
                Phase::Sweeping(left) => {
                    let phase = self.sweep_slice(counts, left);
                    has_ended |= phase == Phase::Idle;
                    phase
                }
            };
            if !full {
                break;
            }
        }
        while let Some(first) = counts.search.returning {
            counts.search.returning = self.space.return_free_among(first, counts.quotas.returned_blocks);
            if !full {
                break;
            }
        }
        (marked, has_ended)
    }

    fn mark_slice<M: Mutator>(
        &mut self,
        counts: &mut Counts,
        mutator: &mut M,
        on_stack: &[usize],
        most: usize,
        marked: &mut usize,
    ) -> Phase {
        self.space.swap_marks();
        let mut slice = Slice::new(&mut self.space, &mut counts.search.marking, &counts.quotas, most);
        let outside_of_roots = slice.mark(mutator, on_stack);
        *marked += slice.end();
        self.space.swap_marks();
        let Some(outside_of_roots) = outside_of_roots else { return Phase::Marking };
        self.pacing.finish_marking(take(&mut counts.search.marking).outside + outside_of_roots);
        counts.roots.retain(|&cell| self.space.spare_marks.has(cell));
        counts.decrements.retain(|&cell| self.space.spare_marks.has(cell));
        if self.pacing.is_stressed() {
            verify::marks::<M>(counts, &mut self.space);
        }
        Phase::Finalizing(self.finalizers.len())
    }

    fn finalize_slice(&mut self, counts: &Counts, left: usize) -> Phase {
        let later = left.saturating_sub(counts.quotas.finalizers);
        for index in (later..left).rev() {
            if !self.space.spare_marks.has(self.finalizers[index].cell) {
                drop(self.finalizers.swap_remove(index));
            }
        }
        self.old_finalizers = self.finalizers.len();
        if later > 0 {
            return Phase::Finalizing(later);
        }
        self.space.swap_marks();
        Phase::Sweeping(self.space.blocks.len() as u32)
    }

    fn sweep_slice(&mut self, counts: &mut Counts, left: u32) -> Phase {
        let later = left.saturating_sub(counts.quotas.swept_blocks);
        (later..left).rev().for_each(|block| self.sweep(block));
        self.space.spare_marks.clear_blocks(later..left);
        if later > 0 {
            return Phase::Sweeping(later);
        }
        self.pacing.finish_search();
        counts.search.returning = self.space.free_block_after(self.pacing.blocks_worth_keeping());
        Phase::Idle
    }
}

impl Marking {
    fn add_weak(&mut self, tables: &[&'static dyn Weak]) {
        self.weak.extend(tables.iter().map(|&table| (std::ptr::from_ref(table).addr(), table)));
    }
}

/// The marking that one pause does.
struct Slice<'a> {
    tracer: Tracer<'a>,
    marking: &'a mut Marking,
    /// How many cells it has visited, and about how many bytes it may.
    cells: usize,
    most: usize,
}

impl<'a> Slice<'a> {
    fn new(space: &'a mut Space, marking: &'a mut Marking, quotas: &Quotas, most: usize) -> Self {
        let mut tracer = Tracer::new(space, take(&mut marking.unvisited), true);
        tracer.rows.longest = quotas.row_part;
        Self { tracer, marking, cells: 0, most }
    }

    /// If it completes the marking, it gives the bytes of Rust's heap that the roots own.
    fn mark<M: Mutator>(&mut self, mutator: &mut M, on_stack: &[usize]) -> Option<usize> {
        self.drain::<M>()?;
        let outside_of_cells = take(&mut self.tracer.outside);
        mutator.trace_roots(&mut self.tracer);
        let outside_of_roots = std::mem::replace(&mut self.tracer.outside, outside_of_cells);
        // SAFETY: each has just been counted as a root.
        on_stack.iter().for_each(|&cell| unsafe { self.tracer.address(cell) });
        self.drain::<M>()?;
        self.marking.add_weak(&take(&mut self.tracer.weak));
        // The last round of the weak tables cannot be cut short, so a first one leaves it little to mark.
        if !std::mem::replace(&mut self.marking.has_visited_weak, true) {
            let outside = self.tracer.outside;
            self.marking.weak.values().for_each(|weak| weak.trace_weakly(&mut self.tracer));
            self.tracer.outside = outside;
            self.drain::<M>()?;
            self.marking.add_weak(&take(&mut self.tracer.weak));
        }
        self.tracer.weak.extend(self.marking.weak.drain().map(|(_, weak)| weak));
        self.tracer.rows.longest = usize::MAX;
        self.tracer.finish::<M>();
        mutator.forget_dead(&self.tracer);
        Some(outside_of_roots)
    }

    /// Visits cells until none is left. It gives nothing if it has had to stop before that.
    fn drain<M: Mutator>(&mut self) -> Option<()> {
        let mut queue = PrefetchQueue::default();
        while self.marked() < self.most {
            if let Some(cell) = queue.next(&mut self.tracer.unvisited) {
                self.visit::<M>(cell, usize::MAX);
                continue;
            }
            let Some(cell) = self.marking.unfinished.pop() else { return Some(()) };
            let outside = self.tracer.outside;
            self.marking.left_of_row.remove(&cell).into_iter().for_each(|left| self.visit::<M>(cell, left));
            self.tracer.outside = outside;
        }
        queue.put_back(&mut self.tracer.unvisited);
        None
    }

    /// Visits a cell, and the last part of what is left of its row.
    #[inline(always)]
    fn visit<M: Mutator>(&mut self, cell: usize, left_of_row: usize) {
        self.cells += 1;
        if self.tracer.space.is_marked(cell) {
            self.tracer.rows.end = left_of_row;
            self.tracer.visit::<M>(listed_cell(cell));
            if self.tracer.rows.left > 0 {
                self.marking.unfinished.push(cell);
                self.marking.left_of_row.insert(cell, take(&mut self.tracer.rows.left));
            }
        }
    }

    #[inline(always)]
    fn marked(&self) -> usize {
        const BYTES_BESIDE_SLOTS: usize = 24;
        BYTES_BESIDE_SLOTS * self.cells + size_of::<usize>() * self.tracer.work
    }

    /// Keeps what the next slice needs, and says about how many bytes this one has marked.
    fn end(self) -> usize {
        let marked = self.marked();
        self.marking.add_weak(&self.tracer.weak);
        self.marking.outside += self.tracer.outside;
        self.marking.unvisited = self.tracer.unvisited;
        marked
    }
}
