//! The methods through which strings use a regular expression, all built on its `exec`.

use super::{RegExp, this_object};
use crate::builtins::iterator::{Cursor, Part};
use crate::builtins::prelude::*;
use crate::builtins::string::substitute;
use crate::vm::record::Record;

/// An object that is being matched against a string.
#[derive(Clone, Copy)]
struct Matcher {
    object: Object,
    string: Str,
    /// Whether to step by code points.
    unicode: bool,
}

impl Matcher {
    fn new(cx: &mut Context, call: &Call) -> Completion<Self> {
        Ok(Self { object: this_object(cx, call)?, string: call.argument(0).to_str(cx)?, unicode: false })
    }

    fn read_flags(&mut self, cx: &mut Context) -> Completion<String> {
        let known = RegExp::of_untouched(cx, self.object).map(|regexp| regexp.flags().into());
        let flags = known.map_or_else(|| self.object.get(cx, "flags"), Ok)?.to_text(cx)?;
        self.unicode = flags.contains(['u', 'v']);
        Ok(flags)
    }

    /// A matcher for a new object of the receiver's species, with flags that `change` makes of the receiver's.
    fn copy(cx: &mut Context, call: &Call, change: fn(String) -> String) -> Completion<(Self, String)> {
        let mut matcher = Self::new(cx, call)?;
        let class = cx.species(matcher.object, Builtin::RegExp)?;
        let flags = change(matcher.read_flags(cx)?);
        let arguments = [call.this, cx.string(&flags)];
        Ok((Self { object: cx.construct(class, class, &arguments)?.to_object(cx)?, ..matcher }, flags))
    }

    /// [RegExpExec](https://tc39.es/ecma262/#sec-regexpexec).
    fn exec(self, cx: &mut Context) -> Completion<Option<Object>> {
        if let Some(regexp) = RegExp::of_untouched(cx, self.object) {
            return regexp.exec(cx, self.object, self.string).map(Value::as_object);
        }
        let exec = self.object.get(cx, "exec")?;
        let result = match self.object.payload::<RegExp>() {
            Some(regexp) if !exec.is_callable() => regexp.exec(cx, self.object, self.string)?,
            _ => cx.call(exec, self.object.into(), &[self.string.into()])?,
        };
        if !result.is_object() && result != Value::NULL {
            return Err(cx.type_error_about("{} is not an object or null", result));
        }
        Ok(result.as_object())
    }

    fn past(self, cx: &mut Context, index: usize) -> usize {
        index + if self.unicode && index < self.string.len() { self.string.units(cx).code_point(index).1 } else { 1 }
    }

    fn last_index(self, cx: &mut Context) -> Completion<usize> {
        Ok(self.object.get(cx, cx.names.last_index)?.to_length(cx)? as usize)
    }

    fn move_to(self, cx: &mut Context, index: impl Into<Value>) -> Completion<()> {
        self.object.set(cx, cx.names.last_index, index)
    }

    /// The next match of a global search and its text, after which the search has moved on even if that is empty.
    fn next(self, cx: &mut Context) -> Completion<Option<(Object, Str)>> {
        let Some(result) = self.exec(cx)? else { return Ok(None) };
        let matched = result.get(cx, 0)?.to_str(cx)?;
        if matched.is_empty() {
            let next = self.last_index(cx).map(|index| self.past(cx, index))?;
            self.move_to(cx, next)?;
        }
        Ok(Some((result, matched)))
    }

    fn all(self, cx: &mut Context, keep: fn((Object, Str)) -> Value) -> Completion<Array> {
        let kept = Array::new(cx);
        self.move_to(cx, 0)?;
        while let Some(found) = self.next(cx)? {
            kept.push(cx, keep(found));
        }
        Ok(kept)
    }
}

pub fn test(cx: &mut Context, call: &Call) -> Completion {
    let matcher = Matcher::new(cx, call)?;
    Ok(match RegExp::of_untouched(cx, matcher.object) {
        Some(regexp) => regexp.advance(cx, matcher.object, matcher.string)?.is_some().into(),
        None => matcher.exec(cx)?.is_some().into(),
    })
}

pub fn r#match(cx: &mut Context, call: &Call) -> Completion {
    let mut matcher = Matcher::new(cx, call)?;
    let result = match matcher.read_flags(cx)?.contains('g') {
        true => Some(matcher.all(cx, |(_, matched)| matched.into())?).filter(|all| !all.is_empty()).map(Array::object),
        false => matcher.exec(cx)?,
    };
    Ok(result.map_or(Value::NULL, Value::from))
}

pub fn match_all(cx: &mut Context, call: &Call) -> Completion {
    let (matcher, flags) = Matcher::copy(cx, call, |flags| flags)?;
    let start = cx.get(call.this, cx.names.last_index)?.to_length(cx)?;
    matcher.move_to(cx, start)?;
    let state = Record::of(
        cx,
        &[matcher.object.into(), matcher.string.into(), matcher.unicode.into(), flags.contains('g').into()],
    );
    Cursor::create(cx, Builtin::RegExpStringIterator, state.into(), Part::Values, |cx, cursor| {
        let state = cursor.source.as_record().ok_or(Thrown)?;
        let matcher = Matcher {
            object: state.get(0).to_object(cx)?,
            string: state.get(1).to_str(cx)?,
            unicode: state.get(2).is_truthy(),
        };
        let result = match (state.get(3).is_truthy(), cursor.position.replace(1)) {
            (true, _) => matcher.next(cx)?.map(|(result, _)| result),
            (false, 0) => matcher.exec(cx)?,
            (false, _) => None,
        };
        Ok(result.map(Value::from))
    })
}

pub fn replace(cx: &mut Context, call: &Call) -> Completion {
    let mut matcher = Matcher::new(cx, call)?;
    let replacement = call.argument(1);
    let replacement = if replacement.is_callable() { replacement } else { replacement.to_str(cx)?.into() };
    if let Some(regexp) = RegExp::of_untouched(cx, matcher.object) {
        matcher.unicode = regexp.has('u') || regexp.has('v');
        // With a copy, the matches are the same even if the replacing function calls `compile`.
        return replace_directly(cx, matcher, &regexp.clone(), replacement);
    }
    let results = match matcher.read_flags(cx)?.contains('g') {
        true => matcher.all(cx, |(result, _)| result.into())?,
        false => matcher.exec(cx).map(|result| Array::of(cx, result.map(Value::from).as_slice()))?,
    };
    let units = matcher.string.units(cx);
    let mut text = StringBuilder::default();
    let mut copied = 0;
    for result in results.iter().filter_map(Value::as_object) {
        let count = result.length(cx)?;
        let matched = result.get(cx, 0)?.to_str(cx)?;
        let at = units.len().min(result.get(cx, "index")?.to_number(cx)? as usize);
        let captures = Array::of(cx, &[matched.into()]);
        for index in 1..count {
            let capture = result
                .get(cx, index)?
                .defined()
                .map_or(Ok(Value::UNDEFINED), |text| text.to_str(cx).map(Value::from))?;
            captures.push(cx, capture);
        }
        let groups = result.get(cx, "groups")?;
        let before = text.len();
        text.push_units(units.slice(copied.min(at)..at));
        substitute(cx, &mut text, replacement, matcher.string, at, captures, groups)?;
        if at < copied { text.truncate(before) } else { copied = units.len().min(at + matched.len()) }
    }
    text.push_units(units.slice(copied..units.len()));
    text.finish(cx)
}

/// A fast path for `replace` that makes no result objects. It calls a replacer function as each match is found, where
/// the specification finds them all first. Only `RegExp.$1` can show the difference, and Node does the same.
fn replace_directly(cx: &mut Context, matcher: Matcher, regexp: &RegExp, replacement: Value) -> Completion {
    let Matcher { object, string, .. } = matcher;
    let is_global = regexp.has('g');
    let is_sticky = regexp.has('y');
    if is_global {
        matcher.move_to(cx, 0)?;
    }
    let mut found =
        if is_global { regexp.find(cx, string, 0, is_sticky)? } else { regexp.advance(cx, object, string)? };
    if found.is_none() {
        return Ok(string.into());
    }
    let units = string.units(cx);
    let mut text = StringBuilder::with_capacity(string.len());
    let mut copied = 0;
    let literal = replacement.as_string().filter(|template| template.units(cx).find(Units::Latin1(b"$"), 0).is_none());
    while let Some(whole) = found {
        text.push_units(units.slice(copied..whole.start));
        if let Some(literal) = literal {
            text.push(cx, literal)?;
        } else {
            let (captures, groups) = regexp.latest_texts(cx, string);
            substitute(cx, &mut text, replacement, string, whole.start, captures, groups)?;
        }
        let from = if whole.is_empty() { matcher.past(cx, whole.end) } else { whole.end };
        copied = whole.end;
        found = if is_global { regexp.find(cx, string, from, is_sticky)? } else { None };
    }
    text.push_units(units.slice(copied..units.len()));
    text.finish(cx)
}

pub fn search(cx: &mut Context, call: &Call) -> Completion {
    let matcher = Matcher::new(cx, call)?;
    let move_unless_at = |cx: &mut Context, wanted: Value| {
        let current = matcher.object.get(cx, cx.names.last_index)?;
        if cx.same_value(current, wanted) { Ok(current) } else { matcher.move_to(cx, wanted).map(|()| current) }
    };
    let previous = move_unless_at(cx, 0.into())?;
    let result = matcher.exec(cx)?;
    move_unless_at(cx, previous)?;
    result.map_or(Ok((-1).into()), |result| result.get(cx, "index"))
}

pub fn split(cx: &mut Context, call: &Call) -> Completion {
    let (matcher, _) = Matcher::copy(cx, call, |flags| if flags.contains('y') { flags } else { flags + "y" })?;
    let limit = call.argument(1).defined().map_or(Ok(-1), |limit| limit.to_int32(cx))? as u32 as usize;
    let string = matcher.string;
    let parts = Array::new(cx);
    let mut start = 0;
    let mut at = 0;
    if limit == 0 || (string.is_empty() && matcher.exec(cx)?.is_some()) {
        return Ok(parts.into());
    }
    let exec = "exec".into_key(cx);
    let exec = matcher.object.peek(cx, exec).and_then(Value::as_function).and_then(Function::method);
    let builtin = matcher
        .object
        .payload::<RegExp>()
        .filter(|_| exec.is_some_and(|exec| std::ptr::eq(exec, &super::REGEXP.methods[0])));
    while at < string.len() && parts.len() < limit {
        // Trying each position in turn would take quadratic time, and only another `exec` could tell the difference.
        if let Some(regexp) = builtin {
            at = regexp.find(cx, string, at, false)?.map_or(string.len(), |found| found.start);
        }
        matcher.move_to(cx, at)?;
        let result = if at < string.len() { matcher.exec(cx)? } else { None };
        let end = if result.is_some() { matcher.last_index(cx)?.min(string.len()) } else { start };
        let Some(result) = result.filter(|_| end != start) else {
            at = matcher.past(cx, at);
            continue;
        };
        let part = string.slice(cx, start, at);
        parts.push(cx, part.into());
        for index in (1..result.length(cx)?).take(limit - parts.len()) {
            result.get(cx, index).map(|capture| parts.push(cx, capture))?;
        }
        (start, at) = (end, end);
    }
    if parts.len() < limit {
        let last = string.slice(cx, start, string.len());
        parts.push(cx, last.into());
    }
    Ok(parts.into())
}
