//! The plan, how a program is cut into units, and what the cache spares.

use std::collections::HashMap;
use std::sync::Mutex;

use tsir::Level;
use tsir::internal::{Cache, Program, Symbol};

use super::{IDENTITY, PRODUCT, lowered, one_function, options};
use crate::options::{Options, Startup};
use crate::plan::{Effort, Plan};
use crate::units::{compile, cut};

fn keys(program: &Program, options: Options) -> Vec<u128> {
    let startup = Startup::default();
    let plan = Plan::new(program, options, &startup);
    cut(&plan).iter().map(|unit| unit.key(&plan)).collect()
}

fn count_changed(before: &[u128], after: &[u128]) -> usize {
    after.iter().filter(|key| !before.contains(key)).count()
}

#[test]
fn only_fast_copies_are_optimised_and_only_generic_copies_are_resumed() {
    let program = one_function(Level::O3, PRODUCT);
    let startup = Startup::default();
    let plan = Plan::new(&program, options(), &startup);
    let [fast, generic] = ["f", "f%generic"].map(|symbol| &program.functions[&Symbol::from(symbol)]);
    assert_eq!([fast, generic].map(|function| plan.effort(function)), [Effort::Full, Effort::None]);
    assert_eq!([fast, generic].map(|function| plan.linkage(function).resume_points.is_empty()), [true, false]);
}

#[test]
fn a_layout_that_two_functions_make_is_defined_once() {
    let point = "%0 = ts.object \"x\", \"y\", %a, %b\nts.return %0";
    let program = lowered(Level::O0, &[("f".into(), point), ("g".into(), point)]);
    let startup = Startup::default();
    assert_eq!(Plan::new(&program, options(), &startup).layouts.len(), 1);
}

#[test]
fn an_edit_to_one_function_changes_the_key_of_one_unit() {
    let body = |last: &str| {
        let stores = "ts.store_global @shared, %a\n".repeat(500);
        format!("{stores}ts.return {last}")
    };
    let usual = body("%a");
    let edited = body("%b");
    let mut functions = Vec::from_iter((0..100).map(|number| (format!("f{number}"), usual.as_str())));
    let before = keys(&lowered(Level::O0, &functions), options());
    functions[50].1 = &edited;
    let after = keys(&lowered(Level::O0, &functions), options());
    assert!(before.len() > 2, "the program must have several units besides the root");
    assert_eq!(count_changed(&before, &after), 1);
}

#[test]
fn an_option_changes_the_keys_of_the_units_that_depend_on_it() {
    let program = one_function(Level::O0, IDENTITY);
    let before = keys(&program, options());
    let changed_by = |options| count_changed(&before, &keys(&program, options));
    assert_eq!(changed_by(Options { linked_names: vec!["puts".into()], ..options() }), 0);
    assert_eq!(changed_by(Options { heap_limit: Some(1 << 20), ..options() }), 1);
    assert_eq!(changed_by(Options { polls: true, ..options() }), before.len());
}

#[derive(Default)]
struct MemoryCache(Mutex<HashMap<u128, Vec<u8>>>);

impl Cache for MemoryCache {
    fn find(&self, key: u128) -> Option<Vec<u8>> {
        self.0.lock().unwrap().get(&key).cloned()
    }

    fn keep(&self, key: u128, bytes: &[u8]) {
        self.0.lock().unwrap().insert(key, bytes.to_vec());
    }
}

#[test]
fn a_second_build_compiles_nothing() {
    let program = one_function(Level::O3, PRODUCT);
    let cache = MemoryCache::default();
    let build = || {
        let reports = Mutex::new(Vec::new());
        let report = |done, all| reports.lock().unwrap().push((done, all));
        let objects = compile(&program, options(), &Startup::default(), Some(&cache), &report).unwrap();
        (objects, reports.into_inner().unwrap())
    };
    let (objects, reports) = build();
    assert_eq!(reports, Vec::from_iter((1..=objects.len()).map(|done| (done, objects.len()))));
    assert_eq!(build(), (objects, Vec::new()));
}
