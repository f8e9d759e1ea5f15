//! Does without an `arguments` object that is only read from or passed to `apply`.
//!
//! The array of the arguments stands in for it. Each use asks `low.arguments_for`, which gives that array if the use cannot
//! tell the two apart, and otherwise makes the object after all.

use super::variables::promote;
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::ir::prelude::*;

/// What an op does with the object.
#[derive(Clone, Copy)]
enum Use {
    Length,
    /// It reads this key.
    Element(Value),
    /// It passes the object to this value of some `apply`.
    Apply(Value),
}

type Uses = Vec<(OpRef, Use)>;

pub(super) fn spare(ir: &mut Module, function: FunctionOp) {
    for op in [Opcode::Arguments, Opcode::SloppyArguments]
        .into_iter()
        .flat_map(|it| function.ops_of(ir, it))
        .collect::<Vec<_>>()
    {
        let (array, callee, tied) = match op.view(ir) {
            Arguments { array } => (array, None, Vec::new()),
            SloppyArguments { callee, array, parameters } => (array, Some(callee), parameters),
            _ => continue,
        };
        let Some((uses, mut names)) = uses_of(ir, op.result(ir)) else { continue };
        let is_untied = |&(_, it): &(OpRef, Use)| match it {
            Use::Length => true,
            Use::Element(_) => tied.iter().all(|&variable| is_constant(ir, variable)),
            Use::Apply(_) => tied.is_empty(),
        };
        if function.parameters(ir).last() != Some(&array)
            || !function.header(ir).signature.variadic
            || !uses.iter().all(is_untied)
        {
            continue;
        }
        uses.into_iter().for_each(|(user, it)| stand_in(ir, user, it, array, callee));
        names.push(op);
        ir.discard_all(&names);
        if !tied.is_empty() {
            promote(ir, function);
        }
    }
}

/// All that is done with the object, unless something else gets hold of it; and the ops that only give it another name.
fn uses_of(ir: &Module, object: Value) -> Option<(Uses, Vec<OpRef>)> {
    let is_it = |value: &Value| value.underlying(ir) == object;
    let is_apply = |callee: Value| matches!(callee.underlying(ir).definition(ir), Some(GetProperty { name, .. }) if name.is("apply"));
    let (mut uses, mut names) = (Vec::new(), Vec::new());
    let mut pending = object.users(ir);
    while let Some(user) = pending.pop() {
        match user.view(ir) {
            Predict { .. } => {
                pending.extend(user.result(ir).users(ir));
                names.push(user);
            }
            _ if user.operands(ir).into_iter().filter(is_it).count() != 1 => return None,
            GetProperty { name, .. } if name.is("length") => uses.push((user, Use::Length)),
            GetElement { object, key } if is_it(&object) => uses.push((user, Use::Element(key))),
            Call { callee, arguments, .. } if is_apply(callee) && arguments.get(1).is_some_and(is_it) => {
                uses.push((user, Use::Apply(callee)))
            }
            _ => return None,
        }
    }
    Some((uses, names))
}

/// Whether a parameter keeps the value that it is given.
fn is_constant(ir: &Module, variable: Value) -> bool {
    let users = variable.users(ir);
    let count = |opcode| users.iter().filter(|user| user.is(ir, opcode)).count();
    let is_given = |user: &OpRef| match user.view(ir) {
        Store { value, .. } => value.underlying(ir).is_from(ir, Opcode::GetElement),
        _ => true,
    };
    count(Opcode::Store) == 1 && count(Opcode::Closure) == 0 && users.iter().all(is_given)
}

fn stand_in(ir: &mut Module, user: OpRef, it: Use, array: Value, callee: Option<Value>) {
    let mut view: View = user.view(ir);
    let mut build = ir.exactly_before(user);
    let callee = callee.unwrap_or_else(|| build.undefined());
    let purpose = match it {
        Use::Length => build.string("length"),
        Use::Element(purpose) | Use::Apply(purpose) => purpose,
    };
    let source = build.value(ArgumentsFor { array, callee, purpose });
    match &mut view {
        GetProperty { object, .. } | GetElement { object, .. } => *object = source,
        Call { arguments, .. } => arguments[1] = source,
        _ => unreachable!("no other op has a use"),
    }
    ir.rewrite(user, view);
}
