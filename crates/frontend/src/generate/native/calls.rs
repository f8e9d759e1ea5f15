//! The calls that an extension gives a meaning.

use tsir::internal::{self as ir, Opcode, Symbol, ValueId};

use crate::generate::Generator;
use crate::generate::frame::Slot;
use crate::hir::*;
use crate::infer::native::{Form, Test};

const CALLS: [Opcode; 2] = [Opcode::Call, Opcode::CallSpread];

/// Gives each `assert` of a function, whose ops have their lines by now, the text of its place.
pub(in crate::generate) fn spell_places(function: &mut ir::Function, places: &[(Symbol, ValueId)]) {
    let own: rustc_hash::FxHashSet<_> = places.iter().filter(|it| it.0 == function.symbol).map(|it| it.1).collect();
    let file = function.file.clone();
    for inst in function.insts_mut().filter(|inst| inst.result.is_some_and(|result| own.contains(&result))) {
        inst.attrs[0] = format!("{file}:{}", inst.position.line).as_str().into();
    }
}

impl Generator<'_> {
    pub(super) fn extended_call(
        &mut self,
        expr: ExprId,
        form: Option<&Form>,
        call: &Call,
        optional: bool,
    ) -> Option<ValueId> {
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
                self.apply(expr, CALLS, first, &rest)
            }
            (Some(&Form::Decides(verdicts)), _) => {
                let first = [self.expr(call.callee), self.frame.builder.number(verdicts.into())];
                self.apply(expr, CALLS, first, call)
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
                let mut operands = vec![self.extension_function(function)];
                operands.extend((!takes_this).then(|| self.undefined()).into_iter().chain([object]));
                operands.extend(self.arguments(call));
                self.plain_call(expr, call, &operands)
            }
            _ => return None,
        })
    }

    pub(super) fn arguments(&mut self, call: &Call) -> Vec<ValueId> {
        call.arguments.iter().map(|argument| self.expr(argument.value)).collect()
    }

    /// The call of a function, given that, its `this` and its arguments.
    pub(super) fn plain_call(&mut self, expr: ExprId, call: &Call, operands: &[ValueId]) -> ValueId {
        self.at_call(expr, call.callee);
        self.op_with(Opcode::Call, &*self.spelling(call.callee), operands)
    }

    pub(super) fn assert(&mut self, expr: ExprId, arguments: &[ValueId]) -> ValueId {
        self.at(self.body.anchor(expr));
        let undefined = self.undefined();
        self.unless(arguments.first().copied().unwrap_or(undefined), |this| {
            let place = this.string("");
            this.output.places.push((this.frame.builder.function.symbol.clone(), place));
            this.call_intrinsic("Native.fail", &[&[place], arguments].concat());
        });
        undefined
    }

    fn guard(
        &mut self,
        expr: ExprId,
        call: &Call,
        (subject, tests): (usize, &[Test]),
        decided: Option<(FunctionId, usize)>,
    ) -> ValueId {
        let (callee, arguments) = (self.callee(call.callee), self.arguments(call));
        let by_value = |this: &mut Self| this.passes(arguments[subject], tests);
        let is_met = match decided {
            Some((function, bit)) => {
                let operands = [self.frame.load(Slot::This(function)), self.frame.builder.number((1u32 << bit).into())];
                let is_decided = self.passes(operands[0], &[Test::Kind("number")]);
                self.choose(is_decided, |this| this.op(Opcode::BitAnd, &operands), by_value)
            }
            None => by_value(self),
        };
        let unmet = self.boolean(false);
        self.replace_if(is_met, unmet, |this| this.plain_call(expr, call, &[&callee[..], &arguments].concat()))
    }
}
