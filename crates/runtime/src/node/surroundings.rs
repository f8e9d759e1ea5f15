//! What a program is started with, and how much of the world outside it may reach.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use super::output::Output;
use crate::gc::trace_fields;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::extension::{Extension, Slot};
use crate::vm::value::Completion;

#[derive(Default)]
pub struct Surroundings {
    /// What `process.argv` lists.
    pub arguments: Vec<OsString>,
    /// Whether the program is the process's executable, and has not been loaded by the compiler or a host.
    pub is_executable: bool,
    pub output: Output,
    pub withheld: Withheld,
}

trace_fields!(unsafe Surroundings);

// SAFETY: no other type has this slot.
unsafe impl Extension for Surroundings {
    const SLOT: Slot = Slot::Surroundings;
}

impl Surroundings {
    /// The path of one of the program's files, given its path from the entry file's folder.
    pub fn path_of(&self, label: &str) -> PathBuf {
        let beside = self.arguments.get(usize::from(!self.is_executable)).map_or(Path::new("/"), Path::new);
        joined(beside.parent().unwrap_or(beside), label)
    }
}

/// What a program is not allowed to reach.
#[derive(Clone, Copy, Default)]
pub struct Withheld {
    pub files: bool,
    pub environment: bool,
    pub c_calls: bool,
    /// Ending the process, which is a host's.
    pub exit: bool,
}

/// Throws what Node's permission model does, if the host has withheld the files.
pub fn may_use_files(cx: &mut Context) -> Completion<()> {
    let message = "Access to this API has been restricted";
    if Surroundings::of(cx).withheld.files {
        Err(cx.coded_error(Builtin::Error, "ERR_ACCESS_DENIED", message))
    } else {
        Ok(())
    }
}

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
