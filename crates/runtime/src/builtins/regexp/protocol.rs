//! The methods through which strings use a regular expression, all built on its `exec`.

use super::{Letters, RegExp, this_object};
use crate::builtins::array::element;
use crate::builtins::iterator::{Cursor, Part};
use crate::builtins::prelude::*;
use crate::builtins::string::Replacer;
use crate::vm::record::Record;

/// An object that is being matched against a string.
#[derive(Clone, Copy)]
struct Matcher {
    object: Object,
    string: Str,
    /// Its flags, once they have been read.
    letters: Letters,
}

impl Matcher {
    #[inline]
    fn new(cx: &mut Context, call: &Call) -> Completion<Self> {
        Ok(Self { object: this_object(cx, call)?, string: call.argument(0).to_str(cx)?, letters: Letters(0) })
    }

    fn read_flags(&mut self, cx: &mut Context) -> Completion<Str> {
        let known = RegExp::of_untouched(cx, self.object).map(|regexp| regexp.flags().into());
        let flags = known.map_or_else(|| self.object.get(cx, cx.names.flags), Ok)?.to_str(cx)?;
        self.letters = Letters::of(cx, flags);
        Ok(flags)
    }

    /// A matcher for a new object of this one's species. It has the same flags, and `y` too if it must be sticky.
    fn copy(mut self, cx: &mut Context, must_be_sticky: bool) -> Completion<Self> {
        let class = cx.species(self.object, Builtin::RegExp)?;
        let mut flags = self.read_flags(cx)?;
        if must_be_sticky && !self.letters.has('y') {
            let sticky = cx.unit_string(b'y'.into());
            flags = flags.concat(cx, sticky)?;
        }
        Ok(Self { object: cx.construct(class, class, &[self.object.into(), flags.into()])?.to_object(cx)?, ..self })
    }

    /// [RegExpExec](https://tc39.es/ecma262/#sec-regexpexec).
    fn exec(self, cx: &mut Context) -> Completion<Option<Object>> {
        if let Some(regexp) = RegExp::of_untouched(cx, self.object) {
            return regexp.exec(cx, self.object, self.string).map(Value::as_object);
        }
        let exec = self.object.get(cx, cx.names.exec)?;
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
        self.letters.past(cx, self.string, index)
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
        let matched = element(cx, result, 0)?.to_str(cx)?;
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
    if let Some(regexp) = RegExp::of_untouched(cx, matcher.object) {
        let search = if regexp.has('g') { RegExp::all_matches } else { RegExp::exec };
        return search(regexp, cx, matcher.object, matcher.string);
    }
    matcher.read_flags(cx)?;
    let result = match matcher.letters.has('g') {
        true => Some(matcher.all(cx, |(_, matched)| matched.into())?).filter(|all| !all.is_empty()).map(Array::object),
        false => matcher.exec(cx)?,
    };
    Ok(result.map_or(Value::NULL, Value::from))
}

pub fn match_all(cx: &mut Context, call: &Call) -> Completion {
    let matcher = Matcher::new(cx, call)?.copy(cx, false)?;
    let start = cx.get(call.this, cx.names.last_index)?.to_length(cx)?;
    matcher.move_to(cx, start)?;
    let state = Record::of(cx, &[matcher.object.into(), matcher.string.into(), matcher.letters.0.into()]);
    Cursor::create(cx, Builtin::RegExpStringIterator, state.into(), Part::Values, |cx, cursor| {
        let state = cursor.source.as_record().ok_or(Thrown)?;
        let matcher = Matcher {
            object: state.get(0).to_object(cx)?,
            string: state.get(1).to_str(cx)?,
            letters: Letters(state.get(2).to_int32(cx)? as u32),
        };
        let result = match (matcher.letters.has('g'), cursor.position.replace(1)) {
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
        return regexp.replace(cx, matcher.object, matcher.string, replacement);
    }
    matcher.read_flags(cx)?;
    let results = match matcher.letters.has('g') {
        true => matcher.all(cx, |(result, _)| result.into())?,
        false => matcher.exec(cx).map(|result| Array::of(cx, result.map(Value::from).as_slice()))?,
    };
    let mut replacer = Replacer::new(matcher.string, replacement);
    for result in results.iter().filter_map(Value::as_object) {
        let count = result.length(cx)?;
        let matched = result.get(cx, 0)?.to_str(cx)?;
        let at = matcher.string.len().min(result.get(cx, "index")?.to_number(cx)? as usize);
        let captures = Array::of(cx, &[matched.into()]);
        for index in 1..count {
            let capture = result
                .get(cx, index)?
                .defined()
                .map_or(Ok(Value::UNDEFINED), |text| text.to_str(cx).map(Value::from))?;
            captures.push(cx, capture);
        }
        let named = result.get(cx, "groups")?;
        let groups = |_: &Context, group: usize| captures.element(group)?.as_string().map(|text| (text, 0..text.len()));
        replacer.replace(cx, at, captures.len(), &groups, named)?;
    }
    replacer.finish(cx)
}

pub fn search(cx: &mut Context, call: &Call) -> Completion {
    let matcher = Matcher::new(cx, call)?;
    if let Some(regexp) = RegExp::of_untouched(cx, matcher.object) {
        return regexp.search(cx, matcher.string);
    }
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
    let matcher = Matcher::new(cx, call)?;
    let read_limit = |cx: &mut Context| {
        call.argument(1).defined().map_or(Ok(-1), |limit| limit.to_int32(cx)).map(|limit| limit as u32 as usize)
    };
    // Converting a limit that is an object would run the program's code.
    if let Some(regexp) = RegExp::of_untouched(cx, matcher.object)
        && cx.protectors.species
        && !matcher.string.is_empty()
        && !call.argument(1).is_object()
    {
        return read_limit(cx).and_then(|limit| regexp.split(cx, matcher.string, limit));
    }
    let matcher = matcher.copy(cx, true)?;
    let limit = read_limit(cx)?;
    let string = matcher.string;
    let parts = Array::new(cx);
    let mut start = 0;
    let mut at = 0;
    if limit == 0 || (string.is_empty() && matcher.exec(cx)?.is_some()) {
        return Ok(parts.into());
    }
    let exec = matcher.object.peek(cx, cx.names.exec).and_then(Value::as_function).and_then(Function::method);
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
