//! Keeping the paths of the machine that builds the compiler out of what goes into users' executables.
//!
//! Rust records where each panic is, with the whole path for a crate outside the workspace. Only whoever runs Cargo could turn
//! that off, so the folders' names are overwritten here, which moves no byte.

use std::path::{Path, PathBuf};
use std::{env, fs};

use memchr::memmem;

/// The folders that sources may be in, each before any that it is inside.
fn source_folders() -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let cargo = variable("CARGO_HOME").or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = cargo.iter().flat_map(|cargo| fs::read_dir(cargo.join("registry/src"))).flatten().flatten();
    let above = |path: Option<PathBuf>, levels| path?.ancestors().nth(levels).map(Path::to_owned);
    let crates = above(variable("CARGO_MANIFEST_DIR"), 1);
    let generated = above(variable("OUT_DIR"), 2);
    // A macro runs in `bin/rustc` of the toolchain.
    let toolchain = above(env::current_exe().ok(), 2);
    let mut all = Vec::from_iter(registries.map(|entry| entry.path()));
    all.extend([crates, generated, toolchain, cargo].into_iter().flatten().filter(|it| it.parent().is_some()));
    all.sort_by_key(|folder| std::cmp::Reverse(folder.as_os_str().len()));
    all
}

pub fn blank_out_folders(bytes: &mut [u8]) {
    for folder in source_folders() {
        let folder = folder.join("").into_os_string().into_encoded_bytes();
        for start in Vec::from_iter(memmem::find_iter(bytes, &folder)) {
            bytes[start..][..folder.len()].fill(b'/');
        }
    }
}
