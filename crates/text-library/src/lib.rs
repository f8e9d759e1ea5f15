//! Gets hold of the shared library of `tsir-text`.
//!
//! Cargo builds that along with the crate's Rust library, and puts the two side by side. It tells only `rustc` where, and a
//! macro runs inside `rustc`. A build script would have to build the whole front end a second time.

use std::fs::File;
use std::path::PathBuf;

use proc_macro::TokenStream;

/// The default of LZ4's high-compression mode. The levels above it search exhaustively, and each build of the driver would wait.
const LEVEL: u32 = 9;

/// The library as one LZ4 frame, in a `&[u8]`. It is empty if the crate is only being checked.
///
/// The crate that uses this must depend on `tsir-text`, and have a build script.
#[proc_macro]
pub fn compressed(_: TokenStream) -> TokenStream {
    let rust_library = std::env::args_os().find_map(|it| Some(PathBuf::from(it.to_str()?.strip_prefix("tsir_text=")?)));
    let code = match rust_library
        .filter(|path| path.extension().is_some_and(|it| it == "rlib"))
        .zip(std::env::var_os("OUT_DIR"))
    {
        Some((library, folder)) => match compress(library.with_extension("so"), folder.into()) {
            Ok(path) => format!("include_bytes!({path:?})"),
            Err(error) => format!("compile_error!({:?})", format!("cannot embed the compiler for text: {error}")),
        },
        None => "&[]".into(),
    };
    code.parse().expect("it is an expression")
}

/// Several targets of a crate may be compiled at once, so the file is renamed into place whole.
fn compress(library: PathBuf, folder: PathBuf) -> std::io::Result<PathBuf> {
    let [draft, whole] = [format!("text.{}", std::process::id()), "text.lz4".into()].map(|name| folder.join(name));
    let mut encoder =
        lz4::EncoderBuilder::new().level(LEVEL).block_size(lz4::BlockSize::Max1MB).build(File::create(&draft)?)?;
    std::io::copy(&mut File::open(library)?, &mut encoder)?;
    encoder.finish().1?;
    std::fs::rename(draft, &whole).map(|()| whole)
}
