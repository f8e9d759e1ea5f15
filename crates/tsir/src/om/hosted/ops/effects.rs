//! Decides which ops `dce` must keep even though nothing uses their results.
//!
//! The one effect in the dialect is that of an assertion. Other faults, such as a negative shift, do not count as
//! effects, so they disappear with the unused op that would have caused them.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use rustc_hash::FxHashSet;

use super::{ModuleOp, ObjectOp, PropertyAssertOp};

/// Whether an op is an assertion, or makes an object whose evaluation reaches one.
pub(super) fn may_assert(context: &Context, op: Ptr<Operation>) -> bool {
    match Operation::get_op::<ObjectOp>(op, context) {
        // Without a module the class cannot be found, so the op has to stay.
        Some(object) => module_of(context, op).is_none_or(|module| reaches_assertion(context, module, object)),
        None => Operation::is_op::<PropertyAssertOp>(op, context),
    }
}

fn module_of(context: &Context, op: Ptr<Operation>) -> Option<ModuleOp> {
    let class = op.deref(context).get_parent_op(context)?;
    Operation::get_op(class.deref(context).get_parent_op(context)?, context)
}

/// Searches the class of an object, and every class that it instantiates in turn. An external class has no body to
/// search.
///
/// Nothing is cached, since a pass may change any class between two queries. `dce` asks only about unused objects.
fn reaches_assertion(context: &Context, module: ModuleOp, object: ObjectOp) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![object];
    while let Some(object) = pending.pop() {
        let name = object.class_name(context);
        if seen.insert(name.clone())
            && let Some(class) = module.class(context, &name)
        {
            if !class.ops::<PropertyAssertOp>(context).is_empty() {
                return true;
            }
            pending.extend(class.ops::<ObjectOp>(context));
        }
    }
    false
}
