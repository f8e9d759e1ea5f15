//! What an executable needs of the machines that build it and run it.

use std::io::Read;

use object::read::elf::ElfFile64;
use object::{NativeEndian, Object};

use crate::project::Project;

const ARM: &str = "--target aarch64-unknown-linux-gnu";

/// The files that run when a program uses much of the runtime and the annex, and compiles text.
fn large_executable_and_its_compiler() -> [Vec<u8>; 2] {
    let source = "import * as children from 'node:child_process'; import * as fs from 'node:fs'; import * as tls from 'node:tls';
        import * as threads from 'node:worker_threads'; import * as zlib from 'node:zlib';
        console.log(eval(`${[children, fs, tls, threads, zlib].length}e3`).toLocaleString('de'));";
    let project = Project::new(&[("main.ts", source)]);
    project.prints("env -u CC PATH= \"$TSIRC\" build -O0 main.ts -o main && ./main", "5.000\n");
    let (_, packed) = tsir_kit::FILES.iter().find(|file| file.0 == tsir_kit::TEXT_COMPILER).unwrap();
    let mut compiler = Vec::new();
    lz4_flex::frame::FrameDecoder::new(*packed).read_to_end(&mut compiler).unwrap();
    [std::fs::read(project.path("main")).unwrap(), compiler]
}

/// Each symbol that a file takes from another, with its version if it has one.
fn imports(bytes: &[u8]) -> Vec<(String, Option<String>)> {
    let file = ElfFile64::<NativeEndian>::parse(bytes).unwrap();
    let versions = file.elf_section_table().versions(NativeEndian, bytes).unwrap().unwrap();
    let table = file.elf_dynamic_symbol_table();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let undefined = table.enumerate().skip(1).filter(|(_, symbol)| symbol.st_shndx.get(NativeEndian) == 0);
    Vec::from_iter(undefined.map(|(index, symbol)| {
        let version = versions.version(versions.version_index(NativeEndian, index)).unwrap();
        (text(table.symbol_name(NativeEndian, symbol).unwrap()), version.map(|it| text(it.name())))
    }))
}

#[test]
fn an_executable_needs_no_toolchain_and_no_new_glibc_and_names_no_folder_of_the_build() {
    // Whatever uses one of these does without it if it is missing.
    const OPTIONAL: [&str; 6] =
        ["_ITM_", "__gmon_start__", "gettid", "pidfd_", "posix_spawn_file_actions_addchdir", "ZSTD_trace_"];
    let workspace = env!("CARGO_MANIFEST_DIR").strip_suffix("crates/driver").unwrap();
    for file in large_executable_and_its_compiler() {
        for (name, version) in imports(&file) {
            let minor =
                version.as_ref().and_then(|it| it.strip_prefix("GLIBC_2.")?.split('.').next()?.parse::<u32>().ok());
            let is_optional = || OPTIONAL.iter().any(|start| name.starts_with(start));
            assert!(minor.map_or_else(is_optional, |minor| minor <= 28), "{name} {version:?}");
        }
        let text = String::from_utf8_lossy(&file);
        for folder in [workspace, env!("CARGO_HOME"), "/registry/src/"] {
            assert!(!text.contains(folder), "{folder}");
        }
    }
}

#[test]
fn the_systems_compiler_links_if_it_is_named() {
    let project =
        Project::new(&[("main.ts", "console.log(1);"), ("noisy", "#!/bin/sh\necho >>\"$LOG\"; exec cc \"$@\"")]);
    project.prints(
        "chmod +x noisy; CC=./noisy LOG=$PWD/log tsirc build main.ts -o main && ./main && wc -l <log",
        "1\n1\n",
    );
}

#[test]
fn a_target_that_is_not_there_is_refused_with_what_to_do() {
    let project = Project::new(&[("main.ts", "console.log(1);")]);
    let build = format!("export TSIR_TARGETS_DIR=kits; tsirc build main.ts {ARM} -o main");
    project.fails(&build, "has not been added\nRun `scripts/add-target aarch64-unknown-linux-gnu`");
    project.write("kits/aarch64-unknown-linux-gnu/stamp.txt", "0.0.1 0");
    project.fails(&build, "was added for another build of tsir\nRun `scripts/add-target");
    project.fails("tsirc build main.ts --target z80 -o main", "the target `z80` is not supported");
    project
        .fails(&format!("tsirc build main.ts {ARM} --target-cpu native --emit asm -o -"), "`native` is not supported");
}

#[test]
fn code_for_a_target_needs_only_the_compiler_and_takes_no_other_machines_inputs() {
    let project = Project::new(&[("main.ts", "console.log(1);"), ("own.c", "int own;")]);
    project.succeeds(&format!(
        "export TSIR_TARGETS_DIR=none; tsirc build main.ts {ARM} --emit obj -o main.o && cc -c own.c"
    ));
    let object = std::fs::read(project.path("main.o")).unwrap();
    assert_eq!(object::File::parse(&*object).unwrap().architecture(), object::Architecture::Aarch64);
    project.fails(&format!("tsirc build main.ts {ARM} --link own.o --emit obj -o main.o"), "it is not for `aarch64");
}
