//! How an executable starts.
//!
//! In an executable, each module keeps its path from the entry file, as if that were beside the executable. The
//! executable also stands in for Node: started through `process.execPath`, it takes its first argument as a module.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::new_context;
use super::run::run_as_process;
use crate::abi::data::Program;
use crate::abi::node::RELAUNCH_VARIABLE;
use crate::node::surroundings::{Surroundings, joined};

/// Takes the module that a program has asked its own executable to start from the front of the arguments.
fn module_to_start(
    program: &Program,
    entry: &Path,
    words: &mut impl Iterator<Item = OsString>,
) -> Result<PathBuf, String> {
    const HARMLESS: [&str; 4] = ["--enable-source-maps", "--no-deprecation", "--no-warnings", "--"];
    let word = words.find(|word| !HARMLESS.iter().any(|option| word == option));
    let word = word.ok_or("Starting an executable as Node with no module is not supported")?;
    if word.as_encoded_bytes().starts_with(b"-") {
        return Err(format!("Node's option `{}` is not supported in an executable", word.display()));
    }
    let module = joined(&std::env::current_dir().unwrap_or_default(), word);
    if module != entry && program.has_loader == 0 {
        return Err(format!("Cannot find module '{}': it is not part of this executable", module.display()));
    }
    Ok(module)
}

/// Runs the program that this executable was built from, and gives its exit status.
///
/// # Safety
/// As for [`run_program`](crate::program::run_program). The process must have only this thread.
pub unsafe fn run_executable(program: *const Program) -> i32 {
    // SAFETY: the caller vouches for it.
    let program = unsafe { &*program };
    let executable = std::env::current_exe().unwrap_or_default();
    let mut words = std::env::args_os().skip(1);
    let mut module = executable.with_file_name(program.entry.units().to_string());
    if std::env::var_os(RELAUNCH_VARIABLE).is_some_and(|started| started == executable) {
        // SAFETY: there is no other thread.
        unsafe { std::env::remove_var(RELAUNCH_VARIABLE) };
        match module_to_start(program, &module, &mut words) {
            Ok(named) => module = named,
            Err(reason) => {
                eprintln!("Error: {reason}");
                return 1;
            }
        }
    }
    let arguments = [executable.into(), module.into()].into_iter().chain(words).collect();
    let surroundings = Surroundings { arguments, is_executable: true, ..Surroundings::default() };
    run_as_process(&mut new_context(program, surroundings), program)
}
