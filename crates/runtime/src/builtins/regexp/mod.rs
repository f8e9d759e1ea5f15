//! [RegExp](https://tc39.es/ecma262/#sec-regexp-regular-expression-objects). The engine is one of the
//! runtime's parts.

mod direct;
mod matching;
mod protocol;
mod statics;

pub use matching::{Compiled, Engine, MatchState};

use super::prelude::*;

/// The flags in the order that `flags` lists them, with their accessors' names.
const FLAGS: [(char, &str); 8] = [
    ('d', "hasIndices"),
    ('g', "global"),
    ('i', "ignoreCase"),
    ('m', "multiline"),
    ('s', "dotAll"),
    ('u', "unicode"),
    ('v', "unicodeSets"),
    ('y', "sticky"),
];

/// A set of flags, with a bit for each small letter.
#[derive(Clone, Copy)]
struct Letters(u32);

impl Letters {
    fn of(cx: &mut Context, flags: Str) -> Self {
        let bit = |unit: u16| 1u32.unbounded_shl(unit.wrapping_sub(b'a'.into()).into());
        Self(flags.units(cx).iter().fold(0, |bits, unit| bits | bit(unit)))
    }

    #[inline]
    fn has(self, flag: char) -> bool {
        self.0 >> (flag as u32 - 'a' as u32) & 1 == 1
    }

    /// Whether a search steps by code points.
    #[inline]
    fn is_unicode(self) -> bool {
        self.has('u') || self.has('v')
    }

    /// [AdvanceStringIndex](https://tc39.es/ecma262/#sec-advancestringindex).
    fn past(self, cx: &mut Context, string: Str, index: usize) -> usize {
        index + if self.is_unicode() && index < string.len() { string.units(cx).code_point(index).1 } else { 1 }
    }
}

/// The internal slots of a regular expression. They are in `Cell`s only because the legacy method `compile` replaces
/// them.
#[derive(Clone)]
pub struct RegExp {
    source: Cell<Str>,
    flags: Cell<Str>,
    letters: Cell<Letters>,
    /// It holds a [`Compiled`].
    compiled: Cell<Object>,
}

trace_fields!(unsafe RegExp: source, flags, compiled);

impl Payload for RegExp {}

impl RegExp {
    fn new(cx: &mut Context, pattern: Value, flags: Value) -> Completion<Self> {
        let empty = cx.names.empty.value();
        let source = pattern.defined().unwrap_or(empty).to_str(cx)?;
        let flags = flags.defined().unwrap_or(empty).to_str(cx)?;
        let compiled = matching::compile(cx, source, flags)?;
        let letters = Letters::of(cx, flags).into();
        Ok(Self { source: source.into(), flags: flags.into(), letters, compiled: compiled.into() })
    }

    pub fn source(&self) -> Str {
        self.source.get()
    }

    pub fn flags(&self) -> Str {
        self.flags.get()
    }
}

macro_rules! flag_getter {
    ($name:literal, $flag:literal) => {
        Method::new($name, 0, |cx, call| {
            Ok(this_or_prototype(cx, call)?.map_or(Value::UNDEFINED, |regexp| regexp.has($flag).into()))
        })
    };
}

pub static REGEXP: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-regexp
    constructor: Some(Method::constructor("RegExp", 2, construct)),
    statics: statics::STATICS,
    methods: &[
        // https://tc39.es/ecma262/#sec-regexp.prototype.exec
        Method::new("exec", 1, |cx, call| {
            let (object, regexp) = call.receiver::<RegExp>(cx)?;
            let string = call.argument(0).to_str(cx)?;
            regexp.exec(cx, object, string)
        }),
        // https://tc39.es/ecma262/#sec-get-regexp.prototype.dotAll
        flag_getter!("get dotAll", 's'),
        // https://tc39.es/ecma262/#sec-get-regexp.prototype.flags
        Method::new("get flags", 0, flags),
        // https://tc39.es/ecma262/#sec-get-regexp.prototype.global
        flag_getter!("get global", 'g'),
        // https://tc39.es/ecma262/#sec-get-regexp.prototype.hasIndices
        flag_getter!("get hasIndices", 'd'),
        // https://tc39.es/ecma262/#sec-get-regexp.prototype.ignorecase
        flag_getter!("get ignoreCase", 'i'),
        // https://tc39.es/ecma262/#sec-get-regexp.prototype.multiline
        flag_getter!("get multiline", 'm'),
        // https://tc39.es/ecma262/#sec-get-regexp.prototype.source
        Method::new("get source", 0, source),
        // https://tc39.es/ecma262/#sec-get-regexp.prototype.sticky
        flag_getter!("get sticky", 'y'),
        // https://tc39.es/ecma262/#sec-get-regexp.prototype.unicode
        flag_getter!("get unicode", 'u'),
        // https://tc39.es/ecma262/#sec-get-regexp.prototype.unicodesets
        flag_getter!("get unicodeSets", 'v'),
        // https://tc39.es/ecma262/#sec-regexp.prototype.compile
        Method::new("compile", 2, compile),
        // https://tc39.es/ecma262/#sec-regexp.prototype.tostring
        Method::new("toString", 0, to_string),
        // https://tc39.es/ecma262/#sec-regexp.prototype.test
        Method::new("test", 1, protocol::test),
        // https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match%
        Method::new("[Symbol.match]", 1, protocol::r#match),
        // https://tc39.es/ecma262/#sec-regexp-prototype-%symbol.matchall%
        Method::new("[Symbol.matchAll]", 1, protocol::match_all),
        // https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%
        Method::new("[Symbol.replace]", 2, protocol::replace),
        // https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search%
        Method::new("[Symbol.search]", 1, protocol::search),
        // https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split%
        Method::new("[Symbol.split]", 2, protocol::split),
    ],
    ..Definition::EMPTY
};

/// [IsRegExp](https://tc39.es/ecma262/#sec-isregexp).
pub fn is_regexp(cx: &mut Context, value: Value) -> Completion<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    Ok(object.get(cx, cx.symbols.r#match)?.defined().map_or(object.payload::<RegExp>().is_some(), Value::is_truthy))
}

pub fn create(cx: &mut Context, pattern: Value, flags: Value) -> Completion {
    let prototype = cx.prototype(Builtin::RegExp);
    initialize(cx, prototype, pattern, flags)
}

/// Another regular expression like one that [`create`] has made, and that no program has seen.
#[inline]
pub fn copy(cx: &mut Context, original: Value) -> Value {
    let (object, regexp) = original.with_payload::<RegExp>().expect("it is a regular expression");
    instantiate(cx, object.shape().prototype().expect("it has a prototype"), regexp.clone())
}

fn construct(cx: &mut Context, call: &Call) -> Completion {
    let mut pattern = call.argument(0);
    let mut flags = call.argument(1);
    let is_like = is_regexp(cx, pattern)?;
    let may_be_kept = is_like && call.new_target.is_undefined() && flags.is_undefined();
    if may_be_kept && cx.get(pattern, cx.names.constructor)? == call.callee.into() {
        return Ok(pattern);
    } else if let Some((_, regexp)) = pattern.with_payload::<RegExp>() {
        (pattern, flags) = (regexp.source().into(), flags.defined().unwrap_or(regexp.flags().into()));
    } else if let Some(like) = pattern.as_object().filter(|_| is_like) {
        (pattern, flags) = (like.get(cx, "source")?, flags.defined().map_or_else(|| like.get(cx, cx.names.flags), Ok)?);
    }
    let prototype = cx.instance_prototype(call.new_target, Builtin::RegExp)?;
    initialize(cx, prototype, pattern, flags)
}

fn initialize(cx: &mut Context, prototype: Object, pattern: Value, flags: Value) -> Completion {
    RegExp::new(cx, pattern, flags).map(|regexp| instantiate(cx, prototype, regexp))
}

fn instantiate(cx: &mut Context, prototype: Object, regexp: RegExp) -> Value {
    let object = Object::with_payload(cx, prototype, regexp);
    match MatchState::of(cx).regexp_shape.filter(|shape| shape.prototype() == Some(prototype)) {
        Some(shape) => object.attach(cx, shape, &[0.into()]),
        None => object.put(cx, cx.names.last_index, 0, Flags::WRITABLE),
    }
    if prototype == cx.prototype(Builtin::RegExp) {
        MatchState::of_mut(cx).regexp_shape = Some(object.shape()).filter(|shape| !shape.is_dictionary());
    }
    object.into()
}

/// [`compile`](https://tc39.es/ecma262/#sec-regexp.prototype.compile).
fn compile(cx: &mut Context, call: &Call) -> Completion {
    let (object, regexp) = call.receiver::<RegExp>(cx)?;
    let new = match call.argument(0).with_payload::<RegExp>() {
        Some(_) if !call.argument(1).is_undefined() => {
            return Err(cx.type_error("Cannot supply flags when constructing one RegExp from another"));
        }
        Some((_, other)) => other.clone(),
        None => RegExp::new(cx, call.argument(0), call.argument(1))?,
    };
    regexp.source.swap(&new.source);
    regexp.flags.swap(&new.flags);
    regexp.letters.swap(&new.letters);
    regexp.compiled.swap(&new.compiled);
    cx.heap.barrier(object);
    object.set(cx, cx.names.last_index, 0)?;
    Ok(object.into())
}

fn this_or_prototype<'a>(cx: &mut Context, call: &Call) -> Completion<Option<&'a RegExp>> {
    if call.this == cx.prototype(Builtin::RegExp).into() { Ok(None) } else { Ok(Some(call.receiver(cx)?.1)) }
}

fn this_object(cx: &mut Context, call: &Call) -> Completion<Object> {
    call.this.as_object().ok_or_else(|| call.incompatible_receiver(cx))
}

fn flags(cx: &mut Context, call: &Call) -> Completion {
    let object = this_object(cx, call)?;
    let untouched = RegExp::of_untouched(cx, object);
    let mut letters = StringBuilder::default();
    for (flag, name) in FLAGS {
        if untouched.map_or_else(|| object.get(cx, name).map(Value::is_truthy), |regexp| Ok(regexp.has(flag)))? {
            letters.push_unit(flag as u16);
        }
    }
    letters.finish(cx)
}

/// The pattern, escaped so that it can stand between slashes.
fn source(cx: &mut Context, call: &Call) -> Completion {
    let Some(regexp) = this_or_prototype(cx, call)?.filter(|regexp| !regexp.source().is_empty()) else {
        return Ok(cx.string("(?:)"));
    };
    let mut text = StringBuilder::default();
    let mut escaped = false;
    let mut in_class = false;
    for unit in regexp.source().units(cx).iter() {
        let escape = match char::from_u32(unit.into()) {
            Some('/') if !in_class => "/",
            Some('\n') => "n",
            Some('\r') => "r",
            Some('\u{2028}') => "u2028",
            Some('\u{2029}') => "u2029",
            bracket => {
                in_class = if !escaped && matches!(bracket, Some('[' | ']')) { bracket == Some('[') } else { in_class };
                escaped = !escaped && bracket == Some('\\');
                text.push_unit(unit);
                continue;
            }
        };
        text.push_str(if std::mem::take(&mut escaped) { "" } else { "\\" });
        text.push_str(escape);
    }
    text.finish(cx)
}

fn to_string(cx: &mut Context, call: &Call) -> Completion {
    let object = this_object(cx, call)?;
    let slash = cx.unit_string(b'/'.into());
    let parts = [slash, object.get(cx, "source")?.to_str(cx)?, slash, object.get(cx, cx.names.flags)?.to_str(cx)?];
    Ok(Str::join(cx, &parts)?.into())
}
