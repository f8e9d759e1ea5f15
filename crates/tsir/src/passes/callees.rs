//! Notes, before each call, the functions that it probably calls.

use crate::analysis::{Callees, Globals};
use crate::code::{Attr, Inst, Program};
use crate::dialect::Opcode::*;

pub(super) fn predict(program: &mut Program) {
    let (callees, globals, mut notes) = (Callees::new(program), Globals::new(program), Vec::new());
    for (number, function) in program.functions.values().enumerate() {
        let definitions = function.definitions();
        for block in function.block_ids() {
            let calls =
                function[block].insts.iter().enumerate().filter(|(_, inst)| matches!(inst.opcode, Call | Construct));
            for (index, call) in calls.filter(|(_, call)| globals.function_of(&definitions, call.operands[0]).is_none())
            {
                let (functions, is_sure) = callees.of(number, call.operands[0]);
                let mut symbols: Vec<_> = functions.cloned().collect();
                symbols.sort();
                let attrs = [Attr::from(i64::from(is_sure))].into_iter().chain(symbols.into_iter().map(Attr::from));
                notes.extend(Some((number, block, index, attrs.collect::<Vec<_>>())).filter(|note| note.3.len() > 1));
            }
        }
    }
    for (number, block, index, attrs) in notes.into_iter().rev() {
        let function = &mut program.functions[number];
        let (callee, position) = (function[block].insts[index].operands[0], function[block].insts[index].position);
        let note = Inst { position, ..function.make(ExpectFunction, attrs, &[callee]) };
        function[block].insts[index].operands[0] = note.value();
        function[block].insts.insert(index, note);
    }
}
