//! The `complex` dialect: one type, and the ops on it.

use pliron::builtin::op_interfaces::{
    IsTerminatorInterface, NOpdsInterface, NRegionsInterface, NResultsInterface, SingleBlockRegionInterface,
};
use pliron::common_traits::Verify;
use pliron::context::Context;
use pliron::derive::{pliron_op, pliron_type};
use pliron::op::Op;
use pliron::result::Result;
use pliron::r#type::Typed;
use pliron::verify_err_noloc;

/// A complex number.
#[pliron_type(name = "complex.number", format, generate_get = true, verifier = "succ")]
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ComplexType;

/// The complex number with a real and an imaginary part.
#[pliron_op(name = "complex.make", format, interfaces = [NOpdsInterface<2>, NResultsInterface<1>], verifier = "succ")]
pub struct MakeOp;

/// The real and the imaginary part of a complex number.
#[pliron_op(name = "complex.parts", format, interfaces = [NOpdsInterface<1>, NResultsInterface<2>])]
pub struct PartsOp;

impl Verify for PartsOp {
    fn verify(&self, context: &Context) -> Result<()> {
        let operand = self.get_operation().deref(context).get_operand(0);
        if operand.get_type(context) != ComplexType::get(context).into() {
            return verify_err_noloc!("only a complex number has parts");
        }
        Ok(())
    }
}

/// A sum.
#[pliron_op(name = "complex.add", format, interfaces = [NOpdsInterface<2>, NResultsInterface<1>], verifier = "succ")]
pub struct AddOp;

/// A product.
#[pliron_op(name = "complex.multiply", format, interfaces = [NOpdsInterface<2>, NResultsInterface<1>], verifier = "succ")]
pub struct MultiplyOp;

/// Applies its region to a complex number so many times.
#[pliron_op(
    name = "complex.repeat",
    format,
    interfaces = [NOpdsInterface<2>, NResultsInterface<1>, NRegionsInterface<1>, SingleBlockRegionInterface],
    verifier = "succ"
)]
pub struct RepeatOp;

/// Ends the region of `complex.repeat`, with the number for the next round.
#[pliron_op(name = "complex.yield", format, interfaces = [NOpdsInterface<1>, IsTerminatorInterface], verifier = "succ")]
pub struct YieldOp;

tsir::register_op!(MakeOp);
tsir::register_op!(PartsOp);
tsir::register_op!(AddOp);
tsir::register_op!(MultiplyOp);
tsir::register_op!(RepeatOp);
tsir::register_op!(YieldOp);
