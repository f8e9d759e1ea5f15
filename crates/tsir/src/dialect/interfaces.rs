//! How the ops of the tables answer pliron's interfaces, so that its passes work on them.
//!
//! Every op answers from its row. So each implementation only hands the op to a function here.

use std::fmt;

use pliron::attribute::AttrObj;
use pliron::context::Context;
use pliron::irbuild::IRStatus;
use pliron::result::Result;
use pliron::verify_err;

use super::folding::{self, ConstantAttr};
use super::{Opcode, View};
use crate::data::Primitive;
use crate::ir::prelude::*;

macro_rules! implement_ordinary {
    ($op:ident) => {
        impl EffectsInterface for $op {
            fn effects(&self, context: &Context) -> crate::Effects {
                crate::Effects::of(context, self.get_operation())
            }
        }

        impl SideEffects for $op {
            fn has_side_effects(&self, context: &Context) -> bool {
                !crate::ir::prelude::OpExt::is_removable(self.get_operation(), context)
            }
        }

        impl ConstFoldInterface for $op {
            fn check_fold(
                &self,
                context: &Context,
                operands: &[Option<pliron::attribute::AttrObj>],
            ) -> Vec<Option<pliron::attribute::AttrObj>> {
                crate::dialect::interfaces::folded_results(context, self.get_operation(), operands)
            }

            fn fold_in_place(
                &self,
                context: &mut Context,
                operands: &[Option<pliron::attribute::AttrObj>],
                _: &mut dyn pliron::irbuild::rewriter::Rewriter,
            ) -> pliron::irbuild::IRStatus {
                crate::dialect::interfaces::fold(context, self.get_operation(), operands)
            }
        }
    };
}

macro_rules! implement_branch {
    ($op:ident) => {
        impl BranchOpInterface for $op {
            fn verify_successor_operand_layout(&self, context: &Context) -> Result<()> {
                verify_row(context, self.get_operation())
            }

            fn successor_operand_range(&self, context: &Context, edge: usize) -> std::ops::Range<usize> {
                crate::ir::edges::arguments_range(context, self.get_operation(), edge)
            }

            fn add_successor_operand(&self, context: &mut Context, edge: usize, value: crate::Value) -> usize {
                crate::ir::edges::push_argument(context, self.get_operation(), edge, value)
            }

            fn remove_successor_operand(&self, context: &mut Context, edge: usize, index: usize) -> crate::Value {
                crate::ir::edges::remove_argument(context, self.get_operation(), edge, index)
            }
        }

        impl BranchOpFoldInterface for $op {
            fn check_fold(
                &self,
                context: &Context,
                operands: &[Option<pliron::attribute::AttrObj>],
            ) -> Vec<crate::Block> {
                crate::dialect::interfaces::possible_successors(context, self.get_operation(), operands)
            }

            fn fold_in_place(
                &self,
                context: &mut Context,
                operands: &[Option<pliron::attribute::AttrObj>],
                _: &mut dyn pliron::irbuild::rewriter::Rewriter,
            ) -> pliron::irbuild::IRStatus {
                crate::dialect::interfaces::fold_branch(context, self.get_operation(), operands)
            }
        }
    };
}

pub(super) use {implement_branch, implement_ordinary};

#[derive(Debug)]
struct Misfit(String);

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Misfit {}

pub(super) fn verify_row(context: &Context, op: OpRef) -> Result<()> {
    crate::verify::check_row(context, op).or_else(|problem| {
        let misfit = Misfit(format!("`{}`: {problem}", op.opcode(context).info().name));
        verify_err!(op.deref(context).loc().clone(), misfit)
    })
}

fn constant(operand: &Option<AttrObj>) -> Option<&Primitive> {
    operand.as_ref()?.downcast_ref::<ConstantAttr>().map(ConstantAttr::value)
}

fn evaluate(context: &Context, op: OpRef, operands: &[Option<AttrObj>]) -> Option<Primitive> {
    let operands: Vec<_> = operands.iter().map(constant).collect::<Option<_>>()?;
    folding::evaluate_op(context, op, &operands)
}

pub(super) fn folded_results(context: &Context, op: OpRef, operands: &[Option<AttrObj>]) -> Vec<Option<AttrObj>> {
    let result = || evaluate(context, op, operands).map(|value| ConstantAttr::new(value).into());
    op.try_result(context).map(|_| result()).into_iter().collect()
}

pub(super) fn fold(context: &mut Context, op: OpRef, operands: &[Option<AttrObj>]) -> IRStatus {
    let value = evaluate(context, op, operands).filter(|_| !op.opcode(context).is_constant());
    let Some((value, module)) = value.zip(Module::of_mut(context)) else { return IRStatus::Unchanged };
    // pliron may be about to fold the `ts.if_threw` that follows, so that must stay for now. See `taken_edge`.
    let constant = module.before(op).value(View::constant(value));
    let test = op.throw_test(module);
    op.result(module).replace_some_uses_with(module, |_, it| Some(it.user_op()) != test, &constant);
    if test.is_none() {
        module.discard(op);
    }
    IRStatus::Changed
}

/// The edge that a terminator is sure to take.
fn taken_edge(context: &Context, op: OpRef, operands: &[Option<AttrObj>]) -> Option<usize> {
    let tested = constant(operands.first()?)?;
    match op.opcode(context) {
        Opcode::Branch => Some(usize::from(!tested.is_truthy())),
        // An op whose result is known has not thrown.
        Opcode::IfThrew => Some(crate::ir::edges::NORMAL),
        _ => None,
    }
}

pub(super) fn possible_successors(context: &Context, op: OpRef, operands: &[Option<AttrObj>]) -> Vec<Block> {
    let taken = taken_edge(context, op, operands);
    taken.map_or_else(|| op.deref(context).successors().collect(), |edge| vec![op.deref(context).get_successor(edge)])
}

pub(super) fn fold_branch(context: &mut Context, op: OpRef, operands: &[Option<AttrObj>]) -> IRStatus {
    let Some((edge, module)) = taken_edge(context, op, operands).zip(Module::of_mut(context)) else {
        return IRStatus::Unchanged;
    };
    module.take_edge(op, edge);
    IRStatus::Changed
}
