//! The names of Node's modules, whether they are supported or not.

/// What the path of an intrinsic starts with if it is a module's.
pub const SCHEME: &str = "node:";

const MODULES: &str = "assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram \
    diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector inspector/promises \
    module net os path path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl \
    stream stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty \
    url util util/types v8 vm wasi worker_threads zlib node:ffi node:sea node:sqlite node:test node:test/reporters";

/// Each by its shortest specifier.
pub fn modules() -> impl Iterator<Item = &'static str> {
    // The compiler looks here for each string of a program, so the list is split only once.
    static NAMES: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| MODULES.split(' ').collect());
    NAMES.iter().copied()
}

/// The name, without the scheme, of the module that a specifier stands for.
pub fn module_named(specifier: &str) -> Option<&'static str> {
    let bare = specifier.strip_prefix(SCHEME);
    let found = modules().find(|&name| name == specifier || bare == Some(name))?;
    Some(found.strip_prefix(SCHEME).unwrap_or(found))
}

/// What the compiler adds to the specifier and the path of a file that is imported as text, to make it a module's.
pub const TEXT_ENDING: &str = ".<text>.mts";
/// The same for a file that is imported as bytes.
pub const BYTES_ENDING: &str = ".<bytes>.mts";

/// The ending for the `type` in an import's attributes, if that has one.
pub fn ending_for(kind: &str) -> Option<&'static str> {
    match kind {
        "text" => Some(TEXT_ENDING),
        "bytes" => Some(BYTES_ENDING),
        _ => None,
    }
}

/// The variable by which an executable tells a child that it has been started in Node's place. It holds the executable's
/// path. Without it, a first argument is never taken for a module.
pub const RELAUNCH_VARIABLE: &str = "TSIR_STARTED_AS_NODE";

/// A specifier without its query and fragment, and those.
pub fn split_query(specifier: &str) -> (&str, &str) {
    specifier.split_at(specifier.find(['?', '#']).unwrap_or(specifier.len()))
}

/// Ends the query at the start of the name of a module's further *instance*, which importing it with a query makes. The name
/// still ends as the file's does, so it is read in the same language.
const AFTER_QUERY: char = '|';
/// A name has no slash, and a URL has no space.
const SLASH_IN_QUERY: &str = " ";

/// The path by which the instance of a file for a query is known.
pub fn instance_path(file: &str, query: &str) -> String {
    let (folder, name) = file.split_at(file.rfind('/').map_or(0, |slash| slash + 1));
    format!(
        "{folder}{}{AFTER_QUERY}{name}",
        query.replace(SLASH_IN_QUERY, "%20").replace('/', SLASH_IN_QUERY).replace(AFTER_QUERY, "%7C")
    )
}

/// The path of a module's file, and its query if it is such an instance.
pub fn split_instance(path: &str) -> (String, String) {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (query, name) = name.split_once(AFTER_QUERY).filter(|_| name.starts_with(['?', '#'])).unwrap_or(("", name));
    (format!("{folder}{name}"), query.replace(SLASH_IN_QUERY, "/"))
}
