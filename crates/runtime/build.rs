//! Hashes these sources, and tells the kit's build script where they are, so that it can build them into a static library.

use std::hash::{DefaultHasher, Hasher};

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        if let Some(file) = Some(entry?).filter(|entry| entry.file_type().is_file()) {
            hasher.write(&std::fs::read(file.path())?);
        }
    }
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=TSIR_RUNTIME_BUILD={:016x}", hasher.finish());
    println!("cargo::metadata=build={:016x}", hasher.finish());
    println!("cargo::metadata=dir={}", env!("CARGO_MANIFEST_DIR"));
    Ok(())
}
