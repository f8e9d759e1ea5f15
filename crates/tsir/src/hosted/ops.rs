//! One pliron op for each row of the tables, and the two that hold them.

use pliron::builtin::op_interfaces::{IsolatedFromAboveInterface, NoTerminatorInterface, SingleBlockRegionInterface};
use pliron::common_traits::Verify;
use pliron::context::{Context, Ptr};
use pliron::derive::pliron_op;
use pliron::op::{Op, OpObj};
use pliron::operation::Operation;
use pliron::result::Result;
use pliron::verify_err;

use super::attributes::{OpDetails, details, type_handles};
use crate::dialect::{Opcode, for_each_op};

/// How pliron knows a kind of op. It does not export its own name for this.
pub(super) type ConcreteOpInfo = (fn(Ptr<Operation>) -> OpObj, std::any::TypeId);

/// Its one block holds the functions.
#[pliron_op(name = "ts.program", format, interfaces = [NoTerminatorInterface, SingleBlockRegionInterface], verifier = "succ")]
pub struct ProgramOp;

/// Its region is the function's body.
#[pliron_op(name = "ts.function", format, interfaces = [IsolatedFromAboveInterface], verifier = "succ")]
pub struct FunctionOp;

macro_rules! define_ops {
    ($(
        $(#[doc = $doc:literal])+
        $opcode:ident $name:literal [$($attrs:tt)*] ($($operands:tt)*) $(-> $result:ident)?, $effect:expr;
    )*) => {
        /// Each has a module to itself, since some of their names are also those of Rust's types.
        #[allow(non_snake_case)]
        mod rows {$(
            pub mod $opcode {
                use super::super::*;

                $(#[doc = $doc])+
                #[pliron_op(name = $name, format)]
                pub struct TableOp;

                impl Verify for TableOp {
                    fn verify(&self, context: &Context) -> Result<()> {
                        fits_row(context, self.get_operation(), Opcode::$opcode)
                    }
                }
            }
        )*}

        pub(super) fn concrete(opcode: Opcode) -> ConcreteOpInfo {
            match opcode { $(Opcode::$opcode => rows::$opcode::TableOp::get_concrete_op_info(),)* }
        }
    };
}

for_each_op!(define_ops);

#[derive(Debug)]
struct Misfit(Opcode, &'static str);

impl std::fmt::Display for Misfit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}` has the wrong {}", self.0.info().name, self.1)
    }
}

impl std::error::Error for Misfit {}

/// Whether some items are those that are required, and then any number of one more.
fn fits<T: PartialEq>(
    mut items: impl Iterator<Item = T>,
    mut required: impl Iterator<Item = T>,
    more: Option<T>,
) -> bool {
    required.all(|wanted| items.next() == Some(wanted)) && items.all(|item| Some(item) == more)
}

fn fits_row(context: &Context, op: Ptr<Operation>, opcode: Opcode) -> Result<()> {
    let (op, info, handles) = (op.deref(context), opcode.info(), type_handles(context));
    let handle = |ty: crate::dialect::Type| handles[ty as usize];
    let passed: Vec<_> =
        op.successors().flat_map(|block| block.deref(context).arguments().collect::<Vec<_>>()).collect();
    let types = op.operand_types(context).take(op.get_num_operands().saturating_sub(passed.len()));
    let attrs = details::<OpDetails>(&op.attributes).map(|details| details.attrs.iter().map(|attr| attr.kind()));
    let wrong = if !attrs.is_some_and(|attrs| fits(attrs, info.attrs.iter().copied(), info.more_attrs)) {
        "attributes"
    } else if !fits(
        types,
        info.operands.iter().map(|&(_, ty)| handle(ty)),
        info.more_operands.map(|(_, ty)| handle(ty)),
    ) {
        "operands"
    } else if !op.result_types().eq(info.result.map(handle)) {
        "result"
    } else {
        return Ok(());
    };
    verify_err!(op.loc().clone(), Misfit(opcode, wrong))
}
