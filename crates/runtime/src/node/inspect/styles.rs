//! The colours in which values are shown.

use std::fmt::Write;

use super::Options;
use crate::builtins::prelude::*;
use crate::builtins::self_hosted;

/// The terminal's codes that start and end a style.
pub type Codes = (u32, u32);

/// Green, red, yellow, cyan and magenta.
const PATTERN_PALETTE: [Codes; 5] = [(32, 39), (31, 39), (33, 39), (36, 39), (35, 39)];

impl Options {
    /// Text in the style of a kind of value, by Node's name for that.
    pub fn paint(&self, cx: &mut Context, kind: &str, text: impl Into<String>) -> Completion<String> {
        // The self-hosted function heeds the changes that the program makes to `inspect.styles` and `inspect.colors`.
        let stylize = if self.colors { self_hosted::provided(cx, "stylize") } else { self.stylize.defined() };
        let text = text.into();
        match stylize {
            Some(stylize) => {
                let arguments = [cx.string(&text), cx.string(kind)];
                cx.call(stylize, Value::UNDEFINED, &arguments)?.to_text(cx)
            }
            None if self.colors => Ok(in_usual_style(kind, text)),
            None => Ok(text),
        }
    }
}

fn in_usual_style(kind: &str, text: String) -> String {
    let (start, end) = match kind {
        "special" => (36, 39),
        "number" | "bigint" | "boolean" => (33, 39),
        "undefined" => (90, 39),
        "null" => (1, 22),
        "string" | "symbol" => (32, 39),
        "date" => (35, 39),
        "module" => (4, 24),
        "regexp" => return highlight_pattern(&text, &[]),
        _ => return text,
    };
    format!("\x1b[{start}m{text}\x1b[{end}m")
}

/// Colours each token of a regular expression's literal by its kind and by how deeply it is nested.
pub fn highlight_pattern(literal: &str, palette: &[Codes]) -> String {
    let Some((source, flags)) = literal.get(1..).and_then(|rest| rest.rsplit_once('/')) else { return literal.into() };
    let palette = if palette.is_empty() { &PATTERN_PALETTE } else { palette };
    let mut highlighter = Highlighter { rest: source, palette, depth: 0, text: String::new() };
    highlighter.write("/", 0);
    let mut class_start = None;
    while !highlighter.rest.is_empty() {
        class_start = highlighter.token(class_start);
    }
    highlighter.depth = 0;
    highlighter.write("/", 0);
    highlighter.write(flags, 1);
    highlighter.text
}

struct Highlighter<'a> {
    rest: &'a str,
    palette: &'a [Codes],
    /// How many groups are open.
    depth: isize,
    text: String,
}

impl Highlighter<'_> {
    // How far along the palette each kind of token is, from the present depth.
    const REFERENCE: isize = 0;
    const BRACKET: isize = 1;
    const LITERAL: isize = 2;
    const WILDCARD: isize = 3;
    const OPERATOR: isize = 4;

    fn write(&mut self, token: &str, shade: isize) {
        let (start, end) = self.palette[(self.depth + shade).max(0) as usize % self.palette.len()];
        if !token.is_empty() {
            // Writing to a string cannot fail.
            _ = write!(self.text, "\x1b[{start}m{token}\x1b[{end}m");
        }
    }

    fn take(&mut self, length: usize, shade: isize) {
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.write(token, shade);
    }

    fn take_characters(&mut self, count: usize, shade: isize) {
        self.take(self.rest.chars().take(count).map(char::len_utf8).sum(), shade);
    }

    /// An opening of some length, a name, and the character that closes that.
    fn take_named(&mut self, opening: usize, closing: char, shade: isize) {
        let Some(length) = self.rest[opening..].find(closing) else { return self.take(opening, Self::LITERAL) };
        self.take(opening, shade);
        self.take(length, shade + 1);
        self.take(1, shade);
    }

    /// Takes one token. Inside a class it is given, and gives on, the length that was left at the class's start.
    fn token(&mut self, class_start: Option<usize>) -> Option<usize> {
        match (self.rest.as_bytes(), class_start) {
            ([b'\\', b'p' | b'P' | b'u', b'{', ..], _) => {
                self.take_named(3, '}', Self::BRACKET + isize::from(class_start.is_some()))
            }
            ([b'\\', b'k', b'<', ..], None) => self.take_named(3, '>', Self::REFERENCE),
            ([b'\\', b'x', ..], _) => self.take_characters(4, Self::LITERAL),
            ([b'\\', ..], _) => self.take_characters(2, Self::LITERAL),
            ([b']', ..], Some(_)) => {
                self.take(1, Self::BRACKET);
                return None;
            }
            ([b')', ..], None) => {
                self.depth -= 1;
                self.take(1, Self::BRACKET);
            }
            ([b'-', next, ..], Some(start)) if *next != b']' && start != self.rest.len() => {
                self.take(1, Self::WILDCARD)
            }
            ([b'[', ..], None) => {
                self.take(1, Self::BRACKET);
                return Some(self.rest.len());
            }
            ([b'(', ..], None) => self.open_group(),
            ([b'{', ..], None) => self.brace(),
            ([b'.', ..], None) => self.take(1, Self::WILDCARD),
            ([b'^' | b'$' | b'|' | b'*' | b'+' | b'?' | b',', ..], None) => self.take(1, Self::OPERATOR),
            _ => self.take_characters(1, Self::LITERAL),
        }
        class_start
    }

    fn open_group(&mut self) {
        self.take(1, Self::BRACKET);
        match self.rest.as_bytes() {
            [b'?', b':' | b'=' | b'!', ..] => self.take(2, Self::BRACKET),
            [b'?', b'<', b'=' | b'!', ..] => self.take(3, Self::BRACKET),
            [b'?', b'<', ..] => self.take_named(2, '>', Self::BRACKET),
            [b'?', ..] => self.take(1, Self::LITERAL),
            _ => {}
        }
        self.depth += 1;
    }

    /// A quantifier such as `{2,3}`, or else a brace that stands for itself.
    fn brace(&mut self) {
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let least = digits(&self.rest[1..]);
        let most = self.rest[1 + least..].strip_prefix(',').map(digits);
        if (least == 0 && most.is_none()) || !self.rest[1 + least + most.map_or(0, |most| most + 1)..].starts_with('}')
        {
            return self.take(1, Self::LITERAL);
        }
        self.take(1, Self::BRACKET);
        self.take(least, Self::WILDCARD);
        if let Some(most) = most {
            self.take(1, Self::LITERAL);
            self.take(most, Self::WILDCARD);
        }
        self.take(1, Self::BRACKET);
    }
}
