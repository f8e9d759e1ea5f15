//! From a `RegExp` object to its engine and back: `lastIndex`, results, and what is kept between calls.

use rustc_hash::FxHashMap;
use tsir_regex::{Capture, GroupName, Limits, Overflow};

use super::RegExp;
use crate::builtins::prelude::*;
use crate::builtins::self_hosted;
use crate::gc::{Trace, Tracer};
use crate::vm::extension::Slot;
use crate::vm::object::Shape;

/// A compiled pattern. It is a trait so that only the part that makes one links the engine.
pub trait Engine {
    /// Looks for the first match at or after a position, or if sticky only at it. With none, `groups` stays as it was.
    fn find(
        &self,
        subject: Units,
        from: usize,
        is_sticky: bool,
        limits: Limits,
        groups: &mut Vec<Capture>,
    ) -> Result<bool, Overflow>;

    fn names(&self) -> &[GroupName];
}

pub struct Compiled {
    engine: Box<dyn Engine>,
    /// The shape of a result's `groups`, once one has been made.
    groups_shape: Cell<Option<Shape>>,
}

trace_fields!(unsafe Compiled: groups_shape);

impl Compiled {
    pub fn new(engine: impl Engine + 'static) -> Self {
        Self { engine: Box::new(engine), groups_shape: Cell::new(None) }
    }
}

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
        self.letters.get().has(flag)
    }

    #[inline]
    fn compiled(&self) -> &Compiled {
        self.compiled.get().payload().expect("`compile` has made it")
    }

    /// Looks for a match, which becomes the latest.
    #[inline]
    pub(super) fn find(&self, cx: &mut Context, string: Str, from: usize, is_sticky: bool) -> Completion<Capture> {
        let units = string.units(cx);
        if from > units.len() {
            return Ok(None);
        }
        // SAFETY: the context owns the signal, which is only ever shared.
        let limits = Limits { stop: unsafe { &*std::ptr::from_ref(cx.signal.byte()) }, bytes: cx.heap.headroom() };
        match self.compiled().engine.find(units, from, is_sticky, limits, &mut MatchState::of_mut(cx).latest) {
            Ok(true) => MatchState::of_mut(cx).subject = string.into(),
            Ok(false) => return Ok(None),
            Err(Overflow) if cx.signal.is_raised() || limits.bytes < Limits::MOST_BYTES => return Err(cx.stop()),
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
    fn latest_texts(&self, cx: &mut Context, string: Str) -> (Array, Value) {
        self.list_latest(cx, |cx, start, end| string.slice(cx, start, end).into())
    }

    /// The second of those alone.
    pub(super) fn latest_named(&self, cx: &mut Context, string: Str) -> Value {
        if self.compiled().engine.names().is_empty() { Value::UNDEFINED } else { self.latest_texts(cx, string).1 }
    }

    fn list_latest(&self, cx: &mut Context, make: impl Fn(&mut Context, usize, usize) -> Value) -> (Array, Value) {
        let count = MatchState::of(cx).latest.len();
        let numbered = Array::with_capacity(cx, count);
        for group in 0..count {
            let item =
                MatchState::of(cx).latest[group].clone().map_or(Value::UNDEFINED, |it| make(cx, it.start, it.end));
            numbered.push(cx, item);
        }
        (numbered, self.by_name(cx, numbered).map_or(Value::UNDEFINED, Value::from))
    }

    /// An object with the items of the named groups, if there are any.
    fn by_name(&self, cx: &mut Context, numbered: Array) -> Option<Object> {
        const MOST_INLINE_SLOTS: usize = 16;
        let Compiled { engine, groups_shape } = self.compiled();
        let names = Some(engine.names()).filter(|names| !names.is_empty())?;
        let items = names.iter().map(|GroupName { groups, .. }| {
            groups.iter().find_map(|&group| numbered.element(group as usize)?.defined()).unwrap_or_default()
        });
        if let Some(shape) = groups_shape.get() {
            return Some(Object::of_values(cx, shape, items));
        }
        let empty = Shape::root(cx, None, names.len().min(MOST_INLINE_SLOTS) as u32);
        let named = Object::of_shape(cx, empty);
        names.iter().zip(items).for_each(|(GroupName { name, .. }, item)| named.put(cx, &**name, item, Flags::DATA));
        groups_shape.set(named.plain_shape().filter(|_| names.len() <= MOST_INLINE_SLOTS));
        cx.heap.barrier(self.compiled.get());
        Some(named)
    }
}
