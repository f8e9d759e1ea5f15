//! Keeps the shared library small, and has it need only the C library.

fn main() {
    // Without this it would export the runtime's functions, and so keep a second runtime.
    println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL,--strip-all");
    println!("cargo::rustc-link-arg=-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive");
    println!("cargo::rerun-if-changed=build.rs");
}
