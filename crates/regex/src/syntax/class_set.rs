//! [Classes with the flag `v`](https://tc39.es/ecma262/#prod-ClassSetExpression), which nest and have operators.

use super::Parsed;
use super::cursor::Cursor;
use super::escape::{Mode, character_escape, class_escape};
use crate::error::Mistake;
use crate::set::{CharSet, ClassSet};

/// How the operands in one pair of brackets are joined. They cannot be mixed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operator {
    Union,
    Intersection,
    Difference,
}

/// A class whose closing bracket is yet to come.
struct OpenClass {
    is_negated: bool,
    /// It is known once there is a range or a second operand.
    operator: Option<Operator>,
    operands: Vec<ClassSet>,
}

/// Reads from after the opening bracket.
pub fn class_set(cursor: &mut Cursor, mode: Mode) -> Parsed<ClassSet> {
    let mut outer = Vec::new();
    let mut open = OpenClass::new(cursor);
    loop {
        if cursor.eat("]") {
            let set = open.close()?;
            let Some(parent) = outer.pop() else { return Ok(set) };
            open = parent;
            open.operands.push(set);
            continue;
        }
        open.read_operator(cursor)?;
        if cursor.eat("[") {
            outer.push(std::mem::replace(&mut open, OpenClass::new(cursor)));
        } else {
            let operand = open.read_operand(cursor, mode)?;
            open.operands.push(operand);
        }
    }
}

impl OpenClass {
    fn new(cursor: &mut Cursor) -> Self {
        Self { is_negated: cursor.eat("^"), operator: None, operands: Vec::new() }
    }

    /// Reads what stands between the last operand and the next.
    fn read_operator(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        if cursor.peek().is_none() {
            return Err(Mistake::UnterminatedClass);
        } else if self.operands.is_empty() {
            return Ok(());
        }
        let operator = if cursor.eat("&&") {
            Operator::Intersection
        } else if cursor.eat("--") {
            Operator::Difference
        } else {
            Operator::Union
        };
        if *self.operator.get_or_insert(operator) != operator {
            return Err(Mistake::InvalidSetOperation);
        }
        match (operator, cursor.peek()) {
            (Operator::Intersection, Some('&')) => Err(Mistake::InvalidCharacterInClass),
            // A dash would make a range, and what comes before this one is not a character.
            (Operator::Union, Some('-')) => Err(Mistake::InvalidRange),
            _ => Ok(()),
        }
    }

    /// Reads any operand but a nested class.
    fn read_operand(&mut self, cursor: &mut Cursor, mode: Mode) -> Parsed<ClassSet> {
        if let Some(set) = set_escape(cursor, mode)? {
            return Ok(set);
        }
        let first = character(cursor, mode)?;
        let mut last = first;
        if self.operator.is_none_or(|operator| operator == Operator::Union) && !cursor.is_at("--") && cursor.eat("-") {
            self.operator = Some(Operator::Union);
            if cursor.is_at("[") || set_escape(cursor, mode)?.is_some() {
                return Err(Mistake::InvalidRange);
            }
            last = Some(character(cursor, mode)?).filter(|&last| first <= last).ok_or(Mistake::RangeOutOfOrder)?;
        }
        Ok(mode.flags.folding().close(CharSet::new(vec![(first, last)])).into())
    }

    fn close(self) -> Parsed<ClassSet> {
        let operands = self.operands.into_iter();
        let set = match self.operator {
            None | Some(Operator::Union) => ClassSet::union(operands),
            Some(Operator::Intersection) => operands.reduce(ClassSet::intersection).unwrap_or_default(),
            Some(Operator::Difference) => operands.reduce(ClassSet::difference).unwrap_or_default(),
        };
        match (self.is_negated, set.may_contain_strings) {
            (false, _) => Ok(set),
            (true, false) => Ok(set.characters.complement().into()),
            (true, true) => Err(Mistake::NegatedStrings),
        }
    }
}

/// Reads an escape that stands for a set, if one is next.
fn set_escape(cursor: &mut Cursor, mode: Mode) -> Parsed<Option<ClassSet>> {
    let start = *cursor;
    let set = if cursor.eat("\\q") {
        Some(strings(cursor, mode)?)
    } else if cursor.eat("\\") {
        class_escape(cursor, mode)?
    } else {
        None
    };
    if set.is_none() {
        *cursor = start;
    }
    Ok(set)
}

/// Reads what follows `\q`, such as `{ab|c}`.
fn strings(cursor: &mut Cursor, mode: Mode) -> Parsed<ClassSet> {
    if !cursor.eat("{") {
        return Err(Mistake::InvalidEscape);
    }
    let mut all = Vec::new();
    let mut string = Vec::new();
    while !cursor.eat("}") {
        if cursor.eat("|") {
            all.push(std::mem::take(&mut string));
        } else {
            string.push(character(cursor, mode)?);
        }
    }
    all.push(string);
    Ok(mode.flags.folding().close_class(ClassSet::of_strings(all)))
}

/// [ClassSetCharacter](https://tc39.es/ecma262/#prod-ClassSetCharacter).
fn character(cursor: &mut Cursor, mode: Mode) -> Parsed<u32> {
    match cursor.peek() {
        Some('\\') => {
            cursor.skip(1);
            character_escape(cursor, mode)
        }
        Some(next) if "()[]{}/-|".contains(next) => Err(Mistake::InvalidCharacterInClass),
        Some(next) if "&!#$%*+,.:;<=>?@^`~".contains(next) && cursor.peek_at(1) == Some(next) => {
            Err(Mistake::InvalidSetOperation)
        }
        _ => cursor.character(true).ok_or(Mistake::UnterminatedClass),
    }
}
