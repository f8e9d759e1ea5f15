//! The text that a function may have compiled while the program runs.
//!
//! The compiler for that takes megabytes, and every function leads to `Function` by way of `constructor`. So unlike the rest of
//! what is known of the built-ins, this does not err towards more: it knows the ways in which code really gets there.

use std::string::String;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsir_runtime::internal::abi::text::{Caller, Code, NO_PATH, PART};

use super::Scan;
use super::builtins::MAYBE_GLOBAL;
use crate::data::{FunctionKind, Text};
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::ir::prelude::*;

const CONSTRUCTORS: [&str; 4] = ["Function", "AsyncFunction", "GeneratorFunction", "AsyncGeneratorFunction"];

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct TextUses {
    /// What is known already.
    pub constants: Vec<Code>,
    /// The position of the first op that may lead to any other text.
    pub first_unknown: Option<usize>,
}

/// What one op does about text.
enum Use {
    Constant(Code),
    Unknown,
}

/// `builtins` has the path of each value that is a built-in.
pub(super) fn summarize(scan: &Scan, builtins: &FxHashMap<Value, String>) -> TextUses {
    let ir = scan.ir;
    // What text imports has not been compiled in.
    let is_text = scan.function.header(ir).file.starts_with(NO_PATH);
    let imports = |path: &str| (is_text && path == "Modules.import").then_some("import");
    let leading =
        builtins.iter().filter_map(|(&value, path)| Some((value, way_to_text(path).or_else(|| imports(path))?)));
    let mut by_op = FxHashMap::default();
    for (value, name) in leading {
        by_op.extend(
            value.users(ir).into_iter().filter_map(|user| Some((user, use_of(ir, &user.view(ir), value, name)?))),
        );
    }
    let mut uses = TextUses::default();
    for (position, (op, view)) in scan.ops.iter().enumerate() {
        match by_op.remove(op).or_else(|| finds_constructor(ir, view, builtins).then_some(Use::Unknown)) {
            Some(Use::Constant(code)) => uses.constants.push(code),
            Some(Use::Unknown) => _ = uses.first_unknown.get_or_insert(position),
            None => {}
        }
    }
    uses
}

/// The name of a built-in that compiles text.
fn way_to_text(path: &str) -> Option<&str> {
    let global = ["globalThis.", "global.", MAYBE_GLOBAL].iter().find_map(|it| path.strip_prefix(it)).unwrap_or(path);
    let own = path.strip_prefix(PART).filter(|name| [".evalIn", ".load"].contains(name));
    let module = path.starts_with("node:vm").then_some("vm");
    Some(global.trim_start_matches('.')).filter(|name| ["Function", "eval"].contains(name)).or(own).or(module)
}

fn use_of(ir: &Module, user: &View, builtin: Value, name: &str) -> Option<Use> {
    let string = |value: &Value| match value.underlying(ir).definition(ir)? {
        View::String { value } => Some(value),
        _ => None,
    };
    let constant = |arguments: &[Value]| match (name, arguments) {
        ("Function", _) => {
            let texts = arguments.iter().map(string).collect::<Option<Vec<_>>>()?;
            Some(Code::function(FunctionKind::Plain, &Vec::from_iter(texts.iter().map(Text::units))))
        }
        ("eval", [text, ..]) => Some(Code::eval(string(text)?.units(), None)),
        (".evalIn", [text, caller, _]) => {
            Some(Code::eval(string(text)?.units(), Some(Caller(string(caller)?.to_string()))))
        }
        _ => None,
    };
    match user {
        Call { callee, arguments, .. } | Construct { callee, arguments, .. } if *callee == builtin => {
            Some(constant(arguments).map_or(Use::Unknown, Use::Constant))
        }
        Call { this, callee, .. } | CallSpread { this, callee, .. } if *this == builtin && name != "vm" => {
            let Some(GetProperty { name, .. }) = callee.underlying(ir).definition(ir) else { return None };
            ["apply", "bind", "call"].iter().any(|it| name.is(it)).then_some(Use::Unknown)
        }
        SetProperty { value, .. } | SloppySetProperty { value, .. } if *value != builtin => None,
        GetProperty { .. } | Predict { .. } | IfThrew { .. } | Branch { .. } | TypeOf { .. } | IsNullish { .. } => None,
        Not { .. } | StrictEqual { .. } | LooseEqual { .. } | InstanceOf { .. } => None,
        _ => Some(Use::Unknown),
    }
}

/// Whether an op calls something that has a constructor's name, or takes the constructor of a function that it has just made.
fn finds_constructor(ir: &Module, view: &View, builtins: &FxHashMap<Value, String>) -> bool {
    let is_closure = |value: &Value| value.underlying(ir).is_from(ir, Opcode::Closure);
    match view {
        Call { spelling, callee, .. }
        | Construct { spelling, callee, .. }
        | CallSpread { spelling, callee, .. }
        | ConstructSpread { spelling, callee, .. } => {
            let name = spelling.units().rsplit(|&unit| unit == u16::from(b'.')).next().unwrap_or_default();
            CONSTRUCTORS.iter().any(|it| it.encode_utf16().eq(name.iter().copied())) && !builtins.contains_key(callee)
        }
        GetProperty { name, object } if name.is("constructor") => match object.underlying(ir).definition(ir) {
            Some(Call { arguments, .. }) => matches!(&arguments[..], [only] if is_closure(only)),
            _ => is_closure(object),
        },
        _ => false,
    }
}
