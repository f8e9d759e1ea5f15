//! The choices that callers have.

use tsir::Level;

/// How a program's memory is reclaimed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gc {
    /// By the generational collector.
    #[default]
    Generational,
    /// Not at all, which suits a short program.
    None,
}

/// How to turn a [`Program`](crate::Program) into machine code.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) level: Level,
    pub(crate) gc: Gc,
    pub(crate) heap_limit: Option<usize>,
    pub(crate) is_interruptible: bool,
}

impl Options {
    /// [`Level::O2`], with the generational collector.
    pub fn new() -> Self {
        Self::default()
    }

    /// How hard to optimise.
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// How to reclaim memory.
    #[must_use]
    pub fn gc(self, gc: Gc) -> Self {
        Self { gc, ..self }
    }

    /// Stops the program soon after more than this many bytes are alive: an instance with
    /// [`RunError::OutOfMemory`](crate::RunError::OutOfMemory), and an executable with the status 134. This turns the
    /// collector on, and costs what [`Self::interruptible`] does.
    #[must_use]
    pub fn heap_limit(self, bytes: usize) -> Self {
        Self { heap_limit: Some(bytes), ..self }
    }

    /// Whether every loop and function looks for an [`Interrupter`](crate::Interrupter)'s request, at the cost of a load
    /// and a branch.
    #[must_use]
    pub fn interruptible(self, is_interruptible: bool) -> Self {
        Self { is_interruptible, ..self }
    }
}

/// A stage of compilation that can be written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// The IR as it stands, with locations: as it is generated, unless it has been changed.
    Ir,
    /// The IR after all passes. It has ops that change from release to release.
    OptimizedIr,
    /// LLVM's text, after its passes.
    Llvm,
    /// Assembly text.
    Assembly,
    /// An object file, without the runtime.
    Object,
}
