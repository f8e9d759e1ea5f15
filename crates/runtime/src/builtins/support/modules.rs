//! Runs modules whose order is not known beforehand: those that are required, imported dynamically, or that await.

use super::given;
use crate::builtins::prelude::*;
use crate::builtins::{json, promise};
use crate::jobs::{Reaction, Settlement};

pub static MODULES: Definition = Definition {
    statics: &[
        Method::new("define", 4, define),
        Method::new("link", 4, link),
        Method::new("evaluate", 1, |cx, call| {
            let entry = cx.singleton(ENTRY, |_| call.argument(0));
            settled(cx, given::<Module>(entry).0).map(Value::from)
        }),
        Method::new("exports", 1, |cx, call| require(cx, given::<Module>(call.argument(0)).0)),
        Method::new("import", 3, import),
        Method::new("importSource", 2, import_source),
        Method::new("meta", 1, meta),
        Method::new("hostFunction", 2, host_function),
    ],
    ..Definition::EMPTY
};

const ENTRY: &str = "entry module";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    New,
    /// It, or something that it imports, is running.
    Running,
    /// It, or something that it imports, is awaiting.
    Waiting,
    Ended,
}

struct Module {
    path: Value,
    /// Its top-level code; for any other format, what gives its exports to the modules that import it.
    run: Value,
    /// A CommonJS module's function, or a JSON file's text.
    source: Option<Value>,
    namespace: Value,
    /// Each specifier's module.
    known: Object,
    /// The modules that run before it, in order.
    imports: Array,
    /// The modules that wait for it.
    dependents: Array,
    waiting_for: Cell<u32>,
    status: Cell<Status>,
    failure: Cell<Option<Value>>,
    /// Settles when it has ended, if anything has asked.
    promise: Cell<Option<Object>>,
    /// Its `module` or its `import.meta`.
    object: Cell<Option<Object>>,
}

trace_fields!(Module: path, run, source, namespace, known, imports, dependents, failure, promise, object);

impl Payload for Module {}

fn define(cx: &mut Context, call: &Call) -> Completion {
    let entry_folder = cx
        .arguments
        .get(1)
        .and_then(|entry| Some(std::path::Path::new(entry).parent()?.to_owned()))
        .unwrap_or_default();
    let path = entry_folder.join(call.argument(0).to_text(cx)?);
    let module = Module {
        path: cx.string(&path.to_string_lossy()),
        run: call.argument(1),
        source: call.argument(2).defined(),
        namespace: call.argument(3),
        known: Object::with_prototype(cx, None),
        imports: Array::new(cx),
        dependents: Array::new(cx),
        waiting_for: Cell::new(0),
        status: Cell::new(Status::New),
        failure: Cell::new(None),
        promise: Cell::new(None),
        object: Cell::new(None),
    };
    let prototype = cx.prototype(Builtin::Object);
    Ok(Object::with_payload(cx, prototype, module).into())
}

/// Takes a module, a specifier, what that stands for or why it cannot be loaded, and whether that runs first.
fn link(cx: &mut Context, call: &Call) -> Completion {
    let ((_, module), specifier) = (given::<Module>(call.argument(0)), call.argument(1).to_key(cx)?);
    module.known.put(cx, specifier, call.argument(2), Flags::DATA);
    if call.argument(3).is_truthy() {
        module.imports.push(cx, call.argument(2));
    }
    Ok(Value::UNDEFINED)
}

fn module_of<'a>(object: Object) -> &'a Module {
    given::<Module>(object.into()).1
}

/// Runs a module and all that it imports, as far as they go without waiting.
fn start(cx: &mut Context, object: Object) -> Completion<()> {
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

fn find(cx: &mut Context, from: Value, specifier: Value, code: &str) -> Completion<Object> {
    let specifier = specifier.to_str(cx)?;
    let known = given::<Module>(from).1.known.get(cx, specifier)?;
    if let Some(fault) = known.as_string().map(|fault| fault.text(cx)) {
        return Err(cx.error(Builtin::SyntaxError, &fault));
    }
    known.as_object().ok_or_else(|| {
        let message = format!("Cannot find module '{}'", specifier.text(cx));
        let (error, code) = (crate::builtins::error::new(cx, Builtin::Error, &message), cx.string(code));
        error.put(cx, "code", code, Flags::DATA);
        cx.throw(error.into())
    })
}

/// `import(specifier, options)`, from a module.
fn import(cx: &mut Context, call: &Call) -> Completion {
    fn load(cx: &mut Context, [promise, module, _]: [Value; 3], _: Settlement) -> Completion<()> {
        let (object, module) = given::<Module>(module);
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
        find(cx, call.argument(0), specifier.into(), "ERR_MODULE_NOT_FOUND")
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

fn folder_of(cx: &mut Context, module: &Module) -> Completion {
    let path = module.path.to_text(cx)?;
    Ok(cx.string(path.rsplit_once('/').map_or(".", |(folder, _)| folder)))
}

fn meta(cx: &mut Context, call: &Call) -> Completion {
    let (object, module) = given::<Module>(call.argument(0));
    if module.object.get().is_none() {
        let (meta, url) = (Object::with_prototype(cx, None), format!("file://{}", module.path.to_text(cx)?));
        for (name, value) in [("dirname", folder_of(cx, module)?), ("filename", module.path), ("url", cx.string(&url))]
        {
            meta.put(cx, name, value, Flags::DATA);
        }
        module.object.set(Some(meta));
        cx.heap.barrier(object);
    }
    Ok(module.object.get().map_or(Value::UNDEFINED, Value::from))
}

/// What `require` gives for a module.
fn require(cx: &mut Context, object: Object) -> Completion {
    static REQUIRE: Method = Method {
        name: "require",
        ..Method::closure(1, 1, |cx, call| {
            find(cx, call.captured(0), call.argument(0), "MODULE_NOT_FOUND").and_then(|module| require(cx, module))
        })
    };
    let module = module_of(object);
    let Some(source) = module.source else {
        start(cx, object)?;
        let is_late = module.status.get() == Status::Waiting;
        return if is_late {
            Err(cx.error(Builtin::Error, "require() cannot load a module that awaits"))
        } else {
            Ok(module.namespace)
        };
    };
    if let Some(own) = module.object.get() {
        return own.get(cx, "exports");
    }
    let (own, folder) = (Object::new(cx), folder_of(cx, module)?);
    let exports = if source.is_object() { Object::new(cx).into() } else { json::parse_text(cx, source)? };
    for (name, value) in [
        ("id", module.path),
        ("path", folder),
        ("exports", exports),
        ("filename", module.path),
        ("loaded", Value::FALSE),
    ] {
        own.put(cx, name, value, Flags::DATA);
    }
    module.object.set(Some(own));
    cx.heap.barrier(object);
    if source.is_object() {
        let require = Function::native(cx, &REQUIRE, &[object.into()]);
        let is_entry = cx.singleton(ENTRY, |_| Value::UNDEFINED) == object.into();
        let main = cx.singleton("require.main", |_| if is_entry { own.into() } else { Value::UNDEFINED });
        require.object().put(cx, "main", main, Flags::DATA);
        // A module that has failed is run again by the next `require`.
        cx.call(source, exports, &[exports, require.into(), own.into(), module.path, folder])
            .inspect_err(|_| module.object.set(None))?;
    }
    own.set(cx, "loaded", true).and_then(|()| own.get(cx, "exports"))
}
