//! Which parts of the library a program can reach, and the file that sets those up.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use rustc_hash::FxHashSet;
use tsir::internal::abi::node;
use tsir::internal::{Opcode, Program, Text, may_read_any_method};

use super::missing;
use super::reach::{self, MAYBE_GLOBAL, SloppyThis};
use crate::db::Db;

/// The globals that the library defines, by the file that exports them.
pub(super) const GLOBALS: &[(&str, &[&str])] = &[
    ("buffer/buffer.ts", &["Buffer"]),
    ("locale/intl.ts", &["Intl"]),
    ("performance/entries.ts", &["PerformanceEntry", "PerformanceMark", "PerformanceMeasure"]),
    ("performance/observer.ts", &["PerformanceObserver", "PerformanceObserverEntryList"]),
    ("performance/performance.ts", &["Performance"]),
    ("web/abort.ts", &["AbortController", "AbortSignal"]),
    ("web/base64.ts", &["atob", "btoa"]),
    ("web/crypto.ts", &["Crypto", "crypto"]),
    ("web/encoding.ts", &["TextDecoder", "TextEncoder"]),
    ("web/events.ts", &["CustomEvent", "Event", "EventTarget"]),
    ("web/exception.ts", &["DOMException"]),
    ("web/navigator.ts", &["Navigator", "navigator"]),
    ("web/search_params.ts", &["URLSearchParams"]),
    ("web/url.ts", &["URL"]),
    ("web/url_pattern.ts", &["URLPattern"]),
];

/// The runtime's globals that a file adds to, each with the members that it has without that.
const EXTENDED: &[(&str, &str, &str)] = &[
    ("performance", "performance/performance.ts", "now timeOrigin"),
    (
        "process",
        "process/process.ts",
        "arch argv argv0 browser cwd env execArgv execPath exit exitCode getBuiltinModule hrtime memoryUsage nextTick pid \
         platform uptime version versions stdout.write stdout.isTTY stdout.columns stdout.rows stdout.fd stderr.write \
         stderr.isTTY stderr.columns stderr.rows stderr.fd",
    ),
];

/// What the members of `console` of these names need, as a statement.
const CONSOLE_MEMBERS: &[(&str, &str)] = &[
    ("Console", r#"import "./util/console.ts";"#),
    ("_stderr", r#"import "./process/process.ts";"#),
    ("_stdout", r#"import "./process/process.ts";"#),
];

/// The same for the methods of the language's own classes.
const METHODS: &[(&str, &str)] = &[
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

impl Needs {
    pub fn of<'a>(programs: impl Iterator<Item = &'a Program>) -> Self {
        let (mut needs, mut spelled, mut strings) = (Self::default(), FxHashSet::default(), FxHashSet::default());
        let (mut reads_any_method, mut passes_console, mut this) = (false, false, SloppyThis::Kept);
        for function in programs.flat_map(|program| program.functions.values()) {
            let paths = reach::paths_in(function);
            paths.iter().for_each(|path| needs.add_path(path));
            passes_console |= paths.contains("console");
            this = this.max(SloppyThis::by(&paths));
            reach::spelled_in(function, &mut spelled);
            reads_any_method |= may_read_any_method(function);
            for inst in function.insts() {
                strings.extend((inst.opcode == Opcode::String).then(|| inst.text(0).clone()));
                needs.is_shared |=
                    inst.opcode == Opcode::Intrinsic && inst.text(0).to_string().starts_with("Libraries.");
                // `write` is given an encoding.
                if inst.opcode == Opcode::Call
                    && inst.operands.len() > 3
                    && inst.text(0).to_string().starts_with("process.std")
                {
                    needs.statements.insert("$Bytes;".into());
                }
            }
        }
        if spelled.contains(&"getBuiltinModule".into()) {
            needs.add_modules_by_name(&strings);
        }
        let is_named = |name: &str, is_held: bool| spelled.contains(&name.into()) || (is_held && reads_any_method);
        let of_console = CONSOLE_MEMBERS.iter().filter(|it| is_named(it.0, passes_console));
        needs
            .statements
            .extend(METHODS.iter().filter(|it| is_named(it.0, true)).chain(of_console).map(|it| it.1.into()));
        let globals = GLOBALS.iter().flat_map(|it| it.1).chain(EXTENDED.iter().map(|it| &it.0));
        let through_this = |name: &&&str| this > SloppyThis::Kept && is_named(name, this == SloppyThis::Fetched);
        globals.filter(through_this).for_each(|name| needs.add_path(name));
        needs
    }

    /// The modules that `process.getBuiltinModule` may be asked for: any whose name the program spells.
    fn add_modules_by_name(&mut self, strings: &FxHashSet<Text>) {
        for name in strings.iter().filter_map(|text| node::module_named(&text.to_string())) {
            self.module(name).is_whole = true;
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
        let is_global =
            |name: &&str| matches!(*name, "globalThis" | "global") || (*name == MAYBE_GLOBAL && path != *name);
        let names: Vec<_> = path.split('.').skip_while(is_global).collect();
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
        for (global, file, own) in EXTENDED.iter().filter(|it| reaches(it.0)) {
            let (rest, wanted) = (names.get(1..).unwrap_or_default(), |own: &str| own.split('.').count());
            let is_own = |own: &str| {
                own.split('.').zip(rest).all(|(own, name)| own == *name || name.is_empty())
                    && (rest.len() >= wanted(own) || rest.last() == Some(&""))
            };
            if !own.split_whitespace().any(is_own) {
                self.statements.insert(format!(r#"import "./{file}"; {}"#, refusals(global, global, |_| true)));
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
            text += &refusals(name, name, |_| true);
        }
        for (number, (name, module)) in self.modules.iter().enumerate().filter(|it| super::module(db, it.1.0).is_some())
        {
            let exports = crate::modules::builtin_exports(db, name);
            let has_own_default = exports.iter().any(|it| it == "default");
            let is_whole = module.is_whole || self.is_shared || (module.has_default && has_own_default);
            let names = exports.iter().filter(|it| is_whole || module.names.contains(it.as_str()));
            let (imports, fields): (String, String) =
                names.map(|it| (format!("{it} as m{number}_{it}, "), format!("{it}: m{number}_{it}, "))).unzip();
            let own_default = (is_whole && has_own_default).then(|| format!("m{number}_default"));
            let refused = |object: &str| refusals(name, object, |it| is_whole || module.names.contains(it));
            // Writing to a string cannot fail.
            let _ = writeln!(
                text,
                r#"import {{ {imports} }} from "./node/{name}.ts";
                {} {{ const named = {{ {fields} }}; {} const whole = {}; {} $Library.module("node:{name}", named, whole); }}"#,
                once(&format!("node:{name}")),
                refused("named"),
                own_default.as_deref().unwrap_or("{ ...named }"),
                own_default.as_deref().map(refused).unwrap_or_default(),
            );
        }
        text
    }
}

/// The statement that gives an object those of a module's or a global's missing members that are wanted. Each throws when
/// it is used.
fn refusals(owner: &str, object: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let (functions, others): (Vec<_>, Vec<_>) =
        missing::members(owner).filter(|it| is_wanted(it.0)).partition(|it| it.1);
    let names = |members: Vec<(&str, bool)>| Vec::from_iter(members.into_iter().map(|it| it.0)).join(" ");
    match [names(functions), names(others)] {
        [functions, others] if functions.is_empty() && others.is_empty() => String::new(),
        [functions, others] => format!(r#"$Library.refuse({object}, "{owner}", "{functions}", "{others}");"#),
    }
}
