//! The files that programs for a target are linked with.

use std::borrow::Cow;
use std::io::Read;
use std::path::PathBuf;
use std::{env, fs};

use tsir_kit::{ANNEX, FILES, RUNTIME, STAMP};
use tsir_lower_llvm::internal::{TARGETS, Target, host_target};
use xxhash_rust::xxh3::Xxh3;

use crate::error::Error;

pub(crate) type Bytes = Cow<'static, [u8]>;

pub(crate) struct Kit {
    pub target: &'static dyn Target,
    /// Where its files are, unless they are in the compiler.
    folder: Option<PathBuf>,
}

/// Where `scripts/add-target` puts the kits.
fn folder_of_kits() -> PathBuf {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|it| !it.as_os_str().is_empty());
    let data =
        || variable("XDG_DATA_HOME").unwrap_or_else(|| variable("HOME").unwrap_or_default().join(".local/share"));
    variable("TSIR_TARGETS_DIR").unwrap_or_else(|| data().join("tsir/targets"))
}

impl Kit {
    /// That of the machine that the compiler runs on.
    pub fn own() -> Self {
        Self { target: host_target(), folder: None }
    }

    pub fn of(target: &'static dyn Target) -> Result<Self, Error> {
        if target == host_target() {
            return Ok(Self::own());
        }
        let kit = Self { target, folder: Some(folder_of_kits().join(target.triple())) };
        match kit.file(STAMP) {
            Ok(stamp) if stamp == Self::own().file(STAMP)? => Ok(kit),
            Ok(_) => Err(kit.lack("was added for another build of tsir")),
            Err(_) => Err(kit.lack("has not been added")),
        }
    }

    /// Its own, and those that have been added.
    pub fn all() -> impl Iterator<Item = Self> {
        TARGETS.into_iter().filter_map(|target| Self::of(target).ok())
    }

    fn lack(&self, what: &str) -> Error {
        let triple = self.target.triple();
        Error::other(format!(
            "the target `{triple}` {what}\nRun `scripts/add-target {triple}`, in the sources of this compiler's release."
        ))
    }

    pub fn file(&self, name: &str) -> Result<Bytes, Error> {
        const NO_FEATURE: &str =
            "making an executable or a shared library needs the feature `linking` of `tsir-driver`";
        match &self.folder {
            Some(folder) => {
                fs::read(folder.join(name)).map(Cow::Owned).map_err(|_| self.lack(&format!("lacks `{name}`")))
            }
            None => FILES
                .iter()
                .find(|file| file.0 == name)
                .map(|file| file.1.into())
                .ok_or_else(|| Error::other(NO_FEATURE)),
        }
    }

    pub(super) fn annex(&self) -> Result<Vec<u8>, Error> {
        let mut archive = Vec::new();
        let read = lz4_flex::frame::FrameDecoder::new(&*self.file(ANNEX)?).read_to_end(&mut archive);
        read.map(|_| archive).map_err(|_| self.lack(&format!("has a damaged `{ANNEX}`")))
    }

    /// The version of the symbols that are one in a process. It stands for this very build of the runtime and the built-ins.
    pub fn runtime_version(&self) -> Result<String, Error> {
        let mut hasher = Xxh3::new();
        hasher.update(&self.file(RUNTIME)?);
        tsir_frontend::internal::platform_texts().into_iter().for_each(|text| hasher.update(text));
        Ok(format!("TSIR_RUNTIME_{:016x}", hasher.digest()))
    }
}
