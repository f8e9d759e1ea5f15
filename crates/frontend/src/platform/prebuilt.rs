//! The platform's IR, generated once when the compiler is built.
//!
//! For each file it has the functions and an *outline*: a few lines of TypeScript with the file's imports and exports, and no
//! code. A program's own entry file is linked against the outlines, as if they were the files. The real functions then take the
//! place of the outlines' empty ones.

use std::collections::BTreeMap;
use std::fmt::Write;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use tsir::internal::{Packed, Prediction, Program, Symbol};

use super::code_files;
use super::compile::with_entry;
use crate::db::{Database, Db, EMBEDDED, File};
use crate::generate::{self, LinkedFile};
use crate::modules::{self, Dependency, Resolution};

/// The bytes that [`prebuild_platform`] gives, by the names of the files. A file's code is decoded only if it is needed.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Prebuilt<'a>(#[serde(borrow)] BTreeMap<&'a str, PrebuiltFile<'a>>);

#[derive(Serialize, Deserialize)]
struct PrebuiltFile<'a> {
    outline: &'a str,
    /// The bytes of its [`Code`].
    code: &'a [u8],
}

type Code = (Vec<Packed>, Vec<(Symbol, Prediction)>);

/// Generates all of the platform, for [`platform_for`](super::platform_for) to take its pieces from.
pub fn prebuild_platform() -> Vec<u8> {
    if cfg!(feature = "live-platform") {
        return Vec::new();
    }
    crate::stack::deeply(|| {
        let imports = code_files().map(|path| format!("import \"./{}\";\n", path.display())).collect();
        let db = &with_entry(Database::without_sources(), |_| imports);
        generate::in_advance(db, || ());
        let (_entry, files) = modules::evaluation_order(db).split_last().expect("the entry file is a module");
        let parts = Vec::from_iter(files.iter().map(|&file| {
            let LinkedFile { functions, globals, namespaces } = LinkedFile::of(db, file);
            let code: Code = (functions, globals);
            (name_of(db, file), outline(db, file, &namespaces), to_bytes(&code))
        }));
        let files = parts.iter().map(|(name, outline, code)| (*name, PrebuiltFile { outline, code }));
        to_bytes(&Prebuilt(files.collect()))
    })
}

fn to_bytes(data: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(data).expect("memory takes any bytes")
}

/// What [`Db::embedded_file`] knows a file as.
fn name_of(db: &dyn Db, file: File) -> &str {
    file.path(db).strip_prefix(EMBEDDED).ok().and_then(|name| name.to_str()).expect("it is one of the platform's")
}

/// `namespaces` are the modules whose namespace objects the file's code uses.
fn outline(db: &dyn Db, file: File, namespaces: &IndexSet<File>) -> String {
    let specifier = |file: File| format!("\"/{}\"", file.path(db).display());
    let mut text = String::new();
    // Writing to a string cannot fail.
    let mut line = |line: String| _ = writeln!(text, "{line}");
    let imported: IndexSet<_> = modules::dependencies(db, file).iter().filter_map(Dependency::file).collect();
    imported.into_iter().for_each(|other| line(format!("import {};", specifier(other))));
    for (number, &other) in namespaces.iter().enumerate() {
        line(format!("import * as namespace_{number} from {}; namespace_{number};", specifier(other)));
    }
    for (name, export) in modules::run_time_exports(db, file) {
        line(match export {
            Resolution::Module(other) => format!("export * as {name} from {};", specifier(*other)),
            Resolution::Binding(definition) if definition.body.file(db) == file => match &*definition.data(db).name {
                "default" => "export default 0;".into(),
                variable => format!("var {variable}; export {{ {variable} as {name} }};"),
            },
            Resolution::Binding(definition) => {
                let home = definition.body.file(db);
                let at_home = modules::run_time_exports(db, home).iter().find(|(_, it)| it == export);
                let (original, _) = at_home.expect("it has been imported from there");
                format!("export {{ {original} as {name} }} from {};", specifier(home))
            }
            Resolution::Property(..) | Resolution::Builtin(_) => {
                unreachable!("the platform imports only its own files")
            }
        });
    }
    text + "export {};"
}

impl<'a> Prebuilt<'a> {
    /// With no bytes it has no files, so that all are compiled from their source.
    pub fn read(bytes: &'a [u8]) -> Self {
        if bytes.is_empty() {
            Self::default()
        } else {
            postcard::from_bytes(bytes).expect("this build has written them")
        }
    }

    /// A database that has the outlines in place of the files.
    pub fn database(&self) -> Database {
        let db = Database::without_sources();
        self.0.iter().for_each(|(name, file)| _ = db.embedded_file(name, file.outline));
        db
    }

    /// Gives the real code to a program that has been linked in such a database.
    pub fn complete(&self, db: &dyn Db, program: &mut Program) {
        for file in modules::evaluation_order(db).iter().filter_map(|&file| self.0.get(name_of(db, file))) {
            let (functions, globals): Code = postcard::from_bytes(file.code).expect("this build has written them");
            functions.into_iter().for_each(|function| program.add(function));
            program.globals.extend(globals);
        }
    }
}
