//! The engine of regular expressions, as `RegExp` objects use it.

use tsir_regex::{Capture, GroupName, Limits, Overflow, Regex};

use crate::builtins::prelude::*;
use crate::builtins::regexp::{Compiled, Engine};

pub const METHODS: &[Method] = &[Method::new("compile", 2, |cx, call| {
    let source = call.argument(0).to_str(cx)?.units(cx);
    let letters = call.argument(1).to_text(cx)?;
    let Some(flags) = tsir_regex::Flags::parse(&letters) else {
        return Err(
            cx.error(Builtin::SyntaxError, &format!("Invalid flags supplied to RegExp constructor '{letters}'"))
        );
    };
    /// About the most that compiling takes of Rust's heap, for each unit of a pattern.
    const WEIGHT: usize = 512;
    cx.afford(source.len() * WEIGHT)?;
    match Regex::new(&Vec::from_iter(source.iter()), flags) {
        Ok(regex) => Ok(Object::holding(cx, Compiled::new(regex)).into()),
        Err(error) => {
            Err(cx.error(Builtin::SyntaxError, &format!("Invalid regular expression: /{source}/{letters}: {error}")))
        }
    }
})];

impl Engine for Regex {
    fn find(
        &self,
        subject: Units,
        from: usize,
        is_sticky: bool,
        limits: Limits,
        groups: &mut Vec<Capture>,
    ) -> Result<bool, Overflow> {
        match subject {
            Units::Latin1(units) => self.find_in_latin1(units, from, is_sticky, limits, groups),
            Units::Wide(units) => self.find_in_utf16(units, from, is_sticky, limits, groups),
        }
    }

    fn names(&self) -> &[GroupName] {
        self.names()
    }
}
