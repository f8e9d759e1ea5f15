//! Gets the native extensions' syntax past a parser that knows only TypeScript.
//!
//! Where the parser reports an error at one of them, the text is changed to something valid of the same length, and is
//! parsed again. So a valid file is never touched, and every offset stays right.

use super::native::{DEREFERENCES, MISPLACED_AWAIT};
use super::parse::{Parsed, Reading, Tree, parse_file};
use crate::db::{Db, File};
use crate::diagnostic::Code;
use crate::source::Span;

/// Where the text has been changed, by offset.
#[derive(Default, PartialEq)]
pub(super) struct Repairs {
    /// `Deref(r) = v` has become `Deref[r] = v`. Each is that of the opening bracket.
    pub dereferences: Vec<u32>,
    /// `static class` has lost its first word. Each is that of the second.
    pub static_classes: Vec<u32>,
    /// `static constructor` has become a static method. Each is that of its name.
    pub static_constructors: Vec<u32>,
}

/// Where a word is, if it comes next after `static` at an offset.
fn after_static(text: &str, offset: usize, word: &str) -> Option<usize> {
    let rest = text.get(offset..)?.strip_prefix("static")?.strip_prefix([' ', '\t'])?.trim_start_matches([' ', '\t']);
    let is_part = |next: char| next.is_alphanumeric() || "_$".contains(next);
    (!rest.strip_prefix(word)?.starts_with(is_part)).then_some(text.len() - rest.len())
}

impl Repairs {
    /// Mends the text where an error is, if an extension is there.
    fn mend(&mut self, text: &mut String, at: Span) -> Option<()> {
        let (start, end) = (at.start as usize, at.end as usize);
        let word_before = text.get(..start)?.trim_end().len().saturating_sub("static".len());
        let class_at = |start| Some((start, after_static(text, start, "class")?));
        if let Some((start, class)) = class_at(start).or_else(|| class_at(word_before)) {
            text.replace_range(start..class, &" ".repeat(class - start));
            self.static_classes.push(class as u32);
        } else if let Some(name) = after_static(text, start, "constructor") {
            text.replace_range(name..=name, "$");
            self.static_constructors.push(name as u32);
        } else {
            let (callee, _) = text.get(start..end)?.strip_suffix(')')?.split_once('(')?;
            let open = DEREFERENCES.contains(&callee.trim_end()).then_some(start + callee.len())?;
            text.replace_range(open..=open, "[");
            text.replace_range(end - 1..end, "]");
            self.dereferences.push(open as u32);
        }
        Some(())
    }
}

pub(super) fn parse_with_repairs(db: &dyn Db, file: File, reading: Reading) -> (Parsed, Repairs) {
    let (mut text, mut repairs) =
        (std::borrow::Cow::from(file.text(db).as_deref().unwrap_or_default()), Repairs::default());
    loop {
        let (tree, mut problems) = parse_file(db, file, &text, reading);
        if !file.is_native(db) || problems.is_empty() {
            return ((tree, problems), repairs);
        }
        if problems.iter().filter_map(|problem| repairs.mend(text.to_mut(), problem.at)).count() == 0 {
            // The lowering finds these too, and knows where they are allowed.
            problems.retain(|problem| problem.code != Code::Ts(MISPLACED_AWAIT) || matches!(tree, Tree::Broken));
            return ((tree, problems), repairs);
        }
    }
}
