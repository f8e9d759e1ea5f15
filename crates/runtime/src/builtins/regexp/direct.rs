//! Fast paths for the methods in `protocol`, for a regular expression that the program has not changed in any way that
//! they could notice. They run the engine directly, and make no result objects.

use std::ops::Range;

use super::{MatchState, RegExp};
use crate::builtins::prelude::*;
use crate::builtins::string::Replacer;

impl RegExp {
    /// Calls `visit` with each match of a global search, while that match is the latest.
    #[inline]
    fn for_each_match(
        &self,
        cx: &mut Context,
        object: Object,
        string: Str,
        mut visit: impl FnMut(&mut Context, Range<usize>) -> Completion<()>,
    ) -> Completion<()> {
        if object.slot(0) != 0.into() {
            object.set(cx, cx.names.last_index, 0)?;
        }
        let mut from = 0;
        while let Some(whole) = self.find(cx, string, from, self.has('y'))? {
            from = if whole.is_empty() { self.letters.get().past(cx, string, whole.end) } else { whole.end };
            visit(cx, whole)?;
        }
        Ok(())
    }

    /// `match`, with the flag `g`.
    pub(super) fn all_matches(&self, cx: &mut Context, object: Object, string: Str) -> Completion {
        let mut texts = None;
        self.for_each_match(cx, object, string, |cx, whole| {
            let text = string.slice(cx, whole.start, whole.end);
            texts.get_or_insert_with(|| Array::new(cx)).push(cx, text.into());
            cx.poll()
        })?;
        Ok(texts.map_or(Value::NULL, Value::from))
    }

    /// It calls a replacer function as each match is found, where the specification finds them all first. Only
    /// `RegExp.$1` can show the difference, and Node does the same.
    pub(super) fn replace(&self, cx: &mut Context, object: Object, string: Str, replacement: Value) -> Completion {
        // With a copy, the matches are the same even if the function calls `compile`.
        let regexp = self.clone();
        let mut replacer = None;
        let mut replace = |cx: &mut Context, whole: Range<usize>| {
            let count = MatchState::of(cx).latest.len();
            let named = regexp.latest_named(cx, string);
            let groups = |cx: &Context, group: usize| Some((string, MatchState::of(cx).latest[group].clone()?));
            let replacer = replacer.get_or_insert_with(|| Replacer::new(string, replacement));
            replacer.replace(cx, whole.start, count, &groups, named)
        };
        if regexp.has('g') {
            regexp.for_each_match(cx, object, string, replace)?;
        } else if let Some(whole) = regexp.advance(cx, object, string)? {
            replace(cx, whole)?;
        }
        replacer.map_or(Ok(string.into()), |replacer| replacer.finish(cx))
    }

    pub(super) fn search(&self, cx: &mut Context, string: Str) -> Completion {
        Ok(self.find(cx, string, 0, self.has('y'))?.map_or((-1).into(), |whole| whole.start.into()))
    }

    /// `split`, of a string that is not empty.
    pub(super) fn split(&self, cx: &mut Context, string: Str, limit: usize) -> Completion {
        let parts = Array::new(cx);
        let add = |cx: &mut Context, part: Option<Range<usize>>| {
            let part = part.map_or(Value::UNDEFINED, |part| string.slice(cx, part.start, part.end).into());
            parts.push(cx, part);
        };
        let mut start = 0;
        let mut from = 0;
        while parts.len() < limit
            && from < string.len()
            && let Some(whole) = self.find(cx, string, from, false)?.filter(|whole| whole.start < string.len())
        {
            if whole.end == start {
                from = self.letters.get().past(cx, string, from);
                continue;
            }
            add(cx, Some(start..whole.start));
            for group in 1..MatchState::of(cx).latest.len() {
                let capture = MatchState::of(cx).latest[group].clone();
                add(cx, capture);
            }
            start = whole.end;
            from = whole.end;
        }
        add(cx, Some(start..string.len()));
        parts.truncate(cx, limit);
        Ok(parts.into())
    }
}
