//! `tsirc run`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use tsir_driver::Error;

use crate::arguments::Settings;
use crate::environment::EnvFiles;
use crate::{lasting, profiles, watch};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    pub env_files: EnvFiles,
    /// Starts it again whenever its files change
    #[arg(long)]
    watch: bool,
    /// Runs it several times as slowly, and writes what it has seen for `build` to use
    #[arg(long, value_name = "PATH", conflicts_with_all = ["watch", "level", "debug_info", "print_after", "time_passes"])]
    record_profile: Option<PathBuf>,
    /// Compiles all of it first, for what a run has seen
    #[arg(long, value_name = "PATH", conflicts_with_all = ["watch", "record_profile", "print_after", "time_passes", "remarks"])]
    profile: Vec<PathBuf>,
    /// The file that the program starts in, then the program's arguments
    #[arg(value_name = "FILE [ARGS]", required = true, trailing_var_arg = true)]
    file_and_arguments: Vec<OsString>,
}

impl Run {
    pub fn run(&self) -> Result<u8, Error> {
        let (settings, file, arguments) = (&self.settings, &self.file_and_arguments[0], &self.file_and_arguments[1..]);
        if self.watch {
            watch::run(file.as_ref(), arguments, settings)
        }
        let warn = |warnings: &[_]| settings.warnings.show_once(warnings);
        if self.record_profile.is_none() && self.profile.is_empty() && !settings.remarks && !settings.shows_passes() {
            match settings.compiler().exec(file, arguments, &settings.options_to_run(), warn)? {}
        }
        let program = lasting(settings.compiler()).compile(file)?;
        warn(program.warnings());
        let program = settings.show_passes(program)?;
        let options = match &self.record_profile {
            Some(output) => return profiles::record(&program, arguments, output, &settings.options()),
            None if self.profile.is_empty() => settings.options_to_run(),
            None => profiles::apply(&self.profile, &program, &settings.options())?,
        };
        Ok(program.run(arguments, &options)? as u8)
    }
}
