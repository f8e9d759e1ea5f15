//! A `low.table`: a large literal as constant words, from which the runtime makes the arrays and objects.

use rustc_hash::FxHashMap;
use tsir::internal::abi::bits::{EMPTY, FALSE, NULL, TAG_SHIFT, TRUE, UNDEFINED};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::table;
use tsir::internal::{Layout, Primitive, TableContents, TableStep, Text};

use super::OpLowering;
use super::creation::literal_capacity;
use crate::emitter::Word;

impl<'l> OpLowering<'_, 'l> {
    pub(super) fn literal_table(&self, steps: &Text, strings: &[Text]) -> Word<'l> {
        let TableContents(steps) = TableContents::read(steps, strings).expect("the verifier has read it");
        let tagged = |tag: u64, number: usize| tag << TAG_SHIFT | number as u64;
        // The objects that have the same keys share a site.
        let mut sites = FxHashMap::default();
        let add_site = |layout: &Layout| {
            self.tables.add_object_site(layout, literal_capacity(layout) as u32, layout.keys.len(), 0)
        };
        let word = |step| match step {
            TableStep::Constant(Primitive::Undefined) => UNDEFINED,
            TableStep::Constant(Primitive::Null) => NULL,
            TableStep::Constant(Primitive::Boolean(false)) => FALSE,
            TableStep::Constant(Primitive::Boolean(true)) => TRUE,
            TableStep::Constant(Primitive::Number(number)) => number.to_bits(),
            TableStep::Constant(Primitive::String(text)) => tagged(table::STRING, self.tables.string_number(&text)),
            TableStep::Constant(other) => unreachable!("a table cannot spell {other:?}"),
            TableStep::Hole => EMPTY,
            TableStep::Array(length) => tagged(table::ARRAY, length as usize),
            TableStep::Object(keys) => {
                tagged(table::OBJECT, *sites.entry(Layout::of_literal(keys)).or_insert_with_key(add_site))
            }
            TableStep::Define => tagged(table::DEFINE, 0),
        };
        let count = self.emit.u64(steps.len() as u64);
        let words = self.emit.constant_bytes(&Vec::from_iter(steps.into_iter().map(word).flat_map(u64::to_ne_bytes)));
        let arguments = [count, words.into(), self.tables.string_at(0).into(), self.tables.site_at(0).into()];
        self.runtime.call(RuntimeFn::NewTable, &arguments)
    }
}
