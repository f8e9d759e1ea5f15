//! Recording a profile, and giving some to a build.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tsir_driver::{Error, Options, Profile, Program, Recorded};

use crate::show;

/// Has some options use the profiles at some paths, and says how well those suit a program.
pub fn apply(paths: &[PathBuf], program: &Program, options: &Options) -> Result<Options, Error> {
    let profiles = paths.iter().map(Profile::read).collect::<Result<Vec<_>, _>>()?;
    let Some(profile) = profiles.into_iter().reduce(Profile::merge) else { return Ok(options.clone()) };
    let seed = std::env::var("TSIR_SHUFFLE_PROFILE").ok().and_then(|seed| seed.parse().ok());
    let profile = seed.into_iter().fold(profile, Profile::shuffled);
    let fit = program.fit_of(&profile, options)?;
    let names = Vec::from_iter(paths.iter().map(|path| format!("`{}`", path.display()))).join(", ");
    let staleness = match fit.stale_functions {
        0 => "none of it is stale".into(),
        stale => format!(
            "{stale} of its {} functions, with {:.1}% of its work, are stale",
            fit.functions,
            100.0 * fit.stale_work
        ),
    };
    show::say(format_args!("note: using the profile {names}; {staleness}"));
    Ok(options.clone().profile(profile))
}

/// Runs a program and writes its profile. It ends this process in the way that the program would have.
pub fn record(program: &Program, arguments: &[OsString], output: &Path, options: &Options) -> Result<u8, Error> {
    // The program may change the current folder.
    let output = std::path::absolute(output).unwrap_or_else(|_| output.into());
    Profile::check_output(&output)?;
    let Recorded { profile, status, signal, .. } = program.record_profile(arguments, options)?;
    profile.write(output)?;
    if let Some(signal) = signal {
        // SAFETY: it may be called at any time.
        unsafe { libc::raise(signal) };
    }
    Ok(status as u8)
}
