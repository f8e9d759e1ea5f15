//! What of the built-ins a program's IR can get hold of. The answer errs towards more.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::abi::node;
use tsir::internal::{Function, Inst, Opcode, ValueId};

use crate::hir::BodyKey;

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

/// For each value that is a built-in: its path of names.
fn builtins_in(function: &Function) -> FxHashMap<ValueId, String> {
    // CommonJS always gives a module an object as `this`.
    let may_lack_this = !function.symbol.as_str().ends_with(&*BodyKey::common_js().0);
    let (mut paths, mut count) = (FxHashMap::<ValueId, String>::default(), usize::MAX);
    // Blocks need not come after those that dominate them.
    while std::mem::replace(&mut count, paths.len()) != paths.len() {
        for inst in function.insts() {
            let first = inst.operands.first().and_then(|operand| paths.get(operand));
            let path = match inst.opcode {
                Opcode::LookupName | Opcode::LookupNameOrUndefined | Opcode::Intrinsic => {
                    Some(inst.text(0).to_string())
                }
                Opcode::SloppyThis if may_lack_this => Some(MAYBE_GLOBAL.into()),
                Opcode::GetProperty => first.map(|owner| format!("{owner}.{}", inst.text(0))),
                Opcode::Predict | Opcode::Load => first.cloned(),
                Opcode::Store if paths.get(&inst.operands[1]).is_some_and(|it| it == MAYBE_GLOBAL) => {
                    paths.insert(inst.operands[0], MAYBE_GLOBAL.into());
                    None
                }
                _ => None,
            };
            paths.extend(inst.result.zip(path));
        }
    }
    paths
}

/// The first name in the path of the `this` of sloppy code, which is the global object if the caller gives none.
pub(super) const MAYBE_GLOBAL: &str = "this";

/// What sloppy code does with its `this`.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum SloppyThis {
    /// It uses only properties that it names.
    Kept,
    /// It also passes it on, as a method does. If that is the global object, any global that the program names may be read.
    Passed,
    /// It only passes it on, as `function () { return this; }` does to get hold of the global object.
    Fetched,
}

impl SloppyThis {
    /// That of a function, by its [`paths_in`].
    pub fn by(paths: &BTreeSet<String>) -> Self {
        let is_property =
            |path: &String| path.strip_prefix(MAYBE_GLOBAL).is_some_and(|rest| rest.len() > 1 && rest.starts_with('.'));
        match paths.contains(MAYBE_GLOBAL) {
            false => Self::Kept,
            true if paths.iter().any(is_property) => Self::Passed,
            true => Self::Fetched,
        }
    }
}

/// What one use of a built-in at a path can reach, if that is more than it shows by further paths.
fn reached_by(inst: &Inst, position: usize, path: &str) -> Option<String> {
    match (inst.opcode, position) {
        (Opcode::GetProperty, 0) if INHERITED.iter().any(|name| inst.text(0).is(name)) => Some(path.into()),
        (Opcode::GetProperty | Opcode::Predict | Opcode::Load | Opcode::Store, 0) => None,
        (Opcode::Store, 1) if path == MAYBE_GLOBAL => None,
        (Opcode::SetProperty | Opcode::SloppySetProperty, 0) if !path.starts_with(node::SCHEME) => {
            Some(format!("{path}.{}", inst.text(0)))
        }
        (Opcode::Call | Opcode::CallSpread, 1)
        | (Opcode::TypeOf | Opcode::IsNullish | Opcode::Branch | Opcode::Not, 0) => None,
        _ => Some(path.into()),
    }
}

/// The built-ins that a function gets hold of, each as a path of names. A path ends where its value is no longer only
/// read from, so whatever can be reached from there may be used. One that ends in a dot has only to exist.
pub(super) fn paths_in(function: &Function) -> BTreeSet<String> {
    let paths = builtins_in(function);
    let uses = function.insts().filter(|_| !paths.is_empty()).flat_map(|inst| {
        let paths = &paths;
        inst.uses().enumerate().filter_map(move |(position, value)| reached_by(inst, position, paths.get(&value)?))
    });
    uses.chain(paths.values().map(|path| format!("{path}."))).collect()
}

/// Every name and string that a function spells.
pub(super) fn spelled_in(function: &Function, into: &mut FxHashSet<tsir::Text>) {
    let attrs = function.insts().flat_map(|inst| &inst.attrs);
    into.extend(
        attrs.filter_map(|attr| if let tsir::internal::Attr::Text(text) = attr { Some(text.clone()) } else { None }),
    );
}
