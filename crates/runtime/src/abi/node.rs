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
    MODULES.split_whitespace()
}

/// The name, without the scheme, of the module that a specifier stands for.
pub fn module_named(specifier: &str) -> Option<&'static str> {
    let found = modules().find(|&name| name == specifier || specifier.strip_prefix(SCHEME) == Some(name))?;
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
