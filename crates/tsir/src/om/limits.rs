//! Limits on the work that a model can cause, since a few lines of one can describe billions of objects.

/// What one instantiation, or the printing of one value, may take. Whatever would take more is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(super) objects: u64,
    pub(super) memory: u64,
    pub(super) output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { objects: 10_000_000, memory: 2 << 30, output: 1 << 30 }
    }
}

impl Limits {
    /// Ten million objects, 2 GiB of memory and 1 GiB of output.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many objects one instantiation may make. They are counted before any is made.
    #[must_use]
    pub fn objects(self, objects: u64) -> Self {
        Self { objects, ..self }
    }

    /// Sets how many bytes the values may take.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Sets how many bytes of JSON or dot may be printed. Deserializing counts the bytes of strings, and eight for each
    /// value.
    #[must_use]
    pub fn output(self, bytes: u64) -> Self {
        Self { output: bytes, ..self }
    }

    pub(super) fn too_much_memory(self) -> String {
        format!("the values are too large: they would pass the memory limit of {} bytes", self.memory)
    }

    pub(super) fn too_much_output(self) -> String {
        format!("the output is too large: it would pass the output limit of {} bytes", self.output)
    }
}
