//! Makes a variable of each global that only one module's top-level code uses, so that loops there keep it in a
//! register.

use indexmap::IndexMap;

use crate::analysis::Globals;
use crate::code::{BlockId, Inst, Program, Symbol};
use crate::dialect::Opcode::*;

pub(super) fn run(program: &mut Program) {
    let (globals, mut users) = (Globals::new(program), IndexMap::<Symbol, Option<Symbol>>::new());
    for function in program.functions.values() {
        let user = Some(function.symbol.clone()).filter(|symbol| globals.runs_once(symbol));
        for inst in function.insts().filter(|inst| matches!(inst.opcode, LoadGlobal | StoreGlobal | OfferGlobal)) {
            let only = users.entry(inst.symbol(0).clone()).or_insert(user.clone());
            only.take_if(|only| Some(&*only) != user.as_ref() || inst.opcode == OfferGlobal);
        }
    }
    for function in program.functions.values_mut().filter(|function| globals.runs_once(&function.symbol)) {
        let mut variables = IndexMap::new();
        for global in users
            .iter()
            .filter(|(_, user)| user.as_ref() == Some(&function.symbol))
            .map(|(global, _)| global)
            .collect::<Vec<_>>()
        {
            let variable =
                function.make(Variable, [global.as_str().rsplit(':').next().unwrap_or_default().into()], &[]);
            function[variable.value()].prediction = program.globals[global].clone();
            variables.insert(global, variable);
        }
        for inst in function.insts_mut().filter(|inst| matches!(inst.opcode, LoadGlobal | StoreGlobal)) {
            if let Some(variable) = variables.get(inst.symbol(0)).map(Inst::value) {
                *inst = inst.replaced_by(
                    if inst.opcode == LoadGlobal { Load } else { Store },
                    [],
                    &[&[variable], &inst.operands[..]].concat(),
                );
            }
        }
        function[BlockId::ENTRY].insts.splice(..0, variables.into_values());
    }
    program.globals.retain(|global, _| users.get(global).is_some_and(Option::is_none));
}
