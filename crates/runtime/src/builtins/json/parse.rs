//! `JSON.parse`.

use super::source::Snapshot;
use super::{enumerable_keys, root_holder};
use crate::builtins::array::is_array;
use crate::builtins::prelude::*;
use crate::object::Shape;

pub fn parse_text(cx: &mut Context, text: Value) -> Completion {
    document(cx, text, false)
}

fn document(cx: &mut Context, text: Value, gives_texts: bool) -> Completion {
    let mut parser = Parser {
        gives_texts,
        units: text.to_str(cx)?.units(cx),
        at: 0,
        members: Array::new(cx),
        text: StringBuilder::default(),
    };
    let value = parser.value(cx)?;
    if parser.peek().is_some() {
        Err(parser.fail(cx, "Unexpected non-whitespace character after JSON"))
    } else {
        Ok(value)
    }
}

pub fn parse(cx: &mut Context, call: &Call) -> Completion {
    let text = call.argument(0).to_str(cx)?.into();
    let value = parse_text(cx, text)?;
    if !call.argument(1).is_callable() {
        return Ok(value);
    }
    let holder = root_holder(cx, value);
    let snapshot = document(cx, text, true).and_then(|texts| Snapshot::take(cx, value, texts))?;
    revive(cx, call.argument(1), holder, cx.names.empty, Some(snapshot))
}

/// [InternalizeJSONProperty](https://tc39.es/ecma262/#sec-internalizejsonproperty).
fn revive(cx: &mut Context, reviver: Value, holder: Object, key: Key, snapshot: Option<Snapshot>) -> Completion {
    cx.check_stack()?;
    let value = holder.get(cx, key)?;
    let original = snapshot.and_then(|snapshot| snapshot.if_unchanged(cx, value));
    if let Some(object) = value.as_object() {
        let replace = |cx: &mut Context, key: Key| match Snapshot::of_member(cx, original, key)
            .and_then(|inner| revive(cx, reviver, object, key, inner))?
            .defined()
        {
            Some(revived) => object.define(cx, key, Property::data(revived, Flags::DATA).into()).map(drop),
            None => object.delete(cx, key).map(drop),
        };
        if is_array(cx, value)? {
            (0..object.length(cx)?).try_for_each(|index| Ok(index.into_key(cx)).and_then(|key| replace(cx, key)))?;
        } else {
            enumerable_keys(cx, object)?.keys().try_for_each(|key| replace(cx, key))?;
        }
    }
    let source = original.filter(|_| !value.is_object()).map(|text| ("source", text));
    let arguments = [key.visible(cx), value, Object::of(cx, source.as_slice()).into()];
    cx.call(reviver, holder.into(), &arguments)
}

struct Parser<'a> {
    /// Whether each primitive is replaced by its text.
    gives_texts: bool,
    units: Units<'a>,
    at: usize,
    /// The elements, or keys and values, of the arrays and objects that are open, so that each is made at its size.
    members: Array,
    /// Room for a string that has escapes.
    text: StringBuilder,
}

impl Parser<'_> {
    /// The unit at the position, with `u8::MAX` for any past Latin-1.
    #[inline]
    fn current(&self) -> Option<u8> {
        self.units.get(self.at).map(|unit| u8::try_from(unit).unwrap_or(u8::MAX))
    }

    #[inline]
    fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> bool {
        let start = self.at;
        while self.current().is_some_and(&skipped) {
            self.at += 1;
        }
        self.at > start
    }

    /// The next unit that is not white space.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        self.skip_while(|unit| matches!(unit, b' ' | b'\n' | b'\t' | b'\r'));
        self.current()
    }

    #[inline]
    fn take(&mut self, options: &[u8]) -> bool {
        let taken = self.current().is_some_and(|unit| options.contains(&unit));
        self.at += usize::from(taken);
        taken
    }

    #[inline]
    fn token(&mut self, wanted: u8) -> bool {
        self.peek().is_some() && self.take(&[wanted])
    }

    fn fail(&self, cx: &mut Context, problem: &str) -> Thrown {
        let before = self.units.slice(0..self.at);
        let line = before.iter().filter(|&unit| unit == b'\n'.into()).count() + 1;
        let column = before.iter().rev().take_while(|&unit| unit != b'\n'.into()).count() + 1;
        cx.error(Builtin::SyntaxError, &format!("{problem} at position {} (line {line} column {column})", self.at))
    }

    fn unexpected(&self, cx: &mut Context) -> Thrown {
        const CONTEXT: usize = 10;
        let (at, length) = (self.at, self.units.len());
        let (start, end) =
            if length > 2 * CONTEXT { (at.saturating_sub(CONTEXT), length.min(at + CONTEXT)) } else { (0, length) };
        let dots = |cut: bool| if cut { "..." } else { "" };
        let excerpt = format!("{}\"{}\"{}", dots(start > 0), self.units.slice(start..end), dots(end < length));
        let message = match self.current() {
            None => "Unexpected end of JSON input".into(),
            _ if ["undefined", "NaN", "Infinity", "[object Object]"].iter().any(|text| self.units.is(text)) => {
                format!("\"{}\" is not valid JSON", self.units)
            }
            _ => format!("Unexpected token '{}', {excerpt} is not valid JSON", self.units.slice(at..at + 1)),
        };
        cx.error(Builtin::SyntaxError, &message)
    }

    fn value(&mut self, cx: &mut Context) -> Completion {
        if !self.gives_texts || matches!(self.peek(), Some(b'{' | b'[')) {
            return self.parsed_value(cx);
        }
        let start = self.at;
        self.parsed_value(cx).map(|_| Str::from_units(cx, self.units.slice(start..self.at)).into())
    }

    fn parsed_value(&mut self, cx: &mut Context) -> Completion {
        let (word, value) = match self.peek() {
            Some(b'{') => return cx.check_stack().and_then(|()| self.object(cx)),
            Some(b'[') => return cx.check_stack().and_then(|()| self.array(cx)),
            Some(b'"') => return self.string(cx, Str::from_units).map(Value::from),
            Some(b'-' | b'0'..=b'9') => return self.number(cx),
            Some(b't') => ("true", Value::TRUE),
            Some(b'f') => ("false", Value::FALSE),
            _ => ("null", Value::NULL),
        };
        if word.bytes().all(|letter| self.take(&[letter])) { Ok(value) } else { Err(self.unexpected(cx)) }
    }

    /// Reads the members up to `close`, and hands them to `make`.
    fn list(&mut self, cx: &mut Context, close: u8, make: fn(&mut Context, &[Value]) -> Completion) -> Completion {
        let first = self.members.len();
        self.at += 1;
        while !self.token(close) {
            let is_first = self.members.len() == first;
            if !is_first && !self.token(b',') {
                let what = if close == b']' { "array element" } else { "property value" };
                return Err(self.fail(cx, &format!("Expected ',' or '{}' after {what} in JSON", char::from(close))));
            } else if close == b'}' {
                self.key(cx, is_first)?;
            }
            self.value(cx).map(|value| self.members.push(cx, value))?;
        }
        let made = self.members.with_values(|members| make(cx, &members[first..]));
        self.members.set_len(cx, first);
        made
    }

    fn key(&mut self, cx: &mut Context, is_first: bool) -> Completion<()> {
        if self.peek() != Some(b'"') {
            let expected = if is_first { "property name or '}'" } else { "double-quoted property name" };
            return Err(self.fail(cx, &format!("Expected {expected} in JSON")));
        }
        self.string(cx, Context::intern_units).map(|key| self.members.push(cx, key.into()))?;
        if self.token(b':') { Ok(()) } else { Err(self.fail(cx, "Expected ':' after property name in JSON")) }
    }

    fn array(&mut self, cx: &mut Context) -> Completion {
        self.list(cx, b']', |cx, elements| Ok(Array::of(cx, elements).into()))
    }

    fn object(&mut self, cx: &mut Context) -> Completion {
        const MOST_INLINE_SLOTS: usize = 30;
        self.list(cx, b'}', |cx, members| {
            let prototype = cx.prototype(Builtin::Object);
            let shape = Shape::root(cx, Some(prototype), (members.len() / 2).min(MOST_INLINE_SLOTS) as u32);
            let object = Object::of_shape(cx, shape);
            for member in members.chunks(2) {
                member[0].to_key(cx).and_then(|key| object.create(cx, key, member[1]))?;
            }
            Ok(object.into())
        })
    }

    fn string(&mut self, cx: &mut Context, make: fn(&mut Context, Units) -> Str) -> Completion<Str> {
        self.at += 1;
        self.text.truncate(0);
        loop {
            let start = self.at;
            self.skip_while(|unit| unit >= b' ' && unit != b'"' && unit != b'\\');
            let run = self.units.slice(start..self.at);
            match self.current() {
                Some(b'"') if self.text.len() == 0 => return Ok(make(cx, run)).inspect(|_| self.at += 1),
                Some(b'"' | b'\\') => self.text.push_units(run),
                Some(_) => return Err(self.fail(cx, "Bad control character in string literal in JSON")),
                None => return Err(self.fail(cx, "Unterminated string in JSON")),
            }
            if self.take(b"\"") {
                return Ok(make(cx, self.text.units()));
            }
            self.at += 1;
            self.escape(cx).map(|unit| self.text.push_unit(unit))?;
        }
    }

    fn escape(&mut self, cx: &mut Context) -> Completion<u16> {
        if self.take(b"u") {
            return (0..4).try_fold(0, |unit, _| {
                let digit = self.current().and_then(|digit| char::from(digit).to_digit(16));
                let digit = digit.ok_or_else(|| self.fail(cx, "Bad Unicode escape in JSON"))?;
                self.at += 1;
                Ok(unit << 4 | digit as u16)
            });
        }
        let escape = b"\"\\/bfnrt".iter().position(|&letter| self.take(&[letter]));
        escape
            .map(|escape| b"\"\\/\x08\x0C\n\r\t"[escape].into())
            .ok_or_else(|| self.fail(cx, "Bad escaped character in JSON"))
    }

    fn number(&mut self, cx: &mut Context) -> Completion {
        let (start, digits) = (self.at, |parser: &mut Self| parser.skip_while(|unit| unit.is_ascii_digit()));
        self.take(b"-");
        let problem = if self.take(b"0") && self.current().is_some_and(|unit| unit.is_ascii_digit()) {
            "Unexpected number"
        } else if !digits(self) && self.units.at(self.at - 1) != b'0'.into() {
            "No number after minus sign"
        } else if self.take(b".") && !digits(self) {
            "Unterminated fractional number"
        } else if self.take(b"eE")
            && !{
                self.take(b"+-");
                digits(self)
            }
        {
            "Exponent part is missing a number"
        } else {
            let number = match self.units.slice(start..self.at) {
                Units::Latin1(text) => str::from_utf8(text).unwrap_or_default().parse(),
                wide => wide.to_string().parse(),
            };
            return Ok(Value::number(number.unwrap_or(f64::NAN)));
        };
        Err(self.fail(cx, &format!("{problem} in JSON")))
    }
}
