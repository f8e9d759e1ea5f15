//! Compiling and matching regular expressions.
//!
//! The `regress` crate judges every pattern, and can match any. Most are also compiled for a matcher of our own, which
//! is several times faster since it reads Latin-1 as it is and looks one unit ahead before it keeps a choice.

mod class;
mod matcher;
mod program;
mod syntax;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use self::program::Program;
use crate::builtins::prelude::*;
use crate::builtins::regexp::{Compiled, Engine, Match};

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
    /// Code points with the flag `u` or `v`, and else units.
    codes: Vec<u32>,
    flags: String,
    general: regress::Regex,
    quick: OnceCell<Option<Program>>,
    /// The latest Latin-1 subject of the general engine, and the same as that needs it.
    widened: RefCell<(Vec<u8>, Vec<u16>)>,
}

impl Pattern {
    fn new(source: Units, flags: &str) -> Result<Self, regress::Error> {
        let decoded = char::decode_utf16(source.iter())
            .map(|code| code.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from));
        let codes: Vec<u32> =
            if flags.contains(['u', 'v']) { decoded.collect() } else { source.iter().map(u32::from).collect() };
        let general = regress::Regex::from_unicode(codes.iter().copied(), flags)?;
        Ok(Self { codes, flags: flags.into(), general, quick: OnceCell::new(), widened: RefCell::default() })
    }

    fn find_generally(&self, subject: Units, from: usize, is_sticky: bool, into: &mut Match) -> bool {
        let widened = &mut *self.widened.borrow_mut();
        let units = match subject {
            Units::Wide(units) => units,
            Units::Latin1(units) => {
                if widened.0 != units {
                    *widened = (units.to_vec(), subject.iter().collect());
                }
                &widened.1
            }
        };
        let found = match self.flags.contains(['u', 'v']) {
            true => self.general.find_from_utf16(units, from).next(),
            false => self.general.find_from_ucs2(units, from).next(),
        };
        let Some(found) = found.filter(|found| !is_sticky || found.start() == from) else { return false };
        into.groups = found.groups().collect();
        into.named = found.named_groups().map(|(name, group)| (name.into(), group)).collect();
        true
    }
}

impl Engine for Pattern {
    fn find(&self, subject: Units, from: usize, is_sticky: bool, into: &mut Match) -> bool {
        let quick = self.quick.get_or_init(|| syntax::parse(&self.codes, &self.flags).and_then(Program::new));
        let found = quick.as_ref().and_then(|program| match subject {
            Units::Latin1(units) => matcher::find(program, units, from, is_sticky, into),
            Units::Wide(units) => matcher::find(program, units, from, is_sticky, into),
        });
        found.unwrap_or_else(|| self.find_generally(subject, from, is_sticky, into))
    }
}
