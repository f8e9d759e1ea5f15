//! From a `RegExp` object to its engine and back: `lastIndex`, results, and what is kept between calls.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{FLAGS, RegExp};
use crate::builtins::library;
use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer};
use crate::object::Shape;

pub type Group = Option<Range<usize>>;

#[derive(Clone, Default)]
pub struct Match {
    /// The whole match first.
    pub groups: Vec<Group>,
    pub named: Vec<(String, Group)>,
}

/// A string to match in.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub units: Units<'a>,
    /// In one era, units at the same address are the same.
    pub era: u32,
}

pub trait Engine {
    /// Looks for the first match at or after a position, or if sticky only at it. With none, `into` stays as it was.
    fn find(&self, subject: Subject, from: usize, is_sticky: bool, into: &mut Match) -> bool;
}

pub struct Compiled(pub Box<dyn Engine>);

trace_fields!(Compiled);

impl Payload for Compiled {}

#[derive(Default)]
pub struct Memory {
    /// By interned source and flags, since a literal makes a new object each time that it is evaluated.
    compiled: FxHashMap<[Value; 2], Object>,
    /// The latest match, and its subject.
    pub(super) latest: Match,
    pub(super) subject: Value,
    /// The shapes of a new `RegExp`, and of a new result.
    pub(super) regexp_shape: Option<Shape>,
    result_shape: Option<Shape>,
    /// Whether the program has changed `RegExp.prototype`.
    pub is_tampered: bool,
}

impl Trace for Memory {
    fn trace(&self, tracer: &mut Tracer) {
        self.compiled.iter().for_each(|([source, flags], compiled)| tracer.trace(&(source, flags, compiled)));
        tracer.trace(&(self.subject, self.regexp_shape, self.result_shape));
    }
}

pub(super) fn compile(cx: &mut Context, source: Str, flags: Str) -> Completion<Object> {
    const MOST_REMEMBERED: usize = 1024;
    /// About what a short pattern takes of Rust's heap.
    const WEIGHT: usize = 4096;
    let key = [cx.intern(source).into(), cx.intern(flags).into()];
    if let Some(&compiled) = cx.patterns.compiled.get(&key) {
        return Ok(compiled);
    }
    let flags = flags.text(cx);
    let known = FLAGS.iter().filter(|(flag, _)| flags.contains(*flag)).count();
    if known != flags.len() || (flags.contains('u') && flags.contains('v')) {
        return Err(cx.error(Builtin::SyntaxError, &format!("Invalid flags supplied to RegExp constructor '{flags}'")));
    }
    let compiled = library::call(cx, "Patterns.compile", Value::UNDEFINED, &key)?.to_object(cx)?;
    if cx.patterns.compiled.len() >= MOST_REMEMBERED {
        cx.patterns.compiled.clear();
    }
    cx.patterns.compiled.insert(key, compiled);
    cx.heap.count_outside(WEIGHT);
    Ok(compiled)
}

impl RegExp {
    /// The object's payload, if using it can run none of the program's code.
    #[inline]
    pub(super) fn of_untouched<'a>(cx: &Context, object: Object) -> Option<&'a Self> {
        let is_new = !cx.patterns.is_tampered && cx.patterns.regexp_shape == Some(object.shape());
        (is_new && object.slot(0).is_number()).then(|| object.payload())?
    }

    #[inline]
    pub(super) fn has(&self, flag: char) -> bool {
        self.flags.flat_units().iter().any(|unit| u32::from(unit) == flag.into())
    }

    /// Looks for a match, which becomes the latest.
    pub(super) fn find(&self, cx: &mut Context, string: Str, from: usize, is_sticky: bool) -> Group {
        let (units, Compiled(engine)) = (string.units(cx), self.compiled.payload()?);
        let subject = Subject { units, era: cx.heap.statistics.collections() };
        (from <= units.len() && engine.find(subject, from, is_sticky, &mut cx.patterns.latest)).then_some(())?;
        cx.patterns.subject = string.into();
        cx.patterns.latest.groups[0].clone()
    }

    /// Matches from `lastIndex`, and moves that as the flags say.
    pub(super) fn advance(&self, cx: &mut Context, object: Object, string: Str) -> Completion<Group> {
        let is_as_made = cx.patterns.regexp_shape == Some(object.shape());
        let last_index = if is_as_made { object.slot(0) } else { object.get(cx, cx.names.last_index)? };
        let (last_index, is_sticky) = (last_index.to_length(cx)?, self.has('y'));
        let moves = is_sticky || self.has('g');
        let found = self.find(cx, string, if moves { last_index as usize } else { 0 }, is_sticky);
        if moves {
            object.set(cx, cx.names.last_index, found.as_ref().map_or(0, |found| found.end))?;
        }
        Ok(found)
    }

    /// [RegExpBuiltinExec](https://tc39.es/ecma262/#sec-regexpbuiltinexec).
    pub(super) fn exec(&self, cx: &mut Context, object: Object, string: Str) -> Completion {
        let Some(whole) = self.advance(cx, object, string)? else { return Ok(Value::NULL) };
        let found = std::mem::take(&mut cx.patterns.latest);
        let (result, groups) = found.texts(cx, string);
        let (result, values) = (result.object(), [whole.start.into(), string.into(), groups]);
        match cx.patterns.result_shape {
            Some(shape) => result.attach(cx, shape, &values),
            None => ["index", "input", "groups"]
                .into_iter()
                .zip(values)
                .for_each(|(name, it)| result.put(cx, name, it, Flags::DATA)),
        }
        cx.patterns.result_shape = Some(result.shape()).filter(|shape| !shape.is_dictionary());
        if self.has('d') {
            let (indices, groups) = found.list(cx, |cx, start, end| Array::of(cx, &[start.into(), end.into()]).into());
            indices.object().put(cx, "groups", groups, Flags::DATA);
            result.put(cx, "indices", indices, Flags::DATA);
        }
        cx.patterns.latest = found;
        Ok(result.into())
    }
}

impl Match {
    /// An array with the text of each group, and an object with that of the named ones, if any.
    pub(super) fn texts(&self, cx: &mut Context, string: Str) -> (Array, Value) {
        self.list(cx, |cx, start, end| string.slice(cx, start, end).into())
    }

    fn list(&self, cx: &mut Context, make: impl Fn(&mut Context, usize, usize) -> Value) -> (Array, Value) {
        let item =
            |cx: &mut Context, group: &Group| group.as_ref().map_or(Value::UNDEFINED, |it| make(cx, it.start, it.end));
        let (numbered, mut named) = (Array::with_capacity(cx, self.groups.len()), None);
        for group in &self.groups {
            let item = item(cx, group);
            numbered.push(cx, item);
        }
        for (name, group) in &self.named {
            let item = item(cx, group);
            named.get_or_insert_with(|| Object::with_prototype(cx, None)).put(cx, &**name, item, Flags::DATA);
        }
        (numbered, named.map_or(Value::UNDEFINED, Value::from))
    }
}
