//! One pliron op for each row of the tables.

use pliron::builtin::op_interfaces::{BranchOpInterface, IsTerminatorInterface};
use pliron::common_traits::Verify;
use pliron::context::Context;
use pliron::derive::pliron_op;
use pliron::op::{Op, OpObj};
use pliron::opts::constants::{BranchOpFoldInterface, ConstFoldInterface};
use pliron::opts::dce::SideEffects;
use pliron::result::Result;

use super::interfaces::verify_row;
use super::table::for_each_op;
use super::{EffectsInterface, Opcode};
use crate::ir::OpRef;

/// How pliron knows a kind of op. It does not export its own name for this.
pub(crate) type ConcreteOpInfo = (fn(OpRef) -> OpObj, std::any::TypeId);

/// Tells pliron which interfaces an op has.
macro_rules! register_interfaces {
    ($op:ident Dispatches) => { register_interfaces!($op Ends); };
    ($op:ident Ends) => {
        impl IsTerminatorInterface for $op {}
        super::super::interfaces::implement_branch!($op);
        pliron::type_to_trait!(($op, IsTerminatorInterface), ($op, BranchOpInterface), ($op, BranchOpFoldInterface));
    };
    ($op:ident $other:ident) => {
        super::super::interfaces::implement_ordinary!($op);
        pliron::type_to_trait!(($op, EffectsInterface), ($op, SideEffects), ($op, ConstFoldInterface));
    };
}

macro_rules! define_ops {
    ($(
        $(#[doc = $doc:literal])+
        $opcode:ident $name:literal $attrs:tt $operands:tt $(-> $result:ident)?,
        $effect:ident $(($targets:literal))? $([$($memory:ident),*])? $(= $runtime:ident)?;
    )*) => { pastey::paste! {$(
        #[doc = "`" $name "`:"]
        $(#[doc = $doc])+
        #[pliron_op(name = $name, format)]
        pub struct [<$opcode Op>];

        impl Verify for [<$opcode Op>] {
            fn verify(&self, context: &Context) -> Result<()> {
                verify_row(context, self.get_operation())
            }
        }

        register_interfaces!([<$opcode Op>] $effect);
    )*} };
}

pub(crate) mod ts {
    use super::*;
    crate::dialect::ts::ts_ops!(define_ops!);
}

pub(crate) mod machine {
    use super::*;
    crate::dialect::machine::machine_ops!(define_ops!);
}

mod low {
    use super::*;
    crate::dialect::low::low_ops!(define_ops!);
}

macro_rules! define_concrete {
    ($(
        $(#[doc = $doc:literal])+
        $opcode:ident $name:literal $attrs:tt $operands:tt $(-> $result:ident)?,
        $effect:ident $(($targets:literal))? $([$($memory:ident),*])? $(= $runtime:ident)?;
    )*) => { pastey::paste! {
        /// The pliron op of a row.
        pub(crate) fn concrete(opcode: Opcode) -> ConcreteOpInfo {
            use self::{low::*, machine::*, ts::*};
            match opcode {
                $(Opcode::$opcode => [<$opcode Op>]::get_concrete_op_info(),)*
                Opcode::Foreign => unreachable!("an op of another dialect has no row"),
            }
        }
    } };
}

for_each_op!(define_concrete);
