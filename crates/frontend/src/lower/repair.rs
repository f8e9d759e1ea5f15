//! Parses the syntax that swc does not know: that of the native extensions, and `using` in a `for (;;)`.
//!
//! Where the parser reports an error at such syntax, the text is changed to something valid of the same length, and is
//! parsed again. So a valid file is never touched, and every offset stays right.

use std::borrow::Cow;

use super::native::{DEREFERENCES, MISPLACED_AWAIT};
use super::parse::{Parsed, Reading, Tree, parse_file};
use crate::db::{Db, File};
use crate::diagnostic::Code;
use crate::source::Span;

/// Where the text has been changed, by offset.
#[derive(Default)]
pub(super) struct Repairs {
    /// The offset of the opening bracket wherever `Deref(r) = v` has become `Deref[r] = v`.
    pub dereferences: Vec<u32>,
    /// The offset of `class` wherever `static class` has lost its first word.
    pub static_classes: Vec<u32>,
    /// The offset of the name wherever `static constructor` has become a static method.
    pub static_constructors: Vec<u32>,
    /// The offset of `const` wherever it has replaced `using` or `await using`, with whether it was the latter.
    pub usings: Vec<(u32, bool)>,
}

/// If the text at an offset is `static` followed by a word: the offset of that word.
fn after_static(text: &str, offset: usize, word: &str) -> Option<usize> {
    let rest = text.get(offset..)?.strip_prefix("static")?.strip_prefix([' ', '\t'])?.trim_start_matches([' ', '\t']);
    let is_part = |next: char| next.is_alphanumeric() || "_$".contains(next);
    (!rest.strip_prefix(word)?.starts_with(is_part)).then_some(text.len() - rest.len())
}

impl Repairs {
    pub fn has_extensions(&self) -> bool {
        [&self.dereferences, &self.static_classes, &self.static_constructors].iter().any(|all| !all.is_empty())
    }

    /// Mends `for (using name = ...`. The error is at the name, or after it if that is `of`.
    fn mend_using(&mut self, text: &mut Cow<str>, at: Span) -> Option<()> {
        let before = text.get(..at.start as usize)?.trim_end();
        let before = before.strip_suffix("of").map_or(before, str::trim_end).strip_suffix("using")?;
        let word = before.len()..before.len() + "using".len();
        let name = text[word.end..].strip_prefix([' ', '\t'])?.trim_start_matches([' ', '\t']);
        let after = name.trim_start_matches(|it: char| it.is_alphanumeric() || "_$".contains(it)).trim_start();
        let awaiting = before.trim_end().strip_suffix("await");
        let head = awaiting.unwrap_or(before);
        let is_in_for = head.trim_end().strip_suffix('(')?.trim_end().ends_with("for");
        (is_in_for && after.starts_with(['=', ':'])).then_some(())?;
        self.usings.push((word.start as u32, awaiting.is_some()));
        let written = head.len()..word.end;
        let width = written.len();
        text.to_mut().replace_range(written, &format!("{:>width$}", "const"));
        Some(())
    }

    /// Mends the text where an error is, if an extension is there.
    fn mend(&mut self, text: &mut String, at: Span) -> Option<()> {
        let start = at.start as usize;
        let end = at.end as usize;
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
    let mut text = Cow::from(file.text(db).as_deref().unwrap_or_default());
    let mut repairs = Repairs::default();
    loop {
        let (tree, mut problems) = parse_file(db, file, &text, reading);
        if problems.iter().any(|problem| repairs.mend_using(&mut text, problem.at).is_some()) {
            continue;
        }
        if !file.is_own_typescript(db) || problems.is_empty() {
            return ((tree, problems), repairs);
        }
        if problems.iter().filter_map(|problem| repairs.mend(text.to_mut(), problem.at)).count() == 0 {
            // The parser refuses an `await` in a `main` that is not async. Lowering checks each `await` again, and
            // allows that one.
            problems.retain(|problem| problem.code != Code::Ts(MISPLACED_AWAIT) || matches!(tree, Tree::Broken));
            return ((tree, problems), repairs);
        }
    }
}
