//! A `low.table`: a large literal as constant words, from which the runtime makes the arrays and objects.

use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::{TableContents, TableNumbers, Text};

use super::OpLowering;
use crate::emitter::Word;

impl<'l> OpLowering<'_, 'l> {
    pub(super) fn literal_table(&self, steps: &Text, strings: &[Text]) -> Word<'l> {
        let contents = TableContents::read(steps, strings).expect("the verifier has read it");
        let words = contents.words(&mut &*self.tables);
        let count = self.emit.u64(words.len() as u64);
        let words = self.emit.constant_bytes(&Vec::from_iter(words.into_iter().flat_map(u64::to_ne_bytes)));
        let arguments = [count, words.into(), self.tables.string_at(0).into(), self.tables.site_at(0).into()];
        self.runtime.call(RuntimeFn::NewTable, &arguments)
    }
}

impl TableNumbers for &crate::data::Tables<'_, '_> {
    fn of_string(&mut self, text: &Text) -> usize {
        self.string_number(text)
    }

    fn of_new_site(&mut self, site: &tsir::internal::ObjectSite) -> usize {
        self.add_object_site(site)
    }
}
