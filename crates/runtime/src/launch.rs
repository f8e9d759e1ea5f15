//! How an executable starts, and where a program's files are taken to be.
//!
//! In an executable, each module keeps its path from the entry file, as if that were beside the executable. The
//! executable also stands in for Node: started through `process.execPath`, it takes its first argument as a module.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use crate::abi::data::Program;
use crate::abi::node::RELAUNCH_VARIABLE;
use crate::context::{Context, Surroundings};

/// A path from a folder, without `.` and `..`. Node too removes those before it follows links.
pub fn joined(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    folder.join(path).components().fold(PathBuf::new(), |mut normal, part| {
        match part {
            Component::ParentDir => _ = normal.pop(),
            Component::CurDir => {}
            _ => normal.push(part),
        }
        normal
    })
}

impl Context {
    /// The path of one of the program's files, given its path from the entry file's folder.
    pub fn path_of(&self, label: &str) -> PathBuf {
        let beside = self.arguments.get(usize::from(!self.is_executable)).map_or(Path::new("/"), Path::new);
        joined(beside.parent().unwrap_or(beside), label)
    }
}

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
    let (executable, mut words) = (std::env::current_exe().unwrap_or_default(), std::env::args_os().skip(1));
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
    let mut cx = Context::new(program, Surroundings { arguments, ..Surroundings::default() });
    cx.is_executable = true;
    cx.run_as_process(program)
}
