//! The tokens of the text.
//!
//! Invariant: between calls the scanner is at the start of a token or at the end, with spaces and comments skipped.

use std::borrow::Cow;

use super::strings::{continues_word, starts_word};

/// What is wrong with the text, and at which byte.
pub(super) struct Mistake {
    pub at: usize,
    pub message: String,
}

pub(super) type Scanned<T> = Result<T, Box<Mistake>>;

pub(super) fn mistake<T>(at: usize, message: impl Into<String>) -> Scanned<T> {
    Err(Box::new(Mistake { at, message: message.into() }))
}

#[derive(Clone)]
pub(super) struct Scanner<'t> {
    text: &'t str,
    at: usize,
}

/// Turns offsets into lines and columns. It goes on from the last one, so asking in order takes linear time.
#[derive(Clone, Copy, Default)]
pub(super) struct LineCounter {
    offset: usize,
    line: u32,
    column: u32,
}

impl LineCounter {
    pub fn locate(&mut self, text: &str, offset: usize) -> (u32, u32) {
        if offset < self.offset {
            *self = Self::default();
        }
        let mut passed = &text[self.offset..offset];
        if let Some((before, last)) = passed.rsplit_once('\n') {
            self.line += before.bytes().filter(|&byte| byte == b'\n').count() as u32 + 1;
            self.column = 0;
            passed = last;
        }
        self.column += passed.encode_utf16().count() as u32;
        self.offset = offset;
        (self.line + 1, self.column + 1)
    }
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut scanner = Self { text, at: 0 };
        scanner.advance(text.len() - text.trim_start_matches('\u{FEFF}').len());
        scanner
    }

    pub fn text(&self) -> &'t str {
        self.text
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    /// Takes the next `length` bytes, and skips any spaces and comments after them.
    fn advance(&mut self, length: usize) -> &'t str {
        let taken = &self.text[self.at..self.at + length];
        self.at += length;
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\r' | b'\n', ..] => self.at += 1,
                [b'/', b'/', ..] => self.at += self.run(0, |byte| byte != b'\n' && byte != b'\r'),
                _ => return taken,
            }
        }
    }

    /// Finds the end of the run of matching bytes that starts at `from`. Both offsets are relative to the current one.
    fn run(&self, from: usize, belongs: impl Fn(u8) -> bool) -> usize {
        from + self.rest()[from..].iter().take_while(|&&byte| belongs(byte)).count()
    }

    pub fn expected<T>(&self, what: &str) -> Scanned<T> {
        let Some(first) = self.text[self.at..].chars().next() else {
            return mistake(self.at, format!("expected {what}, but the file ends"));
        };
        let goes_on = first.is_ascii_alphanumeric() || "%@#!\"_-".contains(first);
        let length = if goes_on { self.run(1, continues_word).min(60) } else { first.len_utf8() };
        let token = &self.text[self.at..self.at + length];
        let shown = if first.is_ascii_graphic() { token.to_owned() } else { token.escape_default().to_string() };
        mistake(self.at, format!("expected {what}, but found `{shown}`"))
    }

    pub fn eat(&mut self, punctuation: &str) -> bool {
        let is_here = self.rest().starts_with(punctuation.as_bytes());
        if is_here {
            self.advance(punctuation.len());
        }
        is_here
    }

    pub fn expect(&mut self, punctuation: &str) -> Scanned<()> {
        if self.eat(punctuation) { Ok(()) } else { self.expected(&format!("`{punctuation}`")) }
    }

    /// The word that is here, with any `!` or `#` before it. It is empty if there is none.
    pub fn peek_word(&self) -> &'t str {
        let starts = self.peek().is_some_and(|byte| starts_word(byte) || byte == b'!' || byte == b'#');
        &self.text[self.at..self.at + if starts { self.run(1, continues_word) } else { 0 }]
    }

    pub fn word(&mut self, what: &str) -> Scanned<&'t str> {
        match self.peek_word() {
            "" => self.expected(what),
            word => Ok(self.advance(word.len())),
        }
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let after = self.rest().strip_prefix(word.as_bytes());
        after.is_some_and(|after| !after.first().is_some_and(|&byte| continues_word(byte))) && self.eat(word)
    }

    /// Reads `%name`, and gives it without the `%`.
    pub fn value(&mut self) -> Scanned<&'t str> {
        match self.peek().map(|sign| (sign, self.run(1, |byte| continues_word(byte) || byte == b'-'))) {
            Some((b'%', length @ 2..)) => Ok(&self.advance(length)[1..]),
            _ => self.expected("a value"),
        }
    }

    /// A number as it is written: in decimal or after `0x`, and perhaps with a sign or a fraction.
    pub fn number(&mut self) -> Scanned<&'t str> {
        let digits = |from| self.run(from, |byte| byte.is_ascii_digit());
        let start = usize::from(self.peek() == Some(b'-'));
        let end = match self.rest()[start..] {
            [b'0', b'x', first, ..] if first.is_ascii_hexdigit() => self.run(start + 2, |it| it.is_ascii_hexdigit()),
            [b'0'..=b'9', ..] if self.rest().get(digits(start)) == Some(&b'.') => {
                let end = digits(digits(start) + 1);
                match self.rest()[end..] {
                    [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
                    _ => end,
                }
            }
            [b'0'..=b'9', ..] => digits(start),
            _ => return self.expected("a number"),
        };
        Ok(self.advance(end))
    }

    /// The bytes of a string literal.
    pub fn bytes(&mut self) -> Scanned<Cow<'t, [u8]>> {
        if self.peek() != Some(b'"') {
            return self.expected("a string");
        }
        let rest = self.rest();
        let mut end = 1;
        let mut bytes = Cow::Borrowed(&rest[..0]);
        loop {
            let plain = &rest[end..self.run(end, |byte| !matches!(byte, b'"' | b'\\' | b'\n'))];
            if end == 1 {
                bytes = plain.into()
            } else {
                bytes.to_mut().extend(plain)
            }
            end += plain.len();
            let digit = |byte: u8| char::from(byte).to_digit(16);
            let (byte, length) = match rest[end..] {
                [b'"', ..] => break,
                [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                    ((high << 4 | low) as u8, 3)
                }
                [b'\\', ..] => {
                    let escape: String = self.text[self.at + end..].chars().take(2).collect();
                    return mistake(self.at + end, format!("unknown escape `{}` in a string", escape.trim_end()));
                }
                _ => return mistake(self.at, "this string has no closing `\"`"),
            };
            bytes.to_mut().push(byte);
            end += length;
        }
        self.advance(end + 1);
        Ok(bytes)
    }

    /// A string literal that is a name or a path.
    pub fn string(&mut self) -> Scanned<Cow<'t, str>> {
        let at = self.at;
        let text = match self.bytes()? {
            Cow::Borrowed(bytes) => str::from_utf8(bytes).ok().map(Cow::Borrowed),
            Cow::Owned(bytes) => String::from_utf8(bytes).ok().map(Cow::Owned),
        };
        text.map_or_else(|| mistake(at, "this string is not UTF-8"), Ok)
    }

    /// A word or a string.
    pub fn name(&mut self) -> Scanned<Cow<'t, str>> {
        match self.peek() {
            Some(b'"') => self.string(),
            Some(byte) if starts_word(byte) => self.word("a name").map(Cow::Borrowed),
            _ => self.expected("a name"),
        }
    }

    /// Reads `@name`, and gives it without the `@`.
    pub fn symbol(&mut self) -> Scanned<Cow<'t, str>> {
        if self.eat("@") { self.name() } else { self.expected("a name with an `@`") }
    }

    /// If the next token is the bracket `open`, skips to just after the one that closes it. This is how attributes are
    /// ignored, since they mean nothing to the evaluator.
    pub fn skip_group(&mut self, open: u8) -> Scanned<()> {
        if self.peek() != Some(open) {
            return Ok(());
        }
        let start = self.at;
        let mut closers = Vec::new();
        loop {
            match self.rest() {
                [] => return mistake(start, format!("this `{}` is never closed", char::from(open))),
                [b'"', ..] => {
                    self.bytes()?;
                    continue;
                }
                [b'{', ..] => closers.push("}"),
                [b'[', ..] => closers.push("]"),
                [b'(', ..] => closers.push(")"),
                [b'<', ..] if closers.last().is_none_or(|&it| it == ">") => closers.push(">"),
                [b'>', ..] if closers.last() != Some(&">") => {}
                [b'-', b'>', ..] => self.at += 1,
                [b'}' | b']' | b')' | b'>', ..] => {
                    self.expect(closers.pop().unwrap_or_default())?;
                    if closers.is_empty() {
                        return Ok(());
                    }
                    continue;
                }
                _ => {}
            }
            self.advance(self.text.ceil_char_boundary(self.at + 1) - self.at);
        }
    }

    /// Skips one attribute or type of any dialect. Its grammar is not known, so this skips tokens and bracketed groups
    /// for as long as `::`, `:` or `->` joins them.
    pub fn skip_attribute(&mut self) -> Scanned<()> {
        loop {
            match self.peek() {
                Some(open @ (b'{' | b'[' | b'(')) => self.skip_group(open)?,
                Some(b'"') => _ = self.bytes()?,
                Some(b'@') => _ = self.symbol()?,
                Some(b'-' | b'0'..=b'9') => _ = self.number()?,
                _ => _ = self.word("an attribute or a type")?,
            }
            self.skip_group(b'[')?;
            self.skip_group(b'<')?;
            if !["::", ":", "->"].iter().any(|joint| self.eat(joint)) {
                return Ok(());
            }
        }
    }

    pub fn skip_attributes(&mut self) -> Scanned<()> {
        self.skip_group(b'{')
    }
}
