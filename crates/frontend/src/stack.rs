//! The stack that the front end runs on. It is only address space until a program is that deep.

use std::sync::LazyLock;

use rustix::process::{Resource, getrlimit};

/// The parser and the stages after it recurse on the depth of the source, which the lowering limits.
const FOR_DEEPEST_BODY: usize = 1 << 30;

/// A limit on the process's memory counts address space, and several threads and the program's heap must fit under it too.
static FOR_ONE_BODY: LazyLock<usize> = LazyLock::new(|| {
    let limits = [Resource::Data, Resource::As].into_iter().filter_map(|resource| getrlimit(resource).current);
    limits.fold(FOR_DEEPEST_BODY, |size, limit| size.min((limit / 32) as usize))
});

/// Gives work the stack that it may need. A query that can be one of a chain as long as the program calls this again.
pub(crate) fn deeply<T>(work: impl FnOnce() -> T) -> T {
    // The rest is for queries that wait for other queries, before a further stack is needed.
    stacker::maybe_grow(*FOR_ONE_BODY, *FOR_ONE_BODY / 16 * 17, work)
}
