//! The methods of plain maps and sets, as direct calls of the runtime that disturb nothing else.

use tsir_runtime::internal::abi::layout::kind;

use super::copier::Copier;
use super::values::Fact;
use crate::data::Prediction;
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

impl Copier<'_> {
    /// One of the model's values, checked to be a plain `Map` or `Set`, if it probably is one.
    pub fn collection(&mut self, own: Value) -> Option<Value> {
        let kind = match self.prediction(own) {
            Prediction::Map => kind::MAP,
            Prediction::Set => kind::SET,
            _ => return None,
        };
        let collection = self.value(own);
        Some(self.guard(|exit| CheckCollection { kind: kind.into(), collection, exit }))
    }

    /// `new Map()` or `new Set()`, by the path of the built-in.
    pub fn new_collection(&mut self, path: &str) -> Option<Value> {
        let kind = match path {
            "globalThis.Map" => kind::MAP,
            "globalThis.Set" => kind::SET,
            _ => return None,
        };
        let collection = self.emit(NewCollection { kind: kind.into() });
        Some(self.with_fact(collection, Fact::Object))
    }

    pub fn call_on_collection(
        &mut self,
        class: Prediction,
        name: &str,
        this: Value,
        arguments: &[Value],
    ) -> Option<Value> {
        let collection = (self.prediction(this) == class).then(|| self.collection(this))??;
        Some(match (name, &self.values(arguments)[..]) {
            ("get" | "has", &[_]) => {
                let key = self.with_seen_prediction(arguments[0]);
                let found = self.emit(FindEntry { collection, key });
                let empty = self.constant(Opcode::Empty);
                let is_missing = self.emit(Same { left: found, right: empty });
                if name == "has" {
                    let has = self.emit(Invert { truth: is_missing });
                    return Some(self.boxed_truth(has));
                }
                let undefined = self.constant(Opcode::Undefined);
                self.emit(Select { truth: is_missing, then: undefined, otherwise: found })
            }
            ("set", &[key, value]) | ("add", &[key @ value]) => {
                self.emit(PutEntry { collection, key, value });
                collection
            }
            ("delete", &[key]) => self.emit(RemoveEntry { collection, key }),
            _ => return None,
        })
    }
}
