//! Which parts of the platform a program can reach, and the file that sets those up.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use tsir::internal::abi::{node, text};
use tsir::internal::{Builtins, MAYBE_GLOBAL, ThisUse};

use super::missing;
use crate::db::{Db, Product};

/// Names of globals, by the file that exports them.
type Globals = &'static [(&'static str, &'static [&'static str])];

/// The globals that the platform defines.
const GLOBALS: Globals = &[
    ("buffer/buffer.ts", &["Buffer"]),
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

/// The same for those with so much code behind them, such as all of HTTP and TLS, that having hold of the global object
/// is not enough: a program must also spell the name. One that only computes it finds a stand-in, which refuses to work.
const LARGE_GLOBALS: Globals = &[
    ("blob/globals.ts", &["Blob", "File"]),
    ("fetch/fetch.ts", &["fetch"]),
    ("fetch/form_data.ts", &["FormData"]),
    ("fetch/headers.ts", &["Headers"]),
    ("fetch/request.ts", &["Request"]),
    ("fetch/response.ts", &["Response"]),
    ("locale/intl.ts", &["Intl"]),
    ("messaging/broadcast.ts", &["BroadcastChannel"]),
    ("messaging/port.ts", &["MessageChannel", "MessagePort"]),
    ("subtle/subtle.ts", &["CryptoKey", "SubtleCrypto"]),
    ("temporal/temporal.ts", &["Temporal"]),
    ("wasm/namespace.ts", &["WebAssembly"]),
    ("web/messages.ts", &["CloseEvent", "ErrorEvent", "MessageEvent"]),
    ("websocket/websocket.ts", &["WebSocket"]),
    ("webstreams/byte_controller.ts", &["ReadableByteStreamController", "ReadableStreamBYOBRequest"]),
    ("webstreams/compression.ts", &["CompressionStream", "DecompressionStream"]),
    ("webstreams/default_controller.ts", &["ReadableStreamDefaultController"]),
    ("webstreams/readable.ts", &["ReadableStream"]),
    ("webstreams/readers.ts", &["ReadableStreamBYOBReader", "ReadableStreamDefaultReader"]),
    ("webstreams/strategies.ts", &["ByteLengthQueuingStrategy", "CountQueuingStrategy"]),
    ("webstreams/text.ts", &["TextDecoderStream", "TextEncoderStream"]),
    ("webstreams/transform.ts", &["TransformStream", "TransformStreamDefaultController"]),
    ("webstreams/writable.ts", &["WritableStream", "WritableStreamDefaultController", "WritableStreamDefaultWriter"]),
];

/// Members of globals and of Node's modules that need a large file, which their owner does not import. It is brought in for a
/// program that uses the owner and spells one of the members.
const LARGE_MEMBERS: &[(&str, &str, &str)] = &[
    ("Intl", "Collator", "locale/collator.ts"),
    ("Intl", "DateTimeFormat", "locale/date_time_format.ts"),
    ("Intl", "DisplayNames", "locale/display_names.ts"),
    ("Intl", "DurationFormat", "locale/duration_format.ts"),
    ("Intl", "ListFormat", "locale/list_format.ts"),
    ("Intl", "Locale supportedValuesOf", "locale/locale.ts"),
    ("Intl", "NumberFormat", "locale/number_format.ts"),
    ("Intl", "PluralRules", "locale/plural_rules.ts"),
    ("Intl", "RelativeTimeFormat", "locale/relative_time_format.ts"),
    ("Intl", "Segmenter", "locale/segmenter.ts"),
    ("buffer", "Blob File", "webstreams/readable.ts"),
    ("crypto", "subtle toCryptoKey", "subtle/subtle.ts"),
    ("fs", "openAsBlob openAsBlobSync readableWebStream", "blob/globals.ts"),
    ("fs/promises", "readableWebStream", "webstreams/readable.ts"),
    ("http", "CloseEvent MessageEvent WebSocket", "websocket/websocket.ts"),
    ("stream", "fromWeb", "stream/from_web.ts"),
    ("stream", "toWeb", "stream/to_web.ts"),
    ("stream/consumers", "blob", "webstreams/readable.ts"),
    ("worker_threads", "Worker", WORKERS),
];

const WORKERS: &str = "workers/worker.ts";

/// Whether some code may start a worker.
pub fn starts_workers(builtins: &Builtins) -> bool {
    builtins.spells("Worker") && Needs::of(builtins).statements.contains(&import_of(WORKERS))
}

fn import_of(file: &str) -> String {
    format!(r#"import "./{file}";"#)
}

/// The globals of a table, each as its file and its name.
fn listed(table: Globals) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.iter().flat_map(|(file, names)| names.iter().map(move |name| (*file, *name)))
}

/// Every global that the platform defines, as its file and its name.
pub(super) fn globals() -> impl Iterator<Item = (&'static str, &'static str)> {
    listed(GLOBALS).chain(listed(LARGE_GLOBALS))
}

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

/// The members of `console` that need more than the runtime has, each with the statement that brings that in. A statement
/// such as `$Bytes;` only names a part of the runtime, which has that part linked.
const CONSOLE_MEMBERS: &[(&str, &str)] = &[
    ("Console", r#"import "./util/console.ts";"#),
    ("_stderr", r#"import "./process/process.ts";"#),
    ("_stdout", r#"import "./process/process.ts";"#),
];

/// The same for the methods of the language's own classes.
const METHODS: &[(&str, &str)] = &[
    ("fromAsync", r#"import "./language/from_async.ts";"#),
    ("localeCompare", r#"import "./locale/comparison.ts";"#),
    ("normalize", "$Normalization;"),
    ("toLocaleDateString", r#"import "./locale/dates/formatter.ts";"#),
    ("toLocaleLowerCase", r#"import "./locale/case.ts";"#),
    ("toLocaleString", r#"import "./locale/dates/formatter.ts"; import "./locale/numbers/formatter.ts";"#),
    ("toLocaleTimeString", r#"import "./locale/dates/formatter.ts";"#),
    ("toLocaleUpperCase", r#"import "./locale/case.ts";"#),
    ("toTemporalInstant", r#"import "./temporal/temporal.ts";"#),
];

/// How much of one of Node's modules is needed.
#[derive(Default)]
struct Module {
    names: BTreeSet<String>,
    /// Whether the default export is used, if only to read those names from.
    has_default: bool,
    is_whole: bool,
}

/// What the entry file of the platform must set up for a program.
#[derive(Default)]
pub(super) struct Needs {
    /// Statements for that file to run first.
    statements: BTreeSet<String>,
    /// The globals to define, each as its file and its name.
    globals: BTreeSet<(&'static str, &'static str)>,
    modules: BTreeMap<String, Module>,
    /// Whether the program is a shared library or uses one. Whichever of those starts first sets a module up, for all.
    is_shared: bool,
    /// Whether text that is compiled later may need more. It is told what has been set up, and each module is whole.
    pub is_open: bool,
}

impl Needs {
    pub fn of(builtins: &Builtins) -> Self {
        let is_shared = builtins.paths.iter().any(|path| path.starts_with("Libraries."));
        let mut needs = Self { is_shared, ..Self::default() };
        builtins.paths.iter().for_each(|path| needs.add_path(path, builtins));
        // The second argument of `process.stdout.write` may be an encoding, for which the runtime needs its `Bytes`.
        if builtins.called_with_several.iter().any(|path| path.replace(".default.", ".").contains("process.std")) {
            needs.statements.insert("$Bytes;".into());
        }
        // `process.getBuiltinModule` may be asked for any module whose name the program has as a string.
        if builtins.spells("getBuiltinModule") {
            builtins.module_names.iter().for_each(|name| needs.module(name).is_whole = true);
        }

        // A member may be read if the program spells its name, or has hold of its owner and reads by computed keys.
        let may_read = |name: &str, holds_owner| builtins.spells(name) || (holds_owner && builtins.reads_any_method);
        let holds_console = builtins.paths.contains("console");
        // No code reaches all of `Temporal` by chance.
        let methods = METHODS.iter().filter(|(name, _)| may_read(name, *name != "toTemporalInstant"));
        let of_console = CONSOLE_MEMBERS.iter().filter(|(name, _)| may_read(name, holds_console));
        needs.statements.extend(methods.chain(of_console).map(|&(_, statement)| statement.into()));
        // The `this` of sloppy code may be the global object, and once it is passed on it may be read from anywhere.
        if builtins.this > ThisUse::Kept {
            let globals = GLOBALS.iter().flat_map(|it| it.1).chain(EXTENDED.iter().map(|it| &it.0));
            let read = globals.filter(|name| may_read(name, builtins.this == ThisUse::Fetched));
            let spelt = listed(LARGE_GLOBALS).map(|it| it.1).filter(|name| builtins.spells(name));
            read.copied().chain(spelt).for_each(|name| needs.add_path(name, builtins));
        }
        needs.add_large_members(builtins);
        if needs.statements.contains(&import_of(WORKERS)) {
            needs.statements.insert(r#"import { arrive } from "./workers/inside.ts"; arrive();"#.into());
        }
        needs
    }

    fn add_large_members(&mut self, builtins: &Builtins) {
        for (owner, members, file) in LARGE_MEMBERS {
            let module = self.modules.get(*owner);
            let is_used = module.is_some() || self.globals.iter().any(|global| global.1 == *owner);
            let is_named = |name| builtins.spells(name) || module.is_some_and(|module| module.names.contains(name));
            if is_used && members.split(' ').any(is_named) {
                self.statements.insert(import_of(file));
            }
        }
    }

    pub fn product(&self) -> Product {
        match self {
            Self { is_shared: true, .. } => Product::SharedBuiltins,
            Self { is_open: true, .. } => Product::OpenBuiltins,
            _ => Product::Program,
        }
    }

    /// Drops what an earlier entry file has said that it has set up.
    pub fn leave_out(&mut self, present: &BTreeSet<String>) {
        self.statements.retain(|statement| !present.contains(statement));
        self.globals.retain(|(_, name)| !present.contains(*name));
        self.modules.retain(|name, _| !present.contains(&format!("{}{name}", node::SCHEME)));
    }

    /// The statements that say so.
    fn offers(&self) -> String {
        let modules = self.modules.keys().map(|name| format!("{}{name}", node::SCHEME));
        let pieces = self.statements.iter().cloned().chain(self.globals.iter().map(|it| it.1.into())).chain(modules);
        pieces.map(|piece| format!("${}.offer({}, true);\n", text::PART, serde_json::Value::from(piece))).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.statements.is_empty() && self.globals.is_empty() && self.modules.is_empty()
    }

    fn module(&mut self, name: &str) -> &mut Module {
        self.modules.entry(name.into()).or_default()
    }

    /// Adds all that can be reached from one of [`Builtins::paths`].
    fn add_path(&mut self, path: &str, builtins: &Builtins) {
        let is_global =
            |name: &&str| matches!(*name, "globalThis" | "global") || (*name == MAYBE_GLOBAL && path != *name);
        let names: Vec<_> = path.split('.').skip_while(is_global).collect();
        if let Some(name) = names.first().and_then(|first| first.strip_prefix(node::SCHEME)) {
            let module = self.module(name);
            let rest = names[1..].strip_prefix(&["default"]);
            module.has_default |= rest.is_some();
            match rest.unwrap_or(&names[1..]).first() {
                Some(name) => _ = module.names.insert((*name).into()),
                None => module.is_whole = true,
            }
            return;
        }
        let reaches = |global: &str| names.first().is_none_or(|first| *first == global);
        self.globals.extend(listed(GLOBALS).filter(|it| reaches(it.1)));
        let is_named = |global: &str| !names.is_empty() || builtins.spells(global);
        self.globals.extend(listed(LARGE_GLOBALS).filter(|it| reaches(it.1) && is_named(it.1)));
        if names.is_empty() {
            let all = Vec::from_iter(listed(LARGE_GLOBALS).map(|it| it.1)).join(" ");
            self.statements.insert(format!(r#"import {{ standIn }} from "./internal/linked.ts"; standIn("{all}");"#));
        }
        for (global, file, own) in EXTENDED.iter().filter(|it| reaches(it.0)) {
            let rest = names.get(1..).unwrap_or_default();
            let wanted = |own: &str| own.split('.').count();
            // Whether the path stays within one of the members that the runtime has by itself.
            let is_own = |own: &str| {
                own.split('.').zip(rest).all(|(own, name)| own == *name || name.is_empty())
                    && (rest.len() >= wanted(own) || rest.last() == Some(&""))
            };
            if !own.split_whitespace().any(is_own) {
                self.statements.insert(format!(r#"import "./{file}"; {}"#, refusals(global, global, |_| true)));
            }
        }
    }

    /// The text of the platform's entry file.
    pub fn entry(&self, db: &dyn Db) -> String {
        let mut text = self.statements.iter().fold(String::new(), |text, statement| text + statement + "\n");
        let once =
            |name: &str| if self.is_shared { format!(r#"if ($Libraries.claim("{name}"))"#) } else { String::new() };
        for (file, name) in &self.globals {
            text +=
                &format!("import {{ {name} }} from './{file}'; {} $Platform.global('{name}', {name});\n", once(name));
            text += &refusals(name, name, |_| true);
        }
        for (number, (name, module)) in self.modules.iter().enumerate().filter(|it| super::module(db, it.1.0).is_some())
        {
            let exports = crate::modules::builtin_exports(db, name);
            let has_own_default = exports.iter().any(|it| it == "default");
            let is_whole = module.is_whole || self.is_shared || self.is_open || (module.has_default && has_own_default);
            let names = exports.iter().filter(|it| is_whole || module.names.contains(it.as_str()));
            let (imports, fields): (String, String) =
                names.map(|it| (format!("{it} as m{number}_{it}, "), format!("{it}: m{number}_{it}, "))).unzip();
            let own_default = (is_whole && has_own_default).then(|| format!("m{number}_default"));
            let refused = |object: &str| refusals(name, object, |it| is_whole || module.names.contains(it));
            // Writing to a string cannot fail.
            let _ = writeln!(
                text,
                r#"import {{ {imports} }} from "./node/{name}.ts";
                {} {{ const named = {{ {fields} }}; {} const whole = {}; {} $Platform.module("node:{name}", named, whole); }}"#,
                once(&format!("node:{name}")),
                refused("named"),
                own_default.as_deref().unwrap_or("{ ...named }"),
                own_default.as_deref().map(refused).unwrap_or_default(),
            );
        }
        if self.is_open { text + &self.offers() } else { text }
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
        [functions, others] => format!(r#"$Platform.refuse({object}, "{owner}", "{functions}", "{others}");"#),
    }
}
