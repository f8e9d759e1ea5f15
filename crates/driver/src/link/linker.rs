//! What one run of a linker is told, whichever linker that is.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use tsir_host::internal::unexported_address;

use super::inputs::{Input, Kind, Whereabouts};
use super::kit::{Bytes, Kit};
use super::symbols::CSymbols;
use super::{built_in, system};
use crate::draft::Draft;
use crate::error::Error;
use crate::files;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Product {
    Executable,
    Library,
}

pub(super) enum Argument {
    /// As `ld` takes it.
    Option(OsString),
    /// A file's name or path.
    Input(OsString),
}

/// What a name among the arguments stands for.
pub(super) enum File {
    InMemory(Bytes),
    OnDisk(PathBuf),
}

/// All that a linker needs, but for the C library and its start files.
pub(super) struct Linker {
    pub product: Product,
    pub arguments: Vec<Argument>,
    pub files: IndexMap<OsString, File>,
    /// Whether libm is kept even if only weak symbols are taken from it.
    pub keeps_libm: bool,
}

impl Linker {
    pub fn new(product: Product) -> Self {
        Self { product, arguments: Vec::new(), files: IndexMap::new(), keeps_libm: false }
    }

    pub fn options(&mut self, options: impl IntoIterator<Item = impl Into<OsString>>) {
        self.arguments.extend(options.into_iter().map(|option| Argument::Option(option.into())));
    }

    /// Has some symbols linked in, whether or not anything uses them.
    pub fn require(&mut self, symbols: impl IntoIterator<Item = impl std::fmt::Display>) {
        self.options(symbols.into_iter().map(|symbol| format!("--undefined={symbol}")));
    }

    /// Adds an object file, an archive or a stub.
    pub fn add(&mut self, name: &str, bytes: impl Into<Bytes>) {
        self.add_file(name.into(), File::InMemory(bytes.into()));
    }

    fn add_file(&mut self, name: OsString, file: File) {
        self.arguments.push(Argument::Input(name.clone()));
        self.files.insert(name, file);
    }

    /// Adds an option that takes a file, with this text.
    pub fn script(&mut self, option: &str, text: String) {
        let name = option.trim_start_matches('-');
        self.options([format!("{option}={name}")]);
        self.files.insert(name.into(), File::InMemory(text.into_bytes().into()));
    }

    /// Adds the user's inputs, for a file that will be at `home`.
    ///
    /// A weak symbol makes a linker neither keep a shared library nor take a member from an archive. So every shared
    /// library is kept, and each wanted symbol that an archive has is asked for, as is each of the C library's own archive.
    pub fn add_inputs(&mut self, inputs: &[Input], wanted: &CSymbols, home: &Path) -> Result<(), Error> {
        self.options(["--no-as-needed", "--allow-shlib-undefined", "--start-group"]);
        for Input { kind, path, .. } in inputs {
            if let Kind::Archive(defined) = kind {
                self.require(defined.intersection(&wanted.all));
            }
            match kind {
                Kind::Shared => self.add_shared(path)?,
                _ => self.add_file(path.into(), File::OnDisk(path.clone())),
            }
        }
        self.require(wanted.weak.iter().filter(|name| unexported_address(name).is_some()));
        self.options(["--end-group"]);
        self.keeps_libm = !wanted.weak.is_empty();
        self.search_for(inputs, home);
        Ok(())
    }

    /// A library that has no name of its own is recorded as the linker was given it, so that must be without a folder.
    fn add_shared(&mut self, path: &Path) -> Result<(), Error> {
        let name = path.file_name().unwrap_or_default();
        match self.files.get(name) {
            None => self.add_file(name.into(), File::OnDisk(path.into())),
            Some(File::OnDisk(known)) if known.canonicalize().ok() == path.canonicalize().ok() => {}
            Some(_) => {
                return Err(Error::other(format!("cannot link with two files that are called `{}`", name.display())));
            }
        }
        Ok(())
    }

    /// Has the output look for shared libraries beside itself, and then where these are.
    pub fn search_for(&mut self, inputs: &[Input], home: &Path) {
        let folder_of = |input: &Input| match (&input.kind, input.whereabouts) {
            (Kind::Shared, Whereabouts::Fixed) => files::with_real_folder(&input.path).parent().map(PathBuf::from),
            (Kind::Shared, Whereabouts::Relative) => {
                Path::new("$ORIGIN").join(files::path_from(home, &input.path)).parent().map(PathBuf::from)
            }
            _ => None,
        };
        let folders: Vec<_> = inputs.iter().filter_map(folder_of).collect();
        for folder in folders.first().map(|_| "$ORIGIN".into()).into_iter().chain(folders).collect::<IndexSet<_>>() {
            self.options(["--enable-new-dtags".into(), "-rpath".into(), folder]);
        }
    }

    /// Links with the C compiler that `CC` names, or else in this process.
    pub fn run(self, kit: &Kit, draft: &Draft) -> Result<(), Error> {
        match system::chosen_compiler() {
            Some(compiler) => system::link(&compiler, self, draft),
            None => draft.write_executable(&built_in::link(self, kit)?),
        }
    }
}
