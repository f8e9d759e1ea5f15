//! Machine code for some hot functions of a program that is running as bytecode.
//!
//! The runtime has made the functions' records, the variables and the layouts, so an *increment* defines none of those. Its
//! generic copies are bytecode too. Later increments may call its fast copies directly.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use tsir::internal::abi::bytecode::Link;
use tsir::internal::prelude::*;
use tsir::internal::{Attr, Cache, Form, Packed, Program, Symbol};
use tsir_lower_bytecode::internal::describe_layout;

use crate::options::Options;
use crate::plan::Plan;
use crate::symbols;
use crate::units::{Unit, compile_units, cut};

/// Some functions as object files, and the names that those have for things.
pub struct Increment {
    /// The files.
    pub objects: Vec<Vec<u8>>,
    /// What they define as their `Unit`s.
    pub units: Vec<String>,
    /// Each function, and what they define as its generic entry and as any direct one.
    pub entries: Vec<(Symbol, String, Option<String>)>,
    /// What the runtime has that they may use, by the names that they would use for it.
    pub links: FxHashMap<String, Link>,
}

/// Compiles some functions that all passes have run on. `earlier` has those of the earlier increments, which these may
/// have inlined, and gains these.
pub fn compile_increment(
    functions: &[Packed],
    earlier: &mut Program,
    options: Options,
    cache: Option<&dyn Cache>,
) -> Result<Increment, String> {
    functions.iter().for_each(|function| earlier.add(function.clone()));
    let plan = &Plan::of_increment(earlier, functions, options);
    let units = cut(plan);
    let entered = functions.iter().filter(|function| function.summary().codegen.form != Form::Generic);
    let entries = |function: &Packed| {
        let symbol = function.symbol();
        let is_fast = function.summary().codegen.form == Form::Fast;
        (symbol.clone(), symbols::link_name(symbol), is_fast.then(|| symbols::direct_entry_name(symbol)))
    };
    Ok(Increment {
        objects: compile_units(plan, &units, cache, &|_, _| {})?,
        units: units.iter().map(Unit::name).collect(),
        entries: entered.map(entries).collect(),
        links: functions.iter().flat_map(possible_links).map(|link| (symbols::name_of_link(&link), link)).collect(),
    })
}

/// An attribute does not say whether it names a function or a variable, so this has both.
fn possible_links(function: &Packed) -> Vec<Link> {
    let mut named = IndexSet::from([function.symbol().clone()]);
    if function.summary().codegen.form != Form::Generic {
        function.inspect(|ir, function| {
            let attrs = function.operations(ir).into_iter().flat_map(|op| op.attrs(ir));
            named.extend(attrs.filter_map(|attr| if let Attr::Symbol(symbol) = attr { Some(symbol) } else { None }));
        });
    }
    let of_symbols = named.iter().flat_map(|it| [Link::Function(it.to_string()), Link::Global(it.to_string())]);
    of_symbols.chain(function.summary().codegen.layouts.iter().map(|it| Link::Layout(describe_layout(it)))).collect()
}
