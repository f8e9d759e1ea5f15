//! Lists the emoji of more than one code point. The `emojis` crate itself, with its names and indexes, would add ten
//! times as much to every program that has a regular expression.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let all = emojis::iter().flat_map(|emoji| emoji.skin_tones().map_or_else(|| vec![emoji], Iterator::collect));
    let sequences: Vec<_> = all.map(emojis::Emoji::as_str).filter(|text| text.chars().count() > 1).collect();
    let folder = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("emoji_sequences.txt"), sequences.join("\n"))
}
