//! The readers of what users store. A checksum would refuse nearly every input, so each is given what is behind that.

use std::path::Path;
use std::sync::LazyLock;

use tsir::Level;
use tsir::internal::{Profile, Program, Settings, lower};
use tsir_frontend::Disk;
use tsir_frontend::internal::Frontend;
use tsir_host::internal::Contents;

/// The program that `seeds/profile` was recorded from.
static PROFILED: LazyLock<Program> = LazyLock::new(|| {
    let mut frontend = Frontend::new(Box::new(Disk));
    frontend.check(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/seeds/profiled.ts")), true).expect("it is valid");
    frontend.generate()
});

/// The contents of a profile are refused, or they can be merged, and a program compiled with them to IR that verifies.
pub fn profile(bytes: &[u8]) -> bool {
    let Ok(profile) = postcard::from_bytes::<Profile>(bytes) else { return false };
    profile.clone().merge(profile.clone());
    profile.fit(&[&PROFILED]);
    let mut program = PROFILED.clone();
    program.feedback = profile.feedback_for(&program).into();
    let lowered = lower(program, Settings { level: Level::O2, shows_variables: false }, None);
    lowered.and_then(|program| program.unpack().verify()).unwrap_or_else(|error| panic!("{error}"));
    true
}

/// The fields and the code of a saved image are refused, or are saved again as bytes that read as themselves.
pub fn image(bytes: &[u8]) -> bool {
    let Ok(contents) = Contents::from_bytes(&Contents::sealed(bytes)) else { return false };
    let saved = contents.to_bytes();
    assert!(Contents::from_bytes(&saved).expect("what is saved can be read").to_bytes() == saved);
    true
}
