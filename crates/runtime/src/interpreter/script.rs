//! Scripts: functions and module-level variables that are handed to the runtime while the program runs.
//!
//! A script is a cell of the heap, and owns its functions' records, their code and its variables. Each of its closures,
//! coroutines and frames refers to it, so code that is made from text goes when the last of those does.

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::entry::first_entry;
use super::prepared::Prepared;
use super::recorder::Recorder;
use super::tiering::Tiering;
use crate::abi::bytecode::{Body, Declaration, LayoutDescription, Link, Literal, Routine};
use crate::abi::data::{Compilable, Form, FunctionInfo, Interpreted, Layout, LayoutSlot, Slice};
use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer, Weak};
use crate::vm::extension::{Extension, Slot};
use crate::vm::interpreted::ScriptFunction;
use crate::vm::record::Record;

/// Where a script's code comes from. It knows functions by their symbols, and is asked only for those that its code names.
pub trait Supplier {
    /// What a closure of a function needs.
    fn declaration(&self, function: &str) -> Declaration;

    /// A function's source, if the program may ask for that.
    fn source(&self, function: &str) -> Option<&str>;

    /// A function's code. It is asked for once, when the function is first called.
    ///
    /// # Errors
    /// If the compiler fails, which is its own fault.
    fn routine(&self, function: &str) -> Result<Routine, String>;

    /// About how many bytes would be freed along with it.
    fn size(&self) -> usize {
        0
    }

    /// The compiler that is to be told of hot functions, if there is one.
    fn tiering(&self) -> Option<&dyn Tiering> {
        None
    }
}

/// When a script is freed.
#[derive(Clone, Copy, PartialEq)]
pub enum Lifetime {
    /// With its context.
    Context,
    /// When none of its code can run any more. Its layouts stay, so it had best have few.
    WhileUsed,
}

/// A function's record, with the name that this points at.
type Declared = Box<(ScriptFunction, Literal)>;

pub struct Script {
    /// The bytecode that has been linked into the program has none.
    supplier: Option<Box<dyn Supplier>>,
    lifetime: Lifetime,
    object: OnceCell<Object>,
    /// The strings that its code has, and the records of its probes.
    literals: Array,
    functions: RefCell<FxHashMap<Box<str>, Declared>>,
    globals: RefCell<FxHashMap<Box<str>, Box<Cell<Value>>>>,
    #[allow(clippy::vec_box, reason = "functions point at these")]
    code: RefCell<Vec<Box<Prepared>>>,
    recorder: OnceCell<Recorder>,
}

// SAFETY: the strings of its code are all among the literals, and the context traces the caches that hold anything.
unsafe impl Trace for Script {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(&self.literals);
        // Otherwise they are roots.
        if tracer.is_full {
            self.trace_globals(tracer);
        }
        tracer.outside += self.code.borrow().iter().map(|code| code.size()).sum::<usize>();
        tracer.outside += self.supplier.as_ref().map_or(0, |it| it.size());
    }
}

impl Payload for Script {}

impl Script {
    /// A new script. It lasts at least as long as the reference stays on the stack.
    pub fn new<'a>(cx: &mut Context, supplier: Box<dyn Supplier>, lifetime: Lifetime) -> &'a Self {
        Self::create(cx, Some(supplier), lifetime)
    }

    fn create<'a>(cx: &mut Context, supplier: Option<Box<dyn Supplier>>, lifetime: Lifetime) -> &'a Self {
        let (object, functions, globals, code, recorder) = Default::default();
        let literals = Array::new(cx);
        let object =
            Object::holding(cx, Self { supplier, lifetime, object, literals, functions, globals, code, recorder });
        let script = Self::of(object);
        script.object.get_or_init(|| object);
        Scripts::installed(cx).all.borrow_mut().push(object);
        script
    }

    pub(super) fn of<'a>(object: Object) -> &'a Self {
        object.payload().expect("it is a script's cell")
    }

    /// The one that owns what is prepared of the bytecode in the program itself.
    pub(super) fn of_linked_code<'a>(cx: &mut Context) -> &'a Self {
        let object = cx.singleton("linked bytecode", |cx| Self::create(cx, None, Lifetime::Context).object().into());
        Self::of(object.as_object().expect("it has been made as a script"))
    }

    pub(super) fn object(&self) -> Object {
        *self.object.get().expect("a script is told its cell at once")
    }

    fn supplier(&self) -> &dyn Supplier {
        self.supplier.as_deref().expect("only a supplier's code names things by their symbols")
    }

    pub(super) fn tiering(&self) -> Option<&dyn Tiering> {
        self.supplier.as_ref()?.tiering()
    }

    /// If no compiler waits for what its probes note, that is for a profile.
    pub(super) fn recorder(&self) -> &Recorder {
        self.recorder.get_or_init(|| Recorder::new(self.object(), self.tiering().is_none()))
    }

    /// Calls one of its functions that captures nothing.
    pub fn call(&self, cx: &mut Context, function: &str, this: Value, arguments: &[Value]) -> Completion {
        let info = &self.function(function).interpreted.info;
        let shape = cx.closure_shape(info.kind);
        Function::compiled(cx, shape, info, &[]).enter(cx, this, Value::UNDEFINED, arguments)
    }

    /// Where a module-level variable is. It is made when it is first named.
    fn global_address(&self, symbol: &str) -> *const Cell<Value> {
        let mut globals = self.globals.borrow_mut();
        if !globals.contains_key(symbol) {
            globals.insert(symbol.into(), Box::new(Cell::new(Value::EMPTY)));
        }
        &raw const *globals[symbol]
    }

    /// A function's record, which is made when it is first named. It lasts as long as the script.
    pub(super) fn function<'a>(&self, symbol: &str) -> &'a Compilable {
        let mut functions = self.functions.borrow_mut();
        if !functions.contains_key(symbol) {
            functions.insert(symbol.into(), self.declare(symbol));
        }
        // SAFETY: the box is never moved out of or dropped before the script, which whoever uses the function keeps alive.
        unsafe { &*std::ptr::from_ref(&functions[symbol].0.compilable) }
    }

    fn declare(&self, symbol: &str) -> Declared {
        let Declaration { name, length, captures, instance_slots, kind, is_sloppy, is_resumer, identity } =
            self.supplier().declaration(symbol);
        let info = FunctionInfo {
            entry: Cell::new(first_entry(is_resumer)),
            name: name.as_text(),
            length,
            captures,
            instance_slots,
            kind,
            sloppy: is_sloppy.into(),
            form: Form::OfScript,
            identity,
        };
        let interpreted = Interpreted { info, prepared: Cell::new(std::ptr::null()) };
        let compilable = Compilable { interpreted, direct_entry: Cell::new(0) };
        let source = self.supplier().source(symbol).map(std::ptr::from_ref);
        Box::new((ScriptFunction { compilable, script: self.object(), symbol: symbol.into(), source }, name))
    }

    pub(super) fn address_of(&self, cx: &mut Context, link: &Link) -> usize {
        match link {
            Link::Function(symbol) => std::ptr::from_ref(self.function(symbol)).addr(),
            Link::Global(symbol) => self.global_address(symbol).addr(),
            Link::Layout(layout) => layout_address(cx, layout),
        }
    }

    /// A function's code, as its supplier has it.
    pub(super) fn routine(&self, function: &str) -> Result<Routine, String> {
        self.supplier().routine(function)
    }

    /// The body of a routine, and the address of each of its links.
    pub(super) fn link(&self, cx: &mut Context, routine: Result<Routine, String>) -> Completion<(Body, Vec<usize>)> {
        let Routine { body, links } = routine.map_err(|reason| cx.error(Builtin::Error, &reason))?;
        Ok((body, links.iter().map(|link| self.address_of(cx, link)).collect()))
    }

    /// A record of one slot that lasts as long as the script.
    pub(super) fn new_holder(&self, cx: &mut Context) -> Value {
        let holder = Record::filled(cx, 1, Value::UNDEFINED).into();
        self.literals.push(cx, holder);
        holder
    }

    /// An interned string that lasts as long as the script.
    pub(super) fn intern(&self, cx: &mut Context, literal: &Literal) -> Value {
        let string = cx.intern_units(literal.as_text().units()).into();
        self.literals.push(cx, string);
        string
    }

    /// Takes a function's code, and says where that stays.
    pub(super) fn keep(&self, prepared: Prepared) -> *const Prepared {
        &raw const **self.code.borrow_mut().push_mut(Box::new(prepared))
    }

    fn trace_globals(&self, tracer: &mut Tracer) {
        self.globals.borrow().values().for_each(|global| tracer.trace(&**global));
    }

    fn forget_objects(&self) {
        self.code.borrow().iter().for_each(|code| code.forget_objects());
    }
}

/// What the probes of a program's own functions have noted, by the symbol of each function.
#[cfg(feature = "embedding")]
pub fn all_observations(
    cx: &mut Context,
) -> std::collections::BTreeMap<String, Vec<crate::abi::feedback::Observation>> {
    let recorder = Scripts::installed(cx).all.borrow().iter().find_map(|&script| Script::of(script).recorder.get());
    recorder.map(|recorder| recorder.all_observations(cx)).unwrap_or_default()
}

/// A layout with what it points at.
struct OwnedLayout {
    layout: Layout,
    _slots: Vec<LayoutSlot>,
    _keys: Vec<u64>,
}

/// Shapes list layouts by their addresses, so a context has one of each, and never frees it.
fn layout_address(cx: &mut Context, description: &LayoutDescription) -> usize {
    if !Scripts::of(cx).layouts.contains_key(description) {
        let script = Script::of_linked_code(cx);
        let keys = Vec::from_iter(description.slots.iter().map(|(key, _)| script.intern(cx, key).bits()));
        let slot =
            |(key, &(_, holds_number)): (&u64, &(_, bool))| LayoutSlot { key, holds_number: holds_number.into() };
        let mut slots = Vec::from_iter(keys.iter().zip(&description.slots).map(slot));
        let layout =
            Layout { slots: Slice { start: slots.as_mut_ptr(), length: slots.len() }, position: description.position };
        let owned = Box::new(OwnedLayout { layout, _slots: slots, _keys: keys });
        Scripts::of_mut(cx).layouts.insert(description.clone(), owned);
    }
    (&raw const Scripts::of(cx).layouts[description].layout).addr()
}

/// The scripts of a context.
#[derive(Default)]
struct Scripts {
    all: RefCell<Vec<Object>>,
    layouts: FxHashMap<LayoutDescription, Box<OwnedLayout>>,
}

impl Scripts {
    /// A program that has no bytecode never links this, so it is installed only when it is first needed.
    fn installed(cx: &mut Context) -> &Self {
        if !Self::is_installed(cx) {
            Self::default().install(cx);
        }
        Self::of(cx)
    }
}

// SAFETY: no other type has this slot.
unsafe impl Extension for Scripts {
    const SLOT: Slot = Slot::Scripts;
}

// SAFETY: it keeps the scripts that last, and forgets the others when they die.
unsafe impl Trace for Scripts {
    fn trace(&self, tracer: &mut Tracer) {
        for &object in self.all.borrow().iter() {
            let script = Script::of(object);
            match script.lifetime {
                Lifetime::Context => tracer.trace(&object),
                // A cache is a root, and may hold one of the script's own functions.
                Lifetime::WhileUsed if tracer.is_full => script.forget_objects(),
                Lifetime::WhileUsed => {}
            }
            // Storing to a global takes no barrier, so a script that has been reached before must be looked at again.
            if !tracer.is_full || tracer.is_alive(object) {
                script.trace_globals(tracer);
            }
        }
        // SAFETY: the context outlives the collection.
        tracer.visit_later(unsafe { &*std::ptr::from_ref(self) });
    }
}

impl Weak for Scripts {
    fn forget_dead(&self, tracer: &Tracer) {
        let mut all = self.all.borrow_mut();
        all.extract_if(.., |&mut object| !tracer.is_alive(object)).for_each(|dead| Script::of(dead).forget_objects());
    }
}
