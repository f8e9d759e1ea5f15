//! One pliron op for each row of the tables.

use pliron::builtin::op_interfaces::{IsTerminatorInterface, NoTerminatorInterface, SingleBlockRegionInterface};
use pliron::common_traits::Verify;
use pliron::context::{Context, Ptr};
use pliron::derive::{op_interface_impl, pliron_op};
use pliron::op::{Op, OpObj};
use pliron::operation::Operation;
use pliron::result::Result;
use pliron::verify_err;

use super::attributes::{OpDetails, details, type_handles};
use crate::dialect::{Opcode, for_each_op, low::low_ops, ts::ts_ops};

/// How pliron knows a kind of op. It does not export its own name for this.
pub(super) type ConcreteOpInfo = (fn(Ptr<Operation>) -> OpObj, std::any::TypeId);

/// Its one block holds the functions.
#[pliron_op(name = "ts.program", format, interfaces = [NoTerminatorInterface, SingleBlockRegionInterface], verifier = "succ")]
pub struct ProgramOp;

macro_rules! define_ops {
    (@ends $op:ident Dispatches) => { define_ops!(@ends $op Ends); };
    (@ends $op:ident Ends) => {
        #[op_interface_impl]
        impl IsTerminatorInterface for $op {}
    };
    (@ends $op:ident $other:ident) => {};
    ($(
        $(#[doc = $doc:literal])+
        $opcode:ident $name:literal $attrs:tt $operands:tt $(-> $result:ident)?, $effect:ident $(($targets:literal))?;
    )*) => { pastey::paste! {$(
        #[doc = "`" $name "`:"]
        $(#[doc = $doc])+
        #[pliron_op(name = $name, format)]
        pub struct [<$opcode Op>];

        impl Verify for [<$opcode Op>] {
            fn verify(&self, context: &Context) -> Result<()> {
                fits_row(context, self.get_operation(), Opcode::$opcode)
            }
        }

        define_ops!(@ends [<$opcode Op>] $effect);
    )*} };
}

pub(super) mod stable {
    use super::*;

    ts_ops!(define_ops!);
}

mod low {
    use super::*;

    low_ops!(define_ops);
}

macro_rules! define_concrete {
    ($(
        $(#[doc = $doc:literal])+
        $opcode:ident $name:literal $attrs:tt $operands:tt $(-> $result:ident)?, $effect:ident $(($targets:literal))?;
    )*) => { pastey::paste! {
        pub(super) fn concrete(opcode: Opcode) -> ConcreteOpInfo {
            use self::{low::*, stable::*};
            match opcode { $(Opcode::$opcode => [<$opcode Op>]::get_concrete_op_info(),)* }
        }
    } };
}

for_each_op!(define_concrete);

/// Which row an op is of, if it is of any.
pub(super) fn opcode_of(context: &Context, op: Ptr<Operation>) -> Option<Opcode> {
    Opcode::named(&Operation::get_opid(op, context).to_string())
}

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
    let passed: usize = op.successors().map(|block| block.deref(context).get_num_arguments()).sum();
    let types = op.operand_types(context).take(op.get_num_operands().saturating_sub(passed));
    let attrs = details::<OpDetails>(&op.attributes).into_iter().flat_map(|it| &it.attrs).map(|attr| attr.kind());
    let wrong = if !fits(attrs, info.attrs.iter().map(|it| it.1), info.more_attrs.map(|it| it.1)) {
        "attributes"
    } else if !fits(types, info.operands.iter().map(|it| handle(it.1)), info.more_operands.map(|it| handle(it.1))) {
        "operands"
    } else if !op.result_types().eq(info.result.map(handle)) {
        "result"
    } else {
        return Ok(());
    };
    verify_err!(op.loc().clone(), Misfit(opcode, wrong))
}
