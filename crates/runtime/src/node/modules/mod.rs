//! Runs modules whose order is not known beforehand: those that are required, imported dynamically, or that await.

mod common_js;
mod specifiers;

pub use common_js::require_of;

use self::specifiers::{OnlyPath, Search, url_of};
use crate::abi::node;
use crate::builtins::prelude::*;
use crate::builtins::{promise, self_hosted};
use crate::node::event_loop::EventLoop;
use crate::node::surroundings::Surroundings;
use crate::vm::jobs::{Reaction, Settlement};

pub static MODULES: Definition = Definition {
    statics: &[
        Method::new("define", 5, define),
        Method::new("link", 5, link),
        Method::new("path", 1, |cx, call| {
            let path = call.argument(0).to_text(cx).map(|label| Surroundings::of(cx).path_of(&label))?;
            Ok(Object::holding(cx, OnlyPath(path)).into())
        }),
        Method::new("evaluate", 1, evaluate),
        Method::new("run", 2, run_in_place),
        Method::new("exports", 1, |cx, call| {
            let (record, _) = require_module(cx, call.argument(0))?;
            common_js::exports(cx, record, Value::NULL)
        }),
        Method::new("commonJs", 1, |cx, call| common_js::module_of_typescript(cx, call.argument(0))),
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
    pub path: Value,
    /// What follows that in its URL.
    query: std::cell::OnceCell<String>,
    /// Whether it has been read while the program ran.
    is_from_disk: bool,
    /// Its top-level code; for any other format, what gives its exports to the modules that import it.
    run: Value,
    /// A CommonJS module's function, or a JSON file's text.
    pub source: Option<Value>,
    pub namespace: Value,
    /// What each specifier stands for in `import()`, and in `require`.
    pub known: Object,
    pub required: Object,
    /// Whether it is TypeScript that `tsc` would make CommonJS of.
    is_transpiled: bool,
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

trace_fields!(unsafe Module: path, run, source, namespace, known, required, imports, dependents, failure, promise, meta, common_js);

impl Payload for Module {}

/// Takes a module's path from the entry file's folder, and then `run`, `source`, `namespace`, `is_transpiled` and
/// perhaps `is_from_disk`.
fn define(cx: &mut Context, call: &Call) -> Completion {
    let path = call.argument(0).to_text(cx).map(|label| Surroundings::of(cx).path_of(&label))?;
    let path = path.to_string_lossy();
    let key = (*path).into_key(cx);
    let (file, query) = node::split_instance(&path);
    let file = cx.string(&file);
    let object = new_module(cx, file, call.rest(1));
    module_of(object).query.get_or_init(|| query);
    by_path(cx)?.put(cx, key, object, Flags::DATA);
    Ok(object.into())
}

fn new_module(cx: &mut Context, path: Value, parts: &[Value]) -> Object {
    let part = |position: usize| parts.get(position).copied().unwrap_or_default();
    let module = Module {
        path,
        query: Default::default(),
        is_from_disk: part(4).is_truthy(),
        run: part(0),
        source: part(1).defined(),
        namespace: part(2),
        is_transpiled: part(3).is_truthy(),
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
    Object::holding(cx, module)
}

/// The record of the entry file, even if the program has run that without the loader.
pub fn entry_record(cx: &mut Context) -> Completion {
    let label = cx.code.programs.first().map(|program| program.entry.units().to_text()).unwrap_or_default();
    let path = Surroundings::of(cx).path_of(&label);
    let path = cx.string(&path.to_string_lossy());
    Ok(cx.realm.singleton_if_made(ENTRY).unwrap_or_else(|| new_module(cx, path, &[]).into()))
}

pub fn namespace_of(cx: &mut Context, record: Value) -> Completion {
    require_module(cx, record).map(|(_, module)| module.namespace)
}

/// Each module's record, by its path.
pub fn by_path(cx: &mut Context) -> Completion<Object> {
    cx.singleton("modules", |cx| Object::with_prototype(cx, None).into()).to_object(cx)
}

/// Takes a module, a specifier, what that stands for, whether that runs first, and whether it is `require` that asks
/// for it rather than `import` (both, if left out). It stands for a module, the namespace of a built-in one, the
/// result of `path`, a text that says why it cannot be loaded, or `null` if it is not there.
fn link(cx: &mut Context, call: &Call) -> Completion {
    let (_, module) = require_module(cx, call.argument(0))?;
    let specifier = call.argument(1).to_key(cx)?;
    for (table, is_for_require) in [(module.known, false), (module.required, true)] {
        if call.argument(4).defined().is_none_or(|is_required| is_required.is_truthy() == is_for_require) {
            table.put(cx, specifier, call.argument(2), Flags::DATA);
        }
    }
    if call.argument(3).is_truthy() && call.argument(2).with_payload::<Module>().is_some() {
        module.imports.push(cx, call.argument(2));
    }
    Ok(Value::UNDEFINED)
}

/// A module's record and its contents, or `TypeError` if the value is not one.
fn require_module<'a>(cx: &mut Context, value: Value) -> Completion<(Object, &'a Module)> {
    value.with_payload().ok_or_else(|| value.is_not(cx, "a module"))
}

/// The contents of an object that is known to be a module's record.
fn module_of<'a>(object: Object) -> &'a Module {
    object.payload().expect("each record is checked when the loader is given it")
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
    let (object, module) = require_module(cx, module)?;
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

/// Starts the program: in the entry module that it is given or, in an executable, the one that `process.argv` names.
/// In a worker, the platform gives the module's URL, or else runs some text itself.
fn evaluate(cx: &mut Context, call: &Call) -> Completion {
    let mut entry = call.argument(0);
    let start = self_hosted::provided(cx, "start of a worker").map(|start| cx.call(start, Value::UNDEFINED, &[]));
    if let Some(start) = start.transpose()?.filter(|&start| start != Value::NULL) {
        let Some(url) = start.as_string().map(|url| url.text(cx)) else { return Ok(Value::UNDEFINED) };
        let compiled_in = specifiers::as_path("/".as_ref(), &url).map(|path| specifiers::module_at(cx, &path));
        let compiled_in = compiled_in.transpose()?.flatten();
        entry = compiled_in.map_or_else(|| Search::new(cx, entry, url, false)?.module(cx), Ok)?.into();
    } else if Surroundings::of(cx).is_executable {
        let path = std::path::PathBuf::from(&Surroundings::of(cx).arguments[1]);
        let message = format!("Cannot find module '{}': it is not part of this executable", path.display());
        let named = specifiers::module_at(cx, &path)?;
        entry = named.ok_or_else(|| cx.coded_error(Builtin::Error, "MODULE_NOT_FOUND", &message))?.into();
        let path = require_module(cx, entry)?.1.path;
        Surroundings::of_mut(cx).arguments[1] = path.to_text(cx)?.into();
    }
    require_module(cx, entry)?;
    let entry = cx.singleton(ENTRY, |_| entry);
    let (object, module) = require_module(cx, entry)?;
    if module.is_transpiled {
        // Other modules may read it as `require.main`.
        common_js::module_of_typescript(cx, object.into())?;
    }
    let ended = settled(cx, object)?;
    Ok(if module.status.get() == Status::Ended { Value::UNDEFINED } else { ended.into() })
}

/// Runs what an `import` statement names, in a module that `tsc` would make CommonJS of. An import of types alone has not
/// been linked, and runs nothing.
fn run_in_place(cx: &mut Context, call: &Call) -> Completion {
    let specifier = call.argument(1).to_key(cx)?;
    let found = require_module(cx, call.argument(0))?.1.known.get(cx, specifier)?.with_payload::<Module>();
    found.map_or(Ok(()), |(module, _)| start(cx, module)).map(Value::from)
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
        let reaction = Reaction { run: give, data: [promise, module.namespace, promise] };
        let ended = settled(cx, object);
        match cx.attempt(ended)? {
            Ok(ended) => promise::wait(cx, ended.into(), reaction).map(drop),
            Err(exception) => promise::conclude(cx, promise, Err(exception)),
        }
    }
    let promise = Value::from(promise::pending(cx));
    let found = call.argument(1).to_str(cx).and_then(|specifier| {
        let ending = call.argument(2).defined().map_or(Ok(""), |options| ending_for(cx, options))?;
        let specifier = specifier.text(cx) + ending;
        Search::new(cx, call.argument(0), specifier, false)?.module(cx)
    });
    match cx.attempt(found)? {
        Ok(module) => EventLoop::of_mut(cx)
            .imports
            .push_back((Reaction { run: load, data: [promise, module.into(), promise] }, Ok(promise))),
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
    let module = call.argument(0).to_text(cx)?;
    let name = call.argument(1).to_text(cx)?;
    let found = cx.realm.imports.map(|all| all.get(cx, &*format!("{module}\0{name}"))).transpose()?;
    found.and_then(Value::defined).ok_or_else(|| {
        cx.error(
            Builtin::SyntaxError,
            &format!("The host's module '{module}' does not provide an export named '{name}'"),
        )
    })
}

/// Reads the second argument of `import()`, and gives what its `type` adds to the specifier.
fn ending_for(cx: &mut Context, options: Value) -> Completion<&'static str> {
    let object = |cx: &mut Context, value: Value| {
        value.as_object().ok_or_else(|| cx.type_error("The options of import() must be an object"))
    };
    let Some(attributes) = object(cx, options)?.get(cx, "with")?.defined() else { return Ok("") };
    let attributes = object(cx, attributes)?;
    let mut ending = "";
    attributes.for_each_enumerable(
        cx,
        |key| key.as_symbol().is_none(),
        |cx, key| {
            let value = attributes.get(cx, key)?.as_string();
            let value = value.ok_or_else(|| cx.type_error("Import attribute values must be strings"))?.text(cx);
            if key.text(cx) == "type" && value != "json" {
                let message = format!("Import attribute \"type\" with value \"{value}\" is not supported");
                let unknown = || cx.coded_error(Builtin::TypeError, "ERR_IMPORT_ATTRIBUTE_UNSUPPORTED", &message);
                ending = node::ending_for(&value).ok_or_else(unknown)?;
            }
            Ok(())
        },
    )?;
    Ok(ending)
}

fn folder_of(cx: &mut Context, module: &Module) -> Completion {
    let path = module.path.to_text(cx)?;
    Ok(cx.string(path.rsplit_once('/').map_or(".", |(folder, _)| folder)))
}

/// What a stack frame's file is called: by its URL, unless it is CommonJS.
pub fn name_of_module(cx: &mut Context, path: &str) -> Completion {
    let module = by_path(cx)?.get(cx, path)?.with_payload::<Module>();
    let is_common_js = module.is_some_and(|(_, module)| module.source.is_some() || module.is_transpiled);
    let (file, query) = node::split_instance(path);
    Ok(if is_common_js { cx.string(path) } else { cx.string(&(url_of(&file) + &query)) })
}

fn meta(cx: &mut Context, call: &Call) -> Completion {
    static RESOLVE: Method = Method {
        name: "resolve",
        ..Method::closure(1, 1, |cx, call| {
            let specifier = call.argument(0).to_text(cx)?;
            Search::new(cx, call.captured(0), specifier, false)?.url(cx).map(|url| cx.string(&url))
        })
    };
    let (object, module) = require_module(cx, call.argument(0))?;
    if module.meta.get().is_none() {
        let meta = Object::with_prototype(cx, None);
        let url = url_of(&module.path.to_text(cx)?) + module.query.get().map_or("", String::as_str);
        let is_main = cx.realm.singleton_if_made(ENTRY) == Some(object.into());
        for (name, value) in [
            ("dirname", folder_of(cx, module)?),
            ("filename", module.path),
            ("main", is_main.into()),
            ("resolve", Function::native(cx, &RESOLVE, &[object.into()]).into()),
            ("url", cx.string(&url)),
        ] {
            meta.put(cx, name, value, Flags::DATA);
        }
        module.meta.set(Some(meta));
        cx.heap.barrier(object);
    }
    Ok(module.meta.get().map_or(Value::UNDEFINED, Value::from))
}
