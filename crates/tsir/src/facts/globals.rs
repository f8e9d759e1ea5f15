//! The functions that run just once, and the module-level variables that never change.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Summaries;
use crate::data::{Primitive, Symbol};
use crate::dialect::{Opcode, folding};
use crate::summary::{Fate, Formula, FunctionRef};

/// What a global holds from its one store on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Contents {
    Constant(Primitive),
    /// A closure of this function.
    Function(Symbol),
    Other,
}

pub(super) struct Globals {
    run_once: FxHashSet<Symbol>,
    /// For each global that only one op stores to: what that stores, and whether it runs at most once.
    single: FxHashMap<Symbol, (Contents, bool)>,
    local: FxHashSet<Symbol>,
}

impl Globals {
    pub fn new(main: &Symbol, summaries: &Summaries) -> Self {
        let run_once = run_once(main, summaries);
        let mut globals = Self { local: local_globals(summaries, &run_once), run_once, single: FxHashMap::default() };
        let mut stores = FxHashMap::<&Symbol, u32>::default();
        for uses in summaries.values().map(|summary| &summary.symbols) {
            // Another program may store to a global that it is offered, any number of times.
            let offered = uses.offers.iter().filter(|(_, is_writable)| *is_writable).map(|(global, _)| global);
            offered
                .chain(uses.stores.iter().map(|it| &it.global))
                .for_each(|global| *stores.entry(global).or_default() += 1);
        }
        // Modules are in the order in which they run, so each finds the constants of those that it imports.
        for (function, summary) in summaries {
            for store in summary.symbols.stores.iter().filter(|store| stores[&store.global] == 1) {
                let runs_once = globals.runs_once(function) && !store.is_in_loop;
                globals.single.insert(store.global.clone(), (globals.evaluate(&store.value), runs_once));
            }
        }
        globals
    }

    fn evaluate(&self, formula: &Formula) -> Contents {
        let constant =
            |formula| if let Contents::Constant(value) = self.evaluate(formula) { Some(value) } else { None };
        let value = match formula {
            Formula::Closure(function) => return Contents::Function(function.clone()),
            Formula::Constant(value) => Some(value.clone()),
            Formula::Global(global) => self.constant(global).cloned(),
            Formula::Operator(opcode, operands) => {
                let operands: Option<Vec<_>> = operands.iter().map(constant).collect();
                operands.and_then(|operands| folding::evaluate(*opcode, &Vec::from_iter(&operands)))
            }
            Formula::Choice(parts) => {
                let [condition, then, otherwise] = &**parts;
                constant(condition).and_then(|condition| constant(if condition.is_truthy() { then } else { otherwise }))
            }
            Formula::Unknown => None,
        };
        value.map_or(Contents::Other, Contents::Constant)
    }

    pub fn runs_once(&self, function: &Symbol) -> bool {
        self.run_once.contains(function)
    }

    pub fn is_local(&self, global: &Symbol) -> bool {
        self.local.contains(global)
    }

    /// The constant that a global holds unless it is still `empty`, however often that is stored.
    pub fn constant(&self, global: &Symbol) -> Option<&Primitive> {
        if let (Contents::Constant(value), _) = self.single.get(global)? { Some(value) } else { None }
    }

    /// What a global holds, if it is stored to just once in all.
    pub fn settled(&self, global: &Symbol) -> Option<&Contents> {
        self.single.get(global).filter(|(_, runs_once)| *runs_once).map(|(contents, _)| contents)
    }

    /// The function that a value is certainly a closure of, unless it is `empty`.
    pub fn resolve<'a>(&'a self, value: &'a FunctionRef) -> Option<&'a Symbol> {
        match value {
            FunctionRef::Closure(function) => Some(function),
            FunctionRef::Global(global) if let Contents::Function(function) = self.settled(global)? => Some(function),
            FunctionRef::Global(_) => None,
        }
    }
}

/// The main function, and those that only it makes a closure of, to call that once.
fn run_once(main: &Symbol, summaries: &Summaries) -> FxHashSet<Symbol> {
    let mut closures = FxHashMap::<&Symbol, u32>::default();
    summaries
        .values()
        .flat_map(|summary| summary.closures())
        .for_each(|function| *closures.entry(function).or_default() += 1);
    if closures.contains_key(main) {
        return FxHashSet::default();
    }
    let hides_itself = |function: &Symbol| summaries.get(function).is_some_and(|summary| !summary.symbols.uses_callee);
    let called = summaries[main].symbols.closures.iter().filter(|(_, fate)| matches!(fate, Fate::CalledOnce));
    let called =
        called.map(|(function, _)| function).filter(|&function| closures[function] == 1 && hides_itself(function));
    called.chain([main]).cloned().collect()
}

/// The globals that only one function uses, where that runs once.
fn local_globals(summaries: &Summaries, run_once: &FxHashSet<Symbol>) -> FxHashSet<Symbol> {
    // Another dialect's op may name any.
    if summaries.values().any(|summary| summary.has(Opcode::Foreign)) {
        return FxHashSet::default();
    }
    let mut only_users = FxHashMap::<&Symbol, Option<&Symbol>>::default();
    for (function, summary) in summaries {
        let user = Some(function).filter(|&function| run_once.contains(function));
        for global in summary.globals() {
            only_users.entry(global).or_insert(user).take_if(|only| Some(*only) != user);
        }
        only_users.extend(summary.symbols.offers.iter().map(|(global, _)| (global, None)));
    }
    only_users.into_iter().filter(|(_, user)| user.is_some()).map(|(global, _)| global.clone()).collect()
}
