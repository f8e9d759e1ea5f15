//! All the state of one running program.

use std::ffi::OsString;
use std::sync::Arc;

use crate::abi::data::{Entry, Program, Unit};
use crate::abi::layout::{context, kind};
use crate::builtins::regexp;
use crate::carried::SourceTexts;
use crate::ending::{Ending, Signal};
use crate::gc::{Header, Heap, StackBounds};
use crate::jobs::Jobs;
use crate::key::{Names, Symbols};
use crate::object::{LookupCache, Shape, Watches};
use crate::offered::OfferedGlobals;
use crate::output::Output;
use crate::parts::Part;
use crate::realm::Realm;
use crate::string::StringTable;
use crate::traces::Traces;
use crate::value::{Completion, Value};

/// A program's heap, globals and queues. It is on one thread at a time. Compiled code reads its first fields.
#[repr(C)]
pub struct Context {
    stack_limit: usize,
    pub prototypes_have_no_elements: bool,
    pub array_iteration_intact: bool,
    pub species_intact: bool,
    pub typed_arrays_intact: bool,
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
    pub names: Names,
    pub symbols: Symbols,
    pub strings: StringTable,
    pub lookups: LookupCache,
    pub watches: Watches,
    /// By a hash of an array's address: where it was last found to hold something other than a number.
    pub narrowing_hints: [u32; 61],
    pub realm: Realm,
    pub patterns: regexp::Memory,
    /// The program, and the shared libraries that it has loaded.
    pub programs: Vec<&'static Program>,
    pub units: Vec<&'static Unit>,
    pub source_texts: SourceTexts,
    /// The module-level variables.
    pub globals: Vec<&'static std::cell::Cell<u64>>,
    pub offered: OfferedGlobals,
    /// Whether the units have strings that no collection has seen.
    pub has_new_literals: bool,
    pub parts: Vec<&'static Part>,
    pub jobs: Jobs,
    pub traces: Traces,
    pub output: Output,
    /// What `process.argv` lists.
    pub arguments: Vec<OsString>,
    /// Whether the program is the process's executable, and has not been loaded by the compiler or a host.
    pub is_executable: bool,
    pub withheld: Withheld,
    #[cfg(feature = "embedding")]
    pub host: crate::embedding::HostState,
}

/// What a program is not allowed to reach.
#[derive(Clone, Copy, Default)]
pub struct Withheld {
    pub files: bool,
    pub environment: bool,
    pub c_calls: bool,
    /// Ending the process, which is a host's.
    pub exit: bool,
}

/// What a program is started with.
#[derive(Default)]
pub struct Surroundings {
    pub arguments: Vec<OsString>,
    pub output: Output,
    pub signal: Arc<Signal>,
    pub withheld: Withheld,
}

const _: () = {
    use std::mem::offset_of;
    assert!(offset_of!(Context, stack_limit) == context::STACK_LIMIT as usize);
    assert!(offset_of!(Context, prototypes_have_no_elements) == context::PROTOTYPES_HAVE_NO_ELEMENTS as usize);
    assert!(offset_of!(Context, array_iteration_intact) == context::ARRAY_ITERATION_INTACT as usize);
    assert!(offset_of!(Context, species_intact) == context::SPECIES_INTACT as usize);
    assert!(offset_of!(Context, typed_arrays_intact) == context::TYPED_ARRAYS_INTACT as usize);
    assert!(offset_of!(Context, array_header) == context::ARRAY_HEADER as usize);
    assert!(offset_of!(Context, unit_strings) == context::UNIT_STRINGS as usize);
    assert!(offset_of!(Context, signal_byte) == context::SIGNAL as usize);
    assert!(offset_of!(Context, heap) == context::ALLOCATORS as usize);
};

impl Context {
    pub fn new(program: &Program, Surroundings { arguments, output, signal, withheld }: Surroundings) -> Box<Self> {
        let (stack, strings) = (StackBounds::current(), StringTable::new());
        let mut cx = Box::new(Self {
            stack_limit: stack.limit(),
            prototypes_have_no_elements: true,
            array_iteration_intact: true,
            species_intact: true,
            typed_arrays_intact: true,
            array_header: 0,
            unit_strings: strings.unit_strings.as_ptr() as usize,
            signal_byte: signal.address(),
            heap: Heap::new(program),
            stack,
            pending: None,
            ending: None,
            jobs: Jobs::new(signal.clone()),
            signal,
            withheld,
            // SAFETY: the compiler lists the addresses of parts, which are statics.
            parts: program.parts.items().iter().map(|part| unsafe { &*part.cast() }).collect(),
            #[cfg(feature = "embedding")]
            host: crate::embedding::HostState::new(),
            names: Names::default(),
            symbols: Symbols::default(),
            strings,
            lookups: LookupCache::new(),
            watches: Watches::default(),
            traces: Traces::default(),
            narrowing_hints: [0; _],
            realm: Realm::default(),
            patterns: regexp::Memory::default(),
            programs: Vec::new(),
            units: Vec::new(),
            source_texts: SourceTexts::default(),
            is_executable: false,
            globals: Vec::new(),
            offered: OfferedGlobals::default(),
            has_new_literals: false,
            output,
            arguments,
        });
        cx.make_common_keys();
        cx.make_realm();
        cx
    }

    /// Goes on, on the calling thread, which has this stack. None of the program's code may be running.
    pub(crate) fn move_to(&mut self, stack: StackBounds) {
        (self.stack_limit, self.stack) = (stack.limit(), stack);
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
        let (context, argv) = (std::ptr::from_mut(self).cast(), arguments.as_ptr().cast());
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

    #[inline]
    pub fn lacks_stack(&self) -> bool {
        StackBounds::pointer() < self.stack_limit
    }
}
