//! `require`, and the `module` of CommonJS.

use super::given;
use super::modules::{ENTRY, Module, Status, by_path, find, folder_of, module_of, start};
use crate::builtins::prelude::*;
use crate::builtins::{json, namespace};

/// Each `module` by its path. Deleting one has `require` run it again.
fn cache(cx: &mut Context) -> Completion<Object> {
    cx.singleton("require.cache", |cx| Object::with_prototype(cx, None).into()).to_object(cx)
}

fn require_function(cx: &mut Context, module: Value) -> Completion {
    static REQUIRE: Method = Method {
        name: "require",
        ..Method::closure(1, 1, |cx, call| {
            let (found, parent) =
                (find(cx, call.captured(0), call.argument(0), true)?, given::<Module>(call.captured(0)).1);
            match found.payload::<Module>() {
                Some(_) => exports(cx, found, parent.common_js.get().map_or(Value::UNDEFINED, Value::from)),
                None => found.get(cx, "default"),
            }
        })
    };
    static RESOLVE: Method = Method::closure(1, 1, |cx, call| {
        Ok(find(cx, call.captured(0), call.argument(0), true)?
            .payload::<Module>()
            .map_or(call.argument(0), |it| it.path))
    });
    let [require, resolve] = [&REQUIRE, &RESOLVE].map(|method| Function::native(cx, method, &[module]).object());
    let entry = cx.singleton_if_made(ENTRY).map(|entry| given::<Module>(entry).1);
    let main = entry.and_then(|entry| entry.common_js.get()).map_or(Value::UNDEFINED, Value::from);
    for (name, value) in [("resolve", resolve.into()), ("main", main), ("cache", cache(cx)?.into())] {
        require.put(cx, name, value, Flags::DATA);
    }
    Ok(require.into())
}

/// `createRequire`. Only the specifiers that were seen in a module can be found.
pub fn require_of(cx: &mut Context, call: &Call) -> Completion {
    let key = call.argument(0).to_key(cx)?;
    let message = "`createRequire` for a path other than the calling module's is not supported";
    let module = by_path(cx)?
        .get(cx, key)?
        .defined()
        .ok_or_else(|| cx.coded_error(Builtin::Error, "ERR_NOT_SUPPORTED", message))?;
    require_function(cx, module)
}

/// The `module` of a TypeScript file that `tsc` would make CommonJS of. Its exports are those that it declares.
pub fn module_of_typescript(cx: &mut Context, call: &Call) -> Completion {
    let (object, module) = given::<Module>(call.argument(0));
    if let Some(own) = module.common_js.get() {
        return Ok(own.into());
    }
    let fields = [("path", folder_of(cx, module)?), ("exports", module.namespace), ("filename", module.path)];
    let own = Object::of(cx, &fields);
    module.common_js.set(Some(own));
    cx.heap.barrier(object);
    require_function(cx, object.into()).map(|require| own.put(cx, "require", require, Flags::HIDDEN))?;
    crate::builtins::object::freeze(cx, own.into())
}

fn exports_of_es_module(cx: &mut Context, object: Object) -> Completion {
    start(cx, object)?;
    let (module, all) = (module_of(object), module_of(object).namespace.to_object(cx)?);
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
    let (module, cache) = (module_of(object), cache(cx)?);
    let (Some(source), key) = (module.source, module.path.to_key(cx)?) else { return exports_of_es_module(cx, object) };
    if let Some(own) = cache.get(cx, key)?.as_object() {
        return own.get(cx, "exports");
    }
    let (folder, is_entry) = (folder_of(cx, module)?, cx.singleton_if_made(ENTRY) == Some(object.into()));
    let exports = if source.is_object() { Object::new(cx).into() } else { json::parse_text(cx, source)? };
    let (id, [children, paths]) =
        (if is_entry { cx.string(".") } else { module.path }, [(); 2].map(|()| Array::new(cx).into()));
    let fields = [
        ("id", id),
        ("path", folder),
        ("exports", exports),
        ("filename", module.path),
        ("loaded", Value::FALSE),
        ("children", children),
        ("paths", paths),
    ];
    let own = Object::of(cx, &fields);
    module.common_js.set(Some(own));
    cx.heap.barrier(object);
    cache.put(cx, key, own, Flags::DATA);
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
