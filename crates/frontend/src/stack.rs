//! The stack that the front end runs on. It is only address space until a program is that deep.

/// The parser and the stages after it recurse on the depth of the source, which the lowering limits.
const FOR_ONE_BODY: usize = 1 << 30;
/// What is left for queries that wait for other queries, before a further stack is needed.
const SLACK: usize = 64 << 20;

/// Gives work the stack that it may need. A query that can be one of a chain as long as the program calls this again.
pub(crate) fn deeply<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(FOR_ONE_BODY, FOR_ONE_BODY + SLACK, work)
}
