//! Programs of one file, for the unit tests.

use std::io;
use std::path::Path;

use tsir::internal::Program;

use crate::Sources;
use crate::internal::Frontend;

pub(crate) const ENTRY: &str = "/project/main.ts";

struct OneFile(String);

impl Sources for OneFile {
    fn read(&self, path: &Path) -> io::Result<String> {
        (path == Path::new(ENTRY)).then(|| self.0.clone()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// A front end whose only file is [`ENTRY`].
pub(crate) fn frontend(source: &str) -> Frontend {
    Frontend::new(Box::new(OneFile(source.into())))
}

/// The IR of [`ENTRY`]. Type errors are ignored, and any other error fails the test.
pub(crate) fn generate(frontend: &mut Frontend) -> Program {
    frontend.check(Path::new(ENTRY), false).unwrap();
    frontend.generate()
}

pub(crate) fn compile(source: &str) -> (Frontend, Program) {
    let mut frontend = frontend(source);
    let program = generate(&mut frontend);
    (frontend, program)
}
