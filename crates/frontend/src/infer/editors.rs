//! The names of the native extensions, as TypeScript's own checker can take them. Editors use that checker.

use super::names::NATIVE_DECLARATIONS;

/// What a project calls the file. tsir passes over it, since it would hide the names' true meanings.
pub const EDITOR_DECLARATIONS_FILE: &str = "tsir-native.d.ts";

/// The nearest that TypeScript has to one of the types that are built in.
fn nearest_type(name: &str) -> &'static str {
    match name {
        "TypeOf<T>" => "T",
        // These mix with numbers and with values of another type too.
        "i64" | "u64" | "char" => "any",
        _ => "number",
    }
}

/// The text of that file.
pub fn editor_declarations() -> String {
    let translate = |line: &str| match line.strip_prefix("type ").and_then(|it| it.strip_suffix(" = intrinsic;")) {
        Some(name) => format!("type {name} = {};\n", nearest_type(name)),
        None => format!("{line}\n"),
    };
    let lines = NATIVE_DECLARATIONS.lines().filter(|line| !line.starts_with("//")).map(translate);
    format!("// tsir's native extensions, for editors. tsirc does not read this file.\n{}", String::from_iter(lines))
}
