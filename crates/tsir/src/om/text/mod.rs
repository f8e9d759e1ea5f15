//! CIRCT's text form.

mod aliases;
mod body;
mod constants;
mod locations;
mod names;
mod print;
mod read;
mod scanner;
mod strings;
mod types;

pub(super) use print::constant_text;
pub(super) use read::read_constant;
pub(super) use strings::from_wtf8;
pub(super) use types::type_text;
