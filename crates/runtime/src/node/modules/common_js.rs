//! `require`, and the `module` of CommonJS.

use std::path::Path;

use super::specifiers::{Search, as_path};
use super::{ENTRY, Module, Status, by_path, folder_of, module_of, new_module, require_module, start};
use crate::builtins::prelude::*;
use crate::builtins::{json, namespace};
use crate::node::surroundings::joined;

/// Each `module` by its path. Deleting one has `require` run it again.
fn cache(cx: &mut Context) -> Completion<Object> {
    cx.singleton("require.cache", |cx| Object::with_prototype(cx, None).into()).to_object(cx)
}

/// The search that a `require`, or one of its methods, is called for.
fn search<'a>(cx: &mut Context, call: &Call) -> Completion<Search<'a>> {
    let Some(specifier) = call.argument(0).as_string().map(|specifier| specifier.text(cx)) else {
        let message = format!("The \"id\" argument must be of type string. Received {}", cx.describe(call.argument(0)));
        return Err(cx.coded_error(Builtin::TypeError, "ERR_INVALID_ARG_TYPE", &message));
    };
    Search::new(cx, call.captured(0), specifier, true)
}

/// `require.resolve`. Its option `paths` has it search from other folders than the module's.
fn resolve(cx: &mut Context, call: &Call) -> Completion {
    let own = search(cx, call)?;
    let paths = call.argument(1).as_object().map(|options| options.get(cx, "paths")).transpose()?;
    let Some(folders) = paths.and_then(Value::as_array) else { return own.path(cx).map(|path| cx.string(&path)) };
    let mut outcome = Err(Value::UNDEFINED);
    for folder in folders.iter() {
        let folder = joined(&std::env::current_dir().unwrap_or_default(), folder.to_text(cx)?);
        let place = cx.string(&format!("{}/", folder.display()));
        let from = new_module(cx, place, &[]);
        let specifier = call.argument(0).to_text(cx)?;
        let found = Search::new(cx, from.into(), specifier, true)?.path(cx).map(|path| cx.string(&path));
        outcome = cx.attempt(found)?;
        if outcome.is_ok() {
            break;
        }
    }
    outcome.map_err(|error| if error.is_undefined() { own.failure(cx, Value::NULL) } else { cx.throw(error) })
}

/// The folders in which a module's packages are looked for.
fn package_folders(cx: &mut Context, module: &Module) -> Completion {
    let folder = folder_of(cx, module)?.to_text(cx)?;
    let around = Path::new(&folder).ancestors().filter(|folder| !folder.ends_with("node_modules"));
    let folders: Vec<_> = around.map(|folder| folder.join("node_modules").display().to_string()).collect();
    Ok(Array::of_texts(cx, folders.iter().map(String::as_str)).into())
}

/// `require.extensions`. Programs read its keys. Nothing calls what it holds.
fn extensions(cx: &mut Context) -> Value {
    static LOAD: Method = Method::new("", 2, |cx, _| {
        Err(cx.coded_error(Builtin::Error, "ERR_NOT_SUPPORTED", "`require.extensions` is not supported yet"))
    });
    cx.singleton("require.extensions", |cx| {
        let all = Object::with_prototype(cx, None);
        let load = Function::native(cx, &LOAD, &[]);
        [".js", ".json", ".node"].into_iter().for_each(|extension| all.put(cx, extension, load, Flags::DATA));
        all.into()
    })
}

/// The path of a module that has come from disk and has since been deleted from the cache. Its file may have changed.
fn path_to_reread(cx: &mut Context, module: &Module) -> Completion<Option<Key>> {
    let path = module.path.to_key(cx)?;
    let has_run = module.is_from_disk && module.source.is_some() && module.common_js.get().is_some();
    let is_known = by_path(cx)?.get(cx, path)?.with_payload::<Module>().is_some_and(|(_, it)| std::ptr::eq(it, module));
    Ok((has_run && is_known && !cache(cx)?.has(cx, path)?).then_some(path))
}

fn require_function(cx: &mut Context, module: Value) -> Completion {
    static REQUIRE: Method = Method {
        name: "require",
        ..Method::closure(1, 1, |cx, call| {
            let search = search(cx, call)?;
            let mut found = search.module(cx)?;
            if let Some(path) = found.payload::<Module>().map(|it| path_to_reread(cx, it)).transpose()?.flatten() {
                by_path(cx)?.remove(cx, path);
                let path = path.text(cx);
                found = Search::new(cx, call.captured(0), path, true)?.module(cx)?;
            }
            let parent = require_module(cx, call.captured(0))?.1;
            match found.payload::<Module>() {
                Some(_) => exports(cx, found, parent.common_js.get().map_or(Value::UNDEFINED, Value::from)),
                None => found.get(cx, "default"),
            }
        })
    };
    static RESOLVE: Method = Method { name: "resolve", ..Method::closure(2, 1, resolve) };
    static PATHS: Method = Method::closure(1, 1, |cx, call| {
        let module = require_module(cx, call.captured(0))?.1;
        let specifier = call.argument(0).to_text(cx)?;
        if crate::abi::node::module_named(&specifier).is_some() {
            return Ok(Value::NULL);
        } else if as_path(Path::new("/"), &specifier).is_none() {
            return package_folders(cx, module);
        }
        let folder = folder_of(cx, module)?.to_text(cx)?;
        Ok(Array::of_texts(cx, [&*folder]).into())
    });
    let [require, resolve, paths] = [&REQUIRE, &RESOLVE, &PATHS].map(|it| Function::native(cx, it, &[module]).object());
    resolve.put(cx, "paths", paths, Flags::DATA);
    let entry = cx.realm.singleton_if_made(ENTRY).and_then(Value::as_object).map(module_of);
    let main = entry.and_then(|entry| entry.common_js.get()).map_or(Value::UNDEFINED, Value::from);
    let extensions = extensions(cx);
    let cache = cache(cx)?.into();
    for (name, value) in [("resolve", resolve.into()), ("main", main), ("extensions", extensions), ("cache", cache)] {
        require.put(cx, name, value, Flags::DATA);
    }
    Ok(require.into())
}

/// `createRequire`, for a path that need not be a module's.
pub fn require_of(cx: &mut Context, call: &Call) -> Completion {
    let key = call.argument(0).to_key(cx)?;
    let module = by_path(cx)?.get(cx, key)?.defined().unwrap_or_else(|| new_module(cx, call.argument(0), &[]).into());
    require_function(cx, module)
}

/// Makes an object the `module` of a module, and of the process if the program has started there.
fn remember(cx: &mut Context, module: Object, own: Object) {
    module_of(module).common_js.set(Some(own));
    cx.heap.barrier(module);
    if cx.realm.singleton_if_made(ENTRY) == Some(module.into()) {
        cx.constructor(Builtin::Process).put(cx, "mainModule", own, Flags::DATA);
    }
}

/// The `module` of a TypeScript file that `tsc` would make CommonJS of. Its exports are those that it declares.
pub fn module_of_typescript(cx: &mut Context, record: Value) -> Completion {
    let (object, module) = require_module(cx, record)?;
    if let Some(own) = module.common_js.get() {
        return Ok(own.into());
    }
    let fields = [("path", folder_of(cx, module)?), ("exports", module.namespace), ("filename", module.path)];
    let own = Object::of(cx, &fields);
    remember(cx, object, own);
    require_function(cx, object.into()).map(|require| own.put(cx, "require", require, Flags::HIDDEN))?;
    crate::builtins::object::freeze(cx, own.into())
}

fn exports_of_es_module(cx: &mut Context, object: Object) -> Completion {
    start(cx, object)?;
    let module = module_of(object);
    let all = module_of(object).namespace.to_object(cx)?;
    if module.status.get() == Status::Waiting {
        return Err(cx.coded_error(
            Builtin::Error,
            "ERR_REQUIRE_ASYNC_MODULE",
            "require() cannot load a module that awaits",
        ));
    } else if all.has(cx, "module.exports")? {
        return all.get(cx, "module.exports");
    } else if !all.has(cx, "default")? || all.has(cx, "__esModule")? {
        return Ok(all.into());
    }
    // Transpiled code looks for this mark before it takes `default`.
    let key = module.path.to_key(cx)?;
    let marked = cx.singleton("marked namespaces", |cx| Object::with_prototype(cx, None).into()).to_object(cx)?;
    if !marked.has(cx, key)? {
        namespace::with_es_module_mark(cx, all).map(|made| marked.put(cx, key, made, Flags::DATA))?;
    }
    marked.get(cx, key)
}

/// What `require` gives for a module. `parent` is the `module` of the one that asks.
pub fn exports(cx: &mut Context, object: Object, parent: Value) -> Completion {
    let module = module_of(object);
    let cache = cache(cx)?;
    let key = module.path.to_key(cx)?;
    let Some(source) = module.source else { return exports_of_es_module(cx, object) };
    if let Some(own) = cache.get(cx, key)?.as_object() {
        return own.get(cx, "exports");
    }
    let folder = folder_of(cx, module)?;
    let is_entry = cx.realm.singleton_if_made(ENTRY) == Some(object.into());
    let exports = if source.is_object() { Object::new(cx).into() } else { json::parse_text(cx, source)? };
    let id = if is_entry { cx.string(".") } else { module.path };
    let fields = [
        ("id", id),
        ("path", folder),
        ("exports", exports),
        ("filename", module.path),
        ("loaded", Value::FALSE),
        ("children", Array::new(cx).into()),
        ("paths", package_folders(cx, module)?),
    ];
    let own = Object::of(cx, &fields);
    remember(cx, object, own);
    cache.put(cx, key, own, Flags::DATA);
    let children = "children".into_key(cx);
    if let Some(siblings) = parent.as_object().and_then(|parent| parent.peek(cx, children)?.as_array())
        && siblings.is_dense()
    {
        siblings.push(cx, own.into());
    }
    if source.is_object() {
        let require = require_function(cx, object.into())?;
        own.put(cx, "require", require, Flags::HIDDEN);
        own.put(cx, "parent", if is_entry || parent != Value::NULL { parent } else { Value::UNDEFINED }, Flags::HIDDEN);
        // A module that has failed is run again by the next `require`.
        cx.call(source, exports, &[exports, require, own.into(), module.path, folder])
            .inspect_err(|_| cache.remove(cx, key))?;
    }
    own.set(cx, "loaded", true).and_then(|()| own.get(cx, "exports"))
}
