//! What a shared library tells compilers of itself.
//!
//! It is a section of the file: [`MAGIC`], the format's version in 4 bytes, a checksum of the rest in 8, and then JSON.
//! Numbers are little-endian. Every later release reads this, so a field may be added only with a default.

use std::fs::File;
use std::path::{Path, PathBuf};

use object::{Object, ObjectSection, ReadCache};
use serde::{Deserialize, Serialize};
use tsir::Module;
use tsir::internal as ir;
use tsir_frontend::internal::Outline;
use xxhash_rust::xxh3::xxh3_64;

use crate::link::Kit;

pub(super) const SECTION: &str = ".tsir.library";
const MAGIC: &[u8; 8] = b"tsirlib\0";
const VERSION: u32 = 1;
const COMPILER: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Description {
    /// The release that built it.
    compiler: String,
    /// The [`runtime_version`](Kit::runtime_version) that its machine code is for.
    runtime: String,
    pub outline: Outline,
    /// The labels of the modules that it has the code of.
    pub modules: Vec<String>,
    /// The libraries of TypeScript that it needs, by their paths from its folder as it was built.
    pub needs: Vec<String>,
    /// Whether it was linked with anything of C's but the C library.
    pub has_c_inputs: bool,
    /// Its IR before any pass, as text.
    pub ir: String,
}

/// Why a file gives no description.
pub(super) enum Fault {
    /// It may well be a library of C.
    Foreign,
    Other(String),
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if let Self::Other(reason) = self {
            reason
        } else {
            "is not a shared library that tsirc has built"
        })
    }
}

fn release_numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-', '+']).take(3).map(|number| number.parse().unwrap_or(0)).collect()
}

impl Description {
    pub fn new(
        runtime: String,
        outline: Outline,
        program: &ir::Program,
        needs: Vec<String>,
        has_c_inputs: bool,
    ) -> Self {
        let modules = outline.files.keys().filter(|label| tsir_frontend::internal::has_module(program, label));
        Self {
            compiler: COMPILER.into(),
            runtime,
            modules: modules.cloned().collect(),
            ir: program.unpack().to_text(tsir::TextOptions::new().locations(true)),
            outline,
            needs,
            has_c_inputs,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("its keys are strings");
        [MAGIC, &VERSION.to_le_bytes()[..], &xxh3_64(&json).to_le_bytes(), &json].concat()
    }

    pub fn read(path: &Path) -> Result<Self, Fault> {
        let damaged = || Fault::Other("is truncated or damaged".into());
        let newer =
            |what: String| Fault::Other(format!("is from a newer tsirc than this one, which is {COMPILER}: {what}"));
        let bytes =
            &ReadCache::new(File::open(path).map_err(|it| Fault::Other(format!("cannot be read: {}", it.kind())))?);
        let file = match object::File::parse(bytes) {
            Ok(file) => file,
            Err(_) if object::ReadRef::read_bytes_at(bytes, 0, 4) == Ok(b"\x7FELF") => return Err(damaged()),
            Err(_) => return Err(Fault::Foreign),
        };
        // The sections' names may be what has been cut off.
        if file.sections().any(|section| section.name_bytes().is_err()) {
            return Err(damaged());
        }
        let section = file.section_by_name(SECTION).ok_or(Fault::Foreign)?.data().ok();
        let (version, rest) = section.and_then(|it| it.strip_prefix(MAGIC)?.split_first_chunk()).ok_or_else(damaged)?;
        if u32::from_le_bytes(*version) > VERSION {
            return Err(newer(format!("its format is version {}", u32::from_le_bytes(*version))));
        }
        let whole = rest.split_first_chunk().filter(|(sum, json)| u64::from_le_bytes(**sum) == xxh3_64(json));
        let read: Self = whole.and_then(|(_, json)| serde_json::from_slice(json).ok()).ok_or_else(damaged)?;
        match release_numbers(&read.compiler) > release_numbers(COMPILER) {
            true => Err(newer(format!("it was built by {}", read.compiler))),
            false => Ok(read),
        }
    }

    /// Whether its machine code suits the runtime of a kit.
    pub fn suits(&self, kit: &Kit) -> bool {
        kit.runtime_version().is_ok_and(|version| version == self.runtime)
    }

    pub fn module(&self) -> Result<Module, Fault> {
        Module::parse("its IR", &self.ir).map_err(|error| Fault::Other(format!("has IR that cannot be read: {error}")))
    }

    /// Where another library is that this one, which is at `own`, has a path for. Beside it comes first, as at run time.
    pub fn locate(&self, own: &Path, path: &str) -> PathBuf {
        let name = Path::new(path).file_name().unwrap_or_default();
        let as_built = self.needs.iter().map(Path::new).filter(|it| it.file_name() == Some(name));
        let mut places =
            [name.as_ref()].into_iter().chain(as_built).chain([path.as_ref()]).map(|it| own.with_file_name(it));
        crate::files::with_real_folder(&places.find(|it| it.is_file()).unwrap_or_else(|| own.with_file_name(name)))
    }
}
