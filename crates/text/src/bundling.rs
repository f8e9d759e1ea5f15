//! Turns a whole program into bytecode at once.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;
use tsir::Level;
use tsir::internal::abi::bytecode::Link;
use tsir::internal::abi::text::{Bundle, BundledFunction, Refusal};
use tsir::internal::{LazyProgram, Program, Settings, Symbol};
use tsir_lower_bytecode::internal::{Flavor, can_lower, declaration, lower, with_stack_for};

pub(crate) fn unsupported(message: String) -> Refusal {
    Refusal { is_malformed: false, message }
}

/// The bundle of some code that is no module. It can be freed.
///
/// # Errors
/// If a pass fails.
pub fn bundle_code(program: Program) -> Result<Bundle, Refusal> {
    /// How many more keys the literals of such code may have in layouts. Those make literals quick, but are never freed.
    static KEYS_LEFT: AtomicUsize = AtomicUsize::new(10_000);
    let layouts = program.functions.values().flat_map(|function| &function.summary().codegen.layouts);
    let keys = layouts.map(|layout| layout.keys.len()).sum();
    let fits = KEYS_LEFT.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(keys)).is_ok();
    bundle(program, if fits { Flavor::Plain } else { Flavor::Transient })
}

pub(crate) fn bundle(program: Program, flavor: Flavor) -> Result<Bundle, Refusal> {
    if let Some(native) = program.functions.values().find(|function| !can_lower(function)) {
        return Err(unsupported(format!(
            "{}: native extensions are not supported in a module from disk",
            native.header().file
        )));
    }
    let lazy = LazyProgram::new(program, Settings { level: Level::O0, shows_variables: false });
    let program = lazy.source();
    let mut excerpts = FxHashMap::default();
    for (position, source) in program.sources.iter().enumerate() {
        excerpts.extend(source.excerpts.iter().map(|it| (it.function.as_str(), (position, it.range.clone()))));
    }
    let mut functions = BTreeMap::new();
    let mut pending = vec![program.main.to_string()];
    while let Some(name) = pending.pop() {
        if functions.contains_key(&name) {
            continue;
        }
        let symbol = Symbol::from(&*name);
        let (declaration, routine) = with_stack_for(&program.functions[&Symbol::from(symbol.written())], || {
            let function = lazy
                .canonical(&symbol)
                .map_err(|error| unsupported(format!("tsir cannot compile `{name}`: {error}")))?;
            Ok((declaration(&function), lower(&function, flavor)))
        })?;
        pending.extend(
            routine.links.iter().filter_map(|link| if let Link::Function(it) = link { Some(it.clone()) } else { None }),
        );
        let source = excerpts.remove(&*name);
        functions.insert(name, BundledFunction { declaration, routine, source });
    }
    let texts = program.sources.iter().map(|source| source.text.to_string()).collect();
    Ok(Bundle { main: program.main.to_string(), functions, texts })
}
