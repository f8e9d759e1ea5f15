//! Gets hold of a dependency's shared library or archive.
//!
//! Cargo builds that along with the crate's Rust library, and puts the two side by side. It tells only `rustc` where, and a
//! macro runs inside `rustc`. A build script would have to build the crate and all that it needs a second time.

use std::fs::File;
use std::path::{Path, PathBuf};

use proc_macro::TokenStream;

/// The default of LZ4's high-compression mode. The levels above it search exhaustively, and each build of the driver would wait.
const TIGHT: u32 = 9;
const QUICK: u32 = 0;

/// The shared library of the crate that it names, as one LZ4 frame in a `&[u8]`. It is empty if the crate is only being checked.
///
/// The crate that uses this must depend on that one, and have a build script.
#[proc_macro]
pub fn shared_library(name: TokenStream) -> TokenStream {
    embed(&name.to_string(), "so", TIGHT)
}

/// The same for its archive, which no executable carries.
#[proc_macro]
pub fn archive(name: TokenStream) -> TokenStream {
    embed(&name.to_string(), "a", QUICK)
}

fn embed(name: &str, extension: &str, level: u32) -> TokenStream {
    let rust_library =
        std::env::args_os().find_map(|it| Some(PathBuf::from(it.to_str()?.strip_prefix(name)?.strip_prefix('=')?)));
    let is_built = |path: &PathBuf| path.extension().is_some_and(|it| it == "rlib");
    let code = match rust_library.filter(is_built).zip(std::env::var_os("OUT_DIR")) {
        Some((library, folder)) => {
            let output = Path::new(&folder).join(name).with_extension("lz4");
            match compress(&library.with_extension(extension), &output, level) {
                Ok(()) => format!("include_bytes!({output:?})"),
                Err(error) => format!("compile_error!({:?})", format!("cannot embed `{name}`: {error}")),
            }
        }
        None => "&[]".into(),
    };
    code.parse().expect("it is an expression")
}

/// Several targets of a crate may be compiled at once, so the file is renamed into place whole.
fn compress(input: &Path, output: &Path, level: u32) -> std::io::Result<()> {
    let draft = output.with_extension(std::process::id().to_string());
    let mut encoder =
        lz4::EncoderBuilder::new().level(level).block_size(lz4::BlockSize::Max1MB).build(File::create(&draft)?)?;
    std::io::copy(&mut File::open(input)?, &mut encoder)?;
    encoder.finish().1?;
    std::fs::rename(draft, output)
}
