//! Gives `tsir_artifacts::written_by` a folder to write in, and tells it whether it can run code that is built for the target.

use std::env;

fn main() {
    if env::var_os("HOST") != env::var_os("TARGET") {
        println!("cargo::rustc-env=TSIR_IS_CROSS_BUILD=1");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
