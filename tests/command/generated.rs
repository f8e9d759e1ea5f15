//! A short run of the comparison that `fuzz/programs` makes.

use tsir_programs::{Engine, Engines, generate};

use crate::project::TSIRC;

#[test]
fn generated_programs_do_the_same_at_every_level_in_every_tier_and_with_any_profile() {
    let engines = Engines::new(TSIRC.as_ref()).unwrap();
    for seed in 0..6 {
        let difference = engines.compare(&generate(seed).text, &Engine::OF_TSIR).unwrap();
        assert!(difference.is_none(), "seed {seed}: {}", difference.unwrap());
    }
}
