//! Stack traces in a host, with and without debug information.

use tsir_driver::{Compiler, Host, Level, Options};

#[test]
fn a_trace_goes_on_past_a_function_of_the_host() {
    let mut compiler = Compiler::in_memory();
    let source = "declare function back(): string;
export function inner() { return new Error('here').stack; }
export function outer() { return back(); }";
    compiler.set_file("main.ts", source);
    let program = compiler.compile("main.ts").unwrap();
    for options in [Options::new(), Options::new().debug_info(true), Options::new().debug_info(true).level(Level::O0)] {
        let host = Host::new().function("back", |scope, (): ()| Ok(scope.call::<String>("inner", ())?));
        let stack: String = program.image(&options).unwrap().load(host).unwrap().call("outer", ()).unwrap();
        let (inner, outer) = stack.split_once("main.ts:2").expect("the first frame is there");
        assert!(inner.contains("inner") && outer.contains("outer") && outer.contains("main.ts:3"), "{stack}");
    }
}
