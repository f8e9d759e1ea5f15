//! What dropping an instance gives back. This is alone in its process, whose size it reads.

use tsir_driver::{Compiler, Handle, Host, Options};

/// This process's resident size and its address space, in KiB.
fn sizes() -> [usize; 2] {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    ["VmRSS:", "VmSize:"]
        .map(|field| status.split_once(field).unwrap().1.split_whitespace().next().unwrap().parse().unwrap())
}

#[test]
fn loading_running_and_dropping_leaves_memory_flat() {
    let mut compiler = Compiler::in_memory();
    compiler.set_file(
        "main.ts",
        "declare function seed(): number;
        const table = new Map<number, object>();
        setTimeout(() => {}, 1e6);
        export async function fill() {
            for (let i = 0; i < 1000; i++) table.set(i, { text: `${seed()}`.replace(/1/, '2'), big: 3n ** 90n });
            return table;
        }",
    );
    let image = compiler.compile("main.ts").unwrap().image(&Options::new()).unwrap();
    let rounds = |count| {
        for _ in 0..count {
            let ballast = vec![1u8; 64 << 10];
            let mut instance = image.load(Host::new().function("seed", move |_, ()| Ok(ballast[0]))).unwrap();
            let table: Handle = instance.call("fill", ()).unwrap();
            assert_eq!(instance.get(&table, "size"), Ok(1000));
        }
        sizes()
    };
    let (before, after) = (rounds(50), rounds(1000));
    println!("KiB resident and mapped: {before:?}, then {after:?}");
    assert!(after[0] < before[0] + 500 && after[1] < before[1] + 500);
}
