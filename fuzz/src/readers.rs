//! The readers of the IR's two text forms.

use tsir::om::Model;
use tsir::{Error, Module, TextOptions};

/// Text in the `.tsir` format is refused, or prints as text that reads and prints as itself.
pub fn ir(text: &str) -> bool {
    round_trips(text, |text| Module::parse("input.tsir", text), Module::to_text)
}

/// So it is with text in the `om` dialect.
pub fn om(text: &str) -> bool {
    round_trips(text, |text| Model::parse("input.mlir", text), Model::to_text)
}

fn round_trips<T>(text: &str, read: fn(&str) -> Result<T, Error>, print: fn(&T, TextOptions) -> String) -> bool {
    let Ok(first) = read(text) else { return false };
    for options in [true, false].map(|locations| TextOptions::new().locations(locations)) {
        let printed = print(&first, options);
        let second = read(&printed).unwrap_or_else(|error| panic!("what was printed is refused: {error}\n{printed}"));
        assert_eq!(print(&second, options), printed, "what was printed reads as something else");
    }
    true
}
