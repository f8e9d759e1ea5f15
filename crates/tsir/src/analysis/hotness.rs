//! How often each function is likely to run.

use super::{Classes, Constant, Globals, Loops, Member};
use crate::code::{Function, Inst, Prediction, Program, Symbol};
use crate::dialect::Opcode;

const HOTTEST: u32 = 6;

/// How many loops are likely to be around something.
#[derive(Clone, Copy, Default)]
pub(crate) struct Heat {
    /// Around a call of the function. Being recursive, a callback or an export counts as one.
    pub outside: u32,
    /// In the function.
    pub inside: u32,
    /// Whether it is cold only as far as is known, since nothing has been seen to call it or what uses it.
    pub is_in_doubt: bool,
}

impl Heat {
    pub fn total(self) -> u32 {
        self.outside + self.inside
    }
}

/// The heat of each function, in order.
pub(crate) fn heat_of_functions(program: &Program, globals: &Globals, classes: &Classes) -> Vec<Heat> {
    let number = |symbol: &Symbol| program.functions.get_index_of(symbol);
    // For each function: those that it uses, each with the loops around the use.
    let (mut uses, mut heats, mut is_called) = (Vec::new(), Vec::new(), vec![false; program.functions.len()]);
    for function in program.functions.values() {
        let (loops, definitions, mut used) = (Loops::new(function), function.definitions(), Vec::new());
        for block in function.block_ids() {
            for inst in &function[block].insts {
                let given = match inst.opcode {
                    Opcode::Call | Opcode::Construct => &inst.operands[2..],
                    Opcode::Expose => definitions[inst.operands[0].index()].map_or(&[][..], |it| &it.operands),
                    _ => &[],
                };
                let callbacks = given.iter().filter_map(|&it| number(&globals.function_of(&definitions, it)?));
                let (depth, others) = (loops.depth(block), functions_used(function, inst, globals, classes));
                let others: Vec<_> = others.into_iter().filter_map(number).collect();
                others.iter().for_each(|&other| is_called[other] |= inst.opcode != Opcode::MakeClosure);
                // A coroutine is resumed again and again, and so may be what another program is offered.
                let is_repeated = matches!(inst.opcode, Opcode::Launch | Opcode::OfferGlobal);
                used.extend(others.into_iter().map(|other| (other, depth + u32::from(is_repeated))));
                used.extend(callbacks.map(|callback| (callback, depth + 1)));
            }
        }
        heats.push(Heat { inside: loops.all.iter().map(|it| it.depth).max().unwrap_or(0), ..Heat::default() });
        uses.push(used);
    }
    // Dropping, again and again, the functions that nothing uses leaves those that are recursive or used by such.
    let mut users = vec![0; uses.len()];
    uses.iter().flatten().for_each(|&(used, _)| users[used] += 1);
    let mut pending: Vec<_> = (0..uses.len()).filter(|&function| users[function] == 0).collect();
    while let Some(function) = pending.pop() {
        for &(used, _) in &uses[function] {
            users[used] -= 1;
            pending.extend((users[used] == 0).then_some(used));
        }
    }
    heats.iter_mut().zip(users).for_each(|(heat, users)| heat.outside = u32::from(users > 0));
    let is_unseen = |&number: &usize| !is_called[number] && !globals.runs_once(&program.functions[number].symbol);
    pending.extend((0..uses.len()).filter(is_unseen));
    while let Some(function) = pending.pop() {
        if !std::mem::replace(&mut heats[function].is_in_doubt, true) {
            pending.extend(uses[function].iter().map(|&(used, _)| used));
        }
    }
    pending.extend(0..uses.len());
    while let Some(function) = pending.pop() {
        for &(used, depth) in &uses[function] {
            let outside = HOTTEST.min(heats[function].outside + depth);
            if outside > heats[used].outside {
                heats[used].outside = outside;
                pending.push(used);
            }
        }
    }
    heats
}

fn functions_used<'a>(
    function: &Function,
    inst: &'a Inst,
    globals: &'a Globals,
    classes: &'a Classes,
) -> Vec<&'a Symbol> {
    let members = |class: Option<&'a Symbol>| {
        let functions = classes.candidates(class, inst.text(0)).into_iter().filter_map(|member| match member {
            Member::Method(function) | Member::Getter(function) => Some(function),
            Member::Setter => None,
        });
        functions.collect()
    };
    match inst.opcode {
        Opcode::MakeClosure | Opcode::Launch | Opcode::ExpectFunction => inst.symbols().collect(),
        Opcode::LoadGlobal | Opcode::OfferGlobal
            if let Some(Constant::Function(used)) = globals.constant(inst.symbol(0)) =>
        {
            vec![used]
        }
        Opcode::GetPrototype => {
            classes.all.get(&function.symbol).and_then(|class| class.parent.as_ref()).into_iter().collect()
        }
        Opcode::GetProperty if let Prediction::Instance(class) = function[inst.operands[0]].prediction.non_null() => {
            classes.all.get_key_value(class).map(|(class, _)| members(Some(class))).unwrap_or_default()
        }
        Opcode::GetProperty | Opcode::GetSuperProperty => members(None),
        _ => Vec::new(),
    }
}
