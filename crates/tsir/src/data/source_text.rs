//! The source of functions, which their `toString` gives.

use std::ops::Range;
use std::sync::Arc;

use super::Symbol;

/// A text, and the functions that are written in it. They may be inside one another.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct SourceText {
    /// The text.
    pub text: Arc<str>,
    /// The functions.
    pub excerpts: Vec<Excerpt>,
}

/// Where one function is in a [`SourceText`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Excerpt {
    /// The function, or the constructor of a class.
    pub function: Symbol,
    /// Its bytes.
    pub range: Range<usize>,
}

impl SourceText {
    /// Only some of the functions, and only the text that is theirs. It is `None` if that leaves none.
    pub fn narrowed(&self, keeps: impl Fn(&Symbol) -> bool) -> Option<Self> {
        let mut excerpts: Vec<_> = self.excerpts.iter().filter(|it| keeps(&it.function)).cloned().collect();
        excerpts.sort_by_key(|it| it.range.start);
        // How far into the old text the new one has got, and how many bytes before there it has left out.
        let (mut text, mut copied, mut skipped) = (String::new(), 0, 0);
        for Excerpt { range, .. } in &mut excerpts {
            skipped += range.start.saturating_sub(copied);
            text += self.text.get(copied.max(range.start)..range.end).unwrap_or_default();
            copied = copied.max(range.end);
            *range = range.start - skipped..range.end - skipped;
        }
        (!excerpts.is_empty()).then(|| Self { text: text.into(), excerpts })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrowing_keeps_each_function_and_nothing_between_them() {
        let excerpt = |name: &str, range| Excerpt { function: name.into(), range };
        let excerpts =
            vec![excerpt("last", 14..17), excerpt("outer", 2..9), excerpt("inner", 4..7), excerpt("no", 10..13)];
        let all = SourceText { text: "--[ (a) ] {b} <c>--".into(), excerpts };
        let narrow = all.narrowed(|function| function.as_str() != "no").unwrap();
        assert_eq!(&*narrow.text, "[ (a) ]<c>");
        let texts = narrow.excerpts.iter().map(|it| &narrow.text[it.range.clone()]);
        assert_eq!(Vec::from_iter(texts), ["[ (a) ]", "(a)", "<c>"]);
        assert_eq!(all.narrowed(|_| false), None);
    }
}
