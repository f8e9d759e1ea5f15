//! The text form of the IR. It is driven by the op table, so a new op needs nothing here.
//!
//! ```text
//! tsir 1
//! main @main.ts
//!
//! function @main.ts plain "" in "main.ts" {
//! ^0(%callee, %this, %new_target):
//!   %n = ts.variable "n" as number
//!   %0 = ts.number 1 as number at 1:9
//!   ts.store %n, %0
//!   ts.jump -> ^1(%0)
//! ^1(%1 as number):
//!   ts.return %1
//! }
//! ```
//!
//! Invariants: values and blocks are named within their function, so an edit changes one function's text; and
//! printing what was parsed from printed text gives that text again.

mod body;
mod parse;
mod print;
mod scanner;
mod spelling;
#[cfg(test)]
mod tests;

pub(crate) use parse::parse;
pub use print::TextOptions;
pub(crate) use print::{print_function, print_module, print_op};
pub(crate) use spelling::{kind_name, type_name};

/// The version of the format that is printed, and the newest that is parsed.
pub const FORMAT_VERSION: u32 = 1;

/// A module whose main function has this body, in which `;` also ends a line.
#[cfg(test)]
pub(crate) fn parse_body(body: &str) -> crate::Module {
    let head = "tsir 1\nmain @f\nfunction @f plain \"\" in \"f.ts\" {\n^entry(%callee, %this, %new_target):";
    parse("test.tsir", &format!("{head}\n{}\n}}", body.replace(';', "\n"))).unwrap()
}
