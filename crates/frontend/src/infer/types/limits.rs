//! The limits on the work that is spent on one type. Past them the type is unsure, and if it is written out the user is
//! told.

use super::*;

const DEEPEST: u32 = 400;
const MOST_STEPS: u32 = 50_000;
/// The size of the largest type, in nodes, counted as if none were shared.
const LARGEST: u32 = 200_000;
/// `tsc` refuses a template type with this many combinations.
pub(super) const TOO_MANY_TEXTS: usize = 100_000;
/// The most bytes that all the texts of a template type may have together.
const MOST_TEXT: usize = 16 << 20;

/// A limit that a type has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excess {
    Instantiation,
    Size,
    Text,
    Combinations,
}

impl Excess {
    /// Whether `tsc` too would certainly give up.
    pub fn is_error(self) -> bool {
        self == Self::Combinations
    }

    /// TypeScript's number for the nearest mistake.
    pub fn code(self) -> u32 {
        if self == Self::Instantiation { 2589 } else { 2590 }
    }

    pub fn message(self) -> String {
        let unchecked = |what: String| format!("this type is {what}, so it is not checked");
        match self {
            Self::Instantiation => {
                unchecked(format!("nested too deeply: it takes more than {DEEPEST} levels or {MOST_STEPS} steps"))
            }
            Self::Size => unchecked(format!("too complex: it has more than {LARGEST} parts")),
            Self::Text => unchecked(format!("too complex: it has more than {} MiB of text", MOST_TEXT >> 20)),
            Self::Combinations => format!("this type is too complex: it has {TOO_MANY_TEXTS} combinations or more"),
        }
    }
}

impl Typer<'_> {
    fn give_up(&self, excess: Excess) {
        self.excess.set(self.excess.get().max(Some(excess)));
    }

    /// Runs a step that may recurse without end, as types can. Once one question has gone too deep or taken too many
    /// steps, it gives `unsure` instead.
    pub(super) fn limited<R>(&self, unsure: R, step: impl FnOnce() -> R) -> R {
        let depth = self.depth.get();
        let steps = if depth == 0 { 0 } else { self.steps.get() };
        if depth == DEEPEST || steps == MOST_STEPS {
            self.give_up(Excess::Instantiation);
            return unsure;
        }
        self.steps.set(steps + 1);
        self.depth.set(depth + 1);
        let result = step();
        self.depth.set(depth);
        result
    }

    /// The type, unless it has grown past what any program means to write.
    pub fn bounded(&self, ty: Ty) -> Ty {
        if ty.summary().is_none_or(|summary| summary.size <= LARGEST) {
            return ty;
        }
        self.give_up(Excess::Size);
        Ty::Unsure
    }

    /// A template type, unless it stands for too many texts or too long ones.
    pub fn template(&self, texts: &[String], holes: &[Ty]) -> Ty {
        let length = |texts: &[String]| texts.iter().map(String::len).sum::<usize>();
        let length_of = |member: &Ty| match member {
            Ty::Template(inner) => length(&inner.texts),
            other => other.constant().map_or(0, |it| it.text().len()),
        };
        let longest = holes.iter().filter_map(|hole| hole.members().iter().map(length_of).max()).sum::<usize>();
        let combinations = holes.iter().fold(1usize, |count, hole| count.saturating_mul(hole.members().len()));
        match combinations {
            0 => return Ty::Never,
            TOO_MANY_TEXTS.. => self.give_up(Excess::Combinations),
            _ if combinations * (longest + length(texts) + holes.len()) > MOST_TEXT => self.give_up(Excess::Text),
            _ => return Ty::template(texts, holes),
        }
        Ty::Unsure
    }
}
