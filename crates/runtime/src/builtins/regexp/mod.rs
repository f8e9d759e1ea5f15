//! [RegExp](https://tc39.es/ecma262/#sec-regexp-regular-expression-objects), on the `regress` engine.

mod protocol;
mod statics;

use std::rc::Rc;

use rustc_hash::FxHashMap;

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

pub struct RegExp {
    pub source: Str,
    pub flags: Str,
    compiled: Rc<regress::Regex>,
}

trace_fields!(RegExp: source, flags);

impl Payload for RegExp {}

type PatternAndFlags = (Vec<u16>, String);

/// What matching keeps between calls.
#[derive(Default)]
struct Memory {
    /// A literal makes a new object each time that it is evaluated.
    compiled: RefCell<FxHashMap<PatternAndFlags, Rc<regress::Regex>>>,
    /// The latest Latin-1 subject, whose units follow, widened as the engine needs them.
    subject: Cell<Value>,
    widened: RefCell<Vec<u16>>,
    /// The subject and the groups of the latest match.
    matched: Cell<Value>,
    groups: RefCell<Vec<statics::Group>>,
}

trace_fields!(Memory: subject, matched);

impl Payload for Memory {}

fn memory<'a>(cx: &mut Context) -> (Object, &'a Memory) {
    let holder = cx.singleton("regular expressions", |cx| {
        let prototype = cx.prototype(Builtin::Object);
        Object::with_payload(cx, prototype, Memory::default()).into()
    });
    holder.with_payload().expect("the singleton has this payload")
}

macro_rules! flag_getter {
    ($name:literal, $flag:literal) => {
        Method::new($name, 0, |cx, call| {
            Ok(this_or_prototype(cx, call)?.map_or(Value::UNDEFINED, |regexp| regexp.has($flag).into()))
        })
    };
}

pub static REGEXP: Definition = Definition {
    constructor: Some(Method::constructor("RegExp", 2, construct)),
    statics: statics::STATICS,
    methods: &[
        Method::new("exec", 1, |cx, call| {
            let ((object, regexp), string) = (call.receiver::<RegExp>(cx)?, call.argument(0).to_str(cx)?);
            regexp.exec(cx, object, string)
        }),
        flag_getter!("get dotAll", 's'),
        Method::new("get flags", 0, flags),
        flag_getter!("get global", 'g'),
        flag_getter!("get hasIndices", 'd'),
        flag_getter!("get ignoreCase", 'i'),
        flag_getter!("get multiline", 'm'),
        Method::new("get source", 0, source),
        flag_getter!("get sticky", 'y'),
        flag_getter!("get unicode", 'u'),
        flag_getter!("get unicodeSets", 'v'),
        Method::new("toString", 0, to_string),
        Method::new("test", 1, protocol::test),
        Method::new("[Symbol.match]", 1, protocol::r#match),
        Method::new("[Symbol.matchAll]", 1, protocol::match_all),
        Method::new("[Symbol.replace]", 2, protocol::replace),
        Method::new("[Symbol.search]", 1, protocol::search),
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

fn construct(cx: &mut Context, call: &Call) -> Completion {
    let (mut pattern, mut flags) = (call.argument(0), call.argument(1));
    let is_like = is_regexp(cx, pattern)?;
    let may_be_kept = is_like && call.new_target.is_undefined() && flags.is_undefined();
    if may_be_kept && cx.get(pattern, cx.names.constructor)? == call.callee.into() {
        return Ok(pattern);
    } else if let Some((_, regexp)) = pattern.with_payload::<RegExp>() {
        (pattern, flags) = (regexp.source.into(), flags.defined().unwrap_or(regexp.flags.into()));
    } else if let Some(like) = pattern.as_object().filter(|_| is_like) {
        (pattern, flags) = (like.get(cx, "source")?, flags.defined().map_or_else(|| like.get(cx, "flags"), Ok)?);
    }
    let prototype = cx.instance_prototype(call.new_target, Builtin::RegExp)?;
    initialize(cx, prototype, pattern, flags)
}

fn initialize(cx: &mut Context, prototype: Object, pattern: Value, flags: Value) -> Completion {
    let empty = cx.names.empty.value();
    let (source, flags) =
        (pattern.defined().unwrap_or(empty).to_str(cx)?, flags.defined().unwrap_or(empty).to_str(cx)?);
    let (units, letters) = (source.units(cx), flags.text(cx));
    let compiled = compile(cx, units, letters)?;
    let object = Object::with_payload(cx, prototype, RegExp { source, flags, compiled });
    object.put(cx, cx.names.last_index, 0, Flags::WRITABLE);
    Ok(object.into())
}

fn compile(cx: &mut Context, source: Units, flags: String) -> Completion<Rc<regress::Regex>> {
    const MOST_REMEMBERED: usize = 1024;
    let known = FLAGS.iter().filter(|(flag, _)| flags.contains(*flag)).count();
    if known != flags.len() || (flags.contains('u') && flags.contains('v')) {
        return Err(cx.error(Builtin::SyntaxError, &format!("Invalid flags supplied to RegExp constructor '{flags}'")));
    }
    let (memory, key) = (memory(cx).1, (source.iter().collect::<Vec<_>>(), flags));
    if let Some(compiled) = memory.compiled.borrow().get(&key) {
        return Ok(compiled.clone());
    }
    let decoded = char::decode_utf16(source.iter())
        .map(|code| code.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from));
    let codes: Vec<u32> =
        if key.1.contains(['u', 'v']) { decoded.collect() } else { source.iter().map(u32::from).collect() };
    let compiled = regress::Regex::from_unicode(codes.into_iter(), key.1.as_str()).map(Rc::new).map_err(|error| {
        cx.error(Builtin::SyntaxError, &format!("Invalid regular expression: /{source}/{}: {error}", key.1))
    })?;
    let mut remembered = memory.compiled.borrow_mut();
    if remembered.len() >= MOST_REMEMBERED {
        remembered.clear();
    }
    remembered.insert(key, compiled.clone());
    Ok(compiled)
}

impl RegExp {
    fn has(&self, flag: char) -> bool {
        self.flags.flat_units().iter().any(|unit| u32::from(unit) == flag.into())
    }

    /// The first match at or after a position.
    fn find(&self, cx: &mut Context, string: Str, from: usize) -> Option<regress::Match> {
        let search = |units: &[u16]| match self.has('u') || self.has('v') {
            true => self.compiled.find_from_utf16(units, from).next(),
            false => self.compiled.find_from_ucs2(units, from).next(),
        };
        match string.units(cx) {
            units if from > units.len() => None,
            Units::Wide(units) => search(units),
            units => {
                let (holder, memory) = memory(cx);
                if memory.subject.replace(string.into()) != string.into() {
                    memory.widened.replace(units.iter().collect());
                    cx.heap.barrier(holder);
                }
                search(&memory.widened.borrow())
            }
        }
    }

    /// Matches from `lastIndex`, and moves that as the flags say.
    fn advance(&self, cx: &mut Context, object: Object, string: Str) -> Completion<Option<regress::Match>> {
        let (last_index, moves) = (object.get(cx, cx.names.last_index)?.to_length(cx)?, self.has('g') || self.has('y'));
        let from = if moves { last_index as usize } else { 0 };
        let found = self.find(cx, string, from).filter(|found| !self.has('y') || found.start() == from);
        if let Some(found) = &found {
            let (holder, memory) = memory(cx);
            memory.groups.borrow_mut().splice(.., found.groups());
            memory.matched.set(string.into());
            cx.heap.barrier(holder);
        }
        if moves {
            object.set(cx, cx.names.last_index, found.as_ref().map_or(0, regress::Match::end))?;
        }
        Ok(found)
    }

    /// [RegExpBuiltinExec](https://tc39.es/ecma262/#sec-regexpbuiltinexec).
    fn exec(&self, cx: &mut Context, object: Object, string: Str) -> Completion {
        let Some(found) = self.advance(cx, object, string)? else { return Ok(Value::NULL) };
        let (result, groups) = list_groups(cx, &found, |cx, start, end| string.slice(cx, start, end).into());
        for (name, value) in [("index", found.start().into()), ("input", string.into()), ("groups", groups)] {
            result.put(cx, name, value, Flags::DATA);
        }
        if self.has('d') {
            let (indices, groups) =
                list_groups(cx, &found, |cx, start, end| Array::of(cx, &[start.into(), end.into()]).into());
            indices.put(cx, "groups", groups, Flags::DATA);
            result.put(cx, "indices", indices, Flags::DATA);
        }
        Ok(result.into())
    }
}

/// An array with something for each group of a match, and an object with the same for the named ones, if any.
fn list_groups(
    cx: &mut Context,
    found: &regress::Match,
    make: impl Fn(&mut Context, usize, usize) -> Value,
) -> (Object, Value) {
    let (numbered, mut named) = (Array::with_capacity(cx, found.captures.len() + 1), None);
    for range in found.groups() {
        let item = range.map_or(Value::UNDEFINED, |range| make(cx, range.start, range.end));
        numbered.push(cx, item);
    }
    for (name, range) in found.named_groups() {
        let item = range.map_or(Value::UNDEFINED, |range| make(cx, range.start, range.end));
        named.get_or_insert_with(|| Object::with_prototype(cx, None)).put(cx, name, item, Flags::DATA);
    }
    (numbered.object(), named.map_or(Value::UNDEFINED, Value::from))
}

fn this_or_prototype<'a>(cx: &mut Context, call: &Call) -> Completion<Option<&'a RegExp>> {
    if call.this == cx.prototype(Builtin::RegExp).into() { Ok(None) } else { Ok(Some(call.receiver(cx)?.1)) }
}

fn this_object(cx: &mut Context, call: &Call) -> Completion<Object> {
    call.this.as_object().ok_or_else(|| call.incompatible_receiver(cx))
}

fn flags(cx: &mut Context, call: &Call) -> Completion {
    let (object, mut letters) = (this_object(cx, call)?, String::new());
    for (flag, name) in FLAGS {
        letters.extend(object.get(cx, name)?.is_truthy().then_some(flag));
    }
    Ok(cx.string(&letters))
}

/// The pattern, escaped so that it can stand between slashes.
fn source(cx: &mut Context, call: &Call) -> Completion {
    let Some(regexp) = this_or_prototype(cx, call)?.filter(|regexp| !regexp.source.is_empty()) else {
        return Ok(cx.string("(?:)"));
    };
    let (mut text, mut escaped, mut in_class) = (StringBuilder::default(), false, false);
    for unit in regexp.source.units(cx).iter() {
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
    let (object, slash) = (this_object(cx, call)?, cx.unit_string(b'/'.into()));
    let parts = [slash, object.get(cx, "source")?.to_str(cx)?, slash, object.get(cx, "flags")?.to_str(cx)?];
    Ok(Str::join(cx, &parts)?.into())
}
