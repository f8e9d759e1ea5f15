//! The `declare function`s of files that are not native. Such a one is C's only if the user has named its library.

use std::collections::BTreeSet;

use tsir::Location;
use tsir::internal::{Function, Inst, Opcode, Program};
use tsir_frontend::Diagnostic;

use super::{Input, Request, Requests, is_in_c_library};
use crate::origin::Origin;

fn questions(program: &Program) -> impl Iterator<Item = (&Function, &Inst)> {
    let insts = program.functions.values().flat_map(|function| function.insts().map(move |inst| (function, inst)));
    insts.filter(|(_, inst)| inst.opcode == Opcode::IsLinked)
}

/// Those of the names that some programs ask about which a library that the user has named defines.
pub(crate) fn linked_names<'a>(
    programs: impl Iterator<Item = &'a Program>,
    inputs: &[Input],
    requests: &Requests,
) -> Vec<String> {
    let names_libc = requests.all.iter().any(|it| matches!(it, Request::Name(name) if name == "c" || name == "m"));
    let is_linked =
        |name: &String| inputs.iter().any(|input| input.may_define(name)) || (names_libc && is_in_c_library(name));
    let asked: BTreeSet<_> = programs.flat_map(questions).map(|(_, inst)| inst.text(0).to_string()).collect();
    asked.into_iter().filter(is_linked).collect()
}

/// A warning for each name that the C library has, where its first use is.
pub(crate) fn unbound_c_functions(origin: &Origin, program: &Program) -> Vec<Diagnostic> {
    let mut seen = BTreeSet::new();
    let warning = |(function, inst): (&Function, &Inst)| {
        let name = Some(inst.text(0).to_string()).filter(|name| seen.insert(name.clone()) && is_in_c_library(name))?;
        let message =
            format!("`{name}` is not the C library's function here: for that, start this file with `// @native`");
        Some(origin.warn(&Location::new(&*function.file, inst.position.line, inst.position.column), message))
    };
    questions(program).filter_map(warning).collect()
}
