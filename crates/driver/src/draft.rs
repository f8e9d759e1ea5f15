//! Writing an output so that a failure leaves the old one.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::Error;

/// A file in the making, in a folder of its own that goes when this is dropped.
pub(crate) struct Draft {
    folder: TempDir,
    /// Where it is meant for. Errors name this, since the user knows nothing of the folder.
    output: PathBuf,
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::other(format!("cannot write `{}`: {}", path.display(), error.kind()))
}

/// Something like `/dev/null` is written to, not replaced.
fn is_special(output: &Path) -> bool {
    output.metadata().is_ok_and(|metadata| !metadata.is_file())
}

impl Draft {
    /// Has `write` make a draft beside `output`, and only then puts it in place.
    pub fn replace(output: &Path, write: impl FnOnce(&Self) -> Result<(), Error>) -> Result<(), Error> {
        let draft = Self::beside(output)?;
        write(&draft)?;
        let path = draft.path();
        if is_special(output) {
            fs::read(path).and_then(|bytes| fs::write(output, bytes))
        } else {
            fs::rename(path, output)
        }
        .map_err(|error| draft.failure(&error))
    }

    /// One that can be moved to `output`.
    pub fn beside(output: &Path) -> Result<Self, Error> {
        let beside = output.parent().filter(|_| !is_special(output));
        Self::new(&beside.map_or_else(std::env::temp_dir, |folder| Path::new(".").join(folder)), output)
    }

    /// One that is used where it is.
    pub fn temporary() -> Result<Self, Error> {
        let folder = std::env::temp_dir();
        Self::new(&folder, &folder)
    }

    fn new(parent: &Path, output: &Path) -> Result<Self, Error> {
        let folder = std::path::absolute(parent).and_then(|parent| TempDir::with_prefix_in(".tsirc", parent));
        Ok(Self { folder: folder.map_err(|error| cannot_write(output, &error))?, output: output.into() })
    }

    pub fn output(&self) -> &Path {
        &self.output
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self) -> PathBuf {
        self.folder().join("output")
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        fs::write(self.path(), bytes).map_err(|error| self.failure(&error))
    }

    pub fn write_executable(&self, bytes: &[u8]) -> Result<(), Error> {
        let file = fs::File::options().write(true).create_new(true).mode(0o777).open(self.path());
        file.and_then(|mut file| file.write_all(bytes)).map_err(|error| self.failure(&error))
    }

    pub fn failure(&self, error: &io::Error) -> Error {
        cannot_write(&self.output, error)
    }
}
