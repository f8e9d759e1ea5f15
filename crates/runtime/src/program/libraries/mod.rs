//! Shared libraries of TypeScript. Each is a program that is loaded into its importer's context. Its main function
//! offers the places of its module-level variables, which the importer then looks up by key.
//!
//! Compiled code does all this by calling the functions of `Libraries`, which programs cannot name.

mod host;
mod pointers;
mod system;

use rustc_hash::{FxHashMap, FxHashSet};

use self::system::Mapped;
use crate::abi::Requirement;
use crate::abi::bits::UNDEFINED;
use crate::builtins::prelude::*;
use crate::vm::offered::Access;

pub static LIBRARIES: Definition = Definition {
    statics: &[
        Method::new("open", 3, open),
        Method::new("offer", 3, offer),
        Method::new("variable", 3, variable),
        Method::new("include", 2, |cx, call| {
            let name = call.argument(0).to_key(cx)?;
            included(cx)?.put(cx, name, call.argument(1), Flags::DATA);
            Ok(Value::UNDEFINED)
        }),
        // Whether this is the first program to set up some of the built-ins that are written in TypeScript.
        Method::new("claim", 1, |cx, call| {
            let name = call.argument(0).to_text(cx)?;
            Ok(registry(cx).claimed.borrow_mut().insert(name).into())
        }),
    ],
    ..Definition::EMPTY
};

/// A variable that is only ever offered for reading.
struct Constant(Cell<u64>);

// SAFETY: nothing writes to it.
unsafe impl Sync for Constant {}

static NOTHING: Constant = Constant(Cell::new(UNDEFINED));

struct Variable {
    /// What `ts.offer_global` gives, which is a number.
    place: Value,
    is_writable: bool,
}

struct Opened {
    /// The name of its file.
    name: String,
    /// There is none if its code is included in the program's.
    mapped: Option<Mapped>,
    variables: FxHashMap<String, Variable>,
}

#[derive(Default)]
struct Registry {
    /// Compiled code knows each by its position.
    opened: RefCell<Vec<Opened>>,
    /// The one whose main function is running.
    opening: Cell<Option<usize>>,
    claimed: RefCell<FxHashSet<String>>,
}

trace_fields!(unsafe Registry);

impl Payload for Registry {}

fn registry<'a>(cx: &mut Context) -> &'a Registry {
    let holder = cx.singleton("libraries", |cx| Object::holding(cx, Registry::default()).into());
    holder.with_payload().expect("it was made with one").1
}

/// The main functions of the libraries that have been compiled into the program, by name.
fn included(cx: &mut Context) -> Completion<Object> {
    cx.singleton("included libraries", |cx| Object::with_prototype(cx, None).into()).to_object(cx)
}

impl Registry {
    /// Runs a library's main function, unless that has been done, and gives the library's position.
    fn enter(
        &self,
        cx: &mut Context,
        name: &str,
        mapped: Option<Mapped>,
        main: impl FnOnce(&mut Context) -> Completion,
    ) -> Completion<usize> {
        let is_same = |it: &Opened| it.mapped == mapped && (mapped.is_some() || it.name == name);
        if let Some(position) = self.opened.borrow().iter().position(is_same) {
            return Ok(position);
        }
        let position = self.opened.borrow().len();
        self.opened.borrow_mut().push(Opened { name: name.into(), mapped, variables: FxHashMap::default() });
        let outer = self.opening.replace(Some(position));
        let outcome = main(cx);
        self.opening.set(outer);
        outcome.map(|_| position)
    }

    fn load(&self, cx: &mut Context, name: &str, mapped: Mapped) -> Completion<usize> {
        cx.realm.link(crate::program::parts::ALL);
        self.enter(cx, name, Some(mapped), |cx| crate::program::load::join(cx, mapped.program()))
    }

    fn place(&self, cx: &mut Context, library: usize, key: &str, is_written: bool) -> Completion {
        let opened = self.opened.borrow();
        let Some(Opened { name, variables, .. }) = opened.get(library) else {
            return Err(Value::from(library).is_not(cx, "a library that has been opened"));
        };
        let fault = match variables.get(key) {
            Some(found) if found.is_writable || !is_written => return Ok(found.place),
            Some(_) => "does not let the program assign to",
            None => "does not have",
        };
        Err(cx.error(Builtin::Error, &format!("The shared library {name} {fault} `{}`", key.replace("::", ":"))))
    }
}

/// Takes a library's path, of which only the name counts, and then what only the compiler reads. An empty path stands for
/// no library.
fn open(cx: &mut Context, call: &Call) -> Completion {
    let path = call.argument(0).to_text(cx)?;
    let registry = registry(cx);
    let Some(name) = path.rsplit('/').next().filter(|name| !name.is_empty()) else { return Ok(Value::UNDEFINED) };
    if let Some(main) = included(cx)?.get(cx, name)?.defined() {
        return registry.enter(cx, name, None, |cx| cx.call(main, Value::UNDEFINED, &[])).map(Value::from);
    }
    let asker = registry.opening.get().and_then(|position| registry.opened.borrow()[position].mapped);
    let mapped = Mapped::find(name, asker).and_then(|found| host::adopt(cx).and(Ok(found))).map_err(|reason| {
        cx.coded_error(Builtin::Error, "ERR_DLOPEN_FAILED", &format!("Cannot load the shared library {name}: {reason}"))
    })?;
    registry.load(cx, name, mapped).map(Value::from)
}

/// Takes a key, a place, and whether others may store there.
fn offer(cx: &mut Context, call: &Call) -> Completion {
    let key = call.argument(0).to_text(cx)?;
    let registry = registry(cx);
    let is_writable = call.argument(2).is_truthy();
    let requirement = if is_writable { Requirement::WritablePlace } else { Requirement::Place };
    let variable = Variable { place: call.argument(1).require(cx, requirement)?, is_writable };
    if let Some(library) = registry.opening.get() {
        registry.opened.borrow_mut()[library].variables.insert(key, variable);
    }
    Ok(Value::UNDEFINED)
}

/// Takes a library, a key, and whether the caller stores there, and gives a place. With no library it holds `undefined`.
fn variable(cx: &mut Context, call: &Call) -> Completion {
    let key = call.argument(1).to_text(cx)?;
    let is_written = call.argument(2).is_truthy();
    match call.argument(0).as_index() {
        Some(library) => registry(cx).place(cx, library as usize, &key, is_written),
        None if is_written => Err(cx.type_error(&format!("No library has the variable `{key}`"))),
        None => Ok(cx.code.offered.offer(&NOTHING.0, Access::Read)),
    }
}
