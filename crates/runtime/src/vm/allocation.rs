//! Where the values meet the collector: allocating in a context, its roots, and what each kind of cell points to.

use super::bigint::BigIntCell;
use super::code::Code;
use super::context::Context;
use super::ending::{Ending, Signal};
use super::key::Symbol;
use super::object::{LookupCache, Object, Shape, Watches};
use super::private_kind;
use super::record::Record;
use super::string::{Str, StringTable};
use super::value::Completion;
use crate::abi::layout::kind;
use crate::gc::{Gc, Header, Heap, LARGEST_SMALL, Mutator, StackBounds, Trace, Tracer};

/// All of a context that a collection touches, apart from its heap.
struct Roots<'a> {
    stack: &'a StackBounds,
    signal: &'a Signal,
    code: &'a mut Code,
    strings: &'a mut StringTable,
    lookups: &'a mut LookupCache,
    watches: &'a mut Watches,
    /// The parts that need only be traced.
    others: &'a [&'a dyn Trace],
}

// SAFETY: `with_roots` lists every part of the context that holds a value, and each kind of cell has an arm here. The
// counted kinds own no Rust data, and are changed only by their own modules and by compiled code.
unsafe impl Mutator for Roots<'_> {
    fn stack(&self) -> &StackBounds {
        self.stack
    }

    fn trace_roots(&mut self, tracer: &mut Tracer) {
        // A script may empty its caches and sites when it is traced, so those come last.
        tracer.trace(self.others);
        tracer.trace(self.strings);
        tracer.trace(self.watches);
        self.code.trace_roots(tracer);
    }

    #[inline]
    fn trace_cell(cell: Gc<Header>, tracer: &mut Tracer) {
        // SAFETY: a cell's kind says what it is.
        unsafe {
            match cell.kind() {
                kind::RECORD => tracer.trace_row(Record::slots(cell.cast())),
                kind::STRING..kind::TYPED_ARRAY => Str::trace_parts(cell.cast(), tracer),
                private_kind::LEAF => {}
                private_kind::BIGINT => tracer.outside += cell.cast::<BigIntCell>().outside(),
                private_kind::SYMBOL => tracer.trace(&Symbol::description(cell.cast())),
                private_kind::SHAPE => Shape::trace_parts(cell.cast(), tracer),
                _ => Object::trace_parts(cell.cast(), tracer),
            }
        }
    }

    #[inline]
    fn is_counted(cell: Gc<Header>) -> bool {
        // Plain objects, functions and arrays come between records and strings.
        matches!(cell.kind(), kind::RECORD..kind::TYPED_ARRAY | kind::MAP | kind::SET | private_kind::LEAF)
    }

    fn forget_dead(&mut self, tracer: &Tracer) {
        self.strings.forget_dead(tracer, tracer.is_full);
        self.lookups.forget_dead(tracer, tracer.is_full);
        self.watches.forget_empty_caches();
        self.code.sites.retain(|site| site.header.get() != 0);
    }

    fn passed_limit(&mut self) {
        // The program stops at its next poll, where it leaves nothing half made.
        self.signal.raise(Signal::OUT_OF_MEMORY);
    }
}

impl Context {
    /// Makes a cell of `contents` and `extra` further bytes, which the caller fills before it allocates again.
    #[inline]
    pub fn allocate<T>(&mut self, contents: T, extra: usize) -> Gc<T> {
        let size = Heap::cell_size::<T>(extra);
        let cell = self.heap.try_allocate(size).unwrap_or_else(|| self.allocate_slowly(size));
        // SAFETY: the room has just been allocated, with that size.
        unsafe { self.heap.initialize(cell, contents) }
    }

    #[inline(never)]
    fn allocate_slowly(&mut self, size: usize) -> usize {
        self.heap.try_next_gap(size).unwrap_or_else(|| self.allocate_in_another_block(size))
    }

    #[inline(never)]
    fn allocate_in_another_block(&mut self, size: usize) -> usize {
        if size > LARGEST_SMALL {
            self.reserve(size);
        } else if self.signal.is_raised() && self.heap.is_overrun() {
            self.exhaust();
        }
        self.with_roots(|heap, roots| heap.allocate_slowly(size, roots)).unwrap_or_else(|| {
            match size {
                ..=LARGEST_SMALL => self.exhaust(),
                _ => self.run_short(),
            }
            (self.realm.catalogue.out_of_memory)(self)
        })
    }

    #[inline]
    fn with_roots<T>(&mut self, work: impl FnOnce(&mut Heap, &mut Roots) -> T) -> T {
        let mut roots = Roots {
            stack: &self.stack,
            signal: &self.signal,
            code: &mut self.code,
            strings: &mut self.strings,
            lookups: &mut self.lookups,
            watches: &mut self.watches,
            others: &[
                &self.pending,
                &self.names,
                &self.symbols,
                &self.elements_key,
                &self.realm,
                &self.jobs,
                &self.extensions,
            ],
        };
        work(&mut self.heap, &mut roots)
    }

    #[inline(never)]
    fn has_room(&mut self, bytes: usize) -> bool {
        self.with_roots(|heap, roots| heap.has_room(bytes, roots))
    }

    /// Ends the program if so many more bytes, in the heap or in Rust's, would pass the heap's limit. It may collect.
    #[inline]
    pub fn afford(&mut self, bytes: usize) -> Completion<()> {
        if bytes <= LARGEST_SMALL || self.has_room(bytes) { Ok(()) } else { Err(self.end(Ending::OutOfMemory)) }
    }

    /// The same, for work that cannot fail and so gives up. That also happens if the program has been asked to stop.
    ///
    /// Whatever grows makes its new storage before it changes anything, so giving up here leaves it whole.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) {
        if bytes > LARGEST_SMALL {
            if !self.has_room(bytes) {
                self.run_short();
            }
            self.give_up_if_stopped();
        }
    }

    /// It returns only in a host that cannot unwind.
    #[cold]
    fn run_short(&mut self) {
        if !self.is_hosted() {
            (self.realm.catalogue.out_of_memory)(self);
        }
        self.signal.raise(Signal::OUT_OF_MEMORY);
        self.give_up_if_stopped();
    }

    #[cold]
    fn exhaust(&mut self) {
        self.ending = Some(Ending::Exhausted);
        self.run_short();
    }
}
