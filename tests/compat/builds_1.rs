//! Choosing a processor, keeping machine code, and hearing of a build.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tsir_driver::{Compiler, Host, Level, Options, Program};

fn program(source: &str) -> Program {
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.ts", source);
    compiler.compile("main.ts").unwrap()
}

#[test]
fn a_second_build_makes_no_code_again() {
    let (folder, made) = (tempfile::tempdir().unwrap(), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&made);
    let options = Options::new().target_cpu("x86-64").cache(folder.path()).progress(move |done, all| {
        counter.fetch_add(usize::from(done <= all), Ordering::Relaxed);
    });
    let build = || {
        let image = program("export const twice = (n: number) => 2 * n;").image(&options).unwrap();
        assert_eq!(image.load(Host::new()).unwrap().call("twice", (4,)), Ok(8));
        made.swap(0, Ordering::Relaxed)
    };
    assert!(build() > 0);
    assert_eq!(build(), 0);
}

#[test]
fn remarks_have_places() {
    let program = program("export function f(all: any) {\n  for (let i = 0; i < 9; i++)\n    all[i] *= all;\n}");
    let remarks = program.remarks(Level::O2).unwrap();
    assert!(remarks.iter().any(|(location, _)| location.line() == 3), "{remarks:?}");
}
