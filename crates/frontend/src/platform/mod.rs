//! The *platform*: Node's modules and the web's globals, written in TypeScript in this crate's `platform` folder.
//!
//! A program's IR only names them, as it names any built-in. Those that it can reach are compiled as a program of their
//! own that runs first, so stored IR does not depend on how they are written.

mod compile;
mod missing;
mod needs;
mod prebuilt;
#[cfg(test)]
mod tests;

use std::path::Path;

use include_dir::{Dir, include_dir};

pub use self::compile::{Audience, platform_for};
pub(crate) use self::missing::{lacks, lacks_somewhere};
pub use self::needs::starts_workers;
pub use self::prebuilt::prebuild_platform;
use crate::db::{Db, EMBEDDED, File};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/platform");

const FOLDER: &str = "platform";

const DECLARATIONS: &[(&str, &str)] = &[
    ("child_process", include_str!("../../declarations/node/child_process.d.ts")),
    ("fs", include_str!("../../declarations/node/fs.d.ts")),
    ("fs/promises", include_str!("../../declarations/node/fs_promises.d.ts")),
    ("os", include_str!("../../declarations/node/os.d.ts")),
    ("path", include_str!("../../declarations/node/path.d.ts")),
    ("util", include_str!("../../declarations/node/util.d.ts")),
];

fn file(db: &dyn Db, path: &Path) -> Option<File> {
    #[cfg(not(feature = "live-platform"))]
    let text = {
        // `Dir::get_file` compares the path with each that it has.
        static BY_PATH: std::sync::LazyLock<rustc_hash::FxHashMap<&Path, &include_dir::File>> =
            std::sync::LazyLock::new(|| all_files().into_iter().map(|file| (file.path(), file)).collect());
        BY_PATH.get(path)?.contents_utf8()?
    };
    #[cfg(feature = "live-platform")]
    let text = &std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(FOLDER).join(path)).ok()?;
    Some(db.embedded_file(&format!("{FOLDER}/{}", path.display()), text))
}

/// Whether a file is the platform's.
pub(crate) fn has(db: &dyn Db, file: File) -> bool {
    file.is_embedded(db) && file.path(db).starts_with(Path::new(EMBEDDED).join(FOLDER))
}

pub(crate) fn imported(db: &dyn Db, from: File, specifier: &str) -> Option<File> {
    let path = crate::overlay::normal(&from.path(db).parent()?.join(specifier));
    file(db, path.strip_prefix(Path::new("/").join(EMBEDDED).join(FOLDER)).ok()?)
}

/// The file of one of Node's modules, if it is supported.
pub(crate) fn module(db: &dyn Db, name: &str) -> Option<File> {
    file(db, format!("node/{name}.ts").as_ref())
}

/// What the checker knows of a module: the results that are simple. Of anything else it is unsure.
pub(crate) fn declarations(db: &dyn Db, name: &str) -> Option<File> {
    DECLARATIONS.iter().find(|it| it.0 == name).map(|(_, text)| db.embedded_file(&format!("node/{name}.d.ts"), text))
}

/// Whether Node has a global that the built-ins' declarations leave out.
pub(crate) fn is_in_node(name: &str) -> bool {
    const OF_THE_RUNTIME: &str = "Atomics SharedArrayBuffer __dirname __filename arguments clearImmediate clearInterval clearTimeout exports global \
        globalThis module require setImmediate setInterval setTimeout undefined";
    OF_THE_RUNTIME.split(' ').any(|it| it == name)
        || needs::globals().any(|(_, global)| global == name)
        || lacks("globalThis", name)
}

fn all_files() -> Vec<&'static include_dir::File<'static>> {
    fn within(folder: &'static Dir) -> Vec<&'static include_dir::File<'static>> {
        folder.files().chain(folder.dirs().flat_map(within)).collect()
    }
    within(&FILES)
}

/// The paths of the files that are modules.
fn code_files() -> impl Iterator<Item = &'static Path> {
    let is_code = |path: &&Path| path.extension().is_some_and(|it| it == "ts") && !path.ends_with("native.d.ts");
    all_files().into_iter().map(|file| file.path()).filter(is_code)
}

/// The contents of all the platform's files.
pub fn platform_texts() -> Vec<&'static [u8]> {
    all_files().into_iter().map(|file| file.contents()).collect()
}
