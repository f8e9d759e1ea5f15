//! What a call or a read probably gives, by its name alone. It is for code with no types, where the name is all there is.

use crate::data::{Kinds, Text};

/// What a method gives.
pub(super) enum Guess {
    Always(Kinds),
    /// A value of the kind that it is called on.
    Receiver,
}

const NUMBERS: &str =
    "abs ceil charCodeAt clz32 floor imul indexOf lastIndexOf max min pow random round search sqrt trunc";
const STRINGS: &str = "charAt fromCharCode fromCodePoint join padEnd padStart repeat replace replaceAll substr substring \
    toFixed toLowerCase toString toUpperCase trim trimEnd trimStart";
const ARRAYS: &str = "filter flat flatMap map splice split";
const RECEIVERS: &str = "concat fill reverse slice sort subarray";

/// The guess for a call of a method, if the built-ins have one of that name.
pub(super) fn of_method(name: &Text) -> Option<Guess> {
    let is_among = |names: &str| names.split_ascii_whitespace().any(|known| name.is(known));
    let always = [(NUMBERS, Kinds::NUMBER), (STRINGS, Kinds::STRING), (ARRAYS, Kinds::ARRAY)];
    let found = always.into_iter().find(|(names, _)| is_among(names)).map(|(_, kinds)| Guess::Always(kinds));
    found.or_else(|| is_among(RECEIVERS).then_some(Guess::Receiver))
}

/// Whether a property is nearly always a number.
pub(super) fn is_count(name: &Text) -> bool {
    name.is("length") || name.is("byteLength")
}

/// Whether a call, by how its callee is spelt, makes one of Node's buffers.
pub(super) fn makes_buffer(spelling: &Text) -> bool {
    let makers = ["Buffer.alloc", "Buffer.allocUnsafe", "Buffer.allocUnsafeSlow", "Buffer.concat", "Buffer.from"];
    makers.iter().any(|maker| spelling.is(maker))
}
