//! A place in a pattern.

use super::UNBOUNDED;
use crate::subject::{Unit, pair};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a [u16],
}

impl<'a> Cursor<'a> {
    pub fn new(pattern: &'a [u16]) -> Self {
        Self { rest: pattern }
    }

    /// The next unit, for comparing with syntax. All of that is ASCII, so a surrogate can be shown as anything else.
    pub fn peek(&self) -> Option<char> {
        self.peek_at(0)
    }

    pub fn peek_at(&self, offset: usize) -> Option<char> {
        self.rest.get(offset).map(|unit| char::from_u32(unit.code()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    pub fn skip(&mut self, count: usize) {
        self.rest = self.rest.get(count..).unwrap_or_default();
    }

    /// Takes a code point if `is_unicode`, and otherwise a unit.
    pub fn character(&mut self, is_unicode: bool) -> Option<u32> {
        let first = self.rest.first()?.code();
        let paired = self.rest.get(1).filter(|_| is_unicode).and_then(|second| pair(first, second.code()));
        self.skip(if paired.is_some() { 2 } else { 1 });
        Some(paired.unwrap_or(first))
    }

    pub fn is_at(&self, text: &str) -> bool {
        text.bytes().enumerate().all(|(offset, byte)| self.rest.get(offset) == Some(&byte.into()))
    }

    /// Takes some text if it is next.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.is_at(text);
        if is_next {
            self.skip(text.len());
        }
        is_next
    }

    pub fn eat_if(&mut self, is_wanted: impl FnOnce(char) -> bool) -> Option<char> {
        self.peek().filter(|&next| is_wanted(next)).inspect(|_| self.skip(1))
    }

    pub fn digit(&mut self, radix: u32) -> Option<u32> {
        self.eat_if(|next| next.is_digit(radix))?.to_digit(radix)
    }

    /// Takes one or more digits. A number that is too large to count anything comes out as [`UNBOUNDED`].
    pub fn number(&mut self, radix: u32) -> Option<u32> {
        let mut number = self.digit(radix)?;
        while let Some(digit) = self.digit(radix) {
            number = number.saturating_mul(radix).saturating_add(digit);
        }
        Some(if i32::try_from(number).is_ok_and(|number| number < i32::MAX) { number } else { UNBOUNDED })
    }

    /// Takes exactly so many hexadecimal digits, or nothing.
    pub fn hexadecimal(&mut self, count: usize) -> Option<u32> {
        self.attempt(|cursor| (0..count).try_fold(0, |number, _| Some(number << 4 | cursor.digit(16)?)))
    }

    /// Goes back to where it was if the reading fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = *self;
        read(self).or_else(|| {
            *self = start;
            None
        })
    }
}
