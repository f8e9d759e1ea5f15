//! What a Rust host can offer to a program, and what it is protected from. `tests/runaway.rs` has the limits.

mod bytes;
mod calls;
mod futures;
mod images;
mod modules;
mod permissions;
mod tiers;

use tsir_driver::{Compiler, Exception, Host, HostModule, Image, Instance, Options, Program, RunError};

/// A JavaScript program that may import some modules.
fn compile(source: &str, modules: &[&HostModule]) -> Program {
    let mut compiler = Compiler::in_memory();
    modules.iter().for_each(|module| compiler.declare(module));
    compiler.set_file("main.mjs", source);
    compiler.compile("main.mjs").unwrap_or_else(|error| panic!("{error}"))
}

fn image(source: &str, modules: &[&HostModule]) -> Image {
    compile(source, modules).image(&Options::new().interruptible(true)).unwrap()
}

fn load(source: &str, module: &HostModule) -> Instance {
    image(source, &[module]).load(Host::new().module(module)).unwrap()
}

#[track_caller]
fn thrown<T: std::fmt::Debug>(outcome: Result<T, RunError>) -> Exception {
    let Err(RunError::Exception(exception)) = outcome else { panic!("{outcome:?}") };
    exception
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(outcome: Result<T, RunError>) -> String {
    let Err(RunError::Refused(reason)) = outcome else { panic!("{outcome:?}") };
    reason
}
