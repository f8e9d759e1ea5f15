//! The attributes of the globals, whether they are the runtime's or self-hosted.

use crate::vm::object::Flags;

/// The attributes of a global. Those of the web's that are not classes are enumerable, unlike the language's own.
pub fn flags_of_global(name: &str) -> Flags {
    const ENUMERABLE: &str = "atob btoa clearImmediate clearInterval clearTimeout crypto fetch navigator performance \
        queueMicrotask setImmediate setInterval setTimeout structuredClone";
    if ENUMERABLE.split(' ').any(|it| it == name) { Flags::DATA } else { Flags::HIDDEN }
}
