//! The function objects that a function does anything with but keep in a global and call. Only those can be asked for
//! their source.

use serde::{Deserialize, Serialize};

use super::Scan;
use crate::data::Symbol;
use crate::dialect::View::*;
use crate::ir::prelude::*;

/// Where a value that may be a function has come from.
pub(crate) type Holder = super::FunctionRef;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Exposure {
    pub exposed: Vec<Holder>,
    /// Each is a global, and a function whose closure is stored there.
    pub kept: Vec<(Symbol, Symbol)>,
}

pub(super) fn summarize(scan: &Scan) -> Exposure {
    let ir = scan.ir;
    let mut exposure = Exposure::default();
    let mut pending = vec![(scan.function.callee(ir), Holder::Closure(scan.function.symbol(ir)))];
    for (op, view) in &scan.ops {
        match view {
            Closure { function, .. } => pending.push((op.result(ir), Holder::Closure(function.clone()))),
            LoadGlobal { global } => pending.push((op.result(ir), Holder::Global(global.clone()))),
            OfferGlobal { global, .. } => exposure.exposed.push(Holder::Global(global.clone())),
            _ => {}
        }
    }
    while let Some((value, holder)) = pending.pop() {
        let mut is_exposed = false;
        for user in value.users(ir) {
            match (user.view(ir), &holder) {
                (Call { this, arguments, .. }, _) => is_exposed |= this == value || arguments.contains(&value),
                (CallSpread { this, arguments, .. }, _) => is_exposed |= this == value || arguments == value,
                (CheckInitialized { .. } | Predict { .. }, _) => pending.push((user.result(ir), holder.clone())),
                (StoreGlobal { global, .. }, Holder::Closure(function)) => {
                    exposure.kept.push((global, function.clone()))
                }
                _ => is_exposed = true,
            }
        }
        exposure.exposed.extend(is_exposed.then_some(holder));
    }
    exposure
}
