//! From a `RegExp` object to its engine and back: `lastIndex`, results, and what is kept between calls.

use rustc_hash::FxHashMap;
use tsir_regex::{Capture, GroupName, Overflow};

use super::RegExp;
use crate::builtins::prelude::*;
use crate::builtins::self_hosted;
use crate::gc::{Trace, Tracer};
use crate::vm::extension::Slot;
use crate::vm::object::Shape;

/// A compiled pattern. It is a trait so that only the part that makes one links the engine.
pub trait Engine {
    /// Looks for the first match at or after a position, or if sticky only at it. With none, `groups` stays as it was.
    fn find(&self, subject: Units, from: usize, is_sticky: bool, groups: &mut Vec<Capture>) -> Result<bool, Overflow>;

    fn names(&self) -> &[GroupName];
}

pub struct Compiled(pub Box<dyn Engine>);

trace_fields!(unsafe Compiled);

impl Payload for Compiled {}

/// What a context keeps from one match to the next.
#[derive(Default)]
pub struct MatchState {
    /// By interned source and flags, since a literal makes a new object each time that it is evaluated.
    compiled: FxHashMap<[Value; 2], Object>,
    /// The groups of the latest match, with the whole first, and its subject.
    pub(super) latest: Vec<Capture>,
    pub(super) subject: Value,
    /// The shapes of a new `RegExp`, and of a new result.
    pub(super) regexp_shape: Option<Shape>,
    result_shape: Option<Shape>,
}

// SAFETY: it traces each field but `latest`, which holds only offsets.
unsafe impl Trace for MatchState {
    fn trace(&self, tracer: &mut Tracer) {
        self.compiled.iter().for_each(|([source, flags], compiled)| tracer.trace(&(source, flags, compiled)));
        tracer.trace(&(self.subject, self.regexp_shape, self.result_shape));
    }
}

// SAFETY: no other type has this slot.
unsafe impl Extension for MatchState {
    const SLOT: Slot = Slot::RegExp;
}

pub(super) fn compile(cx: &mut Context, source: Str, flags: Str) -> Completion<Object> {
    const MOST_REMEMBERED: usize = 1024;
    /// About what a short pattern takes of Rust's heap.
    const WEIGHT: usize = 4096;
    let key = [cx.intern(source).into(), cx.intern(flags).into()];
    if let Some(&compiled) = MatchState::of(cx).compiled.get(&key) {
        return Ok(compiled);
    }
    let compiled = self_hosted::call(cx, "Patterns.compile", Value::UNDEFINED, &key)?;
    let (compiled, _) = compiled.with_payload::<Compiled>().ok_or_else(|| compiled.is_not(cx, "a compiled pattern"))?;
    if MatchState::of(cx).compiled.len() >= MOST_REMEMBERED {
        MatchState::of_mut(cx).compiled.clear();
    }
    MatchState::of_mut(cx).compiled.insert(key, compiled);
    cx.heap.count_outside(WEIGHT);
    Ok(compiled)
}

impl RegExp {
    /// The object's payload, if using it can run none of the program's code.
    #[inline]
    pub(super) fn of_untouched<'a>(cx: &Context, object: Object) -> Option<&'a Self> {
        let is_new = cx.protectors.regexp && MatchState::of(cx).regexp_shape == Some(object.shape());
        (is_new && object.slot(0).is_number()).then(|| object.payload())?
    }

    #[inline]
    pub(super) fn has(&self, flag: char) -> bool {
        self.flags().flat_units().iter().any(|unit| u32::from(unit) == flag.into())
    }

    #[inline]
    fn engine(&self) -> &dyn Engine {
        let Compiled(engine) = self.compiled.get().payload().expect("`compile` has made it");
        &**engine
    }

    /// Looks for a match, which becomes the latest.
    pub(super) fn find(&self, cx: &mut Context, string: Str, from: usize, is_sticky: bool) -> Completion<Capture> {
        let units = string.units(cx);
        if from > units.len() {
            return Ok(None);
        }
        match self.engine().find(units, from, is_sticky, &mut MatchState::of_mut(cx).latest) {
            Ok(true) => MatchState::of_mut(cx).subject = string.into(),
            Ok(false) => return Ok(None),
            Err(Overflow) => return Err(cx.stack_overflow()),
        }
        Ok(MatchState::of(cx).latest[0].clone())
    }

    /// Matches from `lastIndex`, and moves that as the flags say.
    pub(super) fn advance(&self, cx: &mut Context, object: Object, string: Str) -> Completion<Capture> {
        let is_as_made = MatchState::of(cx).regexp_shape == Some(object.shape());
        let last_index = if is_as_made { object.slot(0) } else { object.get(cx, cx.names.last_index)? };
        let last_index = last_index.to_length(cx)?;
        let is_sticky = self.has('y');
        let moves = is_sticky || self.has('g');
        let found = self.find(cx, string, if moves { last_index as usize } else { 0 }, is_sticky)?;
        if moves {
            object.set(cx, cx.names.last_index, found.as_ref().map_or(0, |found| found.end))?;
        }
        Ok(found)
    }

    /// [RegExpBuiltinExec](https://tc39.es/ecma262/#sec-regexpbuiltinexec).
    pub(super) fn exec(&self, cx: &mut Context, object: Object, string: Str) -> Completion {
        let Some(whole) = self.advance(cx, object, string)? else { return Ok(Value::NULL) };
        let (result, groups) = self.latest_texts(cx, string);
        let result = result.object();
        let values = [whole.start.into(), string.into(), groups];
        match MatchState::of(cx).result_shape {
            Some(shape) => result.attach(cx, shape, &values),
            None => ["index", "input", "groups"]
                .into_iter()
                .zip(values)
                .for_each(|(name, it)| result.put(cx, name, it, Flags::DATA)),
        }
        MatchState::of_mut(cx).result_shape = Some(result.shape()).filter(|shape| !shape.is_dictionary());
        if self.has('d') {
            let (indices, groups) =
                self.list_latest(cx, |cx, start, end| Array::of(cx, &[start.into(), end.into()]).into());
            indices.object().put(cx, "groups", groups, Flags::DATA);
            result.put(cx, "indices", indices, Flags::DATA);
        }
        Ok(result.into())
    }

    /// An array with the text of each group of the match that it has just found, and an object with that of the named
    /// ones, if any.
    pub(super) fn latest_texts(&self, cx: &mut Context, string: Str) -> (Array, Value) {
        self.list_latest(cx, |cx, start, end| string.slice(cx, start, end).into())
    }

    fn list_latest(&self, cx: &mut Context, make: impl Fn(&mut Context, usize, usize) -> Value) -> (Array, Value) {
        let count = MatchState::of(cx).latest.len();
        let numbered = Array::with_capacity(cx, count);
        for group in 0..count {
            let item =
                MatchState::of(cx).latest[group].clone().map_or(Value::UNDEFINED, |it| make(cx, it.start, it.end));
            numbered.push(cx, item);
        }
        let mut named = None;
        for GroupName { name, groups } in self.engine().names() {
            let item = groups.iter().find_map(|&group| numbered.element(group as usize)?.defined()).unwrap_or_default();
            named.get_or_insert_with(|| Object::with_prototype(cx, None)).put(cx, &**name, item, Flags::DATA);
        }
        (numbered, named.map_or(Value::UNDEFINED, Value::from))
    }
}
