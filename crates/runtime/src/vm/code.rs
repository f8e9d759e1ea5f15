//! The compiled code that a context has loaded, and the roots in its data.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::offered::OfferedGlobals;
use super::value::Value;
use crate::abi::data::{Form, FunctionInfo, Program, Site, Unit};
use crate::abi::layout::header::SHAPE_SHIFT;
use crate::gc::Tracer;

#[derive(Default)]
pub struct Code {
    /// The program, and then the shared libraries that it has loaded.
    pub programs: Vec<&'static Program>,
    pub units: Vec<&'static Unit>,
    /// The module-level variables.
    pub globals: Vec<&'static Cell<u64>>,
    /// The sites that have made anything.
    pub sites: Vec<&'static Site>,
    pub offered: OfferedGlobals,
    /// Whether the units have strings that no collection has seen. Those never change, so other minor ones skip them.
    pub has_new_literals: bool,
    /// The source texts that have been decompressed, by their addresses.
    sources: FxHashMap<usize, Vec<u8>>,
}

impl Code {
    /// The source of a compiled function, if its program has that.
    pub fn source_of(&mut self, function: &FunctionInfo) -> Option<String> {
        if let Some(function) = function.of_script() {
            // SAFETY: the script that holds the function holds its source too.
            return function.source.map(|source| unsafe { &*source }.to_owned());
        }
        // A program that has bytecode in it loads no libraries.
        let has_it = |program: &&&Program| {
            function.form == Form::LinkedBytecode || program.has_code_at(function.entry.get() as usize)
        };
        let program = *self.programs.iter().find(has_it)?;
        let excerpts = program.excerpts.items();
        let excerpt = &excerpts[excerpts.binary_search_by_key(&function.identity, |it| it.identity).ok()?];
        let source = &program.sources.items()[excerpt.source as usize];
        let text = self.sources.entry(&raw const *source as usize).or_insert_with(|| source.bytes());
        Some(String::from_utf8_lossy(&text[excerpt.start as usize..excerpt.end as usize]).into_owned())
    }

    /// Traces the variables, sites and strings. [`Watches`](super::object::Watches) traces the caches that hold anything.
    pub(super) fn trace_roots(&mut self, tracer: &mut Tracer) {
        for site in &self.sites {
            // SAFETY: the input is a prototype, `undefined`, a shape or 0, and the header is an object's.
            unsafe {
                trace_word(tracer, site.input.get(), true);
                trace_word(tracer, site.header.get() >> SHAPE_SHIFT, true);
            }
        }
        for global in &self.globals {
            // SAFETY: compiled code stores only values in its variables.
            unsafe { trace_word(tracer, global.get(), false) };
        }
        if std::mem::take(&mut self.has_new_literals) || tracer.is_full {
            for literal in self.units.iter().flat_map(|unit| unit.values.items()) {
                // SAFETY: it is 0, or a string that loading has put there.
                unsafe { trace_word(tracer, literal.get(), false) };
            }
        }
    }
}

/// Keeps what a word of a unit's data refers to.
///
/// # Safety
/// The word must be a live value or, if `or_address`, a live value that is no number, a cell's address, or 0.
#[inline]
pub(super) unsafe fn trace_word(tracer: &mut Tracer, bits: u64, or_address: bool) {
    // SAFETY: the caller vouches for the word.
    unsafe {
        match Value::from_bits(bits) {
            value if or_address && value.is_number() && bits != 0 => tracer.address(bits as usize),
            value => tracer.trace(&value),
        }
    }
}
