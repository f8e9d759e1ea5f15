//! Ops that say what they read and write, so that the built-in passes remove, merge and hoist them.

use pliron::context::Context;
use pliron::derive::{op_interface_impl, pliron_op};
use tsir::{Effects, EffectsInterface, Error, Module, Pipeline, Resource, TextOptions};

/// State that only this dialect's ops touch.
const STORE: Resource = Resource::Named("store");

/// The hash of a key.
#[pliron_op(name = "store.hash", format, verifier = "succ")]
struct HashOp;

#[op_interface_impl]
impl EffectsInterface for HashOp {
    fn effects(&self, _: &Context) -> Effects {
        Effects::pure()
    }
}

/// What the store has under a hash.
#[pliron_op(name = "store.get", format, verifier = "succ")]
struct GetOp;

#[op_interface_impl]
impl EffectsInterface for GetOp {
    fn effects(&self, _: &Context) -> Effects {
        Effects::pure().reading(STORE)
    }
}

/// Changes what the store has under a hash.
#[pliron_op(name = "store.put", format, verifier = "succ")]
struct PutOp;

#[op_interface_impl]
impl EffectsInterface for PutOp {
    fn effects(&self, _: &Context) -> Effects {
        Effects::pure().writing(STORE)
    }
}

tsir::register_op!(HashOp);
tsir::register_op!(GetOp);
tsir::register_op!(PutOp);

const BEFORE: &str = r#"tsir 1
main @main

function @main method "" in "store.tsir" {
^0(%callee, %this, %new_target):
  %unused = store.hash %callee
  ts.jump -> ^1
^1:
  %hash = store.hash %this
  %same = store.hash %this
  %first = store.get %hash
  %second = store.get %same
  store.put %hash, %second
  %changed = store.get %hash
  ts.branch %changed -> ^1, ^2
^2:
  ts.return %first
}
"#;

fn optimized(text: &str) -> Result<String, Error> {
    let mut module = Module::parse("store.tsir", text)?;
    Pipeline::new().then_builtin("merge-ops")?.then_builtin("hoist-ops")?.run(&mut module)?;
    Ok(module.function_text("main", TextOptions::new()).unwrap_or_default())
}

fn main() -> Result<(), Error> {
    print!("{}", optimized(BEFORE)?);
    Ok(())
}

#[test]
fn pure_ops_are_removed_merged_and_hoisted_and_reads_stay_behind_writes() {
    let after = r#"function @main method "" in "store.tsir" {
^0(%callee, %this, %new_target):
  %hash = store.hash %this
  ts.jump -> ^1
^1:
  %first = store.get %hash
  store.put %hash, %first
  %changed = store.get %hash
  ts.branch %changed -> ^1, ^2
^2:
  ts.return %first
}
"#;
    assert_eq!(optimized(BEFORE).unwrap(), after);
}

#[test]
fn a_read_leaves_a_loop_unless_something_there_may_write() {
    let gets_in_loop = |instead: &str| {
        let text = optimized(&BEFORE.replace("store.put %hash, %second", instead)).unwrap();
        text.split_once("^1:").unwrap().1.matches("store.get").count()
    };
    assert_eq!(gets_in_loop(""), 0);
    // A call may run any code.
    assert_eq!(gets_in_loop(r#"ts.call "f", %this, %this"#), 2);
}

#[test]
fn any_op_can_be_asked() {
    let mut module = Module::new();
    let this = module.main().this(&module);
    let mut build = module.at_end(module.main().entry(&module));
    let values = [build.type_of(this), build.array(&[]), build.load_global("count"), build.add(this, this)];
    let [type_of, array, load, add] = values.map(|value| module.effects(value.defining_op().unwrap()));
    assert_eq!(type_of, Effects::pure());
    assert!(array.is_removable() && !array.is_repeatable());
    assert_eq!(load.reads(), [Resource::Global("count".into())]);
    assert!(add.may_throw() && add.may_change(&load));
}
