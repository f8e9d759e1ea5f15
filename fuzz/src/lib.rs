//! What must hold of any input. Each function panics if it does not, and otherwise says whether the input was accepted.

mod http;
mod json;
mod readers;
mod source;
mod stored;

pub use http::http;
pub use json::json;
pub use readers::{ir, om};
pub use source::source;
pub use stored::{image, profile};

/// Makes a program of a check. Under `cargo fuzz` libFuzzer drives it, and otherwise it checks the files that it is given.
#[macro_export]
macro_rules! target {
    ($check:expr) => {
        const CHECK: fn(&[u8]) -> bool = $check;

        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            CHECK(bytes);
        });

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            for path in std::env::args_os().skip(1) {
                let is_accepted = CHECK(&std::fs::read(&path)?);
                println!("{}: {}", path.display(), if is_accepted { "accepted" } else { "refused" });
            }
            Ok(())
        }
    };
}
