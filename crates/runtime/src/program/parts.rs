//! The optional parts of the runtime, which take much code or data.
//!
//! Nothing else in the runtime refers to what is in a part, so the linker keeps only those that a program lists.

use super::{catalogue, workers};
use crate::bindings::compression::{brotli, deflate};
use crate::bindings::{
    annex, bytes, descriptors, files, hashes, http, machine, patterns, ports, sockets, system, tls, unicode, urls,
    zones,
};
use crate::node::messages;
use crate::vm::realm::Part;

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
    ANNEX "Annex" annex::METHODS, &[];
    BINARY "Binary" &[], catalogue::BINARY;
    BROTLI "Brotli" brotli::METHODS, &[];
    BYTES "Bytes" bytes::METHODS, &[];
    CLONING "Cloning" messages::CLONING, &[];
    COLLATION "Collation" unicode::COLLATION, &[];
    DATES "Dates" &[], catalogue::DATES;
    DEFLATE "Deflate" deflate::METHODS, &[];
    DESCRIPTORS "Descriptors" descriptors::METHODS, &[];
    DISPOSAL "Disposal" &[], catalogue::DISPOSAL;
    FILES "Files" files::METHODS, &[];
    HASHES "Hashes" hashes::METHODS, &[];
    HTTP "Http" http::METHODS, &[];
    JSON "Json" &[], catalogue::JSON;
    LIBRARIES "Libraries" &[], catalogue::LIBRARIES;
    LOADER "Loader" &[], catalogue::LOADER;
    MACHINE "Machine" machine::METHODS, &[];
    NATIVE "Native" &[], catalogue::NATIVE;
    NORMALIZATION "Normalization" unicode::NORMALIZATION, &[];
    PATTERNS "Patterns" patterns::METHODS, catalogue::PATTERNS;
    PORTS "Ports" ports::METHODS, &[];
    REFLECTION "Reflection" &[], catalogue::REFLECTION;
    SHARED_MEMORY "SharedMemory" &[], catalogue::SHARED_MEMORY;
    SOCKETS "Sockets" sockets::METHODS, &[];
    SYSTEM "System" system::METHODS, &[];
    TEXT "TextCompiler" crate::text::METHODS, &[];
    THREADS "Threads" workers::METHODS, &[];
    TLS "Tls" tls::METHODS, &[];
    SELF_HOSTED "TypeScript" &[], catalogue::SELF_HOSTED;
    URLS "Urls" urls::METHODS, &[];
    WEAK_REFERENCES "WeakReferences" &[], catalogue::WEAK_REFERENCES;
    ZONES "Zones" zones::METHODS, &[];
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_compiler_knows_exactly_these_parts() {
        let known = crate::abi::data::PARTS.iter().map(|&(name, _)| name);
        assert_eq!(Vec::from_iter(super::ALL.iter().map(|part| part.name)), Vec::from_iter(known));
    }
}
