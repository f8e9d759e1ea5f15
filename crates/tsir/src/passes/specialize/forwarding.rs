//! `arguments`, `call` and `apply`, by which one function passes on what it was given.

use super::copier::Copier;
use super::values::Fact;
use crate::data::{Prediction, Text};
use crate::dialect::View::*;
use crate::ir::prelude::*;

impl Copier<'_> {
    /// The array that stands in for `arguments`, checked to do for the purpose.
    pub fn arguments_for(&mut self, own: Value, purpose: Value) -> Option<Value> {
        match self.fact(purpose) {
            Some(Fact::Text(name)) if name.is("length") => {}
            Some(Fact::Builtin(path)) if path == "Function.prototype.apply" => {}
            _ if self.is_index(purpose) => {
                self.integer(purpose);
                self.check_no_inherited_elements();
            }
            _ => return None,
        }
        let rest = self.fact(own);
        let array = self.writable_array(own)?;
        array.set_prediction(self.ir(), Prediction::Array(Default::default()));
        self.known.facts.extend(rest.map(|rest| (array, rest)));
        Some(array)
    }

    /// `call` or `apply` of a function that is known, checked to be the built-in.
    pub fn forwarder(&mut self, own: Value, name: &Text) -> Option<Value> {
        let is_known = matches!(self.fact(own)?, Fact::Function(_)) && !self.facts.may_be_accessor(name);
        let object = (is_known && (name.is("call") || name.is("apply"))).then(|| self.value(own))?;
        let value = self.guard(|exit| LoadCached { name: name.clone(), ways: Vec::new(), object, exit });
        let expected = self.builtin("Function.prototype", name);
        self.guard(|exit| CheckSame { value, expected, exit });
        Some(expected)
    }

    /// A call of one of those, as a call of the function itself.
    pub fn forward(&mut self, name: &str, function: Value, arguments: &[Value]) -> Option<Value> {
        let (this, passed) = match (name, arguments) {
            ("call", [this, rest @ ..]) => (*this, self.values(rest)),
            ("apply", &[this, list]) => (this, self.unchanged_elements(list)?),
            _ => return None,
        };
        self.call_with(function, this, passed)
    }

    /// What an array was made of, if the current op is all that can have seen it since.
    fn unchanged_elements(&mut self, own: Value) -> Option<Vec<Value>> {
        let Fact::Rest(elements) = self.fact(own)? else { return None };
        let ir = self.ir();
        let names = std::iter::successors(Some(own), |name| match name.definition(ir)? {
            Predict { value } => Some(value),
            _ => None,
        });
        let is_parameter = self.frame.model.function.parameters(ir).last() == Some(&own.underlying(ir));
        let is_unseen = is_parameter && names.into_iter().all(|name| name.num_uses(ir) == 1);
        (is_unseen || matches!(own.definition(ir), Some(ArgumentsFor { .. }))).then_some(elements)
    }
}
