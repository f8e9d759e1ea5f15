//! Modules from disk. One that the program has already is not compiled again: its importers read its namespace object. The
//! same goes for the platform's files, which *offer* theirs.

use std::collections::BTreeSet;

use super::{bundles, compiler};
use crate::abi::text::{Import, Source};
use crate::builtins::prelude::*;
use crate::interpreter::Lifetime;
use crate::node::modules;

fn offers(cx: &mut Context) -> Completion<Object> {
    cx.singleton("offers of the platform", |cx| Object::with_prototype(cx, None).into()).to_object(cx)
}

/// What the compiler must not make a second of.
pub(super) fn present(cx: &mut Context, with_modules: bool) -> Completion<BTreeSet<String>> {
    let mut present = BTreeSet::new();
    for table in [offers(cx)?].into_iter().chain(with_modules.then(|| modules::by_path(cx)).transpose()?) {
        present.extend(table.own_keys(cx)?.keys().map(|key| key.text(cx)));
    }
    Ok(present)
}

/// Takes the name of a piece of the platform that has been set up, and its namespace if it is a file.
pub(super) fn offer(cx: &mut Context, call: &Call) -> Completion {
    let key = call.argument(0).to_key(cx)?;
    offers(cx)?.put(cx, key, call.argument(1), Flags::DATA);
    Ok(Value::UNDEFINED)
}

/// The record of the module at a path. For no path it is that of the entry file, from which code that is no module imports.
pub(super) fn record(cx: &mut Context, call: &Call) -> Completion {
    let Some(path) = call.argument(0).defined() else { return modules::entry_record(cx) };
    let key = path.to_key(cx)?;
    modules::by_path(cx)?.get(cx, key)
}

/// The namespace of the module that has a label.
pub(super) fn namespace(cx: &mut Context, call: &Call) -> Completion {
    let key = call.argument(0).to_key(cx)?;
    match offers(cx)?.get(cx, key)?.defined() {
        Some(offered) => Ok(offered),
        None => record(cx, call).and_then(|record| modules::namespace_of(cx, record)),
    }
}

/// Takes the fields of an [`Import`], and gives a module that has asked for that, or `undefined` if there is no compiler.
pub(super) fn load(cx: &mut Context, call: &Call) -> Completion {
    if !compiler::is_wanted(cx) {
        return Ok(Value::UNDEFINED);
    }
    let import = Import {
        specifier: call.argument(0).to_text(cx)?,
        folder: call.argument(1).to_text(cx)?,
        is_required: call.argument(2).is_truthy(),
        only_resolves: call.argument(3).is_truthy(),
    };
    let bundle = bundles::compile(cx, Source::Import(import))?;
    bundles::run(cx, bundle, Lifetime::Context, Value::UNDEFINED)
}
