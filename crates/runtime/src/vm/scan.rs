//! Linear search that the compiler can turn into vector instructions.

/// The position of the first item that passes a test, which must be cheap and have no effects.
///
/// A loop that may stop after any item is not vectorised. So this tests whole blocks, and then looks into the first
/// block that has such an item.
#[inline]
pub fn position<T>(items: &[T], passes: impl Fn(&T) -> bool) -> Option<usize> {
    const BLOCK: usize = 16;
    let has_none = |block: &&[T; BLOCK]| !block.iter().fold(false, |any, item| any | passes(item));
    let skipped = BLOCK * items.as_chunks().0.iter().take_while(has_none).count();
    items[skipped..].iter().position(passes).map(|at| skipped + at)
}
