//! Puts the machine code of hot functions in memory, joined to the bytecode's records and to the code before it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use tsir::internal::abi::bytecode::Link;
use tsir::internal::abi::data::Entry;
use tsir_host::internal::Mapping;
use tsir_runtime::internal::{Continuation, MachineCode};

use super::background::Finished;
use crate::link::write_perf_map;

#[derive(Default)]
pub(super) struct Loader {
    mappings: RefCell<Vec<Mapping>>,
    /// The address of each symbol that those define.
    defined: RefCell<FxHashMap<String, usize>>,
}

impl Loader {
    pub fn load(&self, finished: Finished, address_of: &mut dyn FnMut(&Link) -> usize) -> Result<MachineCode, String> {
        let Finished { increment, joined, continuations } = finished;
        let mut defined = self.defined.borrow_mut();
        let mut find =
            |name: &String| defined.get(name).copied().or_else(|| increment.links.get(name).map(&mut *address_of));
        let known = joined.linked.imports.iter().filter_map(|it| Some((it.name.clone(), find(&it.name)?))).collect();
        let mapping = Mapping::of(&joined.linked, &known)?;
        let start = mapping.at::<u8>(0).addr();
        self.mappings.borrow_mut().push(mapping);
        write_perf_map(&joined.functions, start)?;
        defined.extend(joined.definitions.into_iter().map(|(name, place)| (name, start + place)));

        // SAFETY: the compiler has defined a generic entry under each of these names.
        let entry = |name: &String| unsafe { std::mem::transmute::<usize, Entry>(defined[name]) };
        let entries = increment
            .entries
            .iter()
            .map(|(function, generic, direct)| (function, (entry(generic), direct.as_ref().map(|name| defined[name]))));
        let entries = FxHashMap::from_iter(entries);
        let continuations = continuations.into_iter().filter_map(|(hot, live)| {
            Some((
                hot.function.to_string(),
                Continuation { header: hot.header?, entry: entries[&hot.symbol()].0, live },
            ))
        });
        Ok(MachineCode {
            units: increment.units.iter().map(|name| defined[name] as *const _).collect(),
            continuations: continuations.collect(),
            entries: entries
                .iter()
                .map(|(function, &(generic, direct))| (function.to_string(), generic, direct))
                .collect(),
        })
    }
}
