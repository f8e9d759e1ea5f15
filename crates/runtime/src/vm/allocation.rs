//! Where the values meet the collector: allocating in a context, its roots, and what each kind of cell points to.

use super::bigint::BigIntCell;
use super::code::Code;
use super::context::Context;
use super::ending::{Ending, Signal};
use super::key::Symbol;
use super::object::{LookupCache, Object, Shape};
use super::private_kind;
use super::record::Record;
use super::string::{Str, StringTable};
use super::value::Completion;
use crate::abi::layout::kind;
use crate::gc::{Gc, Header, Heap, Mutator, StackBounds, Trace, Tracer};

/// All of a context that a collection touches, apart from its heap.
struct Roots<'a> {
    stack: &'a StackBounds,
    signal: &'a Signal,
    code: &'a mut Code,
    strings: &'a mut StringTable,
    lookups: &'a mut LookupCache,
    /// The parts that need only be traced.
    others: &'a [&'a dyn Trace],
}

// SAFETY: `allocate_slowly` lists every part of the context that holds a value, and each kind of cell has an arm here.
unsafe impl Mutator for Roots<'_> {
    fn stack(&self) -> &StackBounds {
        self.stack
    }

    fn trace_roots(&mut self, tracer: &mut Tracer, full: bool) {
        self.code.trace_roots(tracer, full);
        tracer.trace(self.strings);
        tracer.trace(self.others);
    }

    #[inline]
    fn trace_cell(cell: Gc<Header>, tracer: &mut Tracer) {
        // SAFETY: a cell's kind says what it is.
        unsafe {
            match cell.kind() {
                kind::RECORD => tracer.trace(Record::slots(cell.cast())),
                kind::STRING..kind::TYPED_ARRAY => Str::trace_parts(cell.cast(), tracer),
                private_kind::LEAF => {}
                private_kind::BIGINT => tracer.outside += cell.cast::<BigIntCell>().outside(),
                private_kind::SYMBOL => tracer.trace(&Symbol::description(cell.cast())),
                private_kind::SHAPE => Shape::trace_parts(cell.cast(), tracer),
                _ => Object::trace_parts(cell.cast(), tracer),
            }
        }
    }

    fn forget_dead(&mut self, tracer: &Tracer, full: bool) {
        self.strings.forget_dead(tracer, full);
        self.lookups.forget_dead(tracer, full);
    }

    fn passed_limit(&mut self) {
        // Allocation cannot fail, so the program stops at its next poll.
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
        let mut roots = Roots {
            stack: &self.stack,
            signal: &self.signal,
            code: &mut self.code,
            strings: &mut self.strings,
            lookups: &mut self.lookups,
            others: &[
                &self.pending,
                &self.names,
                &self.symbols,
                &self.elements_key,
                &self.watches,
                &self.realm,
                &self.jobs,
                &self.extensions,
            ],
        };
        self.heap.allocate_slowly(size, &mut roots).unwrap_or_else(|| (self.realm.catalogue.out_of_memory)(self))
    }

    /// Ends the program if one thing of this size would pass the heap's limit.
    pub fn afford(&mut self, bytes: usize) -> Completion<()> {
        if bytes > self.heap.limit() { Err(self.end(Ending::OutOfMemory)) } else { Ok(()) }
    }
}
