//! What follows a backslash, where that stands for a character or a set.

use super::Parsed;
use super::cursor::Cursor;
use crate::error::Mistake;
use crate::flags::Flags;
use crate::set::{ClassSet, LAST_CODE_POINT};
use crate::subject::pair;
use crate::unicode;

/// All that the meaning of an escape depends on.
#[derive(Clone, Copy)]
pub struct Mode {
    pub flags: Flags,
    /// If a pattern has a named group, `\k` is not the letter.
    pub has_named_groups: bool,
    pub is_in_class: bool,
}

/// Reads a [CharacterClassEscape](https://tc39.es/ecma262/#prod-CharacterClassEscape) if one is next.
pub fn class_escape(cursor: &mut Cursor, mode: Mode) -> Parsed<Option<ClassSet>> {
    let is_class = |letter| "dDsSwW".contains(letter) || (mode.flags.unicode && "pP".contains(letter));
    let Some(letter) = cursor.eat_if(is_class) else { return Ok(None) };
    let is_negated = letter.is_ascii_uppercase();
    let set = match letter.to_ascii_lowercase() {
        'd' => unicode::digits(),
        's' => unicode::white_space(),
        'w' => unicode::word_characters(mode.flags.folding()),
        _ => {
            let unknown = if mode.is_in_class { Mistake::UnknownPropertyInClass } else { Mistake::UnknownProperty };
            return property(cursor, mode.flags, is_negated).map(Some).ok_or(unknown);
        }
    };
    Ok(Some(if is_negated { set.complement() } else { set }.into()))
}

fn property(cursor: &mut Cursor, flags: Flags, is_negated: bool) -> Option<ClassSet> {
    cursor.eat("{").then_some(())?;
    let text: String = std::iter::from_fn(|| cursor.eat_if(|next| next != '}')).collect();
    cursor.eat("}").then_some(())?;
    let folding = flags.folding();
    let Some(set) = unicode::property(&text) else {
        let set = (flags.unicode_sets && !is_negated).then(|| unicode::property_of_strings(&text))??;
        return Some(folding.close_class(set));
    };
    // So `/\P{Ll}/iu` matches `a`, since it has `A`, and `/\P{Ll}/iv` does not.
    let set = match (is_negated, flags.unicode_sets) {
        (false, _) => folding.close(set),
        (true, false) => folding.close(set.complement()),
        (true, true) => folding.close(set).complement(),
    };
    Some(set.into())
}

/// Reads a [CharacterEscape](https://tc39.es/ecma262/#prod-annexB-CharacterEscape). Without `u` or `v` nearly anything
/// is one, and what is not understood stands for itself.
pub fn character_escape(cursor: &mut Cursor, mode: Mode) -> Parsed<u32> {
    let is_strict = mode.flags.unicode;
    let letter = cursor.peek().ok_or(Mistake::EscapeAtEnd)?;
    if letter == 'c' {
        return control(cursor, mode);
    } else if letter.is_digit(8) {
        return octal(cursor, is_strict);
    }
    let itself = cursor.character(is_strict).ok_or(Mistake::EscapeAtEnd)?;
    let or_itself = |read: Option<u32>, mistake| read.or((!is_strict).then_some(itself)).ok_or(mistake);
    match letter {
        'b' if mode.is_in_class => Ok(0x08),
        't' => Ok(0x09),
        'n' => Ok(0x0A),
        'v' => Ok(0x0B),
        'f' => Ok(0x0C),
        'r' => Ok(0x0D),
        'x' => or_itself(cursor.hexadecimal(2), Mistake::InvalidEscape),
        'u' => or_itself(unicode_escape(cursor, is_strict), Mistake::InvalidUnicodeEscape),
        'k' if mode.has_named_groups => Err(Mistake::InvalidEscape),
        '-' if mode.is_in_class => Ok(itself),
        _ if mode.is_in_class && mode.flags.unicode_sets && "&!#%,:;<=>@`~".contains(letter) => Ok(itself),
        _ if r"^$\.*+?()[]{}|/".contains(letter) => Ok(itself),
        _ => or_itself(None, Mistake::InvalidEscape),
    }
}

fn control(cursor: &mut Cursor, mode: Mode) -> Parsed<u32> {
    let is_lenient = mode.is_in_class && !mode.flags.unicode;
    match cursor.peek_at(1) {
        Some(next) if next.is_ascii_alphabetic() || (is_lenient && matches!(next, '0'..='9' | '_')) => {
            cursor.skip(2);
            Ok(u32::from(next) % 32)
        }
        _ if mode.flags.unicode => Err(Mistake::InvalidUnicodeEscape),
        // The backslash stands for itself, and the `c` is read again.
        _ => Ok('\\'.into()),
    }
}

fn octal(cursor: &mut Cursor, is_strict: bool) -> Parsed<u32> {
    let is_null = cursor.is_at("0") && !cursor.peek_at(1).is_some_and(|next| next.is_ascii_digit());
    if is_strict && !is_null {
        return Err(Mistake::InvalidDecimalEscape);
    }
    let mut code = 0;
    for _ in 0..3 {
        // A third digit is taken only if the result fits a byte.
        let Some(digit) = (code < 0o40).then(|| cursor.digit(8)).flatten() else { break };
        code = code * 8 + digit;
    }
    Ok(code)
}

/// Reads what follows `\u`, or nothing.
pub fn unicode_escape(cursor: &mut Cursor, is_unicode: bool) -> Option<u32> {
    if is_unicode && cursor.is_at("{") {
        return cursor.attempt(|cursor| {
            cursor.skip(1);
            cursor.number(16).filter(|&code| code <= LAST_CODE_POINT && cursor.eat("}"))
        });
    }
    let first = cursor.hexadecimal(4)?;
    let paired =
        cursor.attempt(|cursor| pair(first, (is_unicode && cursor.eat("\\u")).then(|| cursor.hexadecimal(4))??));
    Some(paired.unwrap_or(first))
}
