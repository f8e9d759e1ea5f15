//! Profiles: recording one, and the file that keeps it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use tsir::Level;
use tsir::internal::{self as ir, Fit};
use tsir_host::internal::command;
use tsir_runtime::internal::{Recording, record_program};

use crate::draft::Draft;
use crate::error::Error;
use crate::options::{Options, Tiers};
use crate::program::Program;
use crate::shared::Destination;
use crate::tiers::{Pace, Start};

/// A file starts with this, its version in decimal, and a NUL, which makes tools take it for binary.
const MAGIC: &str = "tsir profile ";
const VERSION: &str = "1";
const COMPRESSION_LEVEL: u8 = 9;
/// That of TypeScript's own compiler takes a hundredth of this before it is compressed.
const LARGEST: usize = 256 << 20;

/// What a program has been seen to do: which functions and branches have run and how often, and the kinds, layouts and
/// functions that each operation has met. [`Options::profile`] has a program compiled for that.
///
/// It holds none of the program's data and no absolute path. Whatever it says, a program behaves the same.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Profile(pub(crate) Arc<ir::Profile>);

impl Profile {
    /// Reads what [`Self::to_bytes`] has given.
    ///
    /// # Errors
    /// If the bytes are no profile, are damaged, or are of a later version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode(bytes).map_err(|fault| Error::other(format!("the profile {fault}")))
    }

    /// What Node's modules do in a server. `scripts/train` records it.
    pub(crate) fn of_platform() -> Self {
        Self::decode(include_bytes!("../training/platform.profile")).expect("this version has recorded it")
    }

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        let damaged = || "is damaged; record it again".to_owned();
        let rest =
            bytes.strip_prefix(MAGIC.as_bytes()).ok_or("is not one that `tsirc run --record-profile` has written")?;
        let (version, body) = rest.split_at(rest.iter().position(|&byte| byte == 0).ok_or_else(damaged)?);
        if version != VERSION.as_bytes() {
            let later =
                str::from_utf8(version).ok().and_then(|version| version.parse::<u32>().ok()).ok_or_else(damaged)?;
            return Err(format!("is of version {later}, and this tsir reads version {VERSION}"));
        }
        let contents = decompress_to_vec_zlib_with_limit(&body[1..], LARGEST).map_err(|_| damaged())?;
        postcard::from_bytes(&contents).map(|profile| Self(Arc::new(profile))).map_err(|_| damaged())
    }

    /// It, as a file has it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let contents = postcard::to_allocvec(&*self.0).expect("memory takes any bytes");
        [format!("{MAGIC}{VERSION}\0").into_bytes(), compress_to_vec_zlib(&contents, COMPRESSION_LEVEL)].concat()
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, or as for [`Self::from_bytes`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|error| format!("cannot be read: {}", error.kind()));
        let profile = bytes.and_then(|bytes| Self::decode(&bytes));
        profile.map_err(|fault| Error::other(format!("the profile `{}` {fault}", path.display())))
    }

    /// Writes a file.
    ///
    /// # Errors
    /// If it cannot be written, or a file is there that is no profile. That is left as it was.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        Self::check_output(path)?;
        Draft::replace(path, |draft| draft.write(&self.to_bytes()))
    }

    /// Fails if [`Self::write`] would, as far as can be told without writing. It is for asking before a long recording.
    ///
    /// # Errors
    /// If the folder cannot be written to, or a file is there that is no profile.
    pub fn check_output(path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let is_other = |bytes: Vec<u8>| !bytes.is_empty() && !bytes.starts_with(MAGIC.as_bytes());
        if path.is_dir() || path.is_file() && std::fs::read(path).is_ok_and(is_other) {
            return Err(Error::other(format!("`{}` exists and is no profile, so it is not replaced", path.display())));
        }
        Draft::beside(path).map(drop)
    }

    /// One with what both have seen. Where they are of different versions of a function, the other's is kept.
    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        Arc::make_mut(&mut self.0).merge(Arc::unwrap_or_clone(other.0));
        self
    }

    /// One in which the ops that a seed picks have met what others have. It is for testing the compiler.
    #[doc(hidden)]
    #[must_use]
    pub fn shuffled(mut self, seed: u64) -> Self {
        Arc::make_mut(&mut self.0).shuffle(seed);
        self
    }
}

impl std::fmt::Debug for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Profile").finish_non_exhaustive()
    }
}

/// A run that has been recorded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Recorded {
    /// What it has seen.
    pub profile: Profile,
    /// Its exit status.
    pub status: i32,
    /// The signal that has ended it, if one has. The status then means nothing.
    pub signal: Option<i32>,
}

impl Program {
    /// Runs the program as [`Self::run`] does, but as bytecode that notes what it meets, which is several times as slow.
    ///
    /// Meanwhile `SIGINT`, `SIGTERM` and `SIGHUP` stop the program and not this process, unless the program listens for them.
    ///
    /// # Errors
    /// If the program cannot run as bytecode: see [`Options::tiers`].
    pub fn record_profile(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        options: &Options,
    ) -> Result<Recorded, Error> {
        // The passes that come before bytecode must be those of a build.
        let options = options.clone().tiers(Tiers::Interpreted).level(Level::O2);
        let refusal = "recording a profile is not supported with debug information, calls of C, shared libraries, `machine` \
            ops, or IR that built-in passes have run on";
        let start = self.gathered(Destination::Process, &options)?.start(&self.origin.entry, &options);
        let start = Start { pace: Pace::Recording, ..start.ok_or_else(|| Error::other(refusal))? };
        let program = start.program(true);
        let arguments = command(&self.origin.entry).into_iter().chain(arguments.into_iter().map(Into::into)).collect();
        // SAFETY: the program is new, and lasts until it has run.
        let recording = unsafe { record_program(program.program(), arguments) };
        let Recording { observations, status, signal } =
            recording.map_err(|error| Error::other(format!("cannot record a profile: {error}")))?;
        let programs = Vec::from_iter(start.staged.programs.iter().map(ir::LazyProgram::source));
        Ok(Recorded { profile: Profile(Arc::new(ir::Profile::new(&programs, observations))), status, signal })
    }

    /// How much of a profile is stale, for an executable that is built with these options.
    ///
    /// # Errors
    /// If the IR is malformed or still has an op of another dialect.
    pub fn fit_of(&self, profile: &Profile, options: &Options) -> Result<Fit, Error> {
        Ok(profile.0.fit(&self.gathered(Destination::Image, &options.clone().tiers(Tiers::Compiled))?.programs()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Compiler;

    #[test]
    fn the_profile_of_the_platform_is_fresh() {
        let training = Compiler::new().compile(concat!(env!("CARGO_MANIFEST_DIR"), "/training/server.ts")).unwrap();
        let fit = training.fit_of(&Profile::of_platform(), &Options::new()).unwrap();
        assert!(fit.functions > 100 && fit.stale_work < 0.1, "run `scripts/train`: {fit:?}");
    }
}
