//! Puts an object's entries on one line, in columns, or one to a line.

pub const LINE_WIDTH: usize = 80;

/// An object whose parts have been shown.
pub struct Listing {
    /// What stands before the braces, as a function's name does.
    pub base: String,
    pub open: String,
    pub close: &'static str,
    pub entries: Vec<String>,
    pub array: Option<ArrayTraits>,
}

#[derive(Clone, Copy)]
pub struct ArrayTraits {
    pub all_numbers: bool,
    /// Whether the last entry counts the elements that are left out.
    pub truncated: bool,
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// How many columns of a terminal the text takes.
fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(text)
}

impl Listing {
    pub fn arrange(mut self, indentation: usize, may_share_line: bool) -> String {
        const MOST_UNGROUPED: usize = 6;
        const MARGIN: usize = 10;
        let count = self.entries.len();
        if let Some(array) = self.array.filter(|_| count > MOST_UNGROUPED) {
            self.group(array, indentation);
        }
        let Self { base, open, close, entries, .. } = self;
        let opening = if base.is_empty() { open.clone() } else { format!("{base} {open}") };
        let needed =
            entries.iter().map(|entry| length(entry) + 2).sum::<usize>() + indentation + length(&open) + length(&base);
        let fits =
            needed + MARGIN <= LINE_WIDTH && !base.contains('\n') && !entries.iter().any(|entry| entry.contains('\n'));
        if may_share_line && entries.len() == count && fits {
            return format!("{opening} {} {close}", entries.join(", "));
        }
        let line = format!("\n{}", " ".repeat(indentation));
        format!("{opening}{line}  {}{line}{close}", entries.join(&format!(",{line}  ")))
    }

    /// Replaces short entries of similar widths by rows of them, about as wide as they are tall.
    fn group(&mut self, array: ArrayTraits, indentation: usize) {
        const SEPARATOR: usize = 2;
        const MOST_COLUMNS: usize = 12;
        const CHARACTER_ASPECT: f64 = 2.5;
        let (cells, rest) = self.entries.split_at(self.entries.len() - usize::from(array.truncated));
        let widths: Vec<usize> = cells.iter().map(|cell| width(cell) + SEPARATOR).collect();
        let (total, widest) = (widths.iter().sum::<usize>(), widths.iter().copied().max().unwrap_or(0));
        if widest * 3 + indentation >= LINE_WIDTH || (total <= widest * 5 && widest > 6 + SEPARATOR) {
            return;
        }
        let unevenness = (widest as f64 - total as f64 / self.entries.len() as f64).sqrt();
        let cell = (widest as f64 - 3.0 - unevenness).max(1.0);
        let squarish = ((CHARACTER_ASPECT * cell * cells.len() as f64).sqrt() / cell).round() as usize;
        let columns = squarish.min((LINE_WIDTH - indentation) / widest).min(MOST_COLUMNS);
        if columns <= 1 {
            return;
        }
        let column_width =
            |column| widths.iter().skip(column).step_by(columns).max().map_or(0, |width| width - SEPARATOR);
        let rows = cells.chunks(columns).map(|row| {
            let cells = row.iter().enumerate().map(|(column, cell)| {
                let padding = " ".repeat(column_width(column) - width(cell));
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
