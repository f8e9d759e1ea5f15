//! Offsets into a file, and their lines and columns.

use tsir::internal::Position;

use crate::db::{Db, File};

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

/// Finds lines and columns by binary search, since a minified file is one long line.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct LineIndex {
    line_starts: Vec<u32>,
    /// The end of each character that is not ASCII, and by how much bytes outnumber UTF-16 units up to there.
    wide: Vec<(u32, u32)>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let mut index = Self { line_starts: vec![0], wide: Vec::new() };
        let mut excess = 0;
        for (offset, character) in text.char_indices() {
            let end = (offset + character.len_utf8()) as u32;
            if character == '\n' {
                index.line_starts.push(end);
            } else if !character.is_ascii() {
                excess += (character.len_utf8() - character.len_utf16()) as u32;
                index.wide.push((end, excess));
            }
        }
        index
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column = self.units_before(offset) - self.units_before(self.line_starts[line - 1]);
        Position::new(line as u32, column + 1)
    }

    fn units_before(&self, offset: u32) -> u32 {
        let passed = self.wide.partition_point(|&(end, _)| end <= offset);
        offset - passed.checked_sub(1).map_or(0, |last| self.wide[last].1)
    }
}

#[salsa::tracked]
pub(crate) fn line_index(db: &dyn Db, file: File) -> LineIndex {
    LineIndex::new(file.text(db).as_deref().unwrap_or_default())
}

/// The line and column of a byte offset.
pub(crate) fn position(db: &dyn Db, file: File, offset: u32) -> Position {
    line_index(db, file).position(offset)
}

/// The byte offset of a line and column, if the text has that place.
pub(crate) fn offset(text: &str, line: u32, column: u32) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)? as usize).map(str::len).sum();
    let mut units = 0;
    let reaches = |(_, character): &(usize, char)| {
        units += character.len_utf16() as u32;
        units >= column
    };
    lines.next()?.char_indices().find(reaches).map(|(at, _)| start + at)
}
