//! The `om` dialect, which describes graphs of objects, and its evaluator. The text form is CIRCT's.
//!
//! A [`Model`] is a set of verified classes. An [`Evaluator`] instantiates one, which runs no code, and gives a
//! [`Value`] to walk, deserialize or print. [`Model::transform`] runs a pliron pass over the classes, which
//! sees them as the [`ops`].
//!
//! ```
//! use tsir::om::{Evaluator, Model};
//!
//! let model = Model::parse("square.mlir", r#"
//!     om.class @Square(%side: !om.integer) -> (area: !om.integer) {
//!       %area = om.integer.mul %side, %side : !om.integer
//!       om.class.fields %area : !om.integer
//!     }"#)?;
//! let mut evaluator = Evaluator::new(&model);
//! let square = evaluator.instantiate("Square", &[12.into()])?;
//! assert_eq!(square.field("area")?.deserialize::<u32>()?, 144);
//! assert_eq!(square.to_json()?, "{\n  \"area\": 144\n}\n");
//! # Ok::<(), tsir::Error>(())
//! ```

mod deserialize;
mod evaluate;
mod graph;
mod hosted;
mod integer;
mod limits;
pub(crate) mod model;
mod output;
mod path;
mod text;
mod value;
mod verify;

pub use evaluate::{Argument, Evaluator};
pub use hosted::{ops, types};
pub use integer::Integer;
pub use limits::Limits;
pub use model::Model;
pub use value::{Field, Identity, Kind, Type, Value};
