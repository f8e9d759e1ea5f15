//! Makes a pliron op of each row of the table in `model/op.rs`.
//!
//! An op whose form is `Uniform` gets its constructor and accessors here. The others get theirs in `constant.rs` and
//! `special.rs`.

use std::any::TypeId;

use pliron::common_traits::Verify;
use pliron::context::{Context, Ptr};
use pliron::derive::{op_interface_impl, pliron_op};
use pliron::op::{Op, OpObj};
use pliron::operation::Operation;
use pliron::opts::dce::SideEffects;
use pliron::result::Result;
use pliron::r#type::{TypeHandle, Typed};
use pliron::value::Value;

use super::{effects, verdict};
use crate::om::hosted::read::Reader;
use crate::om::hosted::types::well_known;
use crate::om::model::{Form, Opcode, om_ops};

/// Makes an op that is in no class yet.
pub(super) fn create<T: Op>(context: &mut Context, result: Option<TypeHandle>, operands: &[Value]) -> T {
    let results = result.into_iter().collect();
    T::from_operation(Operation::new(context, T::get_concrete_op_info(), results, operands.to_vec(), vec![], 0))
}

/// The type of the result of a uniform op, which is the one that its row names, or else that of its operands.
fn uniform_result(context: &Context, opcode: Opcode, operands: &[Value]) -> Option<TypeHandle> {
    match opcode.form() {
        Form::Uniform(_, _, Some(fixed)) => Some(well_known(context, fixed)),
        _ => operands.first().map(|operand| operand.get_type(context)),
    }
}

fn insert_before(context: &Context, op: Ptr<Operation>, anchor: Ptr<Operation>) {
    op.insert_before(context, anchor);
    if op.deref(context).loc().is_unknown() {
        let location = anchor.deref(context).loc().clone();
        op.deref_mut(context).set_loc(location);
    }
}

/// Defines an accessor for each named operand. `..` in place of a position stands for all the operands.
macro_rules! operands {
    ($(#[$doc:meta])+ $name:ident = ..;) => {
        $(#[$doc])+
        pub fn $name(self, context: &Context) -> Vec<Value> {
            self.get_operation().deref(context).operands().collect()
        }
    };
    ($($(#[$doc:meta])+ $name:ident = $position:literal;)+) => {$(
        $(#[$doc])+
        pub fn $name(self, context: &Context) -> Value {
            self.get_operation().deref(context).get_operand($position)
        }
    )+};
}

pub(super) use operands;

macro_rules! uniform_methods {
    ($opcode:ident One) => {
        /// Makes the op, in no class yet.
        pub fn new(context: &mut Context, operand: Value) -> Self {
            create(context, uniform_result(context, Opcode::$opcode, &[operand]), &[operand])
        }

        operands! {
            /// Its operand.
            operand = 0;
        }
    };
    ($opcode:ident Two) => {
        /// Makes the op, in no class yet.
        pub fn new(context: &mut Context, left: Value, right: Value) -> Self {
            create(context, uniform_result(context, Opcode::$opcode, &[left, right]), &[left, right])
        }

        operands! {
            /// Its left operand.
            left = 0;
            /// Its right operand.
            right = 1;
        }
    };
    ($opcode:ident OneOrMore) => {
        /// Makes the op, in no class yet. It needs at least one part.
        pub fn new(context: &mut Context, parts: &[Value]) -> Self {
            create(context, uniform_result(context, Opcode::$opcode, parts), parts)
        }

        operands! {
            /// The values that it joins, in order.
            parts = ..;
        }
    };
    ($opcode:ident) => {};
}

macro_rules! result_method {
    (PropertyAssert) => {};
    ($opcode:ident) => {
        /// The value that it gives.
        pub fn result(self, context: &Context) -> Value {
            self.get_operation().deref(context).get_result(0)
        }
    };
}

macro_rules! define_ops {
    ($($(#[doc = $doc:literal])+ $opcode:ident $name:literal $hosted:literal $form:ident $(($count:ident $($rule:tt)*))?;)*) => { pastey::paste! {
        $(
            #[doc = "`" $name "`:"]
            $(#[doc = $doc])+
            #[pliron_op(name = $hosted, format)]
            pub struct [<$opcode Op>];

            impl [<$opcode Op>] {
                uniform_methods!($opcode $($count)?);
                result_method!($opcode);

                /// Puts this new op before another. Unless it has a location, it takes the other's.
                pub fn insert_before(self, context: &Context, anchor: impl Op) -> Self {
                    insert_before(context, self.get_operation(), anchor.get_operation());
                    self
                }
            }

            impl Verify for [<$opcode Op>] {
                fn verify(&self, context: &Context) -> Result<()> {
                    verdict(context, self, Reader::new(context).check_alone(self.get_operation(), Opcode::$opcode))
                }
            }

            #[op_interface_impl]
            impl SideEffects for [<$opcode Op>] {
                fn has_side_effects(&self, context: &Context) -> bool {
                    effects::may_assert(context, self.get_operation())
                }
            }
        )*

        /// What pliron needs in order to make an op with this opcode.
        pub(in crate::om::hosted) fn op_info(opcode: Opcode) -> (fn(Ptr<Operation>) -> OpObj, TypeId) {
            match opcode { $(Opcode::$opcode => [<$opcode Op>]::get_concrete_op_info(),)* }
        }

        /// The opcode of an op, or `None` if it is not in the table.
        pub(in crate::om::hosted) fn opcode_of(context: &Context, op: Ptr<Operation>) -> Option<Opcode> {
            match &*Operation::get_opid(op, context).to_string() {
                $($hosted => Some(Opcode::$opcode),)*
                _ => None,
            }
        }
    } };
}

om_ops!(define_ops);
