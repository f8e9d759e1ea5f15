//! What a program is started with, and how much of the world outside it may reach.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::family::Family;
use super::messages::port::Port;
use super::output::Output;
use crate::abi::data::Program;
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
    /// For each [`Permission`], whether the program lacks it.
    pub withheld: [bool; Permission::COUNT],
    /// The variables that it starts with, if they are not the process's.
    pub environment: Option<Vec<(String, String)>>,
    pub family: Arc<Family>,
    /// An executable has none, since it can make them itself.
    pub instances: Option<Instances>,
    /// Only a worker has one.
    pub workplace: Option<Workplace>,
}

/// Calls a function with a new instance of a program, and gives what that gives.
pub type Instances = Arc<dyn Fn(&mut dyn FnMut(*const Program) -> i32) -> i32 + Send + Sync>;

pub struct Workplace {
    pub id: u32,
    /// The port to its parent, until the platform takes that.
    pub port: Option<Port>,
}

trace_fields!(unsafe Surroundings);

// SAFETY: no other type has this slot.
unsafe impl Extension for Surroundings {
    const SLOT: Slot = Slot::Surroundings;
}

impl Surroundings {
    pub fn withholds(&self, permission: Permission) -> bool {
        self.withheld[permission as usize]
    }

    /// The variables that it starts with.
    pub fn variables(&self) -> Vec<(String, String)> {
        let text = |word: OsString| word.to_string_lossy().into_owned();
        match &self.environment {
            Some(given) => given.clone(),
            None if self.withholds(Permission::Environment) => Vec::new(),
            None => std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect(),
        }
    }

    /// The path of one of the program's files, given its path from the entry file's folder.
    pub fn path_of(&self, label: &str) -> PathBuf {
        let beside = self.arguments.get(usize::from(!self.is_executable)).map_or(Path::new("/"), Path::new);
        joined(beside.parent().unwrap_or(beside), label)
    }
}

/// Something outside a program that its host may keep from it.
#[derive(Clone, Copy)]
pub enum Permission {
    Files,
    /// Making and accepting connections, and looking up names.
    Network,
    /// The environment's variables, and what identifies the machine and its user.
    Environment,
    /// Starting other processes, and signalling them.
    Processes,
    /// Changing what all of this process shares, such as its folder and its handlers of signals.
    ProcessChanges,
    /// Compiling text that was not known when the program was built.
    Text,
    CCalls,
}

impl Permission {
    pub const COUNT: usize = Self::CCalls as usize + 1;

    /// The method by which a host grants it.
    pub fn switch(self) -> &'static str {
        match self {
            Self::Files => "Host::allow_files",
            Self::Network => "Host::allow_network",
            Self::Environment => "Host::allow_environment",
            Self::Processes => "Host::allow_processes",
            Self::ProcessChanges => "Host::allow_process_changes",
            Self::Text => "Host::allow_text",
            Self::CCalls => "Host::allow_c_calls",
        }
    }

    /// Throws what Node's permission model does, if the host has withheld it.
    pub fn require(self, cx: &mut Context) -> Completion<()> {
        if !Surroundings::of(cx).withholds(self) {
            return Ok(());
        }
        let message = format!("Access to this API has been restricted. `{}` allows it", self.switch());
        Err(cx.coded_error(Builtin::Error, "ERR_ACCESS_DENIED", &message))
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
