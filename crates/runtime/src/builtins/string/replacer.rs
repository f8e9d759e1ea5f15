//! Builds the result of `replace` and `replaceAll`, whatever finds the matches.

use std::ops::Range;

use crate::builtins::prelude::*;

/// Gives the text of a group, if it has any, as a part of a string. Group 0 is the whole match. A template then copies
/// the units, and no string has to be made of them.
type Groups<'a> = &'a dyn Fn(&Context, usize) -> Option<(Str, Range<usize>)>;

/// A copy of a string in the making, in which each match is replaced.
pub struct Replacer {
    subject: Str,
    /// A template with `$` forms, or a function.
    replacement: Value,
    /// The function's arguments. One array serves all the calls.
    arguments: Option<Array>,
    text: StringBuilder,
    /// How much of the subject has been copied or replaced.
    copied: usize,
}

/// What one `$` form stands for.
enum Form {
    Dollar,
    Group(usize),
    Before,
    After,
    /// The group whose name is this part of the template.
    Named(Range<usize>),
}

impl Replacer {
    pub fn new(subject: Str, replacement: Value) -> Self {
        Self { subject, replacement, arguments: None, text: StringBuilder::default(), copied: 0 }
    }

    /// Replaces the match at a position, which has `count` groups. `named` has the named ones, or is `undefined`.
    pub fn replace(
        &mut self,
        cx: &mut Context,
        at: usize,
        count: usize,
        groups: Groups,
        named: Value,
    ) -> Completion<()> {
        let end = self.subject.len().min(at + groups(cx, 0).map_or(0, |(_, whole)| whole.len()));
        let length_before = self.text.len();
        self.text.push_units(self.subject.units(cx).slice(self.copied.min(at)..at));
        match self.replacement.as_string() {
            Some(template) => self.substitute(cx, template, at..end, count, groups, named)?,
            None => self.call(cx, at, count, groups, named)?,
        }
        // A program's own `exec` can give a match that starts before the last one ends, and that is left out.
        if at < self.copied {
            self.text.truncate(length_before);
        } else {
            self.copied = end;
        }
        Ok(())
    }

    pub fn finish(mut self, cx: &mut Context) -> Completion {
        self.text.push_units(self.subject.units(cx).slice(self.copied..self.subject.len()));
        self.text.finish(cx)
    }

    fn call(&mut self, cx: &mut Context, at: usize, count: usize, groups: Groups, named: Value) -> Completion<()> {
        let arguments = *self.arguments.get_or_insert_with(|| Array::with_capacity(cx, count + 3));
        arguments.truncate(cx, 0);
        for group in 0..count {
            let text = groups(cx, group).map(|(string, part)| string.slice(cx, part.start, part.end));
            arguments.push(cx, text.map_or(Value::UNDEFINED, Value::from));
        }
        [at.into(), self.subject.into()].into_iter().chain(named.defined()).for_each(|more| arguments.push(cx, more));
        let result = arguments.with_values(|arguments| cx.call(self.replacement, Value::UNDEFINED, arguments))?;
        result.to_str(cx).and_then(|result| self.text.push(cx, result))
    }

    /// [GetSubstitution](https://tc39.es/ecma262/#sec-getsubstitution).
    fn substitute(
        &mut self,
        cx: &mut Context,
        template: Str,
        matched: Range<usize>,
        count: usize,
        groups: Groups,
        named: Value,
    ) -> Completion<()> {
        let mut rest = template.units(cx);
        loop {
            let plain = rest.iter().take_while(|&unit| unit != b'$'.into()).count();
            self.text.push_units(rest.slice(0..plain));
            self.text.check_room(cx, 0)?;
            if plain == rest.len() {
                return Ok(());
            }
            rest = rest.slice(plain..rest.len());
            let (form, length) = Form::read(rest, count, !named.is_undefined());
            let piece = match form {
                Form::Dollar => Some((cx.unit_string(b'$'.into()), 0..1)),
                Form::Group(group) => groups(cx, group),
                Form::Before => Some((self.subject, 0..matched.start)),
                Form::After => Some((self.subject, matched.end..self.subject.len())),
                Form::Named(name) => {
                    let name = cx.intern_units(rest.slice(name));
                    let text = named.to_object(cx)?.get(cx, name)?.defined().map(|text| text.to_str(cx)).transpose()?;
                    text.map(|text| (text, 0..text.len()))
                }
            };
            if let Some((string, part)) = piece {
                self.text.push_units(string.units(cx).slice(part));
            }
            rest = rest.slice(length..rest.len());
        }
    }
}

impl Form {
    /// The form that a template starts with, and its length. A dollar sign that starts none stands for itself.
    fn read(template: Units, groups: usize, has_names: bool) -> (Self, usize) {
        let character = |at: usize| char::from_u32(template.get(at)?.into());
        let digit = |at: usize| character(at)?.to_digit(10).map(|digit| digit as usize);
        let is_group = |number: &usize| (1..groups).contains(number);
        let two_digits = digit(1).zip(digit(2)).map(|(tens, ones)| 10 * tens + ones);
        match character(1) {
            Some('$') => (Self::Dollar, 2),
            Some('&') => (Self::Group(0), 2),
            Some('`') => (Self::Before, 2),
            Some('\'') => (Self::After, 2),
            Some('<') if has_names && let Some(end) = template.find(Units::Latin1(b">"), 2) => {
                (Self::Named(2..end), end + 1)
            }
            _ if let Some(number) = two_digits.filter(is_group) => (Self::Group(number), 3),
            _ if let Some(number) = digit(1).filter(is_group) => (Self::Group(number), 2),
            _ => (Self::Dollar, 1),
        }
    }
}
