//! Writes out the loops of `map` and its kin, so that their callbacks can be inlined like any other call.
//!
//! The loop follows the specification's steps in ordinary ops. It runs if the method turns out to be the built-in one,
//! and otherwise the call does.

use super::observed::is_called_on_array;
use crate::analysis::Loops;
use crate::data::Prediction;
use crate::dialect::View::*;
use crate::feedback::FunctionFeedback;
use crate::ir::prelude::*;
use crate::passes::simplify::simplify;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Every,
    Filter,
    Find,
    FindIndex,
    ForEach,
    Map,
    Reduce,
    Some,
}

const METHODS: [(&str, Method); 8] = [
    ("every", Method::Every),
    ("filter", Method::Filter),
    ("find", Method::Find),
    ("findIndex", Method::FindIndex),
    ("forEach", Method::ForEach),
    ("map", Method::Map),
    ("reduce", Method::Reduce),
    ("some", Method::Some),
];

/// A call of one of the methods, on what is probably an array.
struct Candidate {
    op: OpRef,
    name: &'static str,
    method: Method,
}

pub(super) fn expand(ir: &mut Module, function: FunctionOp, only_in_loops: bool, feedback: Option<&FunctionFeedback>) {
    let loops = Loops::new(ir, function);
    let ops = function.operations(ir).into_iter().filter(|op| !only_in_loops || loops.depth(op.block(ir)) > 0);
    let candidates: Vec<_> = ops.filter_map(|op| candidate(ir, op, feedback)).collect();
    if !candidates.is_empty() {
        // From the last, so that each op is moved once.
        candidates.into_iter().rev().for_each(|candidate| expand_call(ir, candidate));
        simplify(ir, function);
    }
}

fn candidate(ir: &Module, op: OpRef, feedback: Option<&FunctionFeedback>) -> Option<Candidate> {
    let Call { callee, this, arguments, .. } = op.view(ir) else { return None };
    let GetProperty { name, .. } = callee.underlying(ir).definition(ir)? else { return None };
    let &(name, method) = METHODS.iter().find(|(known, _)| name.is(known))?;
    let is_array = match feedback {
        Some(feedback) => is_called_on_array(ir, op, feedback)?,
        None => matches!(this.prediction(ir).non_null(), Prediction::Array(_)),
    };
    (is_array && arguments.len() == 1 + usize::from(method == Method::Reduce)).then_some(Candidate { op, name, method })
}

fn expand_call(ir: &mut Module, Candidate { op, name, method }: Candidate) {
    let call = op.view(ir);
    let Call { callee, this: array, ref arguments, .. } = call else { return };
    let (&callback, initial) = (arguments.first().expect("it has been counted"), arguments.get(1).copied());
    let prediction = op.result(ir).prediction(ir);
    let mut build = ir.before(op);
    // What the call has met says nothing of the ops that stand for it.
    build.cursor.origin.site = 0;
    let array = match array.prediction(&build).non_null() {
        Prediction::Array(_) => array,
        _ => {
            let array = build.value(Predict { value: array });
            build.predicted(array, Prediction::Array(Default::default()))
        }
    };
    let is_builtin = build.value(RunsBuiltinLoop { name: name.into(), method: callee, array, callback });
    let written_out =
        |build: &mut Builder| Loop { method, array, callback, prediction: &prediction }.write(build, initial);
    let result = build.if_else(is_builtin, written_out, |build| {
        let result = build.value(call.clone());
        build.predicted(result, prediction.clone())
    });
    result.set_prediction(ir, prediction);
    ir.substitute(op, result);
}

struct Loop<'a> {
    method: Method,
    array: Value,
    callback: Value,
    /// That of the method's result.
    prediction: &'a Prediction,
}

impl Loop<'_> {
    /// Gives the method's result. `initial` is the second argument of `reduce`.
    fn write(&self, build: &mut Builder, initial: Option<Value>) -> Value {
        let length = build.get_property("length", self.array);
        length.set_prediction(build, Prediction::Number);
        // What the method gives if the loop runs to its end. Only `reduce` changes it on the way.
        let outcome = initial.unwrap_or_else(|| match self.method {
            Method::Every | Method::Some => build.boolean(self.method == Method::Every),
            Method::FindIndex => build.number(-1.0),
            Method::Filter => build.array(&[]),
            Method::Map => build.value(ArrayWithRoom { length }),
            Method::Find | Method::ForEach | Method::Reduce => build.undefined(),
        });
        let (after, [result]) = build.add_block();
        let (round, [index, so_far]) = build.add_block();
        let (next, [new]) = build.add_block();
        index.set_prediction(build, Prediction::Number);
        [result, so_far, new].into_iter().for_each(|it| it.set_prediction(build, self.prediction.clone()));
        let go_on = |build: &mut Builder, index: Value, outcome: Value| {
            let is_inside = build.less(index, length);
            build.branch(is_inside, (round, &[index, outcome]), (after, &[outcome]));
        };
        let zero = build.number(0.0);
        go_on(build, zero, outcome);

        build.switch_to(round);
        self.write_round(build, index, [outcome, so_far], [next, after]);

        build.switch_to(next);
        let following = build.increment(index);
        go_on(build, following, if self.method == Method::Reduce { new } else { outcome });
        build.switch_to(after);
        result
    }

    /// It ends by going to `next` with the total so far, or to `after` with the method's result.
    fn write_round(&self, build: &mut Builder, index: Value, [outcome, so_far]: [Value; 2], [next, after]: [Block; 2]) {
        let Self { method, array, callback, prediction } = *self;
        let sees_holes = matches!(method, Method::Find | Method::FindIndex);
        let element = build.value(if sees_holes {
            GetElement { object: array, key: index }
        } else {
            PresentElement { object: array, index }
        });
        if let Prediction::Array(of_element) = array.prediction(build).non_null() {
            element.set_prediction(build, Prediction::clone(of_element));
        }
        let [hole, present, chosen] = build.blocks();
        let is_hole = build.is_empty(element);
        build.branch_to(is_hole, hole, present);

        build.switch_to(hole);
        if method == Method::Map {
            build.append(outcome, element);
        }
        let skip = Target::new(next, &[so_far]);
        build.jump_to(skip.clone());

        build.switch_to(present);
        let total = (method == Method::Reduce).then_some(so_far);
        let undefined = build.undefined();
        let result = build.call(
            "callback",
            callback,
            undefined,
            &Vec::from_iter(total.into_iter().chain([element, index, array])),
        );
        match method {
            Method::Every => build.branch_to(result, skip.clone(), chosen),
            Method::Filter | Method::Find | Method::FindIndex | Method::Some => {
                build.branch_to(result, chosen, skip.clone())
            }
            Method::ForEach | Method::Map | Method::Reduce => build.jump(chosen, &[]),
        }

        build.switch_to(chosen);
        let target = match method {
            Method::Every | Method::Some => Target::new(after, &[build.boolean(method == Method::Some)]),
            Method::Find => Target::new(after, &[element]),
            Method::FindIndex => Target::new(after, &[index]),
            Method::Filter | Method::Map => {
                build.append(outcome, if method == Method::Map { result } else { element });
                skip
            }
            Method::ForEach => skip,
            Method::Reduce => Target::new(next, &[build.predicted(result, prediction.clone())]),
        };
        build.jump_to(target);
    }
}
