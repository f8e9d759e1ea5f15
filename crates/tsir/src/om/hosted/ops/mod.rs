//! The `om` ops in pliron, for passes to read and make.
//!
//! [`Model::transform`] runs a pliron pass over a model. [`Model::to_ops`] and [`Model::from_ops`] are its two halves,
//! for a caller that has a context of its own.
//!
//! A [`ModuleOp`] holds [`ClassOp`]s, and a class holds the other ops. Each of those has an accessor for each operand
//! and attribute, a constructor, and `insert_before`, which puts a new op into a class. Constructors check nothing: the
//! verifier does that afterwards. Accessors assume that their op is well formed, and may panic if it is not.
//!
//! ```
//! use tsir::om::Model;
//! use tsir::om::ops::{ConstantOp, IntegerAddOp, IntegerMulOp, ModuleOp};
//! use tsir::pliron::{context::Context, operation::Operation, opts::dce::dce};
//!
//! let model = Model::parse("twice.mlir", r#"
//!     om.class @Twice(%n: !om.integer) -> (result: !om.integer) {
//!       %sum = om.integer.add %n, %n : !om.integer
//!       om.class.fields %sum : !om.integer
//!     }"#)?;
//! let context = &mut Context::new();
//! let module = model.to_ops(context);
//! for class in Operation::get_op::<ModuleOp>(module, context).unwrap().classes(context) {
//!     for sum in class.ops::<IntegerAddOp>(context) {
//!         let left = sum.left(context);
//!         if left == sum.right(context) {
//!             let two = ConstantOp::integer(context, 2).insert_before(context, sum).result(context);
//!             let product = IntegerMulOp::new(context, left, two).insert_before(context, sum).result(context);
//!             sum.result(context).replace_all_uses_with(context, &product);
//!         }
//!     }
//! }
//! dce(module, context)?;
//! let text = Model::from_ops(context, module)?.to_string();
//! assert!(text.contains("om.integer.mul %n, %0") && !text.contains("om.integer.add"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An op's operands and result are as in the text. Its attributes are pliron's built-in ones:
//!
//! | Op | Key | Attribute |
//! |---|---|---|
//! | Both kinds of class | `om_name` | A `StringAttr` |
//! | | `om_parameters`, `om_fields` | The names, as a `VecAttr` of `StringAttr`s |
//! | | `om_field_types` | A `VecAttr` of `TypeAttr`s |
//! | [`ConstantOp`] | `om_value` | A `StringAttr` with the constant's text form |
//! | [`ObjectFieldOp`] | `om_field` | A `StringAttr` |
//! | Those that add to a base path | `om_route`, and for a path `om_kind` | `StringAttr`s |
//!
//! [`Model::transform`]: crate::om::Model::transform
//! [`Model::to_ops`]: crate::om::Model::to_ops
//! [`Model::from_ops`]: crate::om::Model::from_ops

mod class;
mod constant;
mod effects;
mod special;
mod table;

pub use class::{ClassExternOp, ClassFieldsOp, ClassOp, ModuleOp};
use pliron::context::Context;
use pliron::op::Op;
use pliron::verify_error;
pub use table::*;

use crate::Error;

/// Turns the outcome of one of our checks into that of a pliron verifier.
fn verdict<T>(context: &Context, op: &dyn Op, outcome: Result<T, Error>) -> pliron::result::Result<()> {
    outcome.map(drop).map_err(|error| verify_error!(op.get_operation().deref(context).loc().clone(), error))
}
