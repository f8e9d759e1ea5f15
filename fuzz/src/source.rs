//! The front end and the passes.

use std::cell::RefCell;
use std::io;
use std::path::Path;

use tsir::Level;
use tsir::internal::{Settings, lower};
use tsir_frontend::Sources;
use tsir_frontend::internal::Frontend;

const ENTRY: &str = "/project/main.ts";
/// A front end that is kept has read the built-ins' declarations already, but forgets nothing that it has interned.
const INPUTS_PER_FRONTEND: u32 = 300;

thread_local!(static KEPT: RefCell<Option<(Frontend, u32)>> = const { RefCell::new(None) });

struct NoFiles;

impl Sources for NoFiles {
    fn read(&self, _: &Path) -> io::Result<String> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// Source text gives diagnostics or, even with type errors, IR that verifies and goes through all the passes.
pub fn source(text: &str) -> bool {
    let kept = KEPT.take().filter(|&(_, inputs)| inputs < INPUTS_PER_FRONTEND);
    let (mut frontend, inputs) = kept.unwrap_or_else(|| (Frontend::new(Box::new(NoFiles)), 0));
    let entry = Path::new(ENTRY);
    frontend.override_file(entry, Some(text.into()));
    frontend.refresh();
    let verdict = frontend.check(entry, true).or_else(|_| frontend.check(entry, false));
    frontend.take_redone();
    match &verdict {
        Ok(_) => {
            let program = frontend.generate();
            let settings = Settings { level: Level::O3, shows_variables: false };
            let compiled = program.unpack().verify().and_then(|()| lower(program, settings, None));
            compiled.unwrap_or_else(|error| panic!("{error}"));
        }
        Err(diagnostics) => assert!(!diagnostics.is_empty(), "it is refused for no reason"),
    }
    KEPT.set(Some((frontend, inputs + 1)));
    verdict.is_ok()
}
