//! What of the built-ins a function can get hold of. The answer errs towards more.
//!
//! A built-in is known by its *path* of names, such as `process.stdout.write`. A path ends where its value is no longer only
//! read from, so whatever can be reached from there may be used. One that ends in a dot has only to exist.

use std::collections::BTreeSet;
use std::string::String;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsir_runtime::internal::abi::node;

use super::Scan;
use super::texts::{self, TextUses};
use crate::data::{Attr, Prediction, Text};
use crate::dialect::View::{self, *};
use crate::ir::prelude::*;

/// How the symbol of the function that wraps a CommonJS module ends. That is always given an object as `this`.
pub const COMMON_JS: &str = "<commonjs>";

/// The first name in the path of the `this` of sloppy code, which is the global object if the caller gives none.
pub const MAYBE_GLOBAL: &str = "this";

/// The members of `Object.prototype`. Through any of them, code can see the rest of the object that it is read from.
const INHERITED: [&str; 12] = [
    "__defineGetter__",
    "__defineSetter__",
    "__lookupGetter__",
    "__lookupSetter__",
    "__proto__",
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "toLocaleString",
    "toString",
    "valueOf",
];

/// The built-ins that read a property whose name they are given, or list hidden ones.
const REFLECTIVE: [&str; 4] = ["Reflect", "getOwnPropertyDescriptor", "getOwnPropertyDescriptors", "__lookupGetter__"];

/// What sloppy code does with its `this`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord, Serialize, Deserialize)]
pub enum ThisUse {
    /// It uses only properties that it names.
    #[default]
    Kept,
    /// It also passes it on, as a method does. If that is the global object, any global that the program names may be read.
    Passed,
    /// It only passes it on, as `function () { return this; }` does to get hold of the global object.
    Fetched,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct BuiltinUses {
    pub paths: BTreeSet<String>,
    /// The built-ins that it calls with more than one argument.
    pub called_with_several: BTreeSet<String>,
    /// The names of properties and globals that it spells, with its strings, since any of those may become one.
    pub names: Vec<Text>,
    /// Its strings alone that name one of Node's modules.
    pub module_names: Vec<String>,
    /// Whether it may read a method whose name it does not spell. A read that its types say is of data does not count.
    pub reads_any_method: bool,
    pub this: ThisUse,
    pub texts: TextUses,
}

pub(super) fn summarize(scan: &Scan) -> BuiltinUses {
    let ir = scan.ir;
    let builtins = builtin_values(scan);
    let mut uses = BuiltinUses::default();
    let mut names = IndexSet::<Text, rustc_hash::FxBuildHasher>::default();
    for (&value, path) in &builtins {
        uses.paths.insert(format!("{path}."));
        for user in value.users(ir) {
            let view = user.view(ir);
            if matches!(&view, Call { callee, arguments, .. } if *callee == value && arguments.len() > 1) {
                uses.called_with_several.insert(path.clone());
            }
            let uses_once = user.used_values(ir).iter().filter(|&&it| it == value).count() == 1;
            uses.paths.extend(if uses_once { reached_by(&view, value, path) } else { Some(path.clone()) });
        }
    }
    for (op, view) in &scan.ops {
        uses.reads_any_method |= may_read_any_method(ir, *op, view);
        match view {
            // These spell the source, for errors and for debuggers.
            Call { .. } | Construct { .. } | CallSpread { .. } | ConstructSpread { .. } | Iterate { .. } => {}
            Variable { .. } | CheckInitialized { .. } => {}
            Intrinsic { path } => names.extend(path.to_string().split('.').map(Text::from)),
            // Each of these needs all that the name would.
            SloppyThis { .. } | Expose { .. } => _ = names.insert("globalThis".into()),
            CallC { .. } | CallBoundC { .. } => _ = names.insert("Native".into()),
            RegExp { .. } => _ = names.insert("RegExp".into()),
            _ => op.with_attrs(ir, |attrs| {
                names.extend(
                    attrs.iter().filter_map(|it| if let Attr::Text(text) = it { Some(text.clone()) } else { None }),
                )
            }),
        }
        if let View::String { value } = view {
            uses.module_names.extend(node::module_named(&value.to_string()).map(Into::into));
        }
    }
    uses.names = names.into_iter().collect();
    uses.this = this_use(&uses.paths);
    uses.texts = texts::summarize(scan, &builtins);
    uses
}

/// The path of each value that is a built-in, and of each variable that may hold the global object.
fn builtin_values(scan: &Scan) -> FxHashMap<Value, String> {
    let ir = scan.ir;
    let may_lack_this = !scan.function.symbol(ir).as_str().ends_with(COMMON_JS);
    let root = |(op, view): &(OpRef, View)| match view {
        LookupName { name } | LookupNameOrUndefined { name } | Intrinsic { path: name } => {
            Some((op.result(ir), name.to_string()))
        }
        SloppyThis { .. } if may_lack_this => Some((op.result(ir), MAYBE_GLOBAL.into())),
        _ => None,
    };
    let mut pending: Vec<_> = scan.ops.iter().filter_map(root).collect();
    let mut paths = FxHashMap::default();
    while let Some((value, path)) = pending.pop() {
        if paths.contains_key(&value) {
            continue;
        }
        for user in value.users(ir) {
            pending.extend(match user.view(ir) {
                GetProperty { name, .. } => Some((user.result(ir), format!("{path}.{name}"))),
                Predict { .. } | Load { .. } => Some((user.result(ir), path.clone())),
                Store { variable, .. } if path == MAYBE_GLOBAL => Some((variable, path.clone())),
                _ => None,
            });
        }
        paths.insert(value, path);
    }
    paths
}

/// What an op that uses a built-in once can reach, if that is more than it shows by further paths.
fn reached_by(user: &View, builtin: Value, path: &str) -> Option<String> {
    match user {
        GetProperty { name, .. } if INHERITED.iter().any(|it| name.is(it)) => Some(path.into()),
        GetProperty { .. } | Predict { .. } | Load { .. } | TypeOf { .. } | IsNullish { .. } | Not { .. } => None,
        IfThrew { .. } => None,
        Store { .. } if path == MAYBE_GLOBAL => None,
        SetProperty { name, object, .. } | SloppySetProperty { name, object, .. }
            if *object == builtin && !path.starts_with(node::SCHEME) =>
        {
            Some(format!("{path}.{name}"))
        }
        Call { this: only_seen, .. } | CallSpread { this: only_seen, .. } | Branch { condition: only_seen }
            if *only_seen == builtin =>
        {
            None
        }
        _ => Some(path.into()),
    }
}

fn this_use(paths: &BTreeSet<String>) -> ThisUse {
    let is_property =
        |path: &String| path.strip_prefix(MAYBE_GLOBAL).is_some_and(|rest| rest.len() > 1 && rest.starts_with('.'));
    match paths.contains(MAYBE_GLOBAL) {
        false => ThisUse::Kept,
        true if paths.iter().any(is_property) => ThisUse::Passed,
        true => ThisUse::Fetched,
    }
}

fn may_read_any_method(ir: &Module, op: OpRef, view: &View) -> bool {
    let is_well_known_symbol = |key: Value| {
        let Some(GetProperty { object, .. }) = key.definition(ir) else { return false };
        matches!(object.definition(ir), Some(LookupName { name }) if name.is("Symbol"))
    };
    match view {
        GetElement { key, .. } => {
            key.prediction(ir) != Prediction::Number
                && !is_well_known_symbol(*key)
                && matches!(op.result(ir).prediction(ir), Prediction::Any | Prediction::Function)
        }
        GetProperty { name, .. } | LookupName { name } => REFLECTIVE.iter().any(|it| name.is(it)),
        _ => false,
    }
}
