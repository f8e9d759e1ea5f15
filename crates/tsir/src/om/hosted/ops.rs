//! The `om` ops in pliron, which [`Model::to_ops`] makes and [`Model::from_ops`] reads.
//!
//! An op's operands and result are as in the text. What else it knows is in pliron's own attributes:
//!
//! | Op | Key | Attribute |
//! |---|---|---|
//! | Both kinds of class | `om_name` | A `StringAttr` |
//! | | `om_parameters`, `om_fields` | The names, as a `VecAttr` of `StringAttr`s |
//! | | `om_field_types` | A `VecAttr` of `TypeAttr`s |
//! | [`ConstantOp`] | `om_value` | A `StringAttr` with the constant's text form |
//! | [`ObjectFieldOp`] | `om_field` | A `StringAttr` |
//! | Those that add to a base path | `om_route`, and for a path `om_kind` | `StringAttr`s |

use pliron::builtin::op_interfaces::{
    IsTerminatorInterface, IsolatedFromAboveInterface, NoTerminatorInterface, OneRegionInterface, RegionKind,
    RegionKindInterface, SingleBlockRegionInterface,
};
use pliron::common_traits::Verify;
use pliron::context::{Context, Ptr};
use pliron::derive::{op_interface_impl, pliron_op};
use pliron::op::{Op, OpObj};
use pliron::operation::Operation;
use pliron::result::Result;
use pliron::verify_error;

use super::read::Reader;
use crate::error::Error;
use crate::om::Model;
use crate::om::model::{Opcode, om_ops};

/// Its one block holds the classes. Its verifier checks all that concerns more than one op.
#[pliron_op(name = "om.module", format, interfaces = [OneRegionInterface, SingleBlockRegionInterface, NoTerminatorInterface])]
pub struct ModuleOp;

/// `om.class`. Its one block has the parameters as arguments, and is a graph that a [`ClassFieldsOp`] ends.
#[pliron_op(name = "om.class", format, interfaces = [OneRegionInterface, SingleBlockRegionInterface, IsolatedFromAboveInterface])]
pub struct ClassOp;

/// `om.class.extern`. Its one block has the parameters as arguments, and no ops.
#[pliron_op(name = "om.class_extern", format, interfaces = [OneRegionInterface, SingleBlockRegionInterface, NoTerminatorInterface])]
pub struct ClassExternOp;

/// `om.class.fields`. Its location may be fused of its own and then one for each field.
#[pliron_op(name = "om.class_fields", format, interfaces = [IsTerminatorInterface])]
pub struct ClassFieldsOp;

#[op_interface_impl]
impl RegionKindInterface for ClassOp {
    fn get_region_kind(&self, _: usize) -> RegionKind {
        RegionKind::Graph
    }
}

fn verdict<T>(context: &Context, op: Ptr<Operation>, outcome: std::result::Result<T, Error>) -> Result<()> {
    outcome.map(drop).map_err(|error| verify_error!(op.deref(context).loc().clone(), error))
}

macro_rules! verifiers {
    ($($($ty:ident)+ => |$context:ident, $op:ident| $check:expr;)*) => {$($(
        impl Verify for $ty {
            fn verify(&self, $context: &Context) -> Result<()> {
                let $op = self.get_operation();
                verdict($context, $op, $check)
            }
        }
    )+)*};
}

verifiers! {
    ModuleOp => |context, op| Model::from_ops(context, op);
    ClassOp ClassExternOp => |context, op| Reader::new(context).class(op);
    ClassFieldsOp => |context, op| Reader::new(context).check_end(op);
}

macro_rules! define_ops {
    ($($(#[doc = $doc:literal])+ $opcode:ident $name:literal $hosted:literal $form:expr;)*) => { pastey::paste! {
        $(
            #[doc = "`" $name "`:"]
            $(#[doc = $doc])+
            #[pliron_op(name = $hosted, format)]
            pub struct [<$opcode Op>];

            verifiers!([<$opcode Op>] => |context, op| Reader::new(context).check_alone(op, Opcode::$opcode););
        )*

        /// How pliron knows the kind of op of a row.
        pub(super) fn concrete(opcode: Opcode) -> (fn(Ptr<Operation>) -> OpObj, std::any::TypeId) {
            match opcode { $(Opcode::$opcode => [<$opcode Op>]::get_concrete_op_info(),)* }
        }

        /// Which row an op is of, if it is of any.
        pub(super) fn opcode_of(context: &Context, op: Ptr<Operation>) -> Option<Opcode> {
            match &*Operation::get_opid(op, context).to_string() {
                $($hosted => Some(Opcode::$opcode),)*
                _ => None,
            }
        }
    } };
}

om_ops!(define_ops);

/// The key of an attribute.
pub(super) fn key(name: &'static str) -> pliron::identifier::Identifier {
    name.try_into().expect("it is an identifier")
}
