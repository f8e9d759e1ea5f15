//! What a caller needs to know of a function that has a fast copy, in order to call that, inline it or clone it.

use serde::{Deserialize, Serialize};

use super::Scan;
use crate::analysis::{Aliases, Numbers, Words, Workload};
use crate::data::{Prediction, Signature};
use crate::dialect::View;
use crate::ir::prelude::*;
use crate::passes;

/// A function of more ops is never cloned.
const LARGEST_CLONED: usize = 400;

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub signature: Signature,
    /// How many parameters its entry block has.
    pub parameters: usize,
    /// Its [`Workload::size`], or if that is too large to inline anywhere, [`passes::TOO_LARGE_TO_INLINE`].
    pub size: usize,
    pub deepest_loop: u32,
    /// One for each argument that it names. It is empty if the function is not to be cloned.
    pub wishes: Vec<Wish>,
    /// The positions of the arguments that it uses as indexes, if it is small.
    pub indexes: Vec<usize>,
    /// If it always returns an `i64` or a `u64`, and may be cloned: whether that is signed.
    pub returns_word: Option<bool>,
}

/// What a function would be faster for knowing of one of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Wish {
    Nothing,
    /// Which function it is, since that is called or passed on.
    Function,
    /// Its kind, which the parameter's type leaves open, as `T` and `T[]` do.
    Kind,
    /// Its low 64 bits, which are all that is used.
    Word {
        is_signed: bool,
    },
}

pub(super) fn summarize(scan: &Scan) -> Option<Outline> {
    let Scan { ir, function, .. } = *scan;
    let header = function.header(ir);
    let size = Workload::new(ir, scan.loops(), false).size;
    let may_be_cloned = size <= LARGEST_CLONED && !header.signature.variadic && !passes::is_package(&header.file);
    Some(Outline {
        signature: header.signature.clone(),
        parameters: function.entry(ir).parameters(ir).len(),
        size: size.min(passes::TOO_LARGE_TO_INLINE),
        deepest_loop: scan.loops().deepest(),
        wishes: if may_be_cloned { wishes(scan) } else { Vec::new() },
        indexes: if may_be_cloned { indexes(scan) } else { Vec::new() },
        returns_word: may_be_cloned.then(|| returned_word(scan)).flatten(),
    })
}

fn wishes(scan: &Scan) -> Vec<Wish> {
    let Scan { ir, function, .. } = *scan;
    let aliases = Aliases::new(ir, function);
    let wish = |parameter: Value| match parameter.prediction(ir) {
        _ if let Some(is_signed) = converted_to_word(ir, parameter) => Wish::Word { is_signed },
        Prediction::Function if !is_always_one_function(scan, &aliases, parameter) => Wish::Function,
        Prediction::Array(element) if *element == Prediction::Any => Wish::Kind,
        Prediction::Any | Prediction::Object(_) => Wish::Kind,
        _ => Wish::Nothing,
    };
    function.parameters(ir).into_iter().map(wish).collect()
}

fn indexes(scan: &Scan) -> Vec<usize> {
    let Scan { ir, function, .. } = *scan;
    let (aliases, numbers) = (Aliases::new(ir, function), Numbers::new(ir, function, Vec::new()));
    let is_index = |&(_, parameter): &(usize, Value)| aliases.of(parameter).any(|name| numbers.is_count(name));
    function.parameters(ir).into_iter().enumerate().filter(is_index).map(|(position, _)| position).collect()
}

/// Whether a parameter is called, and the flow of values has found just one function that it can be.
fn is_always_one_function(scan: &Scan, aliases: &Aliases, parameter: Value) -> bool {
    scan.views().any(|view| {
        matches!(view, View::ExpectFunction { is_sure: 1, functions, value } if functions.len() == 1 && aliases.root(*value) == Some(parameter))
    })
}

/// If all that is done with a parameter is to make it an `i64` or a `u64`: whether that is signed.
fn converted_to_word(ir: &Module, parameter: Value) -> Option<bool> {
    let [user] = parameter.users(ir)[..] else { return None };
    let View::Convert { to, .. } = user.view(ir) else { return None };
    to.scalar().is_big().then(|| to.scalar().is_signed())
}

fn returned_word(scan: &Scan) -> Option<bool> {
    let words = Words::new(scan.ir, scan.function);
    let mut types = scan.views().filter_map(|view| match view {
        View::Return { value } => Some(words.type_of(*value)),
        _ => None,
    });
    let first = types.next()??;
    (first.is_big() && types.all(|other| other == Some(first))).then(|| first.is_signed())
}
