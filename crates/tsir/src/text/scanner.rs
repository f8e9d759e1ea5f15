//! Reads the smallest things of the text form, the inverse of `spelling`.

use std::str::FromStr;

use super::spelling::{KINDS, WORD_PREDICTIONS, is_symbol_char, is_word_char, type_name};
use crate::data::{Attr, ElementType, FunctionKind, Prediction, Symbol, Text};
use crate::dialect::{AttrKind, Type};

/// Predictions are dropped and printed by recursion.
const DEEPEST_PREDICTION: usize = 256;

/// A mistake, at a byte offset.
pub(super) struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

pub(super) type Parsed<T> = Result<T, SyntaxError>;

pub(super) fn error_at<T>(offset: usize, message: impl Into<String>) -> Parsed<T> {
    Err(SyntaxError { offset, message: message.into() })
}

/// A place in the text. It always rests on a token, a line's end, or the end of the text.
pub(super) struct Scanner<'t> {
    text: &'t str,
    offset: usize,
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut scanner = Self { text, offset: 0 };
        scanner.advance(0);
        while scanner.eat("\n") {}
        scanner
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    /// Moves past some bytes, and then past spaces and a comment.
    fn advance(&mut self, length: usize) {
        let mut rest = self.rest()[length..].trim_start_matches([' ', '\t']);
        if rest.starts_with("//") {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
        self.offset = self.text.len() - rest.len();
    }

    fn peek_while(&self, belongs: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        &rest[..rest.find(|char| !belongs(char)).unwrap_or(rest.len())]
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub fn sees(&self, punctuation: &str) -> bool {
        self.rest().starts_with(punctuation)
    }

    /// Whether an op's name is followed by an attribute or operand, and not by what comes after those.
    pub fn sees_attr_or_value(&self) -> bool {
        let is_over = self.is_at_end() || self.sees("\n") || self.sees("->");
        !is_over && !matches!(self.peek_while(is_word_char), "as" | "caught" | "at")
    }

    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.sees(punctuation);
        if found {
            self.advance(punctuation.len());
        }
        found
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.peek_while(is_word_char) == keyword && self.eat(keyword)
    }

    pub fn expect(&mut self, punctuation: &str) -> Parsed<()> {
        if self.eat(punctuation) { Ok(()) } else { self.expected(&format!("`{punctuation}`")) }
    }

    pub fn expect_keyword(&mut self, keyword: &str) -> Parsed<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { self.expected(&format!("`{keyword}`")) }
    }

    /// Moves to the next line that has anything on it.
    pub fn end_line(&mut self) -> Parsed<()> {
        if !self.is_at_end() && !self.sees("\n") {
            return self.expected("the end of the line");
        }
        while self.eat("\n") {}
        Ok(())
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        let found = match (self.rest().chars().next(), self.peek_while(is_word_char)) {
            (None, _) => "the end of the text".into(),
            (Some('\n'), _) => "the end of the line".into(),
            (Some(char), "") => format!("`{}`", char.escape_debug()),
            (_, word) => format!("`{word}`"),
        };
        error_at(self.offset, format!("expected {what}, found {found}"))
    }

    /// Reads a run of characters if it means something.
    fn read<T>(&mut self, what: &str, belongs: fn(char) -> bool, meaning: impl Fn(&'t str) -> Option<T>) -> Parsed<T> {
        let token = self.peek_while(belongs);
        let Some(meant) = meaning(token).filter(|_| !token.is_empty()) else { return self.expected(what) };
        self.advance(token.len());
        Ok(meant)
    }

    pub fn word(&mut self, what: &str) -> Parsed<&'t str> {
        self.read(what, is_word_char, Some)
    }

    /// Reads `%name` or `^name`.
    pub fn name(&mut self, sigil: &str, what: &str) -> Parsed<&'t str> {
        if !self.eat(sigil) {
            return self.expected(what);
        }
        self.word("a name")
    }

    pub fn count<T: FromStr>(&mut self) -> Parsed<T> {
        self.read("a count", is_word_char, |digits| digits.parse().ok())
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        self.read("a type", is_word_char, |word| Type::ALL.iter().copied().find(|&ty| type_name(ty) == word))
    }

    pub fn function_kind(&mut self) -> Parsed<FunctionKind> {
        self.read("a kind of function", is_word_char, |word| Some(KINDS.iter().find(|(_, name)| *name == word)?.0))
    }

    pub fn attr(&mut self, kind: AttrKind) -> Parsed<Attr> {
        let is_numeric = |char| is_word_char(char) || matches!(char, '-' | '+');
        let bits = |token: &str| u64::from_str_radix(token.strip_prefix("0x")?, 16).ok();
        match kind {
            AttrKind::Number => self.read("a number", is_numeric, |token| {
                bits(token).map(Attr::Number).or(token.parse::<f64>().ok().map(Attr::from))
            }),
            AttrKind::Integer => self
                .read("an integer", is_numeric, |token| bits(token).map(u64::cast_signed).or(token.parse().ok()))
                .map(Attr::Integer),
            AttrKind::Text => self.text().map(Attr::Text),
            AttrKind::Symbol => self.symbol().map(Attr::Symbol),
        }
    }

    pub fn symbol(&mut self) -> Parsed<Symbol> {
        if !self.sees("@") {
            return self.expected("a symbol");
        }
        // Not `advance`: a symbol may start with what looks like a comment.
        self.offset += 1;
        if self.sees("\"") {
            return Ok(self.string()?.as_str().into());
        }
        self.read("a symbol's name", is_symbol_char, |name| Some(name.into()))
    }

    /// Reads a string that must be well-formed Unicode.
    pub fn string(&mut self) -> Parsed<String> {
        let start = self.offset;
        String::from_utf16(self.text()?.units()).or_else(|_| error_at(start, "a name cannot have a lone surrogate"))
    }

    pub fn text(&mut self) -> Parsed<Text> {
        let Some(mut rest) = self.rest().strip_prefix('"') else { return self.expected("a string") };
        let mut units = Vec::new();
        loop {
            let (plain, after) = rest.split_at(rest.find(['"', '\\', '\n']).unwrap_or(rest.len()));
            units.extend(plain.encode_utf16());
            if let Some(after) = after.strip_prefix('"') {
                self.advance(self.rest().len() - after.len());
                return Ok(units.into_iter().collect());
            }
            let Some(escape) = after.strip_prefix('\\') else {
                return error_at(self.offset, "this string has no closing quote");
            };
            let Some((unit, length)) = unescape(escape) else {
                return error_at(self.text.len() - after.len(), r#"the escapes are \", \\, \n, \t and \uXXXX"#);
            };
            units.push(unit);
            rest = &escape[length..];
        }
    }

    /// Reads from an opening bracket to the one that closes it, for pliron to parse. That recurses, so the nesting is limited here.
    pub fn bracketed(&mut self) -> Parsed<&'t str> {
        const DEEPEST: u32 = 32;
        let line = self.peek_while(|char| char != '\n');
        let (mut depth, mut is_quoted, mut last) = (0, false, ' ');
        for (at, char) in line.char_indices() {
            match (last, char) {
                ('\\', _) | ('-', '>') => {}
                (_, '"') => is_quoted = !is_quoted,
                _ if is_quoted => {}
                (_, '[' | '(' | '<' | '{') => depth += 1,
                (_, ']' | ')' | '>' | '}') => depth -= 1,
                _ => {}
            }
            last = if last == '\\' { ' ' } else { char };
            if depth == 0 {
                self.advance(at + 1);
                return Ok(&line[..=at]);
            }
            if depth > DEEPEST {
                return error_at(self.offset + at, "these brackets are nested too deeply");
            }
        }
        error_at(self.offset, "this bracket is not closed")
    }

    pub fn prediction(&mut self) -> Parsed<Prediction> {
        let mut prediction = if self.sees("@") {
            Prediction::Instance(self.symbol()?)
        } else if self.eat("{") {
            Prediction::Object(self.list("}", Self::key)?.into())
        } else {
            self.read("a prediction", is_word_char, word_prediction)?
        };
        for _ in 0..DEEPEST_PREDICTION {
            prediction = if self.eat("[]") {
                Prediction::Array(prediction.into())
            } else if self.eat("?") {
                Prediction::Nullable(prediction.into())
            } else {
                return Ok(prediction);
            };
        }
        error_at(self.offset, "this prediction is nested too deeply")
    }

    fn key(&mut self) -> Parsed<Text> {
        if self.sees("\"") { self.text() } else { self.word("a property's name").map(Text::from) }
    }

    /// Reads items with commas between them, and then `close`.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.expected(&format!("`,` or `{close}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}

/// The code unit that an escape stands for, and the escape's length after its backslash.
fn unescape(escape: &str) -> Option<(u16, usize)> {
    match *escape.as_bytes().first()? {
        byte @ (b'"' | b'\\') => Some((byte.into(), 1)),
        b'n' => Some((b'\n'.into(), 1)),
        b't' => Some((b'\t'.into(), 1)),
        b'u' => Some((u16::from_str_radix(escape.get(1..5)?, 16).ok()?, 5)),
        _ => None,
    }
}

fn word_prediction(word: &str) -> Option<Prediction> {
    let typed_array = || ElementType::ALL.into_iter().find(|element| element.constructor_name() == word);
    let listed = WORD_PREDICTIONS.into_iter().find(|(_, name)| *name == word);
    listed.map(|(prediction, _)| prediction).or_else(|| typed_array().map(Prediction::TypedArray))
}
