//! Which functions are likely to run often: loops, recursion, callbacks, exports, and all that those use.

use rustc_hash::FxHashSet;

use super::{Classes, Constant, Globals, Loops, Member};
use crate::code::{Function, Inst, Prediction, Program, Symbol};
use crate::dialect::Opcode;

pub(crate) fn hot_functions(program: &Program, globals: &Globals, classes: &Classes) -> FxHashSet<Symbol> {
    let number = |symbol: &Symbol| program.functions.get_index_of(symbol);
    let (mut edges, mut seeds, mut has_loop) = (Vec::new(), Vec::new(), Vec::new());
    for function in program.functions.values() {
        let (loops, definitions, mut used) = (Loops::new(function), function.definitions(), Vec::new());
        for (block, inst) in
            function.block_ids().flat_map(|block| function[block].insts.iter().map(move |inst| (block, inst)))
        {
            let start = used.len();
            used.extend(functions_used(function, inst, globals, classes).iter().filter_map(number));
            seeds.extend(used[start..].iter().filter(|_| loops.depth(block) > 0));
            // The host may call the exports from loops of its own.
            if inst.opcode == Opcode::Expose
                && let Some(exports) = definitions[inst.operands[0].index()]
            {
                seeds.extend(
                    exports.operands.iter().filter_map(|&part| number(&globals.function_of(&definitions, part)?)),
                );
            }
            if matches!(inst.opcode, Opcode::Call | Opcode::Construct) {
                seeds.extend(
                    inst.operands[2..]
                        .iter()
                        .filter_map(|&argument| number(&globals.function_of(&definitions, argument)?)),
                );
            }
        }
        has_loop.push(!loops.all.is_empty());
        edges.push(used);
    }
    // What is left after dropping, again and again, the functions that nothing uses is recursive or used by such.
    let mut users = vec![0; edges.len()];
    edges.iter().flatten().chain(&seeds).for_each(|&used| users[used] += 1);
    let mut unused: Vec<_> = (0..edges.len()).filter(|&function| users[function] == 0).collect();
    while let Some(function) = unused.pop() {
        for &used in &edges[function] {
            users[used] -= 1;
            unused.extend((users[used] == 0).then_some(used));
        }
    }
    program
        .functions
        .keys()
        .enumerate()
        .filter(|&(index, _)| users[index] > 0 || has_loop[index])
        .map(|(_, symbol)| symbol.clone())
        .collect()
}

fn functions_used(function: &Function, inst: &Inst, globals: &Globals, classes: &Classes) -> Vec<Symbol> {
    let members = |class: Option<&Symbol>| {
        let functions = classes.candidates(class, inst.text(0)).into_iter().filter_map(|member| match member {
            Member::Method(function) | Member::Getter(function) => Some(function.clone()),
            Member::Setter => None,
        });
        functions.collect()
    };
    match inst.opcode {
        Opcode::MakeClosure | Opcode::Launch => vec![inst.symbol(0).clone()],
        Opcode::LoadGlobal if let Some(Constant::Function(used)) = globals.constant(inst.symbol(0)) => {
            vec![used.clone()]
        }
        Opcode::GetPrototype => {
            classes.all.get(&function.symbol).and_then(|class| class.parent.clone()).into_iter().collect()
        }
        Opcode::GetProperty if let Prediction::Instance(class) = function[inst.operands[0]].prediction.non_null() => {
            members(Some(class))
        }
        Opcode::GetProperty | Opcode::GetSuperProperty => members(None),
        _ => Vec::new(),
    }
}
