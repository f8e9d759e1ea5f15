//! Compiling and matching regular expressions.
//!
//! The `regress` crate judges every pattern, and can match any. Most are also compiled for a matcher of our own, which
//! is several times faster since it reads Latin-1 as it is and looks one unit ahead before it keeps a choice.

mod class;
mod general;
mod matcher;
mod program;
mod syntax;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use self::general::General;
use self::program::Program;
use crate::builtins::prelude::*;
use crate::builtins::regexp::{Compiled, Engine, Match, Subject};

pub const METHODS: &[Method] = &[Method::new("compile", 2, |cx, call| {
    let (source, flags) = (call.argument(0).to_str(cx)?.units(cx), call.argument(1).to_text(cx)?);
    match Pattern::new(source, &flags) {
        Ok(pattern) => Ok(Object::holding(cx, Compiled(Box::new(pattern))).into()),
        Err(error) => {
            Err(cx.error(Builtin::SyntaxError, &format!("Invalid regular expression: /{source}/{flags}: {error}")))
        }
    }
})];

struct Pattern {
    general: General,
    quick: OnceCell<Option<Program>>,
}

impl Pattern {
    fn new(source: Units, flags: &str) -> Result<Self, regress::Error> {
        Ok(Self { general: General::new(source, flags)?, quick: OnceCell::new() })
    }
}

impl Engine for Pattern {
    fn find(&self, subject: Subject, from: usize, is_sticky: bool, into: &mut Match) -> bool {
        let quick =
            self.quick.get_or_init(|| syntax::parse(&self.general.codes, &self.general.flags).and_then(Program::new));
        let found = quick.as_ref().and_then(|program| match subject.units {
            Units::Latin1(units) => matcher::find(program, units, from, is_sticky, into),
            Units::Wide(units) => matcher::find(program, units, from, is_sticky, into),
        });
        found.unwrap_or_else(|| self.general.find(subject, from, is_sticky, into))
    }
}
