//! The limits on the size and depth of source code.

use crate::diagnostic::Problem;
use crate::source::Span;

/// The size of the largest source file, in bytes.
const LARGEST_SOURCE: usize = 64 << 20;
/// How deep a tree the front end walks. [`crate::stack`] gives it the stack for that.
pub(super) const DEEPEST_TREE: u32 = 20_000;
/// How deeply functions may nest. A function's symbol includes the names of all those around it, so symbols take
/// quadratic space.
pub(super) const DEEPEST_FUNCTION: u32 = 1000;

pub(super) fn byte_at(start: u32) -> Span {
    Span { start, end: start + 1 }
}

pub(super) fn too_deep(offset: u32, limit: u32, things: &str) -> Problem<Span> {
    Problem::unsupported(byte_at(offset), &format!("this is nested too deeply: nesting more than {limit} {things}"))
}

pub(super) fn too_large(text: &str) -> Option<Problem<Span>> {
    let what = format!("this file is too large: source code of more than {} MiB", LARGEST_SOURCE >> 20);
    (text.len() > LARGEST_SOURCE).then(|| Problem::unsupported(byte_at(0), &what))
}
