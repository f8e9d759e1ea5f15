//! Linking in this process, with Wild and the kit's sysroot. Nothing is written to disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{fs, io};

use libwild::error::Result as WildResult;
use libwild::{FileSystem, FileType, InputFileData, OutputFileData, OutputOptions};

use super::inputs::system_folders;
use super::kit::{Bytes, Kit};
use super::linker::{Argument, File, Linker, Product};
use crate::error::Error;

/// Gives the bytes of the linked file.
pub(super) fn link(mut linker: Linker, kit: &Kit) -> Result<Vec<u8>, Error> {
    add_sysroot(&mut linker, kit)?;
    let mut words = vec!["ld".to_owned()];
    for argument in &linker.arguments {
        words.push(match argument {
            // It only has to match the name of one of the files.
            Argument::Input(name) if Path::new(name).is_absolute() => name.to_string_lossy().into(),
            Argument::Input(word) | Argument::Option(word) => word.to_str().map(String::from).ok_or_else(|| {
                Error::other(format!("cannot link with a shared library whose path is not UTF-8: `{}`", word.display()))
            })?,
        });
    }
    let (output, linked) = mpsc::channel();
    let named = linker.files.into_iter().map(|(name, file)| Ok((name.to_string_lossy().as_ref().into(), read(file)?)));
    let files = Files { named: named.collect::<Result<_, Error>>()?, output };
    // The threads end with the pool, so none is left in a host's process.
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(Error::internal)?;
    pool.install(|| run_wild(&words, files))
        .map_err(|error| Error::other(format!("linking failed\n{}", error.to_string())))?;
    linked.try_recv().map_err(Error::internal)
}

/// Adds what a C compiler would.
fn add_sysroot(linker: &mut Linker, kit: &Kit) -> Result<(), Error> {
    let add = |linker: &mut Linker, names: &[&str]| {
        names.iter().try_for_each(|name| kit.file(name).map(|bytes| linker.add(&format!("sysroot/{name}"), bytes)))
    };
    let later = std::mem::take(&mut linker.arguments);
    linker.options(["-m", kit.target.emulation(), "--eh-frame-hdr", "--hash-style=gnu", "--build-id=fast"]);
    linker.options(system_folders(kit.target).map(|folder| format!("-L{folder}")));
    if linker.product == Product::Executable {
        linker.options(["-pie", "--dynamic-linker", kit.target.loader(), "--wrap=__libc_start_main"]);
        add(linker, &["Scrt1.o", "start.o"])?;
    } else {
        linker.options(["-shared"]);
    }
    add(linker, &["crtbeginS.o"])?;
    linker.arguments.extend(later);
    // Before 2.34 these have some of the symbols that the stub of libc has. The loader finds them only if they come first.
    add(linker, &["backports.o", "libgcc.a", "libgcc_eh.a", "libpthread.so", "libdl.so"])?;
    linker.options((!linker.keeps_libm).then_some("--as-needed"));
    add(linker, &["libm.so", "libc.so", "libc_nonshared.a"])?;
    linker.options(["--as-needed"]);
    add(linker, &["ld.so", "crtendS.o"])
}

fn run_wild(words: &[String], files: Files) -> WildResult {
    let mut arguments = libwild::Args::new(|| words.iter())?;
    arguments.parse(|| words.iter())?;
    libwild::Linker::with_file_system(files).run(&arguments).map(drop)
}

fn read(file: File) -> Result<Contents, Error> {
    match file {
        File::InMemory(bytes) => Ok(Contents(Arc::new(bytes))),
        File::OnDisk(path) => Contents::at(&path)
            .map_err(|error| Error::other(format!("cannot link with `{}`: {}", path.display(), error.kind()))),
    }
}

/// What Wild sees for a file system: the files of the link by their names, and the disk by absolute paths, which a user's
/// linker script may have.
struct Files {
    named: HashMap<PathBuf, Contents>,
    output: mpsc::Sender<Vec<u8>>,
}

#[derive(Clone, Debug)]
struct Contents(Arc<Bytes>);

impl Contents {
    fn at(path: &Path) -> io::Result<Self> {
        Ok(Self(Arc::new(fs::read(path)?.into())))
    }
}

struct Output {
    bytes: Vec<u8>,
    finished: mpsc::Sender<Vec<u8>>,
}

impl InputFileData for Contents {
    fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl OutputFileData for Output {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    fn finish(self) -> WildResult {
        Ok(self.finished.send(self.bytes)?)
    }
}

impl FileSystem for Files {
    type Input = Contents;
    type Output = Output;

    fn open_input(&self, path: &Path, _prefetches: bool) -> WildResult<(Contents, Option<Arc<fs::File>>)> {
        let contents = self.named.get(path).cloned().map_or_else(|| Contents::at(path), Ok);
        Ok((contents.map_err(|error| libwild::error!("cannot read `{}`: {}", path.display(), error.kind()))?, None))
    }

    fn file_type(&self, path: &Path) -> WildResult<FileType> {
        let exists = self.named.contains_key(path) || (path.is_absolute() && path.is_file());
        Ok(exists.then_some(FileType::File).ok_or(io::Error::from(io::ErrorKind::NotFound))?)
    }

    fn canonicalize(&self, path: &Path) -> WildResult<PathBuf> {
        Ok(path.into())
    }

    fn create_output(&self, _: Arc<Path>, options: OutputOptions) -> WildResult<Output> {
        Ok(Output { bytes: vec![0; options.size as usize], finished: self.output.clone() })
    }

    // These three are for an earlier output and for files beside it, and there are none.

    fn remove_file(&self, _: &Path) -> WildResult {
        Ok(())
    }

    fn rename_file(&self, _: &Path, _: &Path) -> WildResult {
        Ok(())
    }

    fn write_auxiliary(&self, _: &Path, _: &[u8]) -> WildResult {
        Ok(())
    }
}
