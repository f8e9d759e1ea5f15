//! The variables that a function shares with others, and whether it may change them once they are shared.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Scan;
use crate::data::{Symbol, Text};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

/// One variable, as one function has it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SharedVariable {
    /// The captures that are this variable: the function's own, if it is one, and those of the closures that it is given to.
    pub captures: Vec<(Symbol, u32)>,
    /// Its name, if the function declares it.
    pub name: Option<Text>,
    /// Whether the function may change it after a closure has it.
    pub changes: bool,
}

pub(super) fn summarize(scan: &Scan) -> Vec<SharedVariable> {
    let ir = scan.ir;
    let mut shared = IndexMap::<Value, SharedVariable>::new();
    for (op, view) in &scan.ops {
        match view {
            Capture { position, .. } => {
                shared.entry(op.result(ir)).or_default().captures.push((scan.function.symbol(ir), *position as u32))
            }
            Closure { function, captures } => {
                for (&variable, position) in captures.iter().zip(0..) {
                    shared.entry(variable).or_default().captures.push((function.clone(), position));
                }
            }
            _ => {}
        }
    }
    let describe = |(variable, shared): (Value, SharedVariable)| SharedVariable {
        name: if let Some(Variable { name }) = variable.definition(ir) { Some(name) } else { None },
        changes: !is_final(scan, variable),
        ..shared
    };
    shared.into_iter().map(describe).collect()
}

/// Whether the function stores to a variable only before any closure has it, so that a closure can have its value instead.
fn is_final(scan: &Scan, variable: Value) -> bool {
    let ir = scan.ir;
    let mut stores = Vec::new();
    let mut closures = Vec::new();
    for user in variable.users(ir) {
        match user.opcode(ir) {
            Opcode::Load | Opcode::ShowVariable => {}
            Opcode::Store => stores.push(user),
            Opcode::Closure => closures.push(user),
            _ => return false,
        }
    }
    match (variable.source(ir), &stores[..]) {
        (Some(Opcode::Capture), []) => true,
        (Some(Opcode::Variable), &[store]) => {
            let declaration = variable.defining_op().expect("it has a source");
            scan.depth(store) <= scan.depth(declaration) && closures.iter().all(|&it| scan.precedes(store, it))
        }
        _ => false,
    }
}
