//! Testing a value for a type.

use tsir::internal::Value;
use tsir::internal::semantics::Scalar;

use crate::generate::Generator;
use crate::hir::Catch;
use crate::infer::native::{ClassValue, Test};

impl Generator<'_> {
    pub(super) fn class_value(&mut self, class: &ClassValue) -> Value {
        let target = match class {
            ClassValue::Global(definition) => self.defined_target(*definition),
            ClassValue::Named(name) => self.named_target(name),
        };
        self.read(&target)
    }

    /// Whether a value passes any of some tests.
    pub(super) fn passes(&mut self, value: Value, tests: &[Test]) -> Value {
        let Some((first, others)) = tests.split_first() else { return self.build.boolean(false) };
        others.iter().fold(self.test(value, first), |passed, test| {
            let failed = self.build.not(passed);
            self.replace_if(failed, passed, |this| this.test(value, test))
        })
    }

    fn test(&mut self, value: Value, test: &Test) -> Value {
        match test {
            Test::Kind(kind) => self.has_type(value, kind),
            Test::Equals(literal) => {
                let expected = self.literal(literal);
                self.build.strict_equal(value, expected)
            }
            &Test::Fits(ty) => {
                let kinds = if ty == Scalar::Char {
                    &[Test::Kind("string")][..]
                } else {
                    &[Test::Kind("number"), Test::Kind("bigint")]
                };
                let has_kind = self.passes(value, kinds);
                self.replace_if(has_kind, has_kind, |this| {
                    let converted = this.convert(value, ty);
                    this.build.loose_equal(value, converted)
                })
            }
            Test::Instance(class) => {
                let class = self.class_value(class);
                self.build.instance_of(value, class)
            }
            Test::Array => self.call_intrinsic("Array.isArray", &[value]),
            Test::Has(names) => {
                let is_nullish = self.build.is_nullish(value);
                names.iter().fold(self.build.not(is_nullish), |has, name| {
                    self.replace_if(has, has, |this| {
                        let object = this.build.to_object(value);
                        let key = this.build.string(&**name);
                        this.build.has_property(object, key)
                    })
                })
            }
        }
    }

    /// Passes an exception on, if a `catch` has a type that it is not of.
    pub(in crate::generate) fn throw_unless_taken(&mut self, catch: &Catch, exception: Value) {
        if let Some(tests) = self.native.catches.get(&catch.scope) {
            let is_taken = self.passes(exception, tests);
            self.unless(is_taken, |this| this.throw(exception));
        }
    }
}
