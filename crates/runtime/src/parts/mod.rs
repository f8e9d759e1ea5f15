//! What takes much code or data: some of the built-in classes, the engine of regular expressions, and the natives under
//! the library that is written in TypeScript, whose `native.d.ts` says what each does.
//!
//! Nothing in the runtime refers to a part, so the linker keeps only those that a program lists.

mod bytes;
mod children;
pub mod failure;
mod files;
mod hashes;
mod machine;
mod own_process;
mod patterns;
mod signals;
mod system;
mod unicode;
mod urls;
mod zones;

use crate::builtins::{self, Builtin};
use crate::object::Method;
use crate::realm::Definition;

pub struct Part {
    pub name: &'static str,
    pub methods: &'static [Method],
    pub classes: &'static [(Builtin, &'static Definition)],
}

macro_rules! parts {
    ($($constant:ident $name:literal $methods:expr, $classes:expr;)*) => {
        $(
            #[unsafe(export_name = concat!("tsir_part_", $name))]
            pub static $constant: Part = Part { name: $name, methods: $methods, classes: $classes };
        )*

        /// Every part. A host or a shared library may hand a program anything.
        pub static ALL: &[&Part] = &[$(&$constant,)*];

        /// Each part's symbol and address, for a program that is loaded into this process.
        #[cfg(feature = "embedding")]
        pub fn part_addresses() -> impl Iterator<Item = (&'static str, usize)> {
            [$((concat!("tsir_part_", $name), &raw const $constant as usize),)*].into_iter()
        }
    };
}

parts! {
    BINARY "Binary" &[], builtins::BINARY;
    BYTES "Bytes" bytes::METHODS, &[];
    COLLATION "Collation" unicode::COLLATION, &[];
    DATES "Dates" &[], builtins::DATES;
    FILES "Files" files::METHODS, &[];
    HASHES "Hashes" hashes::METHODS, &[];
    JSON "Json" &[], builtins::JSON;
    LIBRARIES "Libraries" &[], builtins::LIBRARIES;
    LOADER "Loader" &[], builtins::LOADER;
    MACHINE "Machine" machine::METHODS, &[];
    NATIVE "Native" &[], builtins::NATIVE;
    NORMALIZATION "Normalization" unicode::NORMALIZATION, &[];
    PATTERNS "Patterns" patterns::METHODS, builtins::PATTERNS;
    RARITIES "Rarities" &[], builtins::RARITIES;
    SYSTEM "System" system::METHODS, &[];
    TYPESCRIPT "TypeScript" &[], builtins::TYPESCRIPT;
    URLS "Urls" urls::METHODS, &[];
    ZONES "Zones" zones::METHODS, &[];
}
