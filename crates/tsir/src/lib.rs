//! The IR of the tsir TypeScript compiler: dialects, text form and passes. It needs no LLVM.
//!
//! A program is a [`Module`] of [`ts`] ops, which pliron hosts. A [`Builder`] adds ops, a [`Pass`] rewrites them, and a
//! [`Pipeline`] runs passes, ours and yours. The crate `tsir-driver` makes modules from TypeScript, and machine code
//! from modules.
//!
//! ```
//! use tsir::{Module, TextOptions, ts};
//!
//! let mut module = Module::new();
//! let mut build = module.at_end(module.main().entry(&module));
//! let (left, right) = (build.number(6.0), build.number(7.0));
//! let product = build.multiply(left, right);
//! build.ret(product);
//!
//! for op in module.ops::<ts::MultiplyOp>() {
//!     module.replace(op, |build| build.add(op.left(build), op.right(build)));
//! }
//! module.verify()?;
//! assert!(module.to_text(TextOptions::new()).contains("%2 = ts.add %0, %1"));
//! # Ok::<(), tsir::Error>(())
//! ```

#![deny(missing_docs)]

pub mod analysis;
mod data;
mod dialect;
mod error;
mod facts;
mod feedback;
mod ir;
pub mod om;
mod packed;
mod passes;
mod pipeline;
mod summary;
mod text;
mod verify;

pub use data::{ElementType, FunctionKind, Prediction, Primitive, Site, Symbol, Text};
pub use dialect::{ConstantAttr, Effects, EffectsInterface, Resource, View};
pub use error::{Error, Finding, Location, Severity};
pub use ir::{Block, Builder, Module};
pub use passes::Level;
pub use pipeline::{Findings, IntoPass, Pass, Pipeline, Point, Report};
/// The version of pliron whose types this crate's API has.
pub use pliron;
pub use pliron::value::Value;
pub use text::{FORMAT_VERSION, TextOptions};

/// The `ts` dialect: ops that mean what the language means, on any value.
///
/// Each is a pliron op, with a method for each attribute and operand and for its result. Those take a pliron context,
/// for which a [`Module`] or a [`Builder`] will do. The builder has a method that makes each.
pub mod ts {
    pub use crate::dialect::ops::ts::*;
    pub use crate::dialect::types::{IterationType, ValueType, VariableType};
    pub use crate::ir::FunctionOp;
}

/// The `machine` dialect: unboxed arithmetic, the memory of typed arrays, and short vectors.
///
/// These are what another dialect lowers to when it must be fast. None of them throws or runs the program's code. They
/// are used as the [`ts`] ops are, and are as stable.
pub mod machine {
    pub use crate::dialect::ops::machine::*;
    pub use crate::dialect::types::{FloatType, VectorType};
}

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use tsir_runtime::internal::{abi, semantics};

    pub use crate::analysis::{Cfg, Numbering};
    pub use crate::data::*;
    pub use crate::dialect::{Argument, AttrKind, Effect, GenericForm, LANES, OpInfo, Opcode, Type, View};
    pub use crate::facts::{Builtins, Reach, exposed_functions};
    pub use crate::feedback::{Feedback, Fit, Profile, Share, is_negation};
    pub use crate::ir::{
        Block, Builder, Cursor, FunctionOp, Module, OpRef, REGISTERED, Registration, Target, Value, prelude,
    };
    pub use crate::packed::{Packed, Program};
    pub use crate::passes::{GENERIC, RESUMER, is_package, may_change_references};
    pub use crate::pipeline::{
        Cache, Hot, LazyProgram, Optimized, Optimizer, Settings, batches, in_parallel, in_parallel_sparing, lower,
        remarks,
    };
    pub use crate::summary::{COMMON_JS, Form, MAYBE_GLOBAL, ResumePoint, Summary, ThisUse};

    /// The dense form of the `om` dialect.
    pub mod om {
        pub use crate::om::model::*;
    }
}
