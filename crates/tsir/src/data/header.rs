//! All that a function has besides its blocks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{FunctionKind, Provenance, Symbol, Text};

/// How a function looks from outside.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    /// What kind of function object it is.
    pub kind: FunctionKind,
    /// Its `name` property; for an accessor, without the prefix.
    pub name: Text,
    /// Its `length` property.
    pub length: u32,
    /// Whether it is sloppy-mode code.
    pub sloppy: bool,
    /// How many variables its closures capture.
    pub captures: u32,
    /// Whether its last parameter is a new array of all further arguments.
    pub variadic: bool,
}

impl Signature {
    /// A strict function that captures nothing and has no rest parameter.
    pub fn new(kind: FunctionKind, name: Text, length: u32) -> Self {
        Self { kind, name, length, sloppy: false, captures: 0, variadic: false }
    }
}

/// All that a function has besides its blocks.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Header {
    /// Its unique name.
    pub symbol: Symbol,
    /// How it looks from outside.
    pub signature: Signature,
    /// The file that its positions refer to, relative to the entry file's folder.
    pub file: Arc<str>,
    /// Where in that file it is, and what has been inlined into it.
    pub provenance: Provenance,
    /// A hash of its ops, with no positions, from when their sites were first numbered. It is 0 until then.
    pub site_hash: u64,
}

impl Header {
    /// That of a function with no known place in its file.
    pub fn new(symbol: Symbol, signature: Signature, file: Arc<str>) -> Self {
        Self { symbol, signature, file, provenance: Provenance::default(), site_hash: 0 }
    }

    /// That of a function which the source does not have, such as the one that runs the modules.
    pub fn synthetic(symbol: Symbol, file: Arc<str>) -> Self {
        Self::new(symbol, Signature::new(FunctionKind::Method, Text::default(), 0), file)
    }

    /// What the runtime knows its frames by. All copies of one function share it, and it is 0 if they are hidden.
    pub fn identity(&self) -> u64 {
        if self.provenance.start.is_known() { self.symbol.identity() } else { 0 }
    }

    /// What a stack trace calls it.
    pub fn name_in_traces(&self) -> String {
        let name = &self.signature.name;
        let owner = &self.provenance.owner;
        match self.signature.kind {
            FunctionKind::Class if name.units().is_empty() => "new <anonymous>".into(),
            FunctionKind::Class => format!("new {name}"),
            FunctionKind::Getter => format!("get {name}"),
            FunctionKind::Setter => format!("set {name}"),
            _ if owner.units().is_empty() => name.to_string(),
            _ if name.units().is_empty() => format!("{owner}.<anonymous>"),
            _ => format!("{owner}.{name}"),
        }
    }
}
