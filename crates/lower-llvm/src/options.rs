//! The choices that callers have.

/// How to compile.
#[derive(Clone, Hash)]
pub struct Options {
    /// One of the [`PROCESSORS`](crate::target::PROCESSORS).
    pub processor: &'static str,
    /// Whether the collector must never run.
    pub never_collect: bool,
    /// How many bytes may be alive before the program is stopped.
    pub heap_limit: Option<usize>,
    /// Whether each function and loop starts by heeding the context's signal.
    pub polls: bool,
    /// Whether LLVM checks what it is given, as it must if the `low` ops came from outside.
    pub verifies: bool,
    /// The folder that the functions' files are relative to, if the code is to be described for a debugger.
    pub debug_folder: Option<String>,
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
