//! The natives under the library that is written in TypeScript, whose `native.d.ts` says what each does.
//!
//! Nothing in the runtime refers to a part, so the linker keeps only those that a program lists.

mod bytes;
mod children;
mod failure;
mod files;
mod hashes;
mod signals;
mod system;
mod unicode;
mod urls;
mod zones;

use crate::object::Method;

pub struct Part {
    pub name: &'static str,
    pub methods: &'static [Method],
}

macro_rules! parts {
    ($($constant:ident $name:literal $methods:path,)*) => {
        $(
            #[unsafe(export_name = concat!("tsir_part_", $name))]
            pub static $constant: Part = Part { name: $name, methods: $methods };
        )*

        /// Each part's symbol and address, for a program that is loaded into this process.
        #[cfg(feature = "embedding")]
        pub fn part_addresses() -> impl Iterator<Item = (&'static str, usize)> {
            [$((concat!("tsir_part_", $name), &raw const $constant as usize),)*].into_iter()
        }
    };
}

parts! {
    BYTES "Bytes" bytes::METHODS,
    COLLATION "Collation" unicode::COLLATION,
    FILES "Files" files::METHODS,
    HASHES "Hashes" hashes::METHODS,
    NORMALIZATION "Normalization" unicode::NORMALIZATION,
    SYSTEM "System" system::METHODS,
    URLS "Urls" urls::METHODS,
    ZONES "Zones" zones::METHODS,
}
