//! Collects what a formatter writes, as pieces that each have a type.

use std::fmt;

use writeable::{Part, PartsWrite};

#[derive(Default)]
pub struct Parts {
    /// Each piece of text, after the parts that it is within, from the outermost on.
    pub pieces: Vec<(Vec<Part>, String)>,
    open: Vec<Part>,
}

impl fmt::Write for Parts {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match self.pieces.last_mut() {
            Some((within, last)) if *within == self.open => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.pieces.push((self.open.clone(), text.into())),
        }
        Ok(())
    }
}

impl PartsWrite for Parts {
    type SubPartsWrite = Self;

    fn with_part(&mut self, part: Part, mut write: impl FnMut(&mut Self) -> fmt::Result) -> fmt::Result {
        self.open.push(part);
        let outcome = write(self);
        self.open.pop();
        outcome
    }
}
