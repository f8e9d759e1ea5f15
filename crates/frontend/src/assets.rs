//! Files that are imported `with { type: "text" }` or `"bytes"`.
//!
//! Each stands for a module whose default export is its contents. That module's path is the file's with an ending, and
//! its source is made up here, so the later stages treat it like any other.

use std::fmt::Write;
use std::path::{Path, PathBuf};

pub(crate) use tsir::internal::abi::node::ending_for;
use tsir::internal::abi::node::{BYTES_ENDING, TEXT_ENDING};

/// A specifier or a path without its ending, and that ending.
pub(crate) fn split(name: &str) -> Option<(&str, &'static str)> {
    [TEXT_ENDING, BYTES_ENDING].into_iter().find_map(|ending| Some((name.strip_suffix(ending)?, ending)))
}

/// Makes a module's source of a file's contents.
type MakeSource = fn(&[u8]) -> String;

/// The file that a module is made of, if it is one of these.
pub(crate) fn behind(module: &Path) -> Option<(PathBuf, MakeSource)> {
    let (file, ending) = split(module.to_str()?)?;
    Some((file.into(), if ending == TEXT_ENDING { text_module } else { bytes_module }))
}

fn text_module(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode_with_bom_removal(bytes).0;
    format!("export default {} as string;", serde_json::Value::from(text)).replace('\u{fffd}', "\\ufffd")
}

fn bytes_module(bytes: &[u8]) -> String {
    let mut source = String::from("export default Uint8Array.fromHex(\"");
    // Writing to a string cannot fail.
    bytes.iter().for_each(|byte| _ = write!(source, "{byte:02x}"));
    source + "\");"
}
