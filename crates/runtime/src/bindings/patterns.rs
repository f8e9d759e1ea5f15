//! The engine of regular expressions, as `RegExp` objects use it.

use tsir_regex::{Capture, GroupName, Overflow, Regex};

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
    match Regex::new(&Vec::from_iter(source.iter()), flags) {
        Ok(regex) => Ok(Object::holding(cx, Compiled::new(regex)).into()),
        Err(error) => {
            Err(cx.error(Builtin::SyntaxError, &format!("Invalid regular expression: /{source}/{letters}: {error}")))
        }
    }
})];

impl Engine for Regex {
    fn find(&self, subject: Units, from: usize, is_sticky: bool, groups: &mut Vec<Capture>) -> Result<bool, Overflow> {
        match subject {
            Units::Latin1(units) => self.find_in_latin1(units, from, is_sticky, groups),
            Units::Wide(units) => self.find_in_utf16(units, from, is_sticky, groups),
        }
    }

    fn names(&self) -> &[GroupName] {
        self.names()
    }
}
