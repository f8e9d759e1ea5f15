//! `--env-file`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use tsir_driver::{Disk, Sources};

#[derive(Args)]
pub struct EnvFiles {
    /// Sets the variables that a file assigns, unless they are set already. A later file overrides an earlier one
    #[arg(long, value_name = "PATH")]
    env_file: Vec<PathBuf>,
    /// The same for a file that may be missing. These are read after the others
    #[arg(long, value_name = "PATH")]
    env_file_if_exists: Vec<PathBuf>,
}

impl EnvFiles {
    /// # Safety
    /// The process must have only one thread.
    pub unsafe fn apply(&self) -> Result<(), String> {
        let mut variables = BTreeMap::new();
        for path in self.env_file.iter().chain(self.env_file_if_exists.iter().filter(|path| path.exists())) {
            let refusal = |cause| format!("cannot read `{}`: {cause}", path.display());
            let text = Disk.read(path).map_err(|error| refusal(error.to_string()))?;
            if text.contains('\0') {
                return Err(refusal("it has a null character, which no variable can hold".into()));
            }
            variables.extend(tsir_runtime::internal::parse_env_file(&text.replace("\r\n", "\n").replace('\r', "\n")));
        }
        for (name, value) in variables.iter().filter(|(name, _)| !name.is_empty() && std::env::var_os(name).is_none()) {
            // SAFETY: the caller has no other thread that could be reading the environment.
            unsafe { std::env::set_var(name, value) };
        }
        Ok(())
    }
}
