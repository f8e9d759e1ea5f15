//! What must hold of any input. Each function panics if it does not, and otherwise says whether the input was accepted.

mod json;
mod readers;
mod source;

pub use json::json;
pub use readers::{ir, om};
pub use source::source;

/// Makes a program of a check. Under `cargo fuzz` libFuzzer drives it, and otherwise it checks the files that it is given.
#[macro_export]
macro_rules! target {
    ($check:path) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            $check(&String::from_utf8_lossy(bytes));
        });

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            for path in std::env::args_os().skip(1) {
                let is_accepted = $check(&String::from_utf8_lossy(&std::fs::read(&path)?));
                println!("{}: {}", path.display(), if is_accepted { "accepted" } else { "refused" });
            }
            Ok(())
        }
    };
}
