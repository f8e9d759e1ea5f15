//! Links object files with the runtime, through the system's C compiler.

use std::path::Path;
use std::process::Command;

use crate::error::Error;
use crate::files;

static RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.a"));

/// The inputs are written beside `output`, which is in a folder of its own.
pub(crate) fn executable(objects: &[Vec<u8>], output: &Path) -> Result<(), Error> {
    let linker = std::env::var_os("CC").unwrap_or("cc".into());
    let mut command = Command::new(&linker);
    let objects = objects.iter().enumerate().map(|(number, object)| (format!("unit{number}.o"), &object[..]));
    for (name, bytes) in objects.chain([("runtime.a".into(), RUNTIME)]) {
        files::write(&output.with_file_name(&name), bytes)?;
        command.arg(output.with_file_name(name));
    }
    command
        .args(["-Wl,--gc-sections,--strip-all,--as-needed", "-static-libgcc", "-lm", "-lpthread", "-ldl", "-o"])
        .arg(output);
    let linker = linker.display();
    let outcome = command.output().map_err(|error| {
        Error::other(format!(
            "cannot run the linker `{linker}`: {}\nInstall a C compiler, or name one in `CC`.",
            error.kind()
        ))
    })?;
    let failure = || {
        Error::other(format!("the linker `{linker}` failed\n{}", String::from_utf8_lossy(&outcome.stderr).trim_end()))
    };
    outcome.status.success().then_some(()).ok_or_else(failure)
}
