//! Calls from C to the functions that a library exports.
//!
//! The libraries of a process have one context. It is the executable's if that has loaded them. Else the first call makes
//! it, and it goes to the thread of each outermost call in turn.

use std::collections::VecDeque;
use std::ffi::CString;
use std::sync::{Mutex, PoisonError};

use super::system::Mapped;
use super::{pointers, registry};
use crate::abi::bits::EMPTY;
use crate::abi::c::{CSignature, CType};
use crate::abi::library::{ENTRY_KEY, Export};
use crate::builtins::intrinsic::intrinsic;
use crate::builtins::prelude::*;
use crate::builtins::promise::{self, Promise};
use crate::gc::StackBounds;
use crate::native::memory;
use crate::node::event_loop::{finish_task, run_event_loop};
use crate::node::surroundings::Surroundings;
use crate::program::run::conclude;
use crate::vm::offered::Access;

/// How many of the strings that a thread has been given stay valid.
const STRINGS_KEPT: usize = 16;

enum Owner {
    Nobody,
    /// An executable, which stays on its thread.
    Program,
    /// The libraries themselves. This is the context's address.
    Libraries(usize),
}

static OWNER: Mutex<Owner> = Mutex::new(Owner::Nobody);

thread_local! {
    /// The context, while this thread has it.
    static HELD: Cell<*mut Context> = const { Cell::new(std::ptr::null_mut()) };
    static STRINGS: RefCell<VecDeque<CString>> = const { RefCell::new(VecDeque::new()) };
}

/// What the first call of a function finds out.
struct Resolved {
    signature: CSignature,
    variable: &'static Cell<u64>,
}

/// Makes a context that is loading a library the one that C's calls go to, unless there is another.
pub(super) fn adopt(cx: &mut Context) -> Result<(), String> {
    if HELD.get().is_null() {
        let mut owner = OWNER.lock().unwrap_or_else(PoisonError::into_inner);
        let Owner::Nobody = *owner else { return Err("C has called a library before the program began".into()) };
        *owner = Owner::Program;
        HELD.set(cx);
    }
    Ok(())
}

fn refuse(reason: &str) -> ! {
    eprintln!("A function of a TypeScript library has been called {reason}");
    std::process::abort()
}

/// Takes a word for each parameter, and gives the result's.
#[unsafe(export_name = "tsir_library_call")]
extern "C" fn call(export: &Export, words: *const u64) -> u64 {
    // SAFETY: a context that this thread holds is in a call of C, so nothing else is using it.
    if let Some(cx) = unsafe { HELD.get().as_mut() } {
        return enter(cx, export, words, false);
    }
    let mut owner = OWNER.lock().unwrap_or_else(PoisonError::into_inner);
    let address = match *owner {
        Owner::Program => refuse("on another thread than its program's"),
        Owner::Libraries(address) => address,
        Owner::Nobody => std::ptr::from_mut(Box::leak(new_context(Mapped::of(export)))) as usize,
    };
    *owner = Owner::Libraries(address);
    // SAFETY: the context is never freed, and is this thread's while it has the lock.
    let cx = unsafe { &mut *(address as *mut Context) };
    cx.move_to(StackBounds::current());
    HELD.set(cx);
    let word = enter(cx, export, words, true);
    HELD.set(std::ptr::null_mut());
    word
}

fn new_context(library: Mapped) -> Box<Context> {
    let command = [std::env::current_exe().unwrap_or_default(), library.path()].map(Into::into);
    let arguments = command.into_iter().chain(std::env::args_os().skip(1)).collect();
    crate::program::new_context(library.program(), Surroundings { arguments, ..Surroundings::default() })
}

/// No exception can pass through C, so one ends the process.
fn enter(cx: &mut Context, export: &Export, words: *const u64, is_outermost: bool) -> u64 {
    if !cx.stack.is_current() {
        refuse("on a stack that is not its thread's own");
    }
    Surroundings::of_mut(cx).output.yield_to_c();
    let outcome = resolve(cx, export, is_outermost).and_then(|resolved| invoke(cx, resolved, words));
    match outcome.and_then(|word| if is_outermost { finish_task(cx).and(Ok(word)) } else { Ok(word) }) {
        Ok(word) => {
            Surroundings::of_mut(cx).output.yield_to_c();
            word
        }
        Err(thrown) => std::process::exit(conclude(cx, thrown)),
    }
}

/// Loads the function's library and runs its top-level code, unless that has been done.
fn resolve(cx: &mut Context, export: &Export, may_wait: bool) -> Completion<&'static Resolved> {
    // SAFETY: only this function sets it, to something that is never freed.
    if let Some(resolved) = unsafe { export.resolved.get().cast::<Resolved>().as_ref() } {
        return Ok(resolved);
    }
    let mapped = Mapped::of(export);
    let registry = registry(cx);
    let library = registry.load(cx, &mapped.path().file_name().unwrap_or_default().to_string_lossy(), mapped)?;
    let mut variable = |key: &str| {
        let place = registry.place(cx, library, key, false)?;
        Ok(cx.code.offered.variable(place, Access::Read).expect("`Libraries.offer` has checked the place"))
    };
    let [name, signature] = [&export.name, &export.signature].map(|it| String::from_utf8_lossy(it.items()));
    let entry = variable(ENTRY_KEY)?;
    let variable = variable(&name)?;
    let evaluate = intrinsic(cx, "Modules.evaluate")?;
    let ended = cx.call(evaluate, Value::UNDEFINED, &[held(entry)])?;
    if let Some((_, running)) = ended.with_payload::<Promise>().filter(|_| may_wait) {
        run_event_loop(cx, |_| !promise::is_pending(ended))?;
        running.settlement.get().transpose().map_err(|reason| cx.throw(reason))?;
    } else if may_wait {
        finish_task(cx)?;
    }
    let signature = CSignature::parse(&signature).map_err(|fault| cx.type_error(&fault))?;
    let resolved = Box::leak(Box::new(Resolved { signature, variable }));
    export.resolved.set(std::ptr::from_ref(resolved).cast());
    Ok(resolved)
}

fn held(variable: &Cell<u64>) -> Value {
    // SAFETY: a variable that is not empty holds a value.
    if variable.get() == EMPTY { Value::UNDEFINED } else { unsafe { Value::from_bits(variable.get()) } }
}

fn invoke(cx: &mut Context, Resolved { signature, variable }: &Resolved, words: *const u64) -> Completion<u64> {
    let arguments = Array::with_capacity(cx, signature.parameters.len());
    for (index, ty) in signature.parameters.iter().enumerate() {
        // SAFETY: the library's code has put a word there for each parameter, and C has been told its type.
        let argument = unsafe {
            match (ty, *words.add(index)) {
                (CType::Function(its), address @ 1..) => pointers::function_at(cx, address as usize, its),
                (_, word) => memory::value_of(cx, word, ty),
            }
        };
        arguments.push(cx, argument);
    }
    let result = arguments.with_values(|arguments| cx.call(held(variable), Value::UNDEFINED, arguments))?;
    match (&signature.result, result.as_string()) {
        (None, _) => Ok(0),
        (Some(CType::String), Some(text)) => Ok(keep(text.text(cx))),
        (Some(ty), _) => memory::word_of(cx, result, ty),
    }
}

/// Copies a string for C, up to its first NUL, and gives the address. The copy lasts until this thread has been given
/// [`STRINGS_KEPT`] more.
fn keep(text: String) -> u64 {
    let text = CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default();
    let address = text.as_ptr() as u64;
    STRINGS.with_borrow_mut(|kept| {
        kept.truncate(STRINGS_KEPT - 1);
        kept.push_front(text);
    });
    address
}
