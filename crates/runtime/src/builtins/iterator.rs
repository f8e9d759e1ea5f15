//! The prototypes of iterators, and the iterators of the built-in collections.

use super::prelude::*;
use super::promise;
use crate::vm::jobs::Reaction;

pub static ITERATOR: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-iterator
    constructor: Some(Method::constructor("Iterator", 0, |cx, call| {
        if call.new_target == call.callee.into() {
            return Err(cx.type_error("Abstract class Iterator not directly constructable"));
        }
        let prototype = cx.constructed_prototype(call, Builtin::Iterator)?;
        Ok(Object::with_prototype(cx, Some(prototype)).into())
    })),
    statics: &[
        // https://tc39.es/ecma262/#sec-iterator.from
        Method::new("from", 1, super::iterator_helpers::from),
        // https://tc39.es/ecma262/#sec-iterator.concat
        Method::new("concat", 0, super::iterator_helpers::concat),
    ],
    methods: super::iterator_helpers::METHODS,
    finish: |cx, made| {
        made.prototype.remove(cx, cx.names.constructor);
        cx.add_methods(made.prototype, OVERRIDABLE);
    },
    ..Definition::EMPTY
};

/// These are accessors so that an object which inherits them can be assigned its own, even if `Iterator.prototype` is
/// frozen.
static OVERRIDABLE: &[Method] = &[
    // https://tc39.es/ecma262/#sec-get-iterator.prototype.constructor
    Method::new("get constructor", 0, |cx, _| Ok(cx.constructor(Builtin::Iterator).into())),
    // https://tc39.es/ecma262/#sec-set-iterator.prototype.constructor
    Method::new("set constructor", 1, |cx, call| set_on_heir(cx, call, cx.names.constructor)),
    // https://tc39.es/ecma262/#sec-get-iterator.prototype-%symbol.tostringtag%
    Method::new("get [Symbol.toStringTag]", 0, |cx, _| Ok(cx.string("Iterator"))),
    // https://tc39.es/ecma262/#sec-set-iterator.prototype-%symbol.tostringtag%
    Method::new("set [Symbol.toStringTag]", 1, |cx, call| set_on_heir(cx, call, cx.symbols.to_string_tag)),
];

fn set_on_heir(cx: &mut Context, call: &Call, key: Key) -> Completion {
    let heir = call
        .this
        .as_object()
        .filter(|&this| this != cx.prototype(Builtin::Iterator))
        .ok_or_else(|| call.incompatible_receiver(cx))?;
    if heir.get_own(cx, key)?.is_some() {
        heir.set(cx, key, call.argument(0))
    } else {
        heir.create(cx, key, call.argument(0))
    }
    .map(Value::from)
}

pub static ASYNC_ITERATOR: Definition = Definition {
    methods: &[
        // https://tc39.es/ecma262/#sec-%asynciteratorprototype%-%symbol.asynciterator%
        Method::new("[Symbol.asyncIterator]", 0, |_, call| Ok(call.this)),
        // https://tc39.es/ecma262/#sec-%asynciteratorprototype%-%symbol.asyncdispose%
        Method::new("[Symbol.asyncDispose]", 0, dispose_async_iterator),
    ],
    ..Definition::EMPTY
};

fn dispose_async_iterator(cx: &mut Context, call: &Call) -> Completion {
    let disposed = Value::from(promise::pending(cx));
    let finish = Reaction::on(disposed, |cx, [disposed, ..], closed| {
        promise::conclude(cx, disposed, closed.map(|_| Value::UNDEFINED))
    });
    let closing = cx
        .get_method(call.this, cx.names.r#return)
        .and_then(|close| close.map(|it| cx.call(it, call.this, &[])).transpose());
    let ended = match cx.attempt(closing)? {
        Ok(Some(result)) => promise::wait(cx, result, finish)?.map(Err),
        at_once => Some(at_once.map(Option::unwrap_or_default)),
    };
    ended.map_or(Ok(()), |settlement| promise::conclude(cx, disposed, settlement)).map(|()| disposed)
}

macro_rules! iterator_classes {
    ($($definition:ident $builtin:ident $tag:literal)*) => {$(
        pub static $definition: Definition = Definition {
            parent: Some(Builtin::Iterator),
            methods: &[Method::new("next", 0, |cx, call| next(cx, call, Builtin::$builtin))],
            tag: Some($tag),
            ..Definition::EMPTY
        };
    )*};
}

iterator_classes! {
    // https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next
    ARRAY_ITERATOR ArrayIterator "Array Iterator"
    // https://tc39.es/ecma262/#sec-%stringiteratorprototype%.next
    STRING_ITERATOR StringIterator "String Iterator"
    // https://tc39.es/ecma262/#sec-%mapiteratorprototype%.next
    MAP_ITERATOR MapIterator "Map Iterator"
    // https://tc39.es/ecma262/#sec-%setiteratorprototype%.next
    SET_ITERATOR SetIterator "Set Iterator"
    // https://tc39.es/ecma262/#sec-%regexpstringiteratorprototype%.next
    REGEXP_STRING_ITERATOR RegExpStringIterator "RegExp String Iterator"
}

/// Which part of each entry an iterator gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Keys,
    Values,
    Entries,
}

impl Part {
    #[inline]
    pub fn of(self, cx: &mut Context, key: Value, value: Value) -> Value {
        match self {
            Self::Keys => key,
            Self::Values => value,
            Self::Entries => Array::of(cx, &[key, value]).into(),
        }
    }
}

type Advance = fn(&mut Context, &Cursor) -> Completion<Option<Value>>;

/// A built-in iterator: a place in something, and how to move on.
#[derive(Clone)]
pub struct Cursor {
    pub class: Builtin,
    pub source: Value,
    pub position: Cell<u64>,
    pub part: Part,
    /// The `next` of its class.
    next: &'static Method,
    /// `None` once it has ended.
    advance: Cell<Option<Advance>>,
}

trace_fields!(unsafe Cursor: source);

impl Payload for Cursor {}

impl Cursor {
    #[inline]
    pub fn create(cx: &mut Context, class: Builtin, source: Value, part: Part, advance: Advance) -> Completion {
        let prototype = cx.prototype(class);
        let next = &cx.realm.definition(class).methods[0];
        let cursor = Self { class, source, position: Cell::new(0), part, next, advance: Cell::new(Some(advance)) };
        Ok(Object::with_payload(cx, prototype, cursor).into())
    }

    /// The cursor of a built-in iterator, if `next` is the method of its class. Stepping it needs no result object.
    #[inline(always)]
    pub fn behind<'a>(iterator: Value, next: Value) -> Option<&'a Self> {
        let (_, cursor) = iterator.with_payload::<Self>()?;
        next.as_function()?.is(cursor.next).then_some(cursor)
    }

    #[inline]
    pub fn step(&self, cx: &mut Context) -> Completion<Option<Value>> {
        let value = self.advance.get().map_or(Ok(None), |advance| advance(cx, self))?;
        if value.is_none() {
            self.advance.set(None);
        }
        Ok(value)
    }
}

fn next(cx: &mut Context, call: &Call, class: Builtin) -> Completion {
    let cursor = call.this.with_payload::<Cursor>().filter(|(_, cursor)| cursor.class == class);
    let value = cursor.ok_or_else(|| call.incompatible_receiver(cx))?.1.step(cx)?;
    Ok(cx.iterator_result(value.unwrap_or_default(), value.is_none()))
}

pub fn over_array(cx: &mut Context, array: Value, part: Part) -> Completion {
    let array = array.to_object(cx)?;
    Cursor::create(cx, Builtin::ArrayIterator, array.into(), part, |cx, cursor| {
        let array = cursor.source.to_object(cx)?;
        let index = cursor.position.get();
        let length = match cursor.source.as_typed_array() {
            Some(view) => view.checked_len(cx)? as u64,
            None => array.length(cx)?,
        };
        if index >= length {
            return Ok(None);
        }
        cursor.position.set(index + 1);
        let value = if cursor.part == Part::Keys { Value::UNDEFINED } else { super::array::element(cx, array, index)? };
        Ok(Some(cursor.part.of(cx, index.into(), value)))
    })
}

pub fn over_string(cx: &mut Context, string: Str) -> Completion {
    Cursor::create(cx, Builtin::StringIterator, string.into(), Part::Values, |cx, cursor| {
        let string = cursor.source.to_str(cx)?;
        let start = cursor.position.get() as usize;
        Ok((start < string.len()).then(|| {
            let (code, length) = string.units(cx).code_point(start);
            cursor.position.set((start + length) as u64);
            if length == 1 { cx.unit_string(code as u16) } else { string.slice(cx, start, start + length) }.into()
        }))
    })
}
