//! The methods of plain maps and sets, as direct calls of the runtime that disturb nothing else.

use tsir_runtime::internal::abi::layout::kind;

use super::copier::Copier;
use crate::code::{Prediction, ValueId};
use crate::dialect::Opcode::*;

impl Copier<'_> {
    /// One of the model's values, checked to be a plain `Map` or `Set`, if it probably is one.
    pub fn collection(&mut self, collection: ValueId) -> Option<ValueId> {
        let kind = match self.prediction(collection) {
            Prediction::Map => kind::MAP,
            Prediction::Set => kind::SET,
            _ => return None,
        };
        let collection = self.value(collection);
        Some(self.check(CheckCollection, [i64::from(kind).into()], &[collection]))
    }

    pub fn call_on_collection(
        &mut self,
        class: Prediction,
        name: &str,
        this: ValueId,
        arguments: &[ValueId],
    ) -> Option<ValueId> {
        let (collection, arguments) =
            ((self.prediction(this) == class).then(|| self.collection(this))??, self.values(arguments));
        Some(match (name, &arguments[..]) {
            ("get" | "has", &[key]) => {
                let operands = [self.op(FindEntry, &[collection, key]), self.constant(Empty)];
                let is_missing = self.op(Same, &operands);
                if name == "has" {
                    let has = self.op(Invert, &[is_missing]);
                    return Some(self.boxed_truth(has));
                }
                let undefined = self.constant(Undefined);
                self.op(Select, &[is_missing, undefined, operands[0]])
            }
            ("set", &[key, value]) | ("add", &[key @ value]) => {
                self.op(PutEntry, &[collection, key, value]);
                collection
            }
            ("delete", &[key]) => self.op(RemoveEntry, &[collection, key]),
            _ => return None,
        })
    }
}
