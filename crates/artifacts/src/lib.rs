//! Gets hold of a dependency's shared library or archive, or of what that library makes.
//!
//! Cargo builds those along with the crate's Rust library, and puts them side by side. It tells only `rustc` where, and a
//! macro runs inside `rustc`. A build script would have to build the crate and all that it needs a second time.
//!
//! Each macro gives a `&[u8]`, which is empty if the crate is only being checked. The crate that uses one must depend on the
//! crate that it names, and have a build script.

mod paths;

use std::error::Error;
use std::ffi::{CString, c_char};
use std::fs::File;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use proc_macro::TokenStream;

/// The default of LZ4's high-compression mode. The levels above it search exhaustively, and each build of the driver would wait.
const TIGHT: u32 = 9;
const QUICK: u32 = 0;

type Outcome = Result<(), Box<dyn Error>>;

/// The shared library of the crate that it names, as one LZ4 frame.
#[proc_macro]
pub fn shared_library(name: TokenStream) -> TokenStream {
    embed(&name.to_string(), "so", |library, output| compress(&library.with_extension("so"), output, TIGHT))
}

/// The same for its archive, which no executable carries.
#[proc_macro]
pub fn archive(name: TokenStream) -> TokenStream {
    embed(&name.to_string(), "a", |library, output| compress(&library.with_extension("a"), output, QUICK))
}

/// What the shared library of the crate that it names writes to a file, when its `write_artifact` is given that file's path.
/// It is empty if the library is for another machine than the one that builds it.
#[proc_macro]
pub fn written_by(name: TokenStream) -> TokenStream {
    embed(&name.to_string(), "written", |library, output| {
        File::create(output)?;
        if std::env::var_os("TSIR_IS_CROSS_BUILD").is_some() {
            return Ok(());
        }
        let path = CString::new(output.as_os_str().as_bytes())?;
        // SAFETY: the library is one of tsir's own, and defines this function with this type. It is never unloaded.
        let has_written = unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(library.with_extension("so"))?));
            library.get::<unsafe extern "C" fn(*const c_char) -> bool>("write_artifact")?(path.as_ptr())
        };
        if has_written { Ok(()) } else { Err("its `write_artifact` has failed".into()) }
    })
}

/// `make` is given the path of the crate's Rust library, and that of the file to write.
fn embed(name: &str, extension: &str, make: impl FnOnce(&Path, &Path) -> Outcome) -> TokenStream {
    let rust_library =
        std::env::args_os().find_map(|it| Some(PathBuf::from(it.to_str()?.strip_prefix(name)?.strip_prefix('=')?)));
    let is_built = |path: &PathBuf| path.extension().is_some_and(|it| it == "rlib");
    let code = match rust_library.filter(is_built).zip(std::env::var_os("OUT_DIR")) {
        Some((library, folder)) => {
            let output = Path::new(&folder).join(name).with_extension(extension);
            // Several targets of a crate may be compiled at once, so the file is renamed into place whole.
            let draft = output.with_extension(std::process::id().to_string());
            match make(&library, &draft).and_then(|()| Ok(std::fs::rename(draft, &output)?)) {
                Ok(()) => format!("include_bytes!({output:?})"),
                Err(error) => format!("compile_error!({:?})", format!("cannot embed `{name}`: {error}")),
            }
        }
        None => "&[]".into(),
    };
    code.parse().expect("it is an expression")
}

fn compress(input: &Path, output: &Path, level: u32) -> Outcome {
    let mut encoder =
        lz4::EncoderBuilder::new().level(level).block_size(lz4::BlockSize::Max1MB).build(File::create(output)?)?;
    let mut bytes = std::fs::read(input)?;
    paths::blank_out_folders(&mut bytes);
    encoder.write_all(&bytes)?;
    Ok(encoder.finish().1?)
}
