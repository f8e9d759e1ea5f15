//! What an op gives when its operands are constants.

use std::cmp::Ordering;
use std::fmt;

use pliron::attribute::AttrObj;
use pliron::builtin::attr_interfaces::{MaterializableAttr, TypedAttrInterface};
use pliron::context::Context;
use pliron::derive::{attr_interface_impl, pliron_attr};
use pliron::op::op_cast;
use pliron::operation::Operation;
use pliron::opts::constants::ConstFoldInterface;
use pliron::r#type::TypeHandle;
use tsir_runtime::internal::semantics::Arithmetic;

use super::types::ValueType;
use super::{Opcode, View};
use crate::data::{Primitive, Text};
use crate::ir::prelude::*;

/// A longer string is left to the runtime, so that a few lines cannot make an enormous program.
const LONGEST_STRING: usize = 1024;

/// A constant `ts.value`, as pliron's `ConstFoldInterface` takes and gives it.
#[pliron_attr(name = "ts.constant", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstantAttr(Primitive);

crate::ir::shown_for_debugging!(ConstantAttr);

impl ConstantAttr {
    /// The attribute for a constant.
    pub fn new(value: Primitive) -> Self {
        Self(value)
    }

    /// The constant.
    pub fn value(&self) -> &Primitive {
        &self.0
    }
}

#[attr_interface_impl]
impl TypedAttrInterface for ConstantAttr {
    fn get_type(&self, context: &Context) -> TypeHandle {
        ValueType::get(context).into()
    }
}

#[attr_interface_impl]
impl MaterializableAttr for ConstantAttr {
    fn materialize(&self, context: &mut Context) -> OpRef {
        let (opcode, attrs, operands) = View::constant(self.0.clone()).into_parts();
        crate::ir::create(context, opcode, attrs, operands)
    }
}

/// What any op gives for these operands, if that is certain and it then has no effect.
pub(crate) fn evaluate_op(context: &Context, op: OpRef, operands: &[&Primitive]) -> Option<Primitive> {
    match (op.opcode(context), operands) {
        (Opcode::Foreign, _) => evaluate_foreign(context, op, operands),
        (opcode, _) if opcode.is_constant() => op.view(context).as_constant(),
        (Opcode::GetProperty, [Primitive::String(text)]) => {
            let is_length = matches!(op.view(context), View::GetProperty { name, .. } if name.is("length"));
            is_length.then(|| Primitive::Number(text.units().len() as f64))
        }
        (opcode, _) => evaluate(opcode, operands),
    }
}

fn evaluate_foreign(context: &Context, op: OpRef, operands: &[&Primitive]) -> Option<Primitive> {
    let operands: Vec<Option<AttrObj>> = operands.iter().map(|&it| Some(ConstantAttr(it.clone()).into())).collect();
    let op = Operation::get_op_dyn(op, context);
    let [Some(result)] = &op_cast::<dyn ConstFoldInterface>(&*op)?.check_fold(context, &operands)[..] else {
        return None;
    };
    result.downcast_ref::<ConstantAttr>().map(|it| it.0.clone())
}

fn arithmetic(opcode: Opcode) -> Option<Arithmetic> {
    Some(match opcode {
        Opcode::Add => Arithmetic::Add,
        Opcode::Subtract => Arithmetic::Subtract,
        Opcode::Multiply => Arithmetic::Multiply,
        Opcode::Divide => Arithmetic::Divide,
        Opcode::Remainder => Arithmetic::Remainder,
        Opcode::Power => Arithmetic::Power,
        Opcode::BitAnd => Arithmetic::BitAnd,
        Opcode::BitOr => Arithmetic::BitOr,
        Opcode::BitXor => Arithmetic::BitXor,
        Opcode::ShiftLeft => Arithmetic::ShiftLeft,
        Opcode::ShiftRight => Arithmetic::ShiftRight,
        Opcode::ShiftRightUnsigned => Arithmetic::ShiftRightUnsigned,
        _ => return None,
    })
}

/// What an operator, which has no attributes, gives for these operands.
pub(crate) fn evaluate(opcode: Opcode, operands: &[&Primitive]) -> Option<Primitive> {
    use Opcode::*;
    use Primitive as P;
    let order = |left: &P, right: &P, holds: fn(Ordering) -> bool| P::Boolean(left.compare(right).is_some_and(holds));
    let with = |value: &P, operator, number| P::Number(value.arithmetic(operator, &P::Number(number)));
    Some(match (opcode, operands) {
        (Concat, _) | (Add, [P::String(_), _] | [_, P::String(_)]) => {
            let parts: Vec<_> = operands.iter().map(|operand| operand.to_text()).collect();
            let is_short = parts.iter().map(|part| part.units().len()).sum::<usize>() <= LONGEST_STRING;
            P::String(is_short.then(|| parts.iter().flat_map(Text::units).copied().collect())?)
        }
        (opcode, [left, right]) if let Some(operator) = arithmetic(opcode) => {
            P::Number(left.arithmetic(operator, right))
        }
        (Less, [left, right]) => order(left, right, Ordering::is_lt),
        (LessEqual, [left, right]) => order(left, right, Ordering::is_le),
        (Greater, [left, right]) => order(left, right, Ordering::is_gt),
        (GreaterEqual, [left, right]) => order(left, right, Ordering::is_ge),
        (LooseEqual, [left, right]) if left.is_nullish() || right.is_nullish() => {
            P::Boolean(left.is_nullish() && right.is_nullish())
        }
        (LooseEqual, [left, right]) => order(left, right, Ordering::is_eq),
        (StrictEqual, [left, right]) => P::Boolean(left.is_strictly_equal(right)),
        (Negate, [value]) => P::Number(-value.to_number()),
        (BitNot, [value]) => with(value, Arithmetic::BitXor, -1.0),
        (Increment, [value]) => with(value, Arithmetic::Add, 1.0),
        (Decrement, [value]) => with(value, Arithmetic::Subtract, 1.0),
        (Not, [value]) => P::Boolean(!value.is_truthy()),
        (IsNullish, [value]) => P::Boolean(value.is_nullish()),
        (TypeOf, [value]) => P::String(value.type_name().into()),
        (ToNumber | ToNumeric, [value]) => P::Number(value.to_number()),
        (ToString, [value]) => P::String(value.to_text()),
        (ToPropertyKey, [key @ (P::String(_) | P::Number(_)), _]) => (*key).clone(),
        _ => return None,
    })
}
