//! The collector alone, under a mutator that has one kind of cell and, unless a test asks, no stack to scan.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::space::{BLOCK_SIZE, Block};
use super::*;
use crate::abi::data::Collector;

type Node = Gc<NodeCell>;

#[repr(C)]
struct NodeCell {
    header: Header,
    next: Cell<Option<Node>>,
    table: WeakTable,
    /// The node shares this with the test until it is finalised.
    _witness: Rc<()>,
}

/// Each value is alive for as long as its key is.
#[derive(Default)]
struct WeakTable(RefCell<Vec<(Node, Node)>>);

impl Weak for WeakTable {
    fn trace_weakly(&self, tracer: &mut Tracer) {
        self.0.borrow().iter().for_each(|&(key, value)| tracer.ephemeron(key, value));
    }

    fn forget_dead(&self, tracer: &Tracer) {
        self.0.borrow_mut().retain(|&(key, _)| tracer.is_alive(key));
    }
}

struct Roots {
    nodes: Vec<Node>,
    stack: StackBounds,
    has_passed_limit: bool,
}

// SAFETY: every cell is a node. The tests use one only while a root leads to it, or before the next collection.
unsafe impl Mutator for Roots {
    fn stack(&self) -> &StackBounds {
        &self.stack
    }

    fn trace_roots(&mut self, tracer: &mut Tracer) {
        tracer.trace(&self.nodes);
    }

    fn trace_cell(cell: Gc<Header>, tracer: &mut Tracer) {
        // SAFETY: every cell is a node.
        let node = unsafe { cell.cast::<NodeCell>() }.cell();
        tracer.trace(&node.next);
        tracer.visit_later(&node.table);
    }

    fn is_counted(_: Gc<Header>) -> bool {
        false
    }

    fn forget_dead(&mut self, _: &Tracer) {}

    fn passed_limit(&mut self) {
        self.has_passed_limit = true;
    }
}

struct World {
    heap: Heap,
    roots: Roots,
    witness: Rc<()>,
}

const NODE_SIZE: usize = Heap::cell_size::<NodeCell>(0);

impl World {
    fn new() -> Self {
        Self::with_heap(Heap::new(Collector::Generational, usize::MAX))
    }

    fn with_heap(heap: Heap) -> Self {
        let roots = Roots { nodes: Vec::new(), stack: StackBounds::EMPTY, has_passed_limit: false };
        Self { heap, roots, witness: Rc::new(()) }
    }

    /// A node with some further bytes.
    fn padded(&mut self, extra: usize) -> Node {
        let size = Heap::cell_size::<NodeCell>(extra);
        let cell = self.heap.try_allocate(size).or_else(|| self.heap.allocate_slowly(size, &mut self.roots)).unwrap();
        let contents = NodeCell {
            header: Header::new(0, 0),
            next: Cell::new(None),
            table: WeakTable::default(),
            _witness: self.witness.clone(),
        };
        // SAFETY: the room has just been allocated, with that size.
        unsafe { self.heap.initialize(cell, contents) }
    }

    fn node(&mut self) -> Node {
        self.padded(0)
    }

    fn root(&mut self) -> Node {
        let node = self.node();
        self.roots.nodes.push(node);
        node
    }

    fn minor(&mut self) {
        self.heap.collect(&mut self.roots, false);
    }

    fn full(&mut self) {
        self.heap.collect(&mut self.roots, true);
    }

    /// How many nodes have not been finalised.
    fn alive(&self) -> usize {
        Rc::strong_count(&self.witness) - 1
    }

    fn blocks_in_use(&self) -> usize {
        self.heap.space.blocks.iter().filter(|&&block| block != Block::Free).count()
    }
}

#[test]
fn cells_of_one_size_are_side_by_side_and_others_are_in_another_block() {
    let mut world = World::new();
    let [first, other, second] = [0, 8, 0].map(|extra| world.padded(extra).address());
    assert_eq!(second - first, NODE_SIZE);
    assert_ne!(world.heap.space.block_of(other), world.heap.space.block_of(first));
}

#[test]
fn each_size_has_a_class_that_is_large_enough() {
    for size in (16..=BLOCK_SIZE / 2).step_by(8) {
        let (_, rounded) = heap::size_class(size).unwrap();
        assert!((size..=size * 3 / 2).contains(&rounded) && rounded.is_multiple_of(8), "{size} became {rounded}");
    }
    assert_eq!(heap::size_class(BLOCK_SIZE / 2 + 8), None);
}

#[test]
fn a_gap_that_a_dead_cell_leaves_is_used_again() {
    let mut world = World::new();
    world.root();
    let dead = world.node().address();
    let last = world.root().address();
    world.minor();
    assert_eq!(world.node().address(), dead);
    assert_eq!(world.node().address(), last + NODE_SIZE);
}

#[test]
fn garbage_is_collected_without_being_asked_for() {
    const TOTAL: usize = 16 << 20;
    let mut world = World::new();
    (0..TOTAL / 1024).for_each(|_| _ = world.padded(1024 - NODE_SIZE));
    assert!(world.heap.statistics.collections() > 0);
    assert!(world.heap.space.blocks.len() * BLOCK_SIZE < TOTAL / 4);
}

#[test]
fn marking_keeps_what_a_root_leads_to_and_frees_a_cycle() {
    let mut world = World::new();
    let root = world.root();
    let [kept, left, right] = [(); 3].map(|()| world.node());
    root.next.set(Some(kept));
    kept.next.set(Some(root));
    left.next.set(Some(right));
    right.next.set(Some(left));
    world.minor();
    assert_eq!(world.alive(), 2);
    assert!(world.heap.space.is_marked(kept.address()));
}

#[test]
fn marking_a_long_list_does_not_recurse() {
    const LENGTH: usize = 200_000;
    let mut world = World::new();
    world.root();
    for _ in 1..LENGTH {
        let head = world.node();
        head.next.set(world.roots.nodes.pop());
        world.roots.nodes.push(head);
    }
    world.full();
    assert_eq!(world.alive(), LENGTH);
}

#[test]
fn a_pointer_into_a_cell_on_the_stack_keeps_it() {
    let mut world = World::new();
    world.roots.stack = StackBounds::current();
    let inside = [world.padded(3 * BLOCK_SIZE).address() + 2 * BLOCK_SIZE, world.node().address() + 8];
    std::hint::black_box(&inside);
    world.full();
    assert_eq!(world.alive(), 2);
    std::hint::black_box(&inside);
}

#[test]
fn an_address_past_the_allocated_cells_is_no_cell() {
    let mut world = World::new();
    let root = world.root().address();
    world.minor();
    assert_eq!(world.heap.space.cell_at(root + NODE_SIZE - 1), Some(root));
    assert_eq!(world.heap.space.cell_at(root + NODE_SIZE), None);
    assert_eq!(world.heap.space.cell_at(8), None);
}

#[test]
fn a_mark_sticks_until_a_full_collection() {
    let mut world = World::new();
    world.root();
    world.minor();
    world.roots.nodes.clear();
    world.minor();
    assert_eq!(world.alive(), 1);
    world.full();
    assert_eq!(world.alive(), 0);
}

#[test]
fn the_barrier_remembers_an_old_cell_once_and_a_new_one_never() {
    let mut world = World::new();
    let node = world.root();
    world.heap.barrier(node);
    assert!(world.heap.remembered.is_empty());
    for _ in 0..2 {
        world.minor();
        world.heap.barrier(node);
        world.heap.barrier(node);
        assert_eq!(world.heap.remembered, [node.address()]);
    }
}

#[test]
fn a_minor_collection_looks_into_an_old_cell_only_after_the_barrier() {
    for (has_barrier, alive) in [(true, 2), (false, 1)] {
        let mut world = World::new();
        let old = world.root();
        world.minor();
        old.next.set(Some(world.node()));
        if has_barrier {
            world.heap.barrier(old);
        }
        world.minor();
        assert_eq!(world.alive(), alive);
    }
}

#[test]
fn a_weak_entry_lasts_as_long_as_its_key() {
    let mut world = World::new();
    let holder = world.root();
    let key = world.root();
    let value = world.node();
    // Being reachable from its own value does not keep a key alive.
    value.next.set(Some(key));
    holder.table.0.borrow_mut().push((key, value));
    world.full();
    assert_eq!((world.alive(), holder.table.0.borrow().len()), (3, 1));
    world.roots.nodes.pop();
    world.full();
    assert_eq!((world.alive(), holder.table.0.borrow().len()), (1, 0));
}

#[test]
fn a_key_that_only_another_entry_keeps_is_alive() {
    let mut world = World::new();
    let holder = world.root();
    let [first, second, third] = [(); 3].map(|()| world.node());
    // Each entry is met before its key is known to be alive.
    holder.table.0.borrow_mut().extend([(second, third), (first, second), (holder, first)]);
    world.minor();
    assert_eq!((world.alive(), holder.table.0.borrow().len()), (4, 3));
}

#[test]
fn empty_blocks_are_freed_and_used_again_lowest_first() {
    let mut world = World::new();
    let first = world.node().address();
    world.padded(2 * BLOCK_SIZE);
    assert_eq!(world.blocks_in_use(), 4);
    world.minor();
    assert_eq!(world.blocks_in_use(), 0);
    assert_eq!(world.padded(3 * BLOCK_SIZE).address(), first);
}

#[test]
fn spare_blocks_go_back_to_the_system() {
    let mut world = World::new();
    let start = world.padded(BLOCK_SIZE).address();
    let last_bytes = [1, 2].map(|blocks| (start + blocks * BLOCK_SIZE - 1) as *mut u8);
    // SAFETY: the cell has both blocks to itself.
    last_bytes.iter().for_each(|byte| unsafe { byte.write(1) });
    world.minor();
    world.heap.space.return_free_blocks(1);
    // SAFETY: the blocks stay mapped. One that the system has taken back reads as zeros.
    assert_eq!(last_bytes.map(|byte| unsafe { byte.read_volatile() }), [1, 0]);
}

#[test]
fn only_live_cells_count_against_the_limit() {
    const LIMIT: usize = 1 << 20;
    let mut world = World::with_heap(Heap::new(Collector::Generational, LIMIT));
    (0..2 * LIMIT / NODE_SIZE).for_each(|_| _ = world.node());
    assert!(!world.roots.has_passed_limit);
    (0..2 * LIMIT / NODE_SIZE).for_each(|_| _ = world.root());
    assert!(world.roots.has_passed_limit);
}

#[test]
fn dropping_the_heap_finalises_what_is_left() {
    let mut world = World::new();
    world.root();
    world.minor();
    world.node();
    drop(world.heap);
    assert_eq!(Rc::strong_count(&world.witness), 1);
}
