//! Writes out the loops of `map` and its kin, so that their callbacks can be inlined like any other call.
//!
//! The loop follows the specification's steps in ordinary ops. It runs if the method turns out to be the built-in one,
//! and otherwise the call does.

use crate::analysis::Loops;
use crate::code::{BlockId, Builder, Function, Inst, Prediction, Target, ValueId};
use crate::dialect::Opcode::*;
use crate::dialect::Type;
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

/// In a function that runs once, only the calls in loops are expanded.
pub(super) fn expand(function: &mut Function, runs_once: bool) {
    let (definitions, loops, mut calls) = (function.definitions(), Loops::new(function), Vec::new());
    for block in function.block_ids().filter(|&block| !runs_once || loops.depth(block) > 0) {
        for (index, call) in function[block].insts.iter().enumerate().filter(|(_, inst)| inst.opcode == Call) {
            let lookup = definitions[Function::origin(&definitions, call.operands[0]).index()];
            let name = lookup.filter(|lookup| lookup.opcode == GetProperty).map(|lookup| lookup.text(0));
            let method = name.and_then(|name| METHODS.iter().find(|(known, _)| name.is(known)));
            let is_array = matches!(function[call.operands[1]].prediction.non_null(), Prediction::Array(_));
            let fits = |(_, method): &&(_, Method)| call.operands.len() == 3 + usize::from(*method == Method::Reduce);
            calls.extend(method.filter(fits).filter(|_| is_array).map(|method| (block, index, *method)));
        }
    }
    if calls.is_empty() {
        return;
    }
    let mut builder = Builder::new(function.clone());
    calls.into_iter().rev().for_each(|(block, index, method)| expand_call(&mut builder, block, index, method));
    *function = builder.finish();
    simplify(function);
}

fn expand_call(builder: &mut Builder, block: BlockId, index: usize, (name, method): (&str, Method)) {
    let mut rest = builder.function[block].insts.split_off(index);
    let call = rest.remove(0);
    builder.handler = None;
    if call.caught {
        let mut targets = rest.remove(0).targets;
        rest.extend(targets.pop().map(Inst::jump));
        builder.handler = targets.pop();
    }
    let [written_out, as_called, after] = [(); 3].map(|()| builder.function.add_block());
    (builder.function[after].parameters, builder.function[after].insts) = (vec![call.value()], rest);
    builder.position = call.position;
    builder.switch_to(block);
    let is_builtin = builder.op_with(RunsBuiltinLoop, [name.into()], &call.operands[..3]);
    builder.branch(is_builtin, written_out, as_called);

    builder.switch_to(as_called);
    let result = builder.op_with(Call, call.attrs.clone(), &call.operands);
    builder.predict(result, builder.function[call.value()].prediction.clone());
    builder.jump(after, &[result]);

    builder.switch_to(written_out);
    write_loop(builder, &call, method, after);
}

fn write_loop(builder: &mut Builder, call: &Inst, method: Method, after: BlockId) {
    let (array, callback, undefined) = (call.operands[1], call.operands[2], builder.op(Undefined, &[]));
    let length = builder.op_with(GetProperty, ["length".into()], &[array]);
    builder.predict(length, Prediction::Number);
    // What the method gives if the loop runs to its end. Only `reduce` changes it on the way.
    let outcome = match method {
        Method::Every => builder.op(True, &[]),
        Method::Some => builder.op(False, &[]),
        Method::Find | Method::ForEach => undefined,
        Method::FindIndex => builder.number(-1.0),
        Method::Filter => builder.op(Array, &[]),
        Method::Map => builder.op(ArrayWithRoom, &[length]),
        Method::Reduce => call.operands[3],
    };
    let ([round, next], zero) = ([(); 2].map(|()| builder.function.add_block()), builder.number(0.0));
    let go_on = |builder: &mut Builder, index: ValueId, outcome: ValueId| {
        let is_inside = builder.op(Less, &[index, length]);
        builder.branch(is_inside, to(round, &[index, outcome]), to(after, &[outcome]));
    };
    go_on(builder, zero, outcome);

    let predicted = builder.function[call.value()].prediction.clone();
    let index = builder.function.add_parameter(round, Type::Value, Prediction::Number);
    let [so_far, new] = [round, next].map(|it| builder.function.add_parameter(it, Type::Value, predicted.clone()));
    builder.switch_to(round);
    let sees_holes = matches!(method, Method::Find | Method::FindIndex);
    let element = builder.op(if sees_holes { GetElement } else { PresentElement }, &[array, index]);
    if let Prediction::Array(of_element) = builder.function[array].prediction.non_null().clone() {
        builder.predict(element, (*of_element).clone());
    }
    let ([hole, present, chosen], is_hole) =
        ([(); 3].map(|()| builder.function.add_block()), builder.op(IsEmpty, &[element]));
    builder.branch(is_hole, hole, present);
    builder.switch_to(hole);
    if method == Method::Map {
        builder.op(Append, &[outcome, element]);
    }
    builder.jump(next, &[so_far]);

    builder.switch_to(present);
    let total = (method == Method::Reduce).then_some(so_far);
    let operands: Vec<_> = [callback, undefined].into_iter().chain(total).chain([element, index, array]).collect();
    let result = builder.op_with(Call, ["callback".into()], &operands);
    match method {
        Method::Every => builder.branch(result, to(next, &[so_far]), chosen),
        Method::Filter | Method::Find | Method::FindIndex | Method::Some => {
            builder.branch(result, chosen, to(next, &[so_far]))
        }
        Method::ForEach | Method::Map => builder.jump(chosen, &[]),
        Method::Reduce => {
            builder.predict(result, predicted);
            builder.jump(next, &[result]);
        }
    }
    builder.switch_to(chosen);
    let target = match method {
        Method::Every | Method::Some => {
            to(after, &[builder.op(if method == Method::Some { True } else { False }, &[])])
        }
        Method::Find => to(after, &[element]),
        Method::FindIndex => to(after, &[index]),
        Method::Filter | Method::Map => {
            builder.op(Append, &[outcome, if method == Method::Map { result } else { element }]);
            to(next, &[so_far])
        }
        Method::ForEach | Method::Reduce => to(next, &[so_far]),
    };
    builder.jump(target.block, &target.arguments);

    builder.switch_to(next);
    let following = builder.op(Increment, &[index]);
    go_on(builder, following, if method == Method::Reduce { new } else { outcome });
}

fn to(block: BlockId, arguments: &[ValueId]) -> Target {
    Target { block, arguments: arguments.to_vec() }
}
