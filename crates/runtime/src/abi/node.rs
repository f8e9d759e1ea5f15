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
