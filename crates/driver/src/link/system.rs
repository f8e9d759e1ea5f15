//! Linking with the system's C compiler.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::linker::{Argument, File, Linker, Product};
use crate::draft::Draft;
use crate::error::Error;

pub(super) fn chosen_compiler() -> Option<PathBuf> {
    std::env::var_os("CC").filter(|it| !it.is_empty()).map(PathBuf::from)
}

/// A library that comes with the C compiler, if there is one.
pub(super) fn own_library(file: &str) -> Option<PathBuf> {
    let mut compiler = Command::new(chosen_compiler().unwrap_or("cc".into()));
    let answer = compiler.arg(format!("-print-file-name={file}")).output().ok()?.stdout;
    Some(PathBuf::from(String::from_utf8(answer).ok()?.trim_end())).filter(|path| path.is_absolute() && path.is_file())
}

/// The compiler works in the folder of the draft, where each file is put under its name.
pub(super) fn link(compiler: &Path, linker: Linker, draft: &Draft) -> Result<(), Error> {
    for (name, file) in &linker.files {
        let place = draft.folder().join(name);
        match file {
            File::InMemory(bytes) => std::fs::write(place, bytes),
            File::OnDisk(path) if *path == place => Ok(()),
            File::OnDisk(path) => std::os::unix::fs::symlink(path, place),
        }
        .map_err(|error| draft.failure(&error))?;
    }
    let program = if compiler.components().count() > 1 { std::path::absolute(compiler) } else { Ok(compiler.into()) };
    let mut command = Command::new(program.map_err(|error| draft.failure(&error))?);
    command.current_dir(draft.folder()).arg("-o").arg(draft.path()).arg("-static-libgcc");
    command.args((linker.product == Product::Library).then_some("-shared"));
    for argument in &linker.arguments {
        match argument {
            Argument::Option(option) => command.args([OsStr::new("-Xlinker"), option]),
            Argument::Input(name) => command.arg(name),
        };
    }
    command.args(linker.keeps_libm.then_some("-lm")).args(["-Wl,--as-needed", "-lm", "-lpthread", "-ldl"]);

    let compiler = compiler.display();
    let outcome = command.output().map_err(|error| {
        Error::other(format!("cannot run the linker `{compiler}`: {}\nUnset `CC` to use tsir's own.", error.kind()))
    })?;
    let errors = String::from_utf8_lossy(&outcome.stderr);
    let failure = || Error::other(format!("the linker `{compiler}` failed\n{}", errors.trim_end()));
    outcome.status.success().then_some(()).ok_or_else(failure)
}
