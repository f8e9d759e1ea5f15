//! The ways in which a function may make others run, and how many loops are around each.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{FunctionRef, Scan};
use crate::data::{Prediction, Symbol, Text};
use crate::dialect::View::*;
use crate::ir::prelude::*;

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Use {
    /// It makes a closure, or passes a function on. Nothing is seen to call that.
    Mention(FunctionRef),
    /// It does something that is as good as a call.
    Function(FunctionRef),
    /// It constructs the class that its own class extends.
    Parent,
    /// It reads a property, which may be a method or getter, of an instance of this class or else of any.
    Member(Option<Symbol>, Text),
    /// It names a global, or an export of one of Node's modules.
    Builtin(Text),
    /// It makes the call that has this site.
    Site(u32),
}

pub(super) fn summarize(scan: &Scan) -> Vec<(Use, u32)> {
    let ir = scan.ir;
    let mut uses = IndexMap::<Use, u32, FxBuildHasher>::default();
    for (op, view) in &scan.ops {
        let mut add = |it: Use, repeats: bool| {
            let deepest = uses.entry(it).or_default();
            *deepest = (*deepest).max(scan.depth(*op) + u32::from(repeats));
        };
        let callbacks = |values: &[Value]| Vec::from_iter(values.iter().filter_map(|&it| FunctionRef::of(ir, it)));
        match view {
            MakeClosure { function, .. } => add(Use::Mention(FunctionRef::Closure(function.clone())), false),
            LoadGlobal { global } => add(Use::Function(FunctionRef::Global(global.clone())), false),
            // A coroutine is resumed again and again, and so may be a callback, or what a host or another program is offered.
            Launch { resumer, .. } => add(Use::Function(FunctionRef::Closure(resumer.clone())), true),
            OfferGlobal { global, .. } => add(Use::Function(FunctionRef::Global(global.clone())), true),
            Expose { exports } => {
                let given = exports.defining_op().map(|maker| maker.operands(ir)).unwrap_or_default();
                callbacks(&given).into_iter().for_each(|callback| add(Use::Mention(callback), true));
            }
            Call { arguments, .. } | Construct { arguments, .. } => {
                add(Use::Site(op.origin(ir).site), false);
                callbacks(arguments).into_iter().for_each(|callback| add(Use::Mention(callback), true));
            }
            GetPrototype { .. } => add(Use::Parent, false),
            GetProperty { name, object } if let Prediction::Instance(class) = object.prediction(ir).non_null() => {
                add(Use::Member(Some(class.clone()), name.clone()), false)
            }
            GetProperty { name, .. } | GetSuperProperty { name, .. } => add(Use::Member(None, name.clone()), false),
            LookupName { name } => add(Use::Builtin(name.clone()), false),
            Intrinsic { path } => {
                add(Use::Builtin(path.to_string().rsplit('.').next().unwrap_or_default().into()), false)
            }
            _ => {}
        }
    }
    uses.into_iter().collect()
}
