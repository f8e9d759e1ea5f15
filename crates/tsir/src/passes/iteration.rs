//! Turns each iteration into a source and a cursor, so that walking an array is counting.

use rustc_hash::FxHashMap;

use crate::code::{Builder, Function, Inst, Prediction};
use crate::dialect::Opcode::*;

pub(super) fn expand(function: &mut Function) {
    if function.insts().all(|inst| inst.opcode != Iterate) {
        return;
    }
    let mut builder = Builder::new(function.clone());
    // The source, and the variable that holds the cursor, of each `ts.iterate` and its `ts.iteration`.
    let mut iterations = FxHashMap::default();
    for block in function.reverse_postorder() {
        builder.function[block].insts.clear();
        builder.switch_to(block);
        for inst in &function[block].insts {
            builder.position = inst.position;
            let (opcode, attrs) = (inst.opcode, inst.attrs.iter().cloned());
            match opcode {
                Iterate => {
                    builder.handler = inst.caught.then(|| function[block].terminator().targets[0].clone());
                    let (iterable, prediction) = (inst.operands[0], function[inst.operands[0]].prediction.non_null());
                    let [of_source, of_cursor] = match prediction {
                        Prediction::Array(_) => [prediction.clone(), Prediction::Number],
                        _ => Default::default(),
                    };
                    let (variable, method) = (
                        builder.op_with(Variable, ["<cursor>".into()], &[]),
                        builder.op_with(IterationMethod, attrs, &[iterable]),
                    );
                    let source = builder.op(IterationSource, &[iterable, method]);
                    let cursor = builder.op(IterationCursor, &[source, method]);
                    builder.effect(Store, [], &[variable, cursor]);
                    builder.predict(cursor, of_cursor.clone());
                    iterations.insert(
                        inst.value(),
                        (builder.predict(source, of_source), builder.predict(variable, of_cursor)),
                    );
                    builder.append(Inst { caught: false, ..inst.replaced_by(Undefined, [], &[]) });
                }
                Iteration => _ = iterations.insert(inst.value(), iterations[&inst.operands[0]]),
                Step | Close => {
                    let (source, variable) = iterations[&inst.operands[0]];
                    let cursor = builder.op(Load, &[variable]);
                    if opcode == Step {
                        let next = builder.op(IterationAdvance, &[cursor]);
                        builder.predict(next, builder.function[variable].prediction.clone());
                        builder.effect(Store, [], &[variable, next]);
                    }
                    builder.append(inst.replaced_by(
                        if opcode == Step { IterationStep } else { IterationClose },
                        [],
                        &[source, cursor],
                    ));
                }
                IfThrew if iterations.contains_key(&inst.operands[0]) => {
                    builder.append(Inst::jump(inst.targets[1].clone()))
                }
                _ => builder.append(inst.clone()),
            }
        }
    }
    *function = builder.finish();
}
