//! A `low.table`: constant words, from which the runtime makes the arrays and objects.

use rustc_hash::FxHashMap;
use tsir::internal::abi::bits::{EMPTY, FALSE, NULL, TAG_SHIFT, TRUE, UNDEFINED};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::table;
use tsir::internal::{Attr, Inst, Primitive, TableContents, TableStep};

use super::creation::literal_capacity;
use crate::emitter::Int;
use crate::function::Lowering;
use crate::plan::literal_layout;

impl<'l> Lowering<'_, 'l> {
    pub(super) fn table(&self, inst: &Inst) -> Int<'l> {
        let (data, mut sites) = (self.data, FxHashMap::default());
        let TableContents(steps) = TableContents::of(inst).expect("the verifier has read it");
        let tagged = |tag: u64, number: usize| tag << TAG_SHIFT | number as u64;
        let word = |step| match step {
            TableStep::Constant(Primitive::Undefined) => UNDEFINED,
            TableStep::Constant(Primitive::Null) => NULL,
            TableStep::Constant(Primitive::Boolean(truth)) => [FALSE, TRUE][usize::from(truth)],
            TableStep::Constant(Primitive::Number(number)) => number.to_bits(),
            TableStep::Constant(Primitive::String(text)) => tagged(table::STRING, data.string_number(&text)),
            TableStep::Hole => EMPTY,
            TableStep::Array(length) => tagged(table::ARRAY, length as usize),
            TableStep::Object(keys) => {
                let site = sites.entry(keys).or_insert_with_key(|keys| {
                    let layout = literal_layout(keys.iter().cloned().map(Attr::Text));
                    data.site_number(Some(&layout), literal_capacity(keys.len()) as u32, keys.len(), 0)
                });
                tagged(table::OBJECT, *site)
            }
            TableStep::Define => tagged(table::DEFINE, 0),
        };
        let bytes: Vec<_> = steps.into_iter().map(word).flat_map(u64::to_ne_bytes).collect();
        let (count, words) = (data.word(bytes.len() as u64 / 8), self.emit.llvm.const_string(&bytes, false));
        let [strings, sites] = data.strings_and_sites();
        self.call(RuntimeFn::NewTable, &[count, data.constant(words.into()).into(), strings.into(), sites.into()])
    }
}
