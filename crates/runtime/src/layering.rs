//! Reads this crate's sources, and checks that each layer uses only those that come before it in the table in `lib.rs`.

use std::fs;
use std::path::{Path, PathBuf};

/// The types that the layers above `vm` may give methods to. Calling one of those needs no path that would show it.
const SHARED_TYPES: [&str; 6] = ["Array", "Call<'_>", "Function", "Object", "Str", "Value"];

struct Source {
    path: PathBuf,
    /// The position of its layer.
    rank: usize,
    /// Its text, without comments or tests. Those may speak of any layer.
    code: String,
}

fn layers() -> Vec<&'static str> {
    include_str!("lib.rs").lines().filter_map(|line| line.strip_prefix("//! | `")?.split('`').next()).collect()
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn sources() -> Vec<Source> {
    let mut unread: Vec<_> = layers().into_iter().map(|layer| root().join(layer)).zip(0..).collect();
    let mut sources = Vec::new();
    while let Some((path, rank)) = unread.pop() {
        if path.is_dir() {
            unread.extend(entries(&path).into_iter().map(|entry| (entry, rank)));
        } else if !path.ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            let code =
                lines.filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect();
            sources.push(Source { path: path.strip_prefix(root()).unwrap().into(), rank, code });
        }
    }
    sources
}

fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}

impl Source {
    /// The first name of each path that starts at the crate's root, or climbs to it.
    fn layers_named(&self) -> impl Iterator<Item = &str> {
        let depth = self.path.iter().count() - usize::from(self.path.ends_with("mod.rs"));
        // A macro in a layer's `mod.rs` is expanded one level down, so a single `super` is not judged.
        let climb = "super::".repeat(depth.max(2));
        let climbing: Vec<_> = self.code.split(&climb).skip(1).collect();
        self.code.split("crate::").skip(1).chain(climbing).map(first_word)
    }

    /// The public methods that it gives to a type.
    fn methods_of(&self, ty: &str) -> Vec<&str> {
        let opening = format!("\nimpl {ty} {{");
        let blocks = self.code.split(&opening).skip(1).filter_map(|rest| rest.split("\n}").next());
        let public = blocks.flat_map(str::lines).filter(|line| line.starts_with("    pub"));
        public.filter_map(|line| Some(first_word(line.split_once("fn ")?.1))).collect()
    }
}

#[test]
fn every_module_is_a_layer() {
    for path in entries(&root()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(layers().contains(&name) || ["lib", "layering"].contains(&name), "`{name}` is not in the table");
    }
}

#[test]
fn no_layer_names_a_later_one() {
    let layers = layers();
    for source in sources() {
        for name in source.layers_named() {
            assert!(layers[..=source.rank].contains(&name), "{} uses `crate::{name}`", source.path.display());
        }
    }
}

#[test]
fn only_the_vm_gives_the_context_methods() {
    for source in sources().iter().filter(|source| !source.path.starts_with("vm")) {
        assert!(!source.code.contains("impl Context"), "{} adds to `Context`", source.path.display());
    }
}

#[test]
fn no_layer_calls_a_method_that_a_later_one_adds() {
    let sources = sources();
    for owner in sources.iter().filter(|source| !source.path.starts_with("vm")) {
        for method in SHARED_TYPES.iter().flat_map(|ty| owner.methods_of(ty)) {
            for user in sources.iter().filter(|user| user.rank < owner.rank) {
                let is_called = [".", "::"].iter().any(|before| user.code.contains(&format!("{before}{method}")));
                assert!(!is_called, "{} calls `{method}` of {}", user.path.display(), owner.path.display());
            }
        }
    }
}
