//! The numbers and names of a pattern's groups.

use rustc_hash::FxHashMap;

use super::Parsed;
use super::cursor::Cursor;
use super::escape::unicode_escape;
use crate::GroupName;
use crate::error::Mistake;
use crate::flags::Flags;
use crate::unicode::{continues_identifier, starts_identifier};

/// What an escape needs to know about groups that may come after it: `\2` is an octal escape unless there are two.
pub struct Census {
    pub count: u32,
    pub has_names: bool,
}

impl Census {
    pub fn of(mut cursor: Cursor, flags: Flags) -> Self {
        let mut census = Self { count: 0, has_names: false };
        let mut brackets = 0;
        while let Some(next) = cursor.eat_if(|_| true) {
            match next {
                '\\' => cursor.skip(1),
                '[' if brackets == 0 || flags.unicode_sets => brackets += 1,
                ']' if brackets > 0 => brackets -= 1,
                '(' if brackets == 0 => {
                    let is_named = cursor.is_at("?<") && !matches!(cursor.peek_at(2), Some('=' | '!'));
                    census.count += u32::from(is_named || !cursor.is_at("?"));
                    census.has_names |= is_named;
                }
                _ => {}
            }
        }
        census
    }
}

#[derive(Default)]
pub struct Names {
    pub in_order: Vec<GroupName>,
    indices: FxHashMap<String, usize>,
}

impl Names {
    pub fn groups_called(&self, name: &str) -> Option<&[u32]> {
        self.indices.get(name).map(|&index| &self.in_order[index].groups[..])
    }

    pub fn add(&mut self, name: String, group: u32) {
        let index = *self.indices.entry(name).or_insert_with_key(|name| {
            self.in_order.push(GroupName { name: name.clone(), groups: Vec::new() });
            self.in_order.len() - 1
        });
        self.in_order[index].groups.push(group);
    }
}

/// Reads a name and the `>` after it. It is made of code points, whatever the flags.
pub fn group_name(cursor: &mut Cursor) -> Parsed<String> {
    let mut name = String::new();
    while name.is_empty() || !cursor.eat(">") {
        let code = match cursor.eat("\\u") {
            true => unicode_escape(cursor, true).ok_or(Mistake::InvalidUnicodeEscape)?,
            false => cursor.character(true).ok_or(Mistake::InvalidGroupName)?,
        };
        let is_allowed = if name.is_empty() { starts_identifier } else { continues_identifier };
        name.push(char::from_u32(code).filter(|&next| is_allowed(next)).ok_or(Mistake::InvalidGroupName)?);
    }
    Ok(name)
}
