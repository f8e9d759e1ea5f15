//! Counting alone, under a mutator whose cells are rows of references, and which has no stack.

use std::cell::Cell;

use super::quotas::Quotas;
use crate::abi::data::Collector;
use crate::gc::{Gc, Header, Heap, Mutator, StackBounds, Tracer};

type Row = Gc<Header>;

fn slots<'a>(row: Row) -> &'a [Cell<Option<Row>>] {
    // SAFETY: the header holds the length that the row was made with.
    unsafe { row.trailing(row.upper()) }
}

struct Roots(Vec<Row>);

// SAFETY: every cell is a row. The tests use one only while a root leads to it, or before the next pause.
unsafe impl Mutator for Roots {
    fn stack(&self) -> &StackBounds {
        &StackBounds::EMPTY
    }

    fn trace_roots(&mut self, tracer: &mut Tracer) {
        tracer.trace(&self.0);
    }

    fn trace_cell(cell: Row, tracer: &mut Tracer) {
        tracer.row(slots(cell)).iter().for_each(|slot| tracer.slot(slot.get()));
    }

    fn is_counted(_: Row) -> bool {
        true
    }

    fn forget_dead(&mut self, _: &Tracer) {}

    fn passed_limit(&mut self) {}
}

struct World {
    heap: Heap,
    roots: Roots,
}

impl World {
    fn new() -> Self {
        Self { heap: Heap::new(Collector::Counting, usize::MAX), roots: Roots(Vec::new()) }
    }

    /// A new root.
    fn row(&mut self, length: usize) -> Row {
        let size = Heap::cell_size::<Header>(8 * length);
        let cell = self.heap.try_allocate(size).or_else(|| self.heap.allocate_slowly(size, &mut self.roots)).unwrap();
        // SAFETY: the room has just been allocated, with that size.
        let row = unsafe { self.heap.initialize(cell, Header::new(0, length)) };
        slots(row).iter().for_each(|slot| slot.set(None));
        self.roots.0.push(row);
        row
    }

    fn store(&mut self, row: Row, index: usize, value: Option<Row>) {
        self.heap.before_replacing(row, row.upper(), slots(row)[index].get(), value);
        slots(row)[index].set(value);
    }

    /// A list of so many cells, whose head is the last root.
    fn list(&mut self, length: usize) {
        self.row(1);
        for _ in 1..length {
            let head = self.row(1);
            let rest = self.roots.0.swap_remove(self.roots.0.len() - 2);
            self.store(head, 0, Some(rest));
        }
    }

    /// It gives the bytes that are alive afterwards.
    fn pause(&mut self) -> usize {
        self.heap.collect(&mut self.roots, false);
        self.heap.bytes_in_use()
    }

    fn has(&self, row: Row) -> bool {
        self.heap.space.is_marked(row.address())
    }
}

#[test]
fn an_old_cell_is_freed_by_the_pause_after_its_last_reference_goes() {
    for length in [2, 1000] {
        let mut world = World::new();
        let [holder, held] = [length, 1].map(|length| world.row(length));
        world.roots.0.pop();
        (0..2).for_each(|index| world.store(holder, index, Some(held)));
        for (index, count) in [(0, 2), (1, 1)] {
            world.pause();
            assert_eq!(held.count(), count);
            world.store(holder, index, None);
        }
        world.pause();
        assert!(world.has(holder) && !world.has(held));
    }
}

#[test]
fn a_new_cell_that_is_stored_and_replaced_between_pauses_never_becomes_old() {
    for length in [1, 1000] {
        let mut world = World::new();
        let holder = world.row(length);
        let before = world.pause();
        let passing = world.row(1);
        world.roots.0.pop();
        for _ in 0..100 {
            world.store(holder, 0, Some(passing));
            world.store(holder, 0, None);
        }
        let counts = world.heap.counts.as_ref().unwrap();
        assert!(counts.listed.len() + counts.decrements.len() <= 1);
        assert_eq!(world.pause(), before);
    }
}

#[test]
fn a_cell_that_only_a_root_has_now_is_kept() {
    let mut world = World::new();
    let [holder, held] = [1000, 1].map(|length| world.row(length));
    world.store(holder, 0, Some(held));
    world.roots.0.pop();
    world.pause();
    world.roots.0.push(held);
    world.store(holder, 0, None);
    world.pause();
    assert_eq!((world.has(held), held.count()), (true, 1));
}

#[test]
fn a_long_list_is_freed_over_several_pauses() {
    let at_once = Quotas::new(false).decrements;
    let mut world = World::new();
    world.list(4 * at_once);
    world.pause();
    world.roots.0.clear();
    let cells_left = [(); 4].map(|()| world.pause() / 16);
    assert_eq!(cells_left, [3, 2, 1, 0].map(|parts| parts * at_once));
}

#[test]
fn a_search_frees_a_cycle_and_a_cell_whose_count_is_stuck() {
    let mut world = World::new();
    let [kept, holder, popular, cycle] = [1, 100, 1, 1].map(|length| world.row(length));
    (0..100).for_each(|index| world.store(holder, index, Some(popular)));
    world.store(cycle, 0, Some(cycle));
    world.pause();
    world.roots.0.truncate(1);
    world.pause();
    assert_eq!([holder, popular, cycle].map(|row| world.has(row)), [false, true, true]);
    world.heap.collect(&mut world.roots, true);
    assert_eq!([kept, popular, cycle].map(|row| world.has(row)), [true, false, false]);
}

#[test]
fn cycles_are_freed_without_being_asked_for() {
    let mut world = World::new();
    let holder = world.row(1000);
    for round in 0..200_000 {
        let cycle = world.row(31);
        world.store(cycle, 0, Some(cycle));
        world.store(holder, round % 1000, Some(cycle));
        world.roots.0.pop();
    }
    assert!(world.heap.space.occupied() < 16 << 20);
}

/// Stress checks the counts and the marks against a full trace, and poisons what is freed.
#[test]
fn random_changes_between_the_slices_of_searches_lose_nothing() {
    let mut world = World::new();
    world.heap.pacing.stress(1);
    let mut seed = 1;
    let mut random = |below: usize| {
        seed = seed * 48271 % 0x7FFF_FFFF;
        seed % below
    };
    let top = world.row(40);
    for _ in 0..20_000 {
        let fresh = world.row(1 + random(8));
        let [holder, other] =
            [(); 2].map(|()| (0..random(6)).fold(top, |row, _| slots(row)[random(row.upper())].get().unwrap_or(row)));
        world.store(fresh, 0, slots(holder)[0].get());
        world.store(holder, random(holder.upper()), [Some(fresh), Some(fresh), Some(other), None][random(4)]);
        if random(10) == 0 {
            world.heap.before_moving_up(other, other.upper());
            slots(other)[0].swap(&slots(other)[other.upper() - 1]);
        }
        world.roots.0.pop();
    }
    world.roots.0.clear();
    world.heap.collect(&mut world.roots, true);
    assert_eq!(world.heap.bytes_in_use(), 0);
}
