//! Which functions each call may reach.

use indexmap::IndexMap;
use pliron::context::Ptr;
use pliron::operation::Operation;
use rustc_hash::FxHashMap;

use crate::dialect::Opcode;
use crate::facts::Facts;
use crate::ir::prelude::*;
use crate::passes::Level;
use crate::summary::Parts;

/// What one call may reach.
#[derive(Clone)]
#[non_exhaustive]
pub struct Callees {
    /// The program's functions whose closures have been seen to flow there.
    pub functions: Vec<FunctionOp>,
    /// Whether it can reach nothing else: it calls a closure that is made there, or that a constant holds.
    pub is_certain: bool,
}

/// The calls of a program, and the functions that they reach.
///
/// It follows closures through variables, arguments, results and properties, taking all properties of one name for one
/// place. What passes through an element or a built-in is lost. So an answer that is not certain is a prediction.
pub struct CallGraph {
    /// Each `ts.call` and `ts.construct`, with the function that has it.
    calls: IndexMap<OpRef, (FunctionOp, Callees)>,
}

impl CallGraph {
    /// That of a well-formed module.
    pub fn new(module: &Module) -> Self {
        let functions = module.functions();
        functions.iter().for_each(|function| function.number_sites(module));
        let by_symbol: FxHashMap<_, _> =
            functions.iter().map(|&function| (function.symbol(module), function)).collect();
        let facts = Facts::of_module(module, Parts::BEHAVIOR, Level::O0);
        let mut calls = IndexMap::new();
        for function in functions {
            let by_site: FxHashMap<_, _> =
                facts.calls_in(&function.symbol(module)).into_iter().map(|it| (it.site, it)).collect();
            for op in function.operations(module) {
                if matches!(op.opcode(module), Opcode::Call | Opcode::Construct) {
                    let call = by_site.get(&op.origin(module).site);
                    let functions = call.into_iter().flat_map(|it| &it.functions).map(|it| by_symbol[it]).collect();
                    calls.insert(
                        op,
                        (function, Callees { functions, is_certain: call.is_some_and(|it| it.is_certain) }),
                    );
                }
            }
        }
        Self { calls }
    }

    /// What a `ts.call` or `ts.construct` may reach.
    pub fn callees<K>(&self, call: impl IntoOp<K>) -> Option<&Callees> {
        self.calls.get(&call.into_op()).map(|(_, callees)| callees)
    }

    /// Every edge, as the calling function, the call, and a function that it may reach.
    pub fn edges(&self) -> impl Iterator<Item = (FunctionOp, Ptr<Operation>, FunctionOp)> {
        let calls = self.calls.iter();
        calls
            .flat_map(|(&call, (caller, callees))| callees.functions.iter().map(move |&callee| (*caller, call, callee)))
    }
}
