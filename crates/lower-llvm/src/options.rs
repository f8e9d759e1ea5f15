//! The choices that callers have.

use tsir::internal::abi::data::Collector;

use crate::target::Processor;

/// How to compile.
#[derive(Clone, Hash)]
pub struct Options {
    pub processor: Processor,
    pub collector: Collector,
    /// How many bytes may be alive before the program is stopped.
    pub heap_limit: Option<usize>,
    /// Whether each function and loop starts by checking if the program has been asked to stop.
    pub polls: bool,
    /// Whether it is for a host's process, where allocating may stop the program.
    pub is_hosted: bool,
    /// Whether cold functions and generic copies may be left as bytecode.
    pub allows_bytecode: bool,
    /// Whether LLVM checks what it is given, as it must if the `low` ops came from outside.
    pub verifies: bool,
    /// The folder that the functions' files are relative to, if the code is to be described for a debugger.
    pub debug_folder: Option<String>,
    /// The names for which `ts.is_linked` holds.
    pub linked_names: Vec<String>,
}

/// What the runtime is told of a program besides its code.
#[derive(Clone, Default, Hash)]
pub struct Startup {
    /// The name of its entry file.
    pub entry: String,
    /// Whether its modules run through the loader.
    pub has_loader: bool,
    /// The optional parts of the runtime that must be linked, from [`Reach::parts`](tsir::internal::Reach::parts).
    ///
    /// That must be asked before the passes run, with every program added that goes into this one. The summaries of
    /// lowered functions no longer list the names that they spell.
    pub parts: Vec<&'static str>,
    /// The name and the symbol of each service of the annex that it will be linked with.
    pub annex: Vec<(&'static str, &'static str)>,
    /// The files that travel with it.
    pub files: Vec<CarriedFile>,
    /// The bytes of its [`Constants`](tsir::internal::abi::text::Constants).
    pub constant_texts: Vec<u8>,
    /// Whether it may compile other text.
    pub compiles_text: bool,
    /// Whether it will be linked with the compiler for that.
    pub carries_compiler: bool,
}

/// A file in an executable.
#[derive(Clone, Hash)]
pub struct CarriedFile {
    /// Its path from the entry file's folder.
    pub label: String,
    /// What is in it.
    pub contents: Vec<u8>,
}

/// What to compile to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// A position-independent object file.
    Object,
    /// Assembly text.
    Assembly,
    /// LLVM's text, after its passes.
    Llvm,
}
