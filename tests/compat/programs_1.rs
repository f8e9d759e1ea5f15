//! Changing a program's IR without a pass.

use tsir::ts;
use tsir_driver::{Compiler, Host, Options};

#[test]
fn a_program_runs_as_its_ir_was_changed() {
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.ts", "export const combine = (a: number, b: number) => a * b;");
    let mut program = compiler.compile("main.ts").unwrap();
    let module = program.module_mut();
    for op in module.ops::<ts::MultiplyOp>() {
        module.replace(op, |build| build.subtract(op.left(build), op.right(build)));
    }
    let mut instance = program.image(&Options::new()).unwrap().load(Host::new()).unwrap();
    assert_eq!(instance.call("combine", (7, 2)), Ok(5));
}
