//! Builds the runtime into the static library that `tsirc build` links into every program, and puts the sysroot beside it.
//!
//! Cargo cannot depend on a static library, so this writes a small crate around the runtime and runs Cargo on that.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const WRAPPER: &str = r#"
use tsir_runtime::internal::{abi::data::Program, run_executable};

unsafe extern "C" {
    static tsir_program: u8;
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    unsafe { run_executable((&raw const tsir_program).cast::<Program>()) }
}

// With no unwinding tables a panic can list no frames. Saying so here drops the code that would read DWARF to name them.
#[unsafe(no_mangle)]
extern "C" fn _Unwind_Backtrace(_visit: *const u8, _state: *mut u8) -> u32 {
    const END_OF_STACK: u32 = 5;
    END_OF_STACK
}
"#;

/// Set it while working on the runtime: that builds in seconds, and programs are larger and slower.
const QUICK: &str = "TSIR_QUICK_RUNTIME";

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

fn main() -> std::io::Result<()> {
    let (runtime, out) = (variable("DEP_TSIR_RUNTIME_DIR"), PathBuf::from(variable("OUT_DIR")));
    println!("cargo::rerun-if-changed={runtime}");
    // In the workspace, the engine of regular expressions is beside the runtime and can be edited too.
    if let Some(regex) = Some(Path::new(&runtime).with_file_name("regex")).filter(|folder| folder.is_dir()) {
        println!("cargo::rerun-if-changed={}", regex.display());
    }
    println!("cargo::rerun-if-env-changed={QUICK}");
    for entry in fs::read_dir(variable("DEP_TSIR_SYSROOT_FILES"))? {
        entry.and_then(|file| fs::copy(file.path(), out.join(file.file_name())))?;
    }
    fs::write(out.join("stamp.txt"), ["CARGO_PKG_VERSION", "DEP_TSIR_RUNTIME_BUILD"].map(variable).join(" "))?;
    // A lint run links nothing.
    let is_wanted = env::var_os("CARGO_FEATURE_RUNTIME").is_some() && env::var_os("CLIPPY_ARGS").is_none();
    let archive = out.join("runtime.a");
    if !is_wanted {
        return fs::write(archive, []);
    }
    copy_without_unwinding_tables(&build(&runtime, &out.join("wrapper"))?, &archive);
    Ok(())
}

/// The standard library comes with tables whatever the flags say, and passes them on to all that it is inlined into.
/// The annex has a standard library of its own, which does unwind, so the few symbols that both export are the annex's.
fn copy_without_unwinding_tables(from: &Path, to: &Path) {
    let in_both = ["rust_eh_personality", "*EMPTY_PANIC", "*ARGV_INIT_ARRAY"].map(|it| format!("--weaken-symbol={it}"));
    let status = Command::new(variable("DEP_TSIR_SYSROOT_OBJCOPY"))
        .args(["--remove-section=.eh_frame", "--localize-symbol=_Unwind_Backtrace", "--wildcard"])
        .args(in_both)
        .args([from, to])
        .status();
    assert!(status.expect("binutils is installed").success(), "objcopy copies the runtime");
}

/// Cargo goes by a file's time, and would take minutes to link the runtime again.
fn write_if_changed(path: &Path, text: &str) -> std::io::Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) { Ok(()) } else { fs::write(path, text) }
}

/// The folders that the sources of the runtime and its dependencies are in. Executables must not name them. Where one is inside
/// another, it comes later.
fn source_folders(runtime: &str, wrapper: &Path) -> Vec<PathBuf> {
    let cargo = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = cargo.iter().flat_map(|cargo| fs::read_dir(cargo.join("registry/src"))).flatten().flatten();
    let registries = Vec::from_iter(registries.map(|entry| entry.path()));
    let toolchain = Path::new(&variable("CARGO")).ancestors().nth(2).map(PathBuf::from);
    let own = [Path::new(runtime).with_file_name(""), wrapper.into()];
    toolchain.into_iter().chain(cargo).chain(registries).chain(own).collect()
}

fn build(runtime: &str, folder: &Path) -> std::io::Result<PathBuf> {
    let effort = match env::var_os(QUICK) {
        Some(_) => "opt-level = 1, incremental = true",
        None => "lto = true, codegen-units = 1",
    };
    let manifest = format!(
        r#"
        workspace = {{}}
        package = {{ name = "wrapper", edition = "2024" }}
        lib = {{ path = "lib.rs", crate-type = ["staticlib"] }}
        dependencies = {{ tsir-runtime = {{ path = {runtime:?} }} }}
        profile.release = {{ panic = "abort", {effort} }}
        "#
    );
    fs::create_dir_all(folder)?;
    write_if_changed(&folder.join("Cargo.toml"), &manifest)?;
    write_if_changed(&folder.join("lib.rs"), WRAPPER)?;
    let (target, mut cargo) = (variable("TARGET"), Command::new(variable("CARGO")));
    // Sharing the outer build's folder would deadlock, and its flags are not meant for users' programs.
    cargo.current_dir(folder).args(["build", "--release", "--offline", "--target-dir", "target", "--target", &target]);
    // Nothing unwinds, and frame pointers are smaller than the tables that would let a debugger do without them.
    let mut flags = vec!["-Cforce-unwind-tables=no".into(), "-Cforce-frame-pointers=yes".into()];
    flags.extend(source_folders(runtime, folder).iter().map(|it| format!("--remap-path-prefix={}=", it.display())));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env_remove("RUSTC_WORKSPACE_WRAPPER");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO_PROFILE_")) {
        cargo.env_remove(name);
    }
    assert!(cargo.status()?.success(), "the runtime builds as a static library");
    Ok(folder.join("target").join(target).join("release/libwrapper.a"))
}
