//! Tests on small programs in the text form. Those that run the code are the driver's.

mod lowering;
mod units;

use tsir::internal::{Program, Settings, lower};
use tsir::{Level, Module};

use crate::options::Options;
use crate::target::{Processor, host_target};

fn options() -> Options {
    Options {
        processor: Processor::usual(host_target()),
        collector: Default::default(),
        heap_limit: None,
        polls: false,
        is_hosted: false,
        allows_bytecode: true,
        verifies: true,
        debug_folder: None,
        linked_names: Vec::new(),
    }
}

/// A program, after all passes, with a function for each name and body. Each takes `%a` and `%b`, which are predicted
/// to be numbers, and `%c`, which is not predicted. The main function returns them all, so that none is removed.
fn lowered(level: Level, functions: &[(String, &str)]) -> Program {
    let mut main = String::new();
    let mut others = String::new();
    for (name, body) in functions {
        main += &format!("  %{name} = ts.closure @{name}\n");
        others += &format!("\nfunction @{name} plain \"{name}\" in \"test.ts\" {{\n");
        others += &format!("^0(%callee, %this, %new_target, %a as number, %b as number, %c):\n{body}\n}}\n");
    }
    let all = Vec::from_iter(functions.iter().map(|(name, _)| format!("%{name}"))).join(", ");
    let text = format!(
        "tsir 1\nmain @main\nglobal @shared\n\nfunction @main plain \"\" in \"test.ts\" {{\n\
         ^0(%callee, %this, %new_target):\n{main}  %all = ts.array {all}\n  ts.return %all\n}}\n{others}"
    );
    let program = Program::pack(&Module::parse("test.tsir", &text).unwrap()).unwrap();
    lower(program, Settings { level, shows_variables: false }, None).unwrap()
}

/// Such a program with one function, `f`.
fn one_function(level: Level, body: &str) -> Program {
    lowered(level, &[("f".into(), body)])
}

/// Its fast copy has guards.
const PRODUCT: &str = "%0 = ts.multiply %a, %b\nts.return %0";
/// Its fast copy has none.
const IDENTITY: &str = "ts.return %c";
