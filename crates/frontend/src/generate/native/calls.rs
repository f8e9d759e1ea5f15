//! The calls that an extension gives a meaning.

use tsir::internal::prelude::OpExt;
use tsir::internal::{Module, Packed, Value, View};

use crate::generate::Generator;
use crate::generate::call::Invocation;
use crate::generate::variables::Slot;
use crate::hir::*;
use crate::infer::native::{Form, Test};
use crate::linking::intrinsics::calls_of;

/// The runtime's function that reports a failed `assert`. Its first argument is the file and line, as text.
const FAIL: &str = "Native.fail";

/// Writes its file and line into each `assert` of a function that has been placed. Until then that text is empty, since
/// generated code must not depend on lines.
pub(in crate::generate) fn spell_places(function: Packed) -> Packed {
    if !function.summary().names_builtin(FAIL) {
        return function;
    }
    let file = &function.header().file;
    function.edited(&mut Module::scratch(), |module, function| {
        for (call, arguments) in calls_of(module, function, FAIL) {
            let Some(place) = arguments.first().and_then(Value::defining_op) else { continue };
            let text = format!("{file}:{}", call.position(module).line);
            module.rewrite(place, View::String { value: text.as_str().into() });
        }
    })
}

impl Generator<'_> {
    pub(super) fn extended_call(
        &mut self,
        expr: ExprId,
        form: Option<&Form>,
        call: &Call,
        optional: bool,
    ) -> Option<Value> {
        let spreads = call.arguments.iter().any(|argument| argument.spread);
        Some(match (form, self.form(call.callee)) {
            (Some(Form::Construct), _) => self.construct(expr, call),
            (Some(Form::Refer), _) => self.reference_to(call.arguments[0].value),
            (Some(Form::Dereference), _) => self.with_target(expr, false, Self::read),
            (Some(Form::CallC(name, signature)), _) if !optional => self.c_call(expr, call, name, signature),
            (Some(Form::ExplicitReceiver), _) => {
                let function = self.expr(call.callee);
                self.skip_chain_if_nullish(function, optional);
                let rest =
                    Call { callee: call.callee, type_arguments: Vec::new(), arguments: call.arguments[1..].to_vec() };
                let first = [function, self.expr(call.arguments[0].value)];
                self.apply(expr, Invocation::Call, first, &rest)
            }
            (Some(&Form::Decides(verdicts)), _) => {
                let first = [self.expr(call.callee), self.build.number(verdicts.into())];
                self.apply(expr, Invocation::Call, first, call)
            }
            (Some(&Form::Guard { subject, ref tests, decided }), _) => {
                self.guard(expr, call, (subject, tests), decided)
            }
            (_, Some(Form::Assert)) if !spreads => {
                let arguments = self.arguments(call);
                self.assert(expr, &arguments)
            }
            (_, Some(&Form::Extension { function, takes_this })) if !spreads => {
                let Expr::Member { object, optional, .. } = self.body[call.callee] else { return None };
                let object = self.link(object, optional);
                let function = self.extension_function(function);
                let this = if takes_this { object } else { self.build.undefined() };
                let mut arguments = Vec::from_iter((!takes_this).then_some(object));
                arguments.extend(self.arguments(call));
                self.plain_call(expr, call, [function, this], &arguments)
            }
            _ => return None,
        })
    }

    /// A call whose callee, `this` and arguments have been evaluated.
    pub(super) fn plain_call(
        &mut self,
        expr: ExprId,
        call: &Call,
        [callee, this]: [Value; 2],
        arguments: &[Value],
    ) -> Value {
        self.at_call(expr, call.callee);
        self.build.call(&*self.spelling(call.callee), callee, this, arguments)
    }

    pub(super) fn assert(&mut self, expr: ExprId, arguments: &[Value]) -> Value {
        self.at(self.body.anchor(expr));
        let undefined = self.build.undefined();
        self.unless(arguments.first().copied().unwrap_or(undefined), |this| {
            let place = this.build.string("");
            this.call_intrinsic(FAIL, &[&[place], arguments].concat());
        });
        undefined
    }

    /// The call of a type guard, whose body runs only if its `subject` argument passes the tests for the guarded type.
    fn guard(
        &mut self,
        expr: ExprId,
        call: &Call,
        (subject, tests): (usize, &[Test]),
        decided: Option<(FunctionId, usize)>,
    ) -> Value {
        let callee = self.callee(call.callee);
        let arguments = self.arguments(call);
        let by_value = |this: &mut Self| this.passes(arguments[subject], tests);
        let is_met = match decided {
            Some((function, bit)) => {
                let verdicts = self.load_slot(Slot::This(function));
                let mask = self.build.number((1u32 << bit).into());
                let is_decided = self.has_type(verdicts, "number");
                self.choose(is_decided, |this| this.build.bit_and(verdicts, mask), by_value)
            }
            None => by_value(self),
        };
        let unmet = self.build.boolean(false);
        self.replace_if(is_met, unmet, |this| this.plain_call(expr, call, callee, &arguments))
    }
}
