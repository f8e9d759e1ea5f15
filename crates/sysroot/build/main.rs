//! Makes the files that `src/lib.rs` lists, with the target's C toolchain.

#[path = "../src/glibc.rs"]
mod glibc;
mod stub;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::stub::Stub;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

const COPIED: [&str; 6] = ["Scrt1.o", "crtbeginS.o", "crtendS.o", "libc_nonshared.a", "libgcc.a", "libgcc_eh.a"];

fn compiler() -> Command {
    Command::new(cc::Build::new().get_compiler().path())
}

/// Runs a command, and gives what it prints.
fn run(command: &mut Command) -> Fallible<String> {
    let outcome = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    match outcome.status.success() {
        true => Ok(String::from_utf8(outcome.stdout)?.trim_end().into()),
        false => Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&outcome.stderr)).into()),
    }
}

fn toolchain_file(name: &str) -> Fallible<Vec<u8>> {
    let path = run(compiler().arg(format!("-print-file-name={name}")))?;
    Ok(fs::read(path).map_err(|error| format!("cannot read the C toolchain's `{name}`: {error}"))?)
}

fn make_stub(real_name: &str, output: &Path, scratch: &Path) -> Fallible<()> {
    let stub = Stub::of(&toolchain_file(real_name)?)?;
    fs::write(scratch.join("stub.s"), stub.assembly())?;
    fs::write(scratch.join("versions"), stub.version_script())?;
    let options = format!("-Wl,--strip-all,-z,noexecstack,--version-script=versions,-soname={real_name}");
    run(compiler().current_dir(scratch).args(["-shared", "-nostdlib", "stub.s", &options, "-o"]).arg(output)).map(drop)
}

/// Compiles a module of `src` into an object file that needs none of Rust's libraries.
fn make_object(module: &str, output: &Path, scratch: &Path) -> Fallible<()> {
    fs::copy(format!("src/{module}.rs"), scratch.join("module.rs"))?;
    fs::write(scratch.join("sysroot.rs"), "#![no_std] mod module;")?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.current_dir(scratch).args([
        "sysroot.rs",
        "--edition=2024",
        "--crate-type=lib",
        "--emit=obj",
        "-Cpanic=abort",
    ]);
    run(rustc.args(["-O", "-Ccodegen-units=1", "--target", &env::var("TARGET")?, "-o"]).arg(output)).map(drop)
}

fn main() -> Fallible<()> {
    let scratch = PathBuf::from(env::var("OUT_DIR")?);
    let folder = scratch.join("files");
    fs::create_dir_all(&folder)?;
    for name in COPIED {
        fs::write(folder.join(name), toolchain_file(name)?)?;
    }
    let loader = stub::loader_of(&toolchain_file("libc.so.6")?)?;
    let libraries =
        [("libc", "libc.so.6"), ("libm", "libm.so.6"), ("libpthread", "libpthread.so.0"), ("libdl", "libdl.so.2")];
    for (name, real_name) in libraries.into_iter().chain([("ld", &*loader)]) {
        make_stub(real_name, &folder.join(format!("{name}.so")), &scratch)?;
    }
    for module in ["start", "backports"] {
        make_object(module, &folder.join(format!("{module}.o")), &scratch)?;
    }
    println!("cargo::rerun-if-changed=src");
    println!("cargo::metadata=files={}", folder.display());
    println!("cargo::metadata=objcopy={}", run(compiler().arg("-print-prog-name=objcopy"))?);
    Ok(())
}
