//! A profile of version 1.

use std::path::Path;

use tsir_driver::{Capture, Compiler, Host, Level, Options, Profile};

#[test]
fn a_stored_profile_opens_whole_and_is_built_with() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/compat/profiles");
    let profile = Profile::read(folder.join("areas_1.profile")).unwrap();
    assert_eq!(Profile::from_bytes(&profile.to_bytes()).unwrap(), profile);

    let program = Compiler::new().compile(folder.join("areas_1.ts")).unwrap();
    assert_eq!(program.fit_of(&profile, &Options::new()).unwrap().functions, 7);
    let (image, output) = (program.image(&Options::new().level(Level::O2).profile(profile)).unwrap(), Capture::new());
    image.load(Host::new().stdout(output.clone())).unwrap().finish().unwrap();
    assert_eq!(output.take(), "7250\n");
}
