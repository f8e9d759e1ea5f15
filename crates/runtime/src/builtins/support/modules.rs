//! Runs modules whose order is not known beforehand: those that are required, imported dynamically, or that await.

use super::{common_js, given};
use crate::builtins::prelude::*;
use crate::builtins::promise;
use crate::jobs::{Reaction, Settlement};

pub static MODULES: Definition = Definition {
    statics: &[
        Method::new("define", 4, define),
        Method::new("link", 5, link),
        Method::new("evaluate", 1, |cx, call| {
            let entry = cx.singleton(ENTRY, |_| call.argument(0));
            let (object, module) = given::<Module>(entry);
            let ended = settled(cx, object)?;
            Ok(if module.status.get() == Status::Ended { Value::UNDEFINED } else { ended.into() })
        }),
        Method::new("exports", 1, |cx, call| common_js::exports(cx, given::<Module>(call.argument(0)).0, Value::NULL)),
        Method::new("commonJs", 1, common_js::module_of_typescript),
        Method::new("import", 3, import),
        Method::new("importSource", 2, import_source),
        Method::new("meta", 1, meta),
        Method::new("hostFunction", 2, host_function),
    ],
    ..Definition::EMPTY
};

pub(super) const ENTRY: &str = "entry module";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    New,
    /// It, or something that it imports, is running.
    Running,
    /// It, or something that it imports, is awaiting.
    Waiting,
    Ended,
}

pub(super) struct Module {
    pub path: Value,
    /// Its top-level code; for any other format, what gives its exports to the modules that import it.
    run: Value,
    /// A CommonJS module's function, or a JSON file's text.
    pub source: Option<Value>,
    pub namespace: Value,
    /// What each specifier stands for in `import()`, and in `require`.
    known: Object,
    required: Object,
    /// The modules that run before it, in order.
    imports: Array,
    /// The modules that wait for it.
    dependents: Array,
    waiting_for: Cell<u32>,
    pub status: Cell<Status>,
    failure: Cell<Option<Value>>,
    /// Settles when it has ended, if anything has asked.
    promise: Cell<Option<Object>>,
    /// Its `import.meta` and its `module`.
    meta: Cell<Option<Object>>,
    pub common_js: Cell<Option<Object>>,
}

trace_fields!(Module: path, run, source, namespace, known, required, imports, dependents, failure, promise, meta, common_js);

impl Payload for Module {}

fn define(cx: &mut Context, call: &Call) -> Completion {
    let entry_folder = cx
        .arguments
        .get(1)
        .and_then(|entry| Some(std::path::Path::new(entry).parent()?.to_owned()))
        .unwrap_or_default();
    let mut path = entry_folder;
    call.argument(0)
        .to_text(cx)?
        .split('/')
        .for_each(|name| if name == ".." { _ = path.pop() } else { path.push(name) });
    let module = Module {
        path: cx.string(&path.to_string_lossy()),
        run: call.argument(1),
        source: call.argument(2).defined(),
        namespace: call.argument(3),
        known: Object::with_prototype(cx, None),
        required: Object::with_prototype(cx, None),
        imports: Array::new(cx),
        dependents: Array::new(cx),
        waiting_for: Cell::new(0),
        status: Cell::new(Status::New),
        failure: Cell::new(None),
        promise: Cell::new(None),
        meta: Cell::new(None),
        common_js: Cell::new(None),
    };
    let (key, object) = (module.path.to_key(cx)?, Object::holding(cx, module));
    by_path(cx)?.put(cx, key, object, Flags::DATA);
    Ok(object.into())
}

pub(super) fn by_path(cx: &mut Context) -> Completion<Object> {
    cx.singleton("modules", |cx| Object::with_prototype(cx, None).into()).to_object(cx)
}

/// Takes a module, a specifier, what that stands for, whether that runs first, and whether it is `require` that asks
/// for it rather than `import` (both, if left out). It stands for a module, the namespace of a built-in one, or why it
/// cannot be loaded.
fn link(cx: &mut Context, call: &Call) -> Completion {
    let ((_, module), specifier) = (given::<Module>(call.argument(0)), call.argument(1).to_key(cx)?);
    for (table, is_for_require) in [(module.known, false), (module.required, true)] {
        if call.argument(4).defined().is_none_or(|is_required| is_required.is_truthy() == is_for_require) {
            table.put(cx, specifier, call.argument(2), Flags::DATA);
        }
    }
    if call.argument(3).is_truthy() {
        module.imports.push(cx, call.argument(2));
    }
    Ok(Value::UNDEFINED)
}

pub(super) fn module_of<'a>(object: Object) -> &'a Module {
    given::<Module>(object.into()).1
}

/// Runs a module and all that it imports, as far as they go without waiting.
pub(super) fn start(cx: &mut Context, object: Object) -> Completion<()> {
    let module = module_of(object);
    if module.status.get() != Status::New {
        return module.failure.get().map_or(Ok(()), |exception| Err(cx.throw(exception)));
    }
    cx.check_stack()?;
    module.status.set(Status::Running);
    let imported = module.imports.iter().filter_map(Value::as_object).try_for_each(|import| {
        start(cx, import)?;
        if module_of(import).status.get() == Status::Waiting {
            module_of(import).dependents.push(cx, object.into());
            module.waiting_for.set(module.waiting_for.get() + 1);
        }
        Ok(())
    });
    match cx.attempt(imported)? {
        Err(exception) => end(cx, [object.into(); 3], Err(exception))?,
        Ok(()) if module.waiting_for.get() > 0 => module.status.set(Status::Waiting),
        Ok(()) => execute(cx, object)?,
    }
    module.failure.get().map_or(Ok(()), |exception| Err(cx.throw(exception)))
}

fn execute(cx: &mut Context, object: Object) -> Completion<()> {
    let outcome = cx.call(module_of(object).run, Value::UNDEFINED, &[]);
    match cx.attempt(outcome)? {
        Ok(promise) if promise.is_object() => {
            module_of(object).status.set(Status::Waiting);
            promise::wait(cx, promise, Reaction::on(object, end)).map(drop)
        }
        settlement => end(cx, [object.into(); 3], settlement),
    }
}

fn end(cx: &mut Context, [module, ..]: [Value; 3], settlement: Settlement) -> Completion<()> {
    let (object, module) = given::<Module>(module);
    if module.status.replace(Status::Ended) == Status::Ended {
        return Ok(());
    }
    module.failure.set(settlement.err());
    cx.heap.barrier(object);
    module.promise.get().map_or(Ok(()), |promise| promise::conclude(cx, promise.into(), settlement))?;
    module.dependents.iter().filter_map(Value::as_object).try_for_each(|dependent| {
        let waiting_for = &module_of(dependent).waiting_for;
        waiting_for.set(waiting_for.get() - 1);
        match settlement {
            Err(_) => end(cx, [dependent.into(); 3], settlement),
            Ok(_) if waiting_for.get() == 0 && module_of(dependent).status.get() == Status::Waiting => {
                execute(cx, dependent)
            }
            Ok(_) => Ok(()),
        }
    })
}

/// Starts a module, and gives a promise of its end.
fn settled(cx: &mut Context, object: Object) -> Completion<Object> {
    let module = module_of(object);
    start(cx, object)?;
    let promise = module.promise.get().unwrap_or_else(|| promise::pending(cx));
    if module.promise.replace(Some(promise)).is_none() && module.status.get() == Status::Ended {
        promise::conclude(cx, promise.into(), Ok(Value::UNDEFINED))?;
    }
    cx.heap.barrier(object);
    Ok(promise)
}

/// A module, or the namespace of a built-in one.
pub(super) fn find(cx: &mut Context, from: Value, specifier: Value, is_required: bool) -> Completion<Object> {
    let (specifier, from) = (specifier.to_str(cx)?, given::<Module>(from).1);
    let known = if is_required { from.required } else { from.known }.get(cx, specifier)?;
    if let Some(fault) = known.as_string().map(|fault| fault.text(cx)) {
        return Err(
            cx.error(if fault.contains("not supported") { Builtin::Error } else { Builtin::SyntaxError }, &fault)
        );
    }
    known.as_object().ok_or_else(|| {
        let message = format!("Cannot find module '{}'", specifier.text(cx));
        cx.coded_error(Builtin::Error, if is_required { "MODULE_NOT_FOUND" } else { "ERR_MODULE_NOT_FOUND" }, &message)
    })
}

/// `import(specifier, options)`, from a module.
fn import(cx: &mut Context, call: &Call) -> Completion {
    fn load(cx: &mut Context, [promise, module, _]: [Value; 3], _: Settlement) -> Completion<()> {
        let Some((object, module)) = module.with_payload::<Module>() else {
            return promise::conclude(cx, promise, Ok(module));
        };
        let give = |cx: &mut Context, [promise, namespace, _]: [Value; 3], ended: Settlement| {
            promise::conclude(cx, promise, ended.and(Ok(namespace)))
        };
        let (reaction, ended) =
            (Reaction { run: give, data: [promise, module.namespace, promise] }, settled(cx, object));
        match cx.attempt(ended)? {
            Ok(ended) => promise::wait(cx, ended.into(), reaction).map(drop),
            Err(exception) => promise::conclude(cx, promise, Err(exception)),
        }
    }
    let promise = Value::from(promise::pending(cx));
    let found = call.argument(1).to_str(cx).and_then(|specifier| {
        call.argument(2).defined().map_or(Ok(()), |options| check_options(cx, options))?;
        find(cx, call.argument(0), specifier.into(), false)
    });
    match cx.attempt(found)? {
        Ok(module) => {
            cx.jobs.imports.push_back((Reaction { run: load, data: [promise, module.into(), promise] }, Ok(promise)))
        }
        Err(exception) => promise::conclude(cx, promise, Err(exception))?,
    }
    Ok(promise)
}

/// `import.source(specifier)`. No module here is of a kind that has a source object.
fn import_source(cx: &mut Context, call: &Call) -> Completion {
    let promise = Value::from(promise::pending(cx));
    let failed = call
        .argument(1)
        .to_str(cx)
        .and_then(|_| Err(cx.error(Builtin::SyntaxError, "Source phase import object is not defined")));
    let settlement = cx.attempt(failed)?;
    promise::conclude(cx, promise, settlement).map(|()| promise)
}

/// The function that the host offers, given its module's name and its own.
fn host_function(cx: &mut Context, call: &Call) -> Completion {
    let (module, name) = (call.argument(0).to_text(cx)?, call.argument(1).to_text(cx)?);
    let found = cx.realm.imports.map(|all| all.get(cx, &*format!("{module}\0{name}"))).transpose()?;
    found.and_then(Value::defined).ok_or_else(|| {
        cx.error(
            Builtin::SyntaxError,
            &format!("The host's module '{module}' does not provide an export named '{name}'"),
        )
    })
}

/// Reads the second argument of `import()`, which changes nothing here.
fn check_options(cx: &mut Context, options: Value) -> Completion<()> {
    let object = |cx: &mut Context, value: Value| {
        value.as_object().ok_or_else(|| cx.type_error("The options of import() must be an object"))
    };
    let Some(attributes) = object(cx, options)?.get(cx, "with")?.defined() else { return Ok(()) };
    let attributes = object(cx, attributes)?;
    attributes.for_each_enumerable(
        cx,
        |key| key.as_symbol().is_none(),
        |cx, key| {
            attributes
                .get(cx, key)?
                .as_string()
                .map(drop)
                .ok_or_else(|| cx.type_error("Import attribute values must be strings"))
        },
    )
}

pub(super) fn folder_of(cx: &mut Context, module: &Module) -> Completion {
    let path = module.path.to_text(cx)?;
    Ok(cx.string(path.rsplit_once('/').map_or(".", |(folder, _)| folder)))
}

fn url_of(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"#%<>?[\\]^`{|}~".contains(&byte);
    path.bytes().fold("file://".into(), |url, byte| {
        url + &if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }
    })
}

fn meta(cx: &mut Context, call: &Call) -> Completion {
    let (object, module) = given::<Module>(call.argument(0));
    if module.meta.get().is_none() {
        let (meta, url) = (Object::with_prototype(cx, None), url_of(&module.path.to_text(cx)?));
        let is_main = cx.singleton_if_made(ENTRY) == Some(object.into());
        for (name, value) in [
            ("dirname", folder_of(cx, module)?),
            ("filename", module.path),
            ("main", is_main.into()),
            ("url", cx.string(&url)),
        ] {
            meta.put(cx, name, value, Flags::DATA);
        }
        module.meta.set(Some(meta));
        cx.heap.barrier(object);
    }
    Ok(module.meta.get().map_or(Value::UNDEFINED, Value::from))
}
