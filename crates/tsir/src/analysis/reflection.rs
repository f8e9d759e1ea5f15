//! What a program can find out about without naming it. Both answers err towards more.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Function, FunctionKind, Inst, Prediction, Program, Symbol, ValueId};
use crate::dialect::Opcode::*;

/// Whether a function may read a method whose name it does not spell: by a computed key, or by listing an object's
/// hidden properties. A read that its types say is of data does not count.
pub fn may_read_any_method(function: &Function) -> bool {
    const REFLECTIVE: [&str; 4] =
        ["Reflect", "getOwnPropertyDescriptor", "getOwnPropertyDescriptors", "__lookupGetter__"];
    let definitions = function.definitions();
    let is_well_known_symbol = |key: ValueId| {
        let holder = definitions[key.index()].filter(|it| it.opcode == GetProperty).map(|it| it.operands[0]);
        holder
            .and_then(|it| definitions[it.index()])
            .is_some_and(|it| it.opcode == LookupName && it.text(0).is("Symbol"))
    };
    function.insts().any(|inst| match (inst.opcode, &inst.operands[..]) {
        (GetElement, &[_, key]) => {
            let may_be_method =
                |result: ValueId| matches!(function[result].prediction, Prediction::Any | Prediction::Function);
            function[key].prediction != Prediction::Number
                && !is_well_known_symbol(key)
                && inst.result.is_some_and(may_be_method)
        }
        (GetProperty | LookupName, _) => REFLECTIVE.iter().any(|name| inst.text(0).is(name)),
        _ => false,
    })
}

/// Where a value that may be a function has come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin<'a> {
    Closure(&'a Symbol),
    Global(&'a Symbol),
}

/// The functions whose objects the program does anything with but keep in a global and call. Only those can be asked for
/// their source. No pass may have run.
pub fn exposed_functions(program: &Program) -> FxHashSet<&Symbol> {
    let (mut exposed, mut stores) = (FxHashSet::default(), Vec::new());
    for function in program.functions.values() {
        let origins = origins_in(function);
        for inst in function.insts() {
            if let Closure | OfferGlobal = inst.opcode {
                let is_class =
                    |symbol| program.functions.get(symbol).is_some_and(|it| it.signature.kind == FunctionKind::Class);
                exposed.extend((inst.opcode == OfferGlobal).then(|| Origin::Global(inst.symbol(0))));
                exposed.extend(is_class(inst.symbol(0)).then(|| Origin::Closure(inst.symbol(0))));
            }
            for (position, &origin) in inst.uses().enumerate().filter_map(|(at, used)| Some((at, origins.get(&used)?)))
            {
                match (inst.opcode, position, origin) {
                    (Call | CallSpread, 0, _) => {}
                    (CheckInitialized | Predict, ..) if inst.result.is_some_and(|it| origins.contains_key(&it)) => {}
                    (StoreGlobal, _, Origin::Closure(_)) => stores.push((Origin::Global(inst.symbol(0)), origin)),
                    _ => _ = exposed.insert(origin),
                }
            }
        }
    }
    let stored = stores.into_iter().filter(|(global, _)| exposed.contains(global)).map(|(_, closure)| closure);
    let functions = stored.chain(exposed.iter().copied());
    functions.filter_map(|origin| if let Origin::Closure(symbol) = origin { Some(symbol) } else { None }).collect()
}

fn origins_in(function: &Function) -> FxHashMap<ValueId, Origin<'_>> {
    let mut origins = FxHashMap::from_iter([(function.callee(), Origin::Closure(&function.symbol))]);
    for inst @ Inst { result, .. } in function.insts() {
        let origin = match inst.opcode {
            Closure => Some(Origin::Closure(inst.symbol(0))),
            LoadGlobal => Some(Origin::Global(inst.symbol(0))),
            CheckInitialized | Predict => origins.get(&inst.operands[0]).copied(),
            _ => None,
        };
        origins.extend(result.zip(origin));
    }
    origins
}
