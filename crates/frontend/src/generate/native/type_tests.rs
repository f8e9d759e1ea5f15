//! Testing a value for a type.

use tsir::internal::semantics::Scalar;
use tsir::internal::{Opcode, ValueId};

use crate::generate::Generator;
use crate::hir::Catch;
use crate::infer::native::{ClassValue, Test};

impl Generator<'_> {
    pub(super) fn class_value(&mut self, class: &ClassValue) -> ValueId {
        let target = match class {
            ClassValue::Global(definition) => self.defined_target(*definition),
            ClassValue::Named(name) => self.named_target(name),
        };
        self.read(&target)
    }

    /// Whether a value passes any of some tests.
    pub(super) fn passes(&mut self, value: ValueId, tests: &[Test]) -> ValueId {
        let Some((first, others)) = tests.split_first() else { return self.boolean(false) };
        others.iter().fold(self.test(value, first), |passed, test| {
            let failed = self.op(Opcode::Not, &[passed]);
            self.replace_if(failed, passed, |this| this.test(value, test))
        })
    }

    fn test(&mut self, value: ValueId, test: &Test) -> ValueId {
        match test {
            Test::Kind(kind) => {
                let operands = [self.op(Opcode::TypeOf, &[value]), self.string(kind)];
                self.op(Opcode::StrictEqual, &operands)
            }
            Test::Equals(literal) => {
                let operands = [value, self.literal(literal)];
                self.op(Opcode::StrictEqual, &operands)
            }
            &Test::Fits(ty) => {
                let kinds = if ty == Scalar::Char {
                    &[Test::Kind("string")][..]
                } else {
                    &[Test::Kind("number"), Test::Kind("bigint")]
                };
                let has_kind = self.passes(value, kinds);
                self.replace_if(has_kind, has_kind, |this| {
                    let operands = [value, this.convert(value, ty)];
                    this.op(Opcode::LooseEqual, &operands)
                })
            }
            Test::Instance(class) => {
                let operands = [value, self.class_value(class)];
                self.op(Opcode::InstanceOf, &operands)
            }
            Test::Array => self.call_intrinsic("Array.isArray", &[value]),
            Test::Has(names) => {
                let is_nullish = self.op(Opcode::IsNullish, &[value]);
                names.iter().fold(self.op(Opcode::Not, &[is_nullish]), |has, name| {
                    self.replace_if(has, has, |this| {
                        let operands = [this.op(Opcode::ToObject, &[value]), this.string(name)];
                        this.op(Opcode::HasProperty, &operands)
                    })
                })
            }
        }
    }

    /// Passes an exception on, if a `catch` has a type that it is not of.
    pub(in crate::generate) fn throw_unless_taken(&mut self, catch: &Catch, exception: ValueId) {
        if let Some(tests) = self.native.catches.get(&catch.scope) {
            let is_taken = self.passes(exception, tests);
            self.unless(is_taken, |this| this.throw(exception));
        }
    }
}
