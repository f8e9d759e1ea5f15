//! Keeps the shared library small, and has it need only the C library, of no later release than executables do.

fn main() {
    let sysroot = std::env::var("DEP_TSIR_SYSROOT_FILES").expect("the sysroot says where it is");
    // Without this it would export the runtime's functions, and so keep a second runtime.
    println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL,--strip-all");
    println!("cargo::rustc-link-arg=-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive");
    // A test of this crate is linked in the same way, with system libraries that want more of glibc than the stubs have.
    println!("cargo::rustc-link-arg=-Wl,--allow-shlib-undefined");
    println!("cargo::rustc-link-arg=-L{sysroot}");
    for file in ["backports.o", "libc_nonshared.a", "libc.so", "ld.so"] {
        println!("cargo::rustc-link-arg={sysroot}/{file}");
    }
    // There Rust links with lld, which can fold the copies of a generic function that several crates have.
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg=-Wl,--icf=all");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
