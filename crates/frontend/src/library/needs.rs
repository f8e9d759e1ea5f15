//! Which parts of the library a program can reach, and the file that sets those up.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use rustc_hash::FxHashMap;
use tsir::internal::abi::node;
use tsir::internal::{Attr, Function, Opcode, Program, ValueId};

use crate::db::Db;

/// The globals that the library defines, by the file that exports them.
pub(super) const GLOBALS: &[(&str, &[&str])] = &[
    ("buffer/buffer.ts", &["Buffer"]),
    ("locale/intl.ts", &["Intl"]),
    ("web/abort.ts", &["AbortController", "AbortSignal"]),
    ("web/base64.ts", &["atob", "btoa"]),
    ("web/crypto.ts", &["Crypto", "crypto"]),
    ("web/encoding.ts", &["TextDecoder", "TextEncoder"]),
    ("web/events.ts", &["CustomEvent", "Event", "EventTarget"]),
    ("web/exception.ts", &["DOMException"]),
    ("web/search_params.ts", &["URLSearchParams"]),
    ("web/url.ts", &["URL"]),
];

/// The runtime's globals that a file adds to, each with the members that it has without that.
const EXTENDED: &[(&str, &str, &str)] = &[
    ("performance", "web/timeline.ts", "now timeOrigin"),
    (
        "process",
        "process/process.ts",
        "arch argv argv0 browser cwd env execArgv execPath exit exitCode getBuiltinModule hrtime memoryUsage nextTick pid \
         platform uptime version versions stdout.write stdout.isTTY stdout.columns stdout.rows stdout.fd stderr.write \
         stderr.isTTY stderr.columns stderr.rows stderr.fd",
    ),
];

/// What the runtime's methods of these names need, as a statement.
const METHODS: &[(&str, &str)] = &[
    ("Console", r#"import "./util/console.ts";"#),
    ("fromAsync", r#"import "./language/from_async.ts";"#),
    ("localeCompare", "$Collation;"),
    ("normalize", "$Normalization;"),
    ("toLocaleDateString", r#"import "./locale/dates.ts";"#),
    ("toLocaleString", r#"import "./locale/dates.ts"; import "./locale/numbers.ts";"#),
    ("toLocaleTimeString", r#"import "./locale/dates.ts";"#),
];

/// How much of one of Node's modules is needed.
#[derive(Default)]
struct Module {
    names: BTreeSet<String>,
    /// Whether the default export is used, if only to read those names from.
    has_default: bool,
    is_whole: bool,
}

#[derive(Default)]
pub(super) struct Needs {
    statements: BTreeSet<String>,
    /// Each as its file and its name.
    globals: BTreeSet<(&'static str, &'static str)>,
    modules: BTreeMap<String, Module>,
    /// Whether the program is a shared library or uses one. Whichever of those starts first sets a module up, for all.
    pub is_shared: bool,
}

/// The built-ins that a function gets hold of, each as a path of names. A path ends where its value is no longer only
/// read from, so whatever can be reached from there may be used.
fn paths_in(function: &Function) -> BTreeSet<String> {
    let (mut paths, mut used) = (FxHashMap::<ValueId, String>::default(), BTreeSet::new());
    let mut count = usize::MAX;
    // Blocks need not come after those that dominate them.
    while std::mem::replace(&mut count, paths.len()) != paths.len() {
        for inst in function.insts() {
            let path = match inst.opcode {
                Opcode::LookupName | Opcode::LookupNameOrUndefined | Opcode::Intrinsic => {
                    Some(inst.text(0).to_string())
                }
                Opcode::GetProperty => paths.get(&inst.operands[0]).map(|owner| format!("{owner}.{}", inst.text(0))),
                Opcode::Predict => paths.get(&inst.operands[0]).cloned(),
                _ => None,
            };
            paths.extend(inst.result.zip(path));
        }
    }
    for inst in function.insts().filter(|_| !paths.is_empty()) {
        for (position, path) in
            inst.uses().enumerate().filter_map(|(position, value)| Some((position, paths.get(&value)?)))
        {
            match (inst.opcode, position) {
                (Opcode::GetProperty | Opcode::Predict, 0) => {}
                (Opcode::SetProperty | Opcode::SloppySetProperty, 0) if !path.starts_with(node::SCHEME) => {
                    _ = used.insert(format!("{path}.{}", inst.text(0)))
                }
                (Opcode::Call | Opcode::CallSpread, 1)
                | (Opcode::TypeOf | Opcode::IsNullish | Opcode::Branch | Opcode::Not, 0) => {
                    _ = used.insert(format!("{path}."))
                }
                _ => _ = used.insert(path.clone()),
            }
        }
    }
    // Even a value that is not used must exist to be read from.
    used.extend(paths.into_values().map(|path| path + "."));
    used
}

impl Needs {
    pub fn of<'a>(programs: impl Iterator<Item = &'a Program>) -> Self {
        let mut needs = Self::default();
        for function in programs.flat_map(|program| program.functions.values()) {
            paths_in(function).iter().for_each(|path| needs.add_path(path));
            for inst in function.insts() {
                needs.is_shared |=
                    inst.opcode == Opcode::Intrinsic && inst.text(0).to_string().starts_with("Libraries.");
                let texts =
                    inst.attrs.iter().filter_map(|attr| if let Attr::Text(text) = attr { Some(text) } else { None });
                for text in texts {
                    needs.statements.extend(METHODS.iter().filter(|it| text.is(it.0)).map(|it| it.1.into()));
                }
                // `write` is given an encoding.
                if inst.opcode == Opcode::Call
                    && inst.operands.len() > 3
                    && inst.text(0).to_string().starts_with("process.std")
                {
                    needs.statements.insert("$Bytes;".into());
                }
            }
            needs.add_modules_by_name(function);
        }
        needs
    }

    /// The modules that `process.getBuiltinModule` may be asked for.
    fn add_modules_by_name(&mut self, function: &Function) {
        if function.insts().any(|inst| inst.opcode == Opcode::GetProperty && inst.text(0).is("getBuiltinModule")) {
            let strings = function.insts().filter(|inst| inst.opcode == Opcode::String);
            strings
                .filter_map(|inst| node::module_named(&inst.text(0).to_string()))
                .for_each(|name| self.module(name).is_whole = true);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.statements.is_empty() && self.globals.is_empty() && self.modules.is_empty()
    }

    fn module(&mut self, name: &str) -> &mut Module {
        self.modules.entry(name.into()).or_default()
    }

    /// A path that ends in a dot has only to exist.
    fn add_path(&mut self, path: &str) {
        let names: Vec<_> = path.split('.').skip_while(|name| matches!(*name, "globalThis" | "global")).collect();
        if let Some(name) = names.first().and_then(|first| first.strip_prefix(node::SCHEME)) {
            let (module, rest) = (self.module(name), names[1..].strip_prefix(&["default"]));
            module.has_default |= rest.is_some();
            match rest.unwrap_or(&names[1..]).first() {
                Some(name) => _ = module.names.insert((*name).into()),
                None => module.is_whole = true,
            }
            return;
        }
        let reaches = |global: &str| names.first().is_none_or(|first| *first == global);
        for (file, name) in GLOBALS
            .iter()
            .flat_map(|(file, names)| names.iter().map(move |name| (file, name)))
            .filter(|it| reaches(it.1))
        {
            self.globals.insert((file, name));
        }
        for (_, file, own) in EXTENDED.iter().filter(|it| reaches(it.0)) {
            let (rest, wanted) = (names.get(1..).unwrap_or_default(), |own: &str| own.split('.').count());
            let is_own = |own: &str| {
                own.split('.').zip(rest).all(|(own, name)| own == *name || name.is_empty())
                    && (rest.len() >= wanted(own) || rest.last() == Some(&""))
            };
            if !own.split_whitespace().any(is_own) {
                self.statements.insert(format!(r#"import "./{file}";"#));
            }
        }
    }

    /// The text of the library's entry file.
    pub fn entry(&self, db: &dyn Db) -> String {
        let mut text = self.statements.iter().fold(String::new(), |text, statement| text + statement + "\n");
        let once =
            |name: &str| if self.is_shared { format!(r#"if ($Libraries.claim("{name}"))"#) } else { String::new() };
        for (file, name) in &self.globals {
            text +=
                &format!("import {{ {name} }} from './{file}'; {} $Library.global('{name}', {name});\n", once(name));
        }
        for (number, (name, module)) in self.modules.iter().enumerate().filter(|it| super::module(db, it.1.0).is_some())
        {
            let exports = crate::modules::builtin_exports(db, name);
            let has_own_default = exports.iter().any(|it| it == "default");
            let is_whole = module.is_whole || self.is_shared || (module.has_default && has_own_default);
            let names = exports.iter().filter(|it| is_whole || module.names.contains(it.as_str()));
            let (imports, fields): (String, String) =
                names.map(|it| (format!("{it} as m{number}_{it}, "), format!("{it}: m{number}_{it}, "))).unzip();
            let whole =
                if is_whole && has_own_default { format!("m{number}_default") } else { format!("{{ {fields} }}") };
            // Writing to a string cannot fail.
            let _ = writeln!(
                text,
                r#"import {{ {imports} }} from "./node/{name}.ts"; {} $Library.module("node:{name}", {{ {fields} }}, {whole});"#,
                once(&format!("node:{name}"))
            );
        }
        text
    }
}
