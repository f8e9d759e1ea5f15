//! What a shared library says of its source, so that an importer's checker sees what it would see of the files.
//!
//! These types are stored in libraries, as JSON. A field may be added if it has a default, and none may change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsir::Location;

/// The files of a program or a library. Each is known by its *label*, which is its path from the entry file's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// The entry file.
    pub entry: String,
    /// The modules, and the files that only the checker reads.
    pub files: BTreeMap<String, Member>,
    /// The names that `@dllimport` can bind.
    pub exports: Vec<String>,
    /// Those of them that are functions with C's types.
    #[serde(default)]
    pub c_functions: Vec<CFunction>,
}

/// A function that C could call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CFunction {
    /// The name that it is exported by.
    pub name: String,
    /// As `ts.call_c` has it.
    pub signature: String,
    /// The names of its parameters, as far as they are known. Any of them may be empty.
    pub parameters: Vec<String>,
    /// Where it is declared, unless this has been read from a library.
    #[serde(skip)]
    pub location: Option<Location>,
}

/// One file of an [`Outline`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Its source.
    pub text: String,
    /// The `type` in its `package.json`.
    pub package_type: Option<String>,
    /// What each of its specifiers stands for: in `import`, in `require`, and for the checker.
    pub links: BTreeMap<String, [Option<Link>; 3]>,
    /// The labels of the modules that it may run.
    pub runs: Vec<String>,
}

/// What a specifier stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// Another member, by its label.
    File(String),
    /// The entry file of another library, by that library's path.
    Library(String),
}
