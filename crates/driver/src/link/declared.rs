//! The `declare function`s of files that are not native. Such a one is C's only if the user has named its library.

use std::collections::BTreeSet;

use tsir::Location;
use tsir::internal::prelude::*;
use tsir::internal::{Opcode, Program, View};
use tsir_frontend::Diagnostic;

use super::{Input, Request, Requests, is_in_c_library};
use crate::origin::Origin;

/// The names that a program's `ts.is_linked` ops ask about, each with its place.
fn questions(program: &Program) -> impl Iterator<Item = (String, Option<Location>)> {
    let askers = program.functions.values().filter(|function| function.summary().has(Opcode::IsLinked));
    askers.flat_map(|packed| {
        packed.inspect(|ir, function| {
            let question = |op: OpRef| match op.view(ir) {
                View::IsLinked { name } => Some((name.to_string(), ir.location(op))),
                _ => None,
            };
            Vec::from_iter(function.operations(ir).into_iter().filter_map(question))
        })
    })
}

/// Those of the names that some programs ask about which a library that the user has named defines.
pub(crate) fn linked_names<'a>(
    programs: impl Iterator<Item = &'a Program>,
    inputs: &[Input],
    requests: &Requests,
) -> Vec<String> {
    let names_libc = requests.all.iter().any(Request::is_of_c_library);
    let is_linked =
        |name: &String| inputs.iter().any(|input| input.may_define(name)) || (names_libc && is_in_c_library(name));
    let asked: BTreeSet<_> = programs.flat_map(questions).map(|(name, _)| name).collect();
    asked.into_iter().filter(is_linked).collect()
}

/// A warning for each name that the C library has, where its first use is.
pub(crate) fn unbound_c_functions(origin: &Origin, program: &Program) -> Vec<Diagnostic> {
    let mut seen = BTreeSet::new();
    let warning = |(name, location): (String, Option<Location>)| {
        let name = Some(name).filter(|name| seen.insert(name.clone()) && is_in_c_library(name))?;
        let message =
            format!("`{name}` is not the C library's function here: for that, start this file with `// @native`");
        Some(origin.warn(&location?, message))
    };
    questions(program).filter_map(warning).collect()
}
