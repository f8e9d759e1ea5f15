//! What a value is called in the text form.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Text;

/// A value's name: `%7`, `%total` or `%total.2`.
///
/// A value keeps its name for as long as it lives, so a pass changes only the lines that it has worked on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Name {
    /// The variable of the source that it is named after.
    pub stem: Option<Text>,
    /// What tells it from the others with its stem. Until it has one, the printer picks the next that is free.
    pub number: Option<u32>,
}

impl Name {
    /// The name of a value that a variable holds. A variable whose own name the text form cannot spell gives none.
    pub fn after(variable: &Text) -> Self {
        let is = |test: fn(u8) -> bool, unit: &u16| u8::try_from(*unit).is_ok_and(test);
        let units = variable.units();
        let is_identifier = units.first().is_some_and(|first| !is(|it| it.is_ascii_digit(), first))
            && units.iter().all(|unit| is(|it| it.is_ascii_alphanumeric() || matches!(it, b'_' | b'$'), unit));
        Self { stem: is_identifier.then(|| variable.clone()), number: None }
    }

    /// The name that is written so. If the printer could not have written that, it is no name.
    pub fn parse(written: &str) -> Self {
        let (stem, number) = match written.split_once('.') {
            _ if let Ok(number) = written.parse::<u32>() => return Self { stem: None, number: Some(number) },
            Some((stem, number)) => (stem, number.parse().ok()),
            None => (written, Some(0)),
        };
        let stem = Self::after(&stem.into()).stem;
        Self { number: number.filter(|_| stem.is_some()), stem }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.stem, self.number.unwrap_or(0)) {
            (None, number) => write!(f, "%{number}"),
            (Some(stem), 0) => write!(f, "%{stem}"),
            (Some(stem), number) => write!(f, "%{stem}.{number}"),
        }
    }
}
