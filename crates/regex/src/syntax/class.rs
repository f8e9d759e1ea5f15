//! Classes in brackets, without the flag `v`.

use super::Parsed;
use super::cursor::Cursor;
use super::escape::{Mode, character_escape, class_escape};
use crate::error::Mistake;
use crate::set::{CharSet, Span};

enum Atom {
    Character(u32),
    /// An escape such as `\d`, which has had its other cases added.
    Set(CharSet),
}

/// Reads from after the opening bracket.
pub fn class(cursor: &mut Cursor, mode: Mode) -> Parsed<CharSet> {
    let is_negated = cursor.eat("^");
    let mut written: Vec<Span> = Vec::new();
    let mut escaped: Vec<Span> = Vec::new();
    while !cursor.eat("]") {
        let first = atom(cursor, mode)?;
        let is_range = !cursor.is_at("-]") && cursor.eat("-");
        let atoms = match (first, is_range.then(|| atom(cursor, mode)).transpose()?) {
            (Atom::Character(first), Some(Atom::Character(last))) => {
                written.push((first <= last).then_some((first, last)).ok_or(Mistake::RangeOutOfOrder)?);
                continue;
            }
            (_, Some(_)) if mode.flags.unicode => return Err(Mistake::InvalidRange),
            // Annex B takes `[\w-.]` as three members.
            (first, last) => [Some(first), is_range.then_some(Atom::Character('-'.into())), last],
        };
        for atom in atoms.into_iter().flatten() {
            match atom {
                Atom::Character(only) => written.push((only, only)),
                Atom::Set(set) => escaped.extend(set.spans()),
            }
        }
    }
    escaped.extend(mode.flags.folding().close(CharSet::new(written)).spans());
    let set = CharSet::new(escaped);
    Ok(if is_negated { set.complement() } else { set })
}

fn atom(cursor: &mut Cursor, mode: Mode) -> Parsed<Atom> {
    if !cursor.eat("\\") {
        return cursor.character(mode.flags.unicode).map(Atom::Character).ok_or(Mistake::UnterminatedClass);
    }
    match class_escape(cursor, mode)? {
        Some(set) => Ok(Atom::Set(set.characters)),
        None => character_escape(cursor, mode).map(Atom::Character),
    }
}
