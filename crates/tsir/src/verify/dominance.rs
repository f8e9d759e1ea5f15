//! Checks that the function is in SSA form.

use super::{Checked, Fault, each_inst, require};
use crate::analysis::Dominators;
use crate::code::{BlockId, Function};

/// Where a value is defined: its block, and the index of the first op there that may use it.
type Definition = (BlockId, usize);

pub(super) fn check(function: &Function) -> Result<(), Fault> {
    let definitions = find_definitions(function)?;
    let dominators = Dominators::new(function);
    each_inst(function, |block, index, inst| {
        for (position, value) in inst.uses().enumerate() {
            let Some((home, usable_from)) = definitions[value.index()] else {
                return Err(format!("nothing defines its value {position}"));
            };
            let comes_first = if home == block {
                usable_from <= index
            } else {
                !dominators.is_reachable(block) || dominators.is_reachable(home) && dominators.dominates(home, block)
            };
            require!(comes_first, "the definition of its value {position}, in ^{}, does not dominate it", home.0);
        }
        Ok(())
    })
}

fn find_definitions(function: &Function) -> Result<Vec<Option<Definition>>, Fault> {
    let mut definitions = vec![None; function.values.len()];
    for block in function.block_ids() {
        for parameter in &function[block].parameters {
            let earlier = definitions[parameter.index()].replace((block, 0));
            require!(earlier.is_none(), "a parameter of ^{} is defined twice", block.0);
        }
    }
    each_inst(function, |block, index, inst| -> Checked {
        let earlier = inst.result.and_then(|result| definitions[result.index()].replace((block, index + 1)));
        require!(earlier.is_none(), "its result is defined twice");
        Ok(())
    })?;
    Ok(definitions)
}
