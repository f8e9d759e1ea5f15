//! The state of one running program.

use std::sync::Arc;

use super::code::Code;
use super::ending::{Ending, Signal};
use super::extension::Extensions;
use super::jobs::Jobs;
use super::key::{Key, Names, Symbols};
use super::object::{LookupCache, NarrowingHints, Protectors, Shape, Watches};
use super::realm::Realm;
use super::setbacks::Setbacks;
use super::string::StringTable;
use super::traces::Traces;
use super::value::{Completion, Value};
use crate::abi::data::Entry;
use crate::abi::layout::{context, kind};
use crate::gc::{Header, Heap, StackBounds};

/// The parts that make up a running program. Each keeps its own state, and work that needs only one is that one's method.
///
/// A context is on one thread at a time. Compiled code reads its first fields, as [`context`] describes.
#[repr(C)]
pub struct Context {
    stack_limit: usize,
    pub protectors: Protectors,
    array_header: u64,
    unit_strings: usize,
    /// The address of `signal`'s byte.
    signal_byte: usize,
    pub heap: Heap,
    pub stack: StackBounds,

    /// The exception on its way to a handler.
    pub pending: Option<Value>,
    /// Why the program is ending. Nothing catches that.
    pub ending: Option<Ending>,
    pub signal: Arc<Signal>,
    /// Whether the process is a host's, which the program must neither end nor hold up.
    pub(super) is_hosted: bool,

    pub names: Names,
    pub symbols: Symbols,
    /// The private key under which an object that is no array keeps its elements.
    pub elements_key: Key,
    pub(super) strings: StringTable,
    pub(super) lookups: LookupCache,
    pub watches: Watches,
    pub narrowing_hints: NarrowingHints,
    pub realm: Realm,
    pub code: Code,
    pub jobs: Jobs,
    pub traces: Traces,
    pub(super) setbacks: Option<Box<Setbacks>>,
    pub(super) extensions: Extensions,
}

const _: () = {
    use std::mem::offset_of;
    assert!(offset_of!(Context, stack_limit) == context::STACK_LIMIT as usize);
    assert!(offset_of!(Context, protectors.no_elements) == context::PROTOTYPES_HAVE_NO_ELEMENTS as usize);
    assert!(offset_of!(Context, protectors.array_iteration) == context::ARRAY_ITERATION_INTACT as usize);
    assert!(offset_of!(Context, protectors.species) == context::SPECIES_INTACT as usize);
    assert!(offset_of!(Context, protectors.typed_arrays) == context::TYPED_ARRAYS_INTACT as usize);
    assert!(offset_of!(Context, array_header) == context::ARRAY_HEADER as usize);
    assert!(offset_of!(Context, unit_strings) == context::UNIT_STRINGS as usize);
    assert!(offset_of!(Context, signal_byte) == context::SIGNAL as usize);
    assert!(offset_of!(Context, heap) == context::ALLOCATORS as usize);
};

impl Context {
    /// A context with the built-ins that the realm defines, and no code yet.
    pub fn new(heap: Heap, realm: Realm, signal: Arc<Signal>) -> Box<Self> {
        let stack = StackBounds::current();
        let strings = StringTable::new();
        let mut cx = Box::new(Self {
            stack_limit: stack.limit(),
            protectors: Protectors::INTACT,
            array_header: 0,
            unit_strings: strings.unit_strings.as_ptr() as usize,
            signal_byte: signal.byte().as_ptr() as usize,
            heap,
            stack,
            pending: None,
            ending: None,
            signal,
            is_hosted: false,
            names: Names::default(),
            symbols: Symbols::default(),
            elements_key: Key::NONE,
            strings,
            lookups: LookupCache::new(),
            watches: Watches::default(),
            narrowing_hints: NarrowingHints::new(),
            realm,
            code: Code::default(),
            jobs: Jobs::default(),
            traces: Traces::default(),
            setbacks: Setbacks::if_wanted(),
            extensions: Extensions::default(),
        });
        cx.make_common_keys();
        cx.make_realm();
        cx
    }

    /// Says that the process is a host's. The program's code must have been compiled for that.
    #[cfg(feature = "embedding")]
    pub fn become_hosted(&mut self) {
        self.is_hosted = true;
    }

    /// An executable knows that it is not, and so links nothing that depends on this.
    #[inline]
    pub fn is_hosted(&self) -> bool {
        cfg!(feature = "embedding") && self.is_hosted
    }

    /// Moves the context to the calling thread, which has this stack. None of the program's code may be running.
    pub(crate) fn move_to(&mut self, stack: StackBounds) {
        self.stack_limit = stack.limit();
        self.stack = stack;
    }

    /// Records the shape of plain arrays, which their prototype keeps alive.
    pub(crate) fn set_array_shape(&mut self, shape: Shape) {
        self.array_header = Header::new(kind::NUMBER_ARRAY, shape.address()).bits();
    }

    #[inline]
    pub fn array_shape(&self) -> Shape {
        // SAFETY: the realm sets the header before any array is made.
        unsafe { Shape::from_header_bits(self.array_header) }
    }

    /// Calls the generic entry of a function.
    #[inline]
    pub fn enter(
        &mut self,
        entry: Entry,
        callee: Value,
        this: Value,
        new_target: Value,
        arguments: &[Value],
    ) -> Completion {
        let context = std::ptr::from_mut(self).cast();
        let argv = arguments.as_ptr().cast();
        // SAFETY: an entry takes any values, and returns one.
        unsafe {
            Value::from_bits(entry(context, callee.bits(), this.bits(), new_target.bits(), arguments.len(), argv))
        }
        .completion()
    }

    /// Throws `RangeError` if the stack is too deep to go on, and heeds the signal.
    #[inline]
    pub fn check_stack(&mut self) -> Completion<()> {
        if self.lacks_stack() { Err(self.stack_overflow()) } else { self.poll() }
    }

    /// Whether a frame of so many bytes fits on the stack.
    #[inline]
    pub fn has_stack_for(&self, bytes: usize) -> bool {
        StackBounds::pointer() >= self.stack_limit + bytes
    }

    #[inline]
    pub fn lacks_stack(&self) -> bool {
        StackBounds::pointer() < self.stack_limit
    }
}
