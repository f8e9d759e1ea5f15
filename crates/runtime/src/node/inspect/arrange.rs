//! Puts an object's entries on one line, in columns, or one to a line.

use std::borrow::Cow;

use super::options::{Compact, Options};

/// An object whose parts have been shown.
pub struct Listing {
    /// What stands before the braces, as a function's name does.
    pub base: String,
    pub open: String,
    pub close: &'static str,
    pub entries: Vec<String>,
    /// How many of the entries, from the first, stand for an array's elements.
    pub elements: usize,
}

/// What is needed to put an array's entries in columns.
#[derive(Clone, Copy)]
pub struct ArrayTraits {
    /// Whether the array has a number at the position of each entry, even of those that show something else.
    pub all_numbers: bool,
    /// Whether there are more entries than elements may be shown. The last then has a line of its own.
    pub truncated: bool,
}

fn without_colors(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once("\x1b[") else { return text.into() };
    rest.split("\x1b[").fold(start.to_owned(), |all, part| all + part.split_once('m').map_or(part, |it| it.1)).into()
}

fn length(text: &str) -> usize {
    without_colors(text).encode_utf16().count()
}

/// How many columns of a terminal the text takes.
pub fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(&*without_colors(text))
}

impl Listing {
    /// `inner_levels` is how deep the object that was opened last is inside this one.
    pub fn arrange(
        mut self,
        array: Option<ArrayTraits>,
        options: &Options,
        indentation: usize,
        inner_levels: usize,
    ) -> String {
        const MARGIN: usize = 10;
        let Compact::Levels(levels) = options.compact else { return self.hug(options.line_width, indentation) };
        let count = self.entries.len();
        let may_share_line = inner_levels < levels;
        if let Some(array) = array.filter(|_| levels > 0) {
            self.group(array, options.line_width.saturating_sub(indentation), levels.saturating_mul(4).min(15));
        }
        let Self { base, open, close, entries, .. } = self;
        let opening = if base.is_empty() { open.clone() } else { format!("{base} {open}") };
        // Node counts the codes of colours in the opening, though not in the entries.
        let start = indentation + open.encode_utf16().count() + base.encode_utf16().count() + MARGIN;
        let fits = !base.contains('\n')
            && !entries.iter().any(|entry| entry.contains('\n'))
            && start + entries.iter().map(|entry| length(entry) + 2).sum::<usize>() <= options.line_width;
        if may_share_line && entries.len() == count && fits {
            return format!("{opening} {} {close}", entries.join(", "));
        }
        let line = format!("\n{}", " ".repeat(indentation));
        format!("{opening}{line}  {}{line}{close}", entries.join(&format!(",{line}  ")))
    }

    /// Keeps the braces on the lines of the first and last entries.
    fn hug(self, line_width: usize, indentation: usize) -> String {
        let Self { base, open, close, entries, .. } = self;
        let opening = if base.is_empty() { open } else { format!("{open} {base}") };
        if entries.iter().map(|entry| length(entry) + 1).sum::<usize>() <= line_width && !base.contains('\n') {
            return format!("{opening} {} {close}", entries.join(", "));
        }
        let line = format!("\n{}  ", " ".repeat(indentation));
        format!(
            "{opening}{}{} {close}",
            if opening.len() == 1 { " " } else { &line },
            entries.join(&format!(",{line}"))
        )
    }

    /// Replaces short entries of similar widths by rows of them, about as wide as they are tall.
    fn group(&mut self, array: ArrayTraits, room: usize, most_columns: usize) {
        const SEPARATOR: usize = 2;
        const CHARACTER_ASPECT: f64 = 2.5;
        let (cells, rest) = self.entries.split_at(self.entries.len() - usize::from(array.truncated));
        let widths: Vec<usize> = cells.iter().map(|cell| width(cell) + SEPARATOR).collect();
        let total = widths.iter().sum::<usize>();
        let widest = widths.iter().copied().max().unwrap_or(0);
        if widest * 3 >= room || (total <= widest * 5 && widest > 6 + SEPARATOR) {
            return;
        }
        let unevenness = (widest as f64 - total as f64 / self.entries.len() as f64).sqrt();
        let cell = (widest as f64 - 3.0 - unevenness).max(1.0);
        let squarish = ((CHARACTER_ASPECT * cell * cells.len() as f64).sqrt() / cell).round() as usize;
        let columns = squarish.min(room / widest).min(most_columns);
        if columns <= 1 {
            return;
        }
        let column_width =
            |column| widths.iter().skip(column).step_by(columns).max().map_or(0, |width| width - SEPARATOR);
        let column_widths: Vec<usize> = (0..columns).map(column_width).collect();
        let rows = cells.chunks(columns).map(|row| {
            let cells = row.iter().enumerate().map(|(column, cell)| {
                let padding = " ".repeat(column_widths[column] - width(cell));
                match (array.all_numbers, column + 1 == row.len()) {
                    (true, last) => format!("{padding}{cell}{}", if last { "" } else { ", " }),
                    (false, false) => format!("{cell}, {padding}"),
                    (false, true) => cell.clone(),
                }
            });
            cells.collect::<String>()
        });
        self.entries = rows.chain(rest.iter().cloned()).collect();
    }
}
