//! Reads a JSON document.

use super::keys::quoted_keys;
use super::plain_bytes;
use crate::builtins::prelude::*;
use crate::vm::object::{QuotedKey, Shape};

/// The parser predicts an object's shape from its place in the document. This is how many predictions it keeps.
const PLACES: usize = 64;

pub trait Unit: Copy + Into<u16> {
    fn units(units: &[Self]) -> Units<'_>;
}

impl Unit for u8 {
    #[inline]
    fn units(units: &[Self]) -> Units<'_> {
        Units::Latin1(units)
    }
}

impl Unit for u16 {
    #[inline]
    fn units(units: &[Self]) -> Units<'_> {
        Units::Wide(units)
    }
}

pub fn document<U: Unit>(cx: &mut Context, units: &[U], gives_texts: bool) -> Completion {
    let members = Array::with_capacity(cx, 16);
    let text = StringBuilder::default();
    let mut parser = Parser { gives_texts, source: units, at: 0, members, text, expected: [None; PLACES] };
    let value = parser.value(cx, 0)?;
    if parser.peek().is_some() {
        Err(parser.fail(cx, "Unexpected non-whitespace character after JSON"))
    } else {
        Ok(value)
    }
}

struct Parser<'a, U> {
    /// Whether each primitive is replaced by its text.
    gives_texts: bool,
    source: &'a [U],
    at: usize,
    /// The elements, or keys and values, of the arrays and objects that are open, so that each is made at its size.
    members: Array,
    /// Room for a string that has escapes.
    text: StringBuilder,
    /// By a hash of the key above it, the shape of the latest object. The next most likely has the same keys.
    expected: [Option<Shape>; PLACES],
}

impl<'a, U: Unit> Parser<'a, U> {
    #[inline]
    fn units(&self) -> Units<'a> {
        U::units(self.source)
    }

    /// The unit at the position, with `u8::MAX` for any past Latin-1.
    #[inline]
    fn current(&self) -> Option<u8> {
        self.source.get(self.at).map(|&unit| u8::try_from(unit.into()).unwrap_or(u8::MAX))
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
        let is_next = self.current() == Some(wanted) || self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    #[cold]
    fn fail(&self, cx: &mut Context, problem: &str) -> Thrown {
        let before = self.units().slice(0..self.at);
        let line = before.iter().filter(|&unit| unit == b'\n'.into()).count() + 1;
        let column = before.iter().rev().take_while(|&unit| unit != b'\n'.into()).count() + 1;
        cx.error(Builtin::SyntaxError, &format!("{problem} at position {} (line {line} column {column})", self.at))
    }

    #[cold]
    fn unexpected(&self, cx: &mut Context) -> Thrown {
        const CONTEXT: usize = 10;
        let at = self.at;
        let length = self.units().len();
        let (start, end) =
            if length > 2 * CONTEXT { (at.saturating_sub(CONTEXT), length.min(at + CONTEXT)) } else { (0, length) };
        let dots = |cut: bool| if cut { "..." } else { "" };
        let excerpt = format!("{}\"{}\"{}", dots(start > 0), self.units().slice(start..end), dots(end < length));
        let message = match self.current() {
            None => "Unexpected end of JSON input".into(),
            _ if ["undefined", "NaN", "Infinity", "[object Object]"].iter().any(|text| self.units().is(text)) => {
                format!("\"{}\" is not valid JSON", self.units())
            }
            _ => format!("Unexpected token '{}', {excerpt} is not valid JSON", self.units().slice(at..at + 1)),
        };
        cx.error(Builtin::SyntaxError, &message)
    }

    #[inline(always)]
    fn value(&mut self, cx: &mut Context, place: usize) -> Completion {
        let first = self.peek();
        let start = self.at;
        let value = match first {
            Some(b'{' | b'[') if cx.lacks_stack() => return self.deep_value(cx),
            Some(b'{') => return cx.poll().and_then(|()| self.object(cx, place)),
            Some(b'[') => return cx.poll().and_then(|()| self.array(cx, place)),
            Some(b'"') => self.string(cx, Str::from_units)?.into(),
            Some(b'-' | b'0'..=b'9') => self.short_number().map_or_else(|| self.number(cx), Ok)?,
            Some(b't') => self.word(cx, b"true", Value::TRUE)?,
            Some(b'f') => self.word(cx, b"false", Value::FALSE)?,
            _ => self.word(cx, b"null", Value::NULL)?,
        };
        Ok(if self.gives_texts { Str::from_units(cx, self.units().slice(start..self.at)).into() } else { value })
    }

    /// Reads an array or object of any depth: with no recursion, and no guesses at shapes.
    #[cold]
    fn deep_value(&mut self, cx: &mut Context) -> Completion {
        // What closes each one that is open, and where its members start.
        let mut open = Vec::new();
        loop {
            cx.poll()?;
            if self.token(b'[') {
                open.push((b']', self.members.len()));
            } else if self.token(b'{') {
                open.push((b'}', self.members.len()));
            } else {
                self.value(cx, 0).map(|primitive| self.members.push(cx, primitive))?;
            }
            while let Some(&(close, first)) = open.last() {
                let is_first = self.members.len() == first;
                if self.goes_on(cx, close, is_first)? {
                    if close == b'}' {
                        self.key(cx, is_first, None).map(|key| self.members.push(cx, key.into()))?;
                    }
                    break;
                }
                let made = self.members.with_values(|members| match close {
                    b']' => Ok(Array::of(cx, &members[first..]).object()),
                    _ => object_of(cx, &members[first..]),
                })?;
                self.members.truncate(cx, first);
                open.pop();
                if open.is_empty() {
                    return Ok(made.into());
                }
                self.members.push(cx, made.into());
            }
        }
    }

    fn word(&mut self, cx: &mut Context, word: &[u8], value: Value) -> Completion {
        if word.iter().all(|&letter| self.take(&[letter])) { Ok(value) } else { Err(self.unexpected(cx)) }
    }

    /// Whether another member comes before `close`.
    #[inline(always)]
    fn goes_on(&mut self, cx: &mut Context, close: u8, is_first: bool) -> Completion<bool> {
        if !is_first && self.token(b',') {
            return Ok(true);
        }
        let has_ended = self.token(close);
        if has_ended || is_first {
            return Ok(!has_ended);
        }
        Err(self.lacks_comma(cx, close))
    }

    #[cold]
    fn lacks_comma(&self, cx: &mut Context, close: u8) -> Thrown {
        let what = if close == b']' { "array element" } else { "property value" };
        self.fail(cx, &format!("Expected ',' or '{}' after {what} in JSON", char::from(close)))
    }

    #[inline(never)]
    fn array(&mut self, cx: &mut Context, place: usize) -> Completion {
        let first = self.members.len();
        self.at += 1;
        while self.goes_on(cx, b']', self.members.len() == first)? {
            self.value(cx, place).map(|value| self.members.push(cx, value))?;
        }
        let array = self.members.with_values(|members| Array::of(cx, &members[first..]));
        self.members.truncate(cx, first);
        Ok(array.into())
    }

    #[inline(never)]
    fn key(&mut self, cx: &mut Context, is_first: bool, guess: Option<Str>) -> Completion<Str> {
        if self.peek() != Some(b'"') {
            let expected = if is_first { "property name or '}'" } else { "double-quoted property name" };
            return Err(self.fail(cx, &format!("Expected {expected} in JSON")));
        }
        let key = self.string(cx, |cx, text| {
            guess.filter(|guess| guess.flat_units() == text).unwrap_or_else(|| cx.intern_units(text))
        })?;
        if self.token(b':') { Ok(key) } else { Err(self.fail(cx, "Expected ':' after property name in JSON")) }
    }

    /// Passes the key of a shape's slot and its colon, if they are next.
    #[inline(always)]
    fn take_key(&mut self, cx: &mut Context, shape: Shape, slot: usize, quoted: &QuotedKey) -> Completion<bool> {
        if matches!(self.units(), Units::Latin1(source) if quoted.starts(&source[self.at..])) {
            self.at += usize::from(quoted.length);
            return Ok(true);
        }
        let start = self.at;
        let guess = shape.entry(slot).0.value().as_string();
        let is_next = guess == Some(self.key(cx, slot == 0, guess)?);
        self.at = if is_next { self.at } else { start };
        Ok(is_next)
    }

    /// Reads an object straight into the slots of the shape that is expected, for as long as it has that one's keys.
    #[inline(never)]
    fn object(&mut self, cx: &mut Context, place: usize) -> Completion {
        self.at += 1;
        let mut goes_on = self.goes_on(cx, b'}', true)?;
        let Some(shape) = self.expected[place] else { return self.other_object(cx, place, None, goes_on) };
        let object = Object::of_shape(cx, shape);
        for (slot, quoted) in quoted_keys(shape).iter().enumerate() {
            self.peek();
            if !goes_on || !self.take_key(cx, shape, slot, quoted)? {
                return self.other_object(cx, place, Some((object, slot)), goes_on);
            }
            let value = self.value(cx, usize::from(quoted.hash) % PLACES)?;
            object.set_slot(cx, slot, value);
            goes_on = self.goes_on(cx, b'}', false)?;
        }
        if goes_on { self.other_object(cx, place, Some((object, shape.len())), true) } else { Ok(object.into()) }
    }

    /// Reads the rest of an object that is not as expected. `start` has so many of its first members.
    #[inline(never)]
    fn other_object(
        &mut self,
        cx: &mut Context,
        place: usize,
        start: Option<(Object, usize)>,
        mut goes_on: bool,
    ) -> Completion {
        let first = self.members.len();
        if let Some((object, count)) = start {
            for slot in 0..count {
                self.members.extend(cx, [object.shape().entry(slot).0.value(), object.slot(slot)].into_iter());
            }
        }
        while goes_on {
            let key = self.key(cx, self.members.len() == first, None)?;
            self.members.push(cx, key.into());
            self.value(cx, key.known_hash() as usize % PLACES).map(|value| self.members.push(cx, value))?;
            goes_on = self.goes_on(cx, b'}', false)?;
        }
        let object = self.members.with_values(|members| object_of(cx, &members[first..]))?;
        self.expected[place] = object.plain_shape().filter(|shape| shape.len() == shape.capacity as usize);
        self.members.truncate(cx, first);
        Ok(object.into())
    }

    #[inline]
    fn string(&mut self, cx: &mut Context, make: impl FnOnce(&mut Context, Units) -> Str) -> Completion<Str> {
        self.at += 1;
        let run = self.plain_run();
        if self.take(b"\"") {
            return Ok(make(cx, run));
        }
        self.unescape(cx, run).map(|()| make(cx, self.text.units()))
    }

    #[inline(always)]
    fn plain_run(&mut self) -> Units<'a> {
        let start = self.at;
        match self.units() {
            Units::Latin1(bytes) => self.at += plain_bytes(&bytes[start..]),
            Units::Wide(_) => _ = self.skip_while(|unit| unit >= b' ' && unit != b'"' && unit != b'\\'),
        }
        self.units().slice(start..self.at)
    }

    /// Reads the rest of a string that starts with a run of plain units.
    #[inline(never)]
    fn unescape(&mut self, cx: &mut Context, first: Units) -> Completion<()> {
        self.text.truncate(0);
        self.text.push_units(first);
        while !self.take(b"\"") {
            match self.current() {
                Some(b'\\') => self.at += 1,
                Some(_) => return Err(self.fail(cx, "Bad control character in string literal in JSON")),
                None => return Err(self.fail(cx, "Unterminated string in JSON")),
            }
            let unit = self.escape(cx)?;
            let run = self.plain_run();
            self.text.push_unit(unit);
            self.text.push_units(run);
        }
        Ok(())
    }

    /// A well-formed number with no exponent and so few digits that one division gives it exactly.
    #[inline]
    fn short_number(&mut self) -> Option<Value> {
        const POWERS: [f64; 16] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
        let unit = |at: usize| self.source.get(at).map_or(0, |&unit| unit.into());
        let is_negative = unit(self.at) == b'-'.into();
        let mut whole = 0i64;
        let mut past_digits = |mut at: usize| {
            while let digit @ 0..10 = unit(at).wrapping_sub(b'0'.into()) {
                (whole, at) = (whole.wrapping_mul(10).wrapping_add(digit.into()), at + 1);
            }
            at
        };
        let start = self.at + usize::from(is_negative);
        let point = past_digits(start);
        let end = if unit(point) == b'.'.into() { past_digits(point + 1) } else { point };
        let is_sound = point > start && end != point + 1 && (unit(start) != b'0'.into() || point == start + 1);
        (is_sound && end - start < POWERS.len() && unit(end) | 0x20 != b'e'.into()).then_some(())?;
        self.at = end;
        let number = whole as f64 / POWERS[(end - point).saturating_sub(1)];
        Some(Value::number(if is_negative { -number } else { number }))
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
        let start = self.at;
        let digits = |parser: &mut Self| parser.skip_while(|unit| unit.is_ascii_digit());
        self.take(b"-");
        let problem = if self.take(b"0") && self.current().is_some_and(|unit| unit.is_ascii_digit()) {
            "Unexpected number"
        } else if !digits(self) && self.units().at(self.at - 1) != b'0'.into() {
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
            let number = match self.units().slice(start..self.at) {
                Units::Latin1(text) => str::from_utf8(text).unwrap_or_default().parse(),
                wide => wide.to_string().parse(),
            };
            return Ok(Value::number(number.unwrap_or(f64::NAN)));
        };
        Err(self.fail(cx, &format!("{problem} in JSON")))
    }
}

/// An object of keys and values in turn.
#[inline(never)]
fn object_of(cx: &mut Context, members: &[Value]) -> Completion<Object> {
    const MOST_INLINE_SLOTS: usize = 60;
    let prototype = cx.prototype(Builtin::Object);
    let shape = Shape::root(cx, Some(prototype), (members.len() / 2).min(MOST_INLINE_SLOTS) as u32);
    let object = Object::of_shape(cx, shape);
    members.chunks(2).try_for_each(|member| member[0].to_key(cx).and_then(|key| object.create(cx, key, member[1])))?;
    Ok(object)
}
