//! What a function does that makes some guards, anywhere in the program, likely to fail.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::Scan;
use crate::data::{Prediction, Symbol, Text};
use crate::dialect::View::*;
use crate::ir::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hints {
    /// How deeply its loops are nested.
    pub deepest_loop: u32,
    /// The properties to which it assigns what may not be a number, each with the object's class if that is known.
    pub mixed_stores: Vec<(Text, Option<Symbol>)>,
    /// Whether it may make proxies, or accessors whose names are not known.
    pub hides_accessors: bool,
    /// Whether it has a `new Array(length)` that is not followed by `.fill`.
    pub makes_holes: bool,
    /// Whether it calls `Object.freeze` on what may be an array.
    pub may_freeze_array: bool,
    /// Whether it does so on what is probably one.
    pub freezes_array: bool,
    /// How many of its ops make a bigint.
    pub bigints: usize,
}

pub(super) fn summarize(scan: &Scan) -> Hints {
    let ir = scan.ir;
    let mut hints = Hints { deepest_loop: scan.loops().deepest(), ..Hints::default() };
    let mut mixed_stores = IndexSet::new();
    let mut arrays = Vec::new();
    let mut filled = Vec::new();
    for (op, view) in &scan.ops {
        match view {
            SetProperty { name, object, value } if !scan.is_number(*value) => {
                let prediction = object.prediction(ir);
                let class =
                    if let Prediction::Instance(class) = prediction.non_null() { Some(class.clone()) } else { None };
                mixed_stores.insert((name.clone(), class));
            }
            Call { spelling, .. } | Construct { spelling, .. } if spelling.is("Array") => arrays.push(op.result(ir)),
            Call { spelling, arguments, .. }
                if spelling.is("Object.freeze")
                    && let [frozen] = arguments[..] =>
            {
                let prediction = frozen.prediction(ir);
                hints.freezes_array |= matches!(prediction, Prediction::Array(_));
                hints.may_freeze_array |= matches!(prediction, Prediction::Array(_) | Prediction::Any);
            }
            GetProperty { name, object } if name.is("fill") => filled.push(object.underlying(ir)),
            BigInt { .. } => hints.bigints += 1,
            LookupName { name } | GetProperty { name, .. } => {
                hints.bigints += usize::from(name.is("BigInt"));
                hints.hides_accessors |= ["Proxy", "defineProperty", "defineProperties"].iter().any(|it| name.is(it));
            }
            _ => {}
        }
    }
    hints.mixed_stores = mixed_stores.into_iter().collect();
    hints.makes_holes = arrays.iter().any(|array| !filled.contains(array));
    hints
}
