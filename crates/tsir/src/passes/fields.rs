//! Makes each instance in its final shape: a constructor's first stores to `this` become a few ops with *layouts*,
//! most often one. Which stores those are is planned for all classes together, in the facts.

use crate::analysis::Loops;
use crate::data::Layout;
use crate::dialect::View::*;
use crate::facts::Inquiry;
use crate::ir::prelude::*;
use crate::summary::ConstructionOps;

pub(super) fn gather(ir: &mut Module, function: FunctionOp, facts: &Inquiry) {
    let Some(birth) = facts.birth(&function.symbol(ir)) else { return };
    let ConstructionOps { maker, steps } =
        ConstructionOps::new(ir, &Loops::new(ir, function)).expect("the plan was made from them");
    let seen = facts.feedback(&function.symbol(ir)).and_then(|feedback| feedback.of(ir, maker).cloned());
    let capacity =
        seen.filter(|_| birth.capacity > 0).map_or(birth.capacity, |it| it.capacity_for(birth.capacity)).into();
    // From the last, since the first may replace `this`.
    for (batch, Layout { claims, position, keys }) in birth.batches.into_iter().rev() {
        let stored = |&step: &usize| match steps[step].0.view(ir) {
            DefineProperty { value, .. } | SetProperty { value, .. } => value,
            _ => unreachable!("a batch has only stores"),
        };
        let values = batch.values.iter().map(stored).collect();
        let stores: Vec<_> = batch.stores.iter().map(|&step| steps[step].0).collect();
        let last = stores.last().copied().unwrap_or(maker);
        let assigned = batch.assigned;
        match maker.view(ir) {
            CreateThis { new_target } if batch.creates_this => {
                let prototype = ir.exactly_before(maker).value(InstancePrototype { new_target });
                let shown = shown_until(ir, maker, last);
                let next = last.next(ir).expect("a terminator follows");
                ir.discard_all(&stores);
                [maker].into_iter().chain(shown).for_each(|op| op.move_before(ir, next));
                ir.rewrite(maker, NewObject { capacity, assigned, claims, position, keys, prototype, values });
            }
            _ => {
                let object = maker.result(ir);
                let origin = stores[0].origin(ir);
                let mut build = ir.after(last);
                build.cursor.origin = origin;
                build.emit(ExtendObject { capacity, assigned, claims, position, keys, object, values });
                ir.discard_all(&stores);
            }
        }
    }
}

/// The ops that show `this` to a debugger before the last store of its first batch. They must wait until it exists.
fn shown_until(ir: &Module, maker: OpRef, last: OpRef) -> Vec<OpRef> {
    let between = std::iter::successors(Some(maker), |op| op.next(ir)).take_while(|&op| op != last);
    between.filter(|op| op.view(ir).shown().is_some_and(|(_, shown)| shown == maker.result(ir))).collect()
}
