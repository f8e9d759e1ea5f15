//! Programs that run away, through each built-in that allocates or loops: the heap's limit and the time limit must hold, and
//! the host must go on. This is alone in its process, whose size it reads.
//!
//! With `--nocapture` it prints how far past each limit the worst went.

use std::time::{Duration, Instant};

use tsir_driver::{Compiler, Host, Image, Level, Options, RunError};

const LIMIT: usize = 32 << 20;

/// Each is done again and again, with `n` as its size, and its results are kept.
const WORK: &[&str] = &[
    "Array.from({ length: n })",
    "Array.from({ length: n }, Object)",
    "Array.from(text(n))",
    "new Array(n).fill(0)",
    "[...new Array(n).keys()]",
    "list(n).concat(list(n), list(n))",
    "list(n).map(String)",
    "list(n).join('--')",
    "list(n).sort()",
    "list(n).map(String).sort()",
    "list(n).toSorted(Math.min)",
    "list(n).toReversed().with(0, 1).toSpliced(1, 1)",
    "Array(1000).fill(list(n / 100)).flat()",
    "Array(1000).fill(text(n / 100)).join()",
    "Array(1000).fill(list(n / 100)).toString()",
    "Array.prototype.lastIndexOf.call({ length: n * n }, 1)",
    "Array.prototype.copyWithin.call({ length: n * n }, 1, 0)",
    "Object.assign([], { length: n }).sort()",
    "Object.entries(list(n))",
    "Object.keys(new Uint8Array(n))",
    "Object.fromEntries(list(n).map((it) => ['k' + it, it]))",
    "Object.getOwnPropertyDescriptors(list(n))",
    "({ ...text(n) })",
    "Object.groupBy(list(n), Number)",
    "new Set(list(n)).union(new Set(list(n).map(Math.sqrt)))",
    "new Map(list(n).entries())",
    "list(n).reduce((map) => map.set(kept[kept.length] = {}, 0), new WeakMap())",
    "list(n).values().map(Array).drop(1).toArray()",
    "Math.max(...list(n))",
    "text(n) + text(n) + 'é'",
    "'x'.padEnd(n, '€y')",
    "text(n).split('')",
    "text(n).split(/b/)",
    "text(n).match(/./g)",
    "[...text(n).matchAll(/(.)/g)]",
    "text(n).replaceAll('a', '$`')",
    "text(n).replace(/./g, '$&$&$&')",
    "text(n, 'ßé').toUpperCase()",
    "text(n, 'ﷺé').normalize('NFKD')",
    "text(n, '€').indexOf(text(n / 2, '€') + 'b')",
    "text(n, 'a').lastIndexOf(text(n / 2, 'a') + 'b')",
    "text(n, 'é').localeCompare(text(n, 'É'))",
    "encodeURIComponent(text(n, '€'))",
    "escape(text(n, '€'))",
    "/^(a+)+$/.test(text(n, 'a').slice(-99) + 'b')",
    "/^(?:(a)|b)*c/.test(text(n))",
    "/(?:(?=.*$)[ab])*c/.test(text(n))",
    "new RegExp(text(n, '(a|b)'))",
    "JSON.stringify(Array(1000).fill(list(n / 100)), null, 9)",
    "JSON.stringify(text(n, '\\u0001'))",
    "JSON.parse(`[${text(n, '{},')}0]`)",
    "structuredClone(list(n).map(Array.of))",
    "(7n ** BigInt(n)).toString()",
    "(1n << BigInt(n)).toString(2)",
    "(3n << BigInt(8 * n)) / ((1n << BigInt(4 * n)) - 3n)",
    "BigInt(text(n, '7'))",
    "BigInt.asUintN(n, -1n) * BigInt.asUintN(n, -3n)",
    "new ArrayBuffer(0, { maxByteLength: 2e9 }).transfer(n)",
    "new Uint8Array(n).map(Math.clz32).sort()",
    "new Float64Array(list(n)).sort()",
    "new Uint8Array(n).join()",
    "new Uint8Array(n).toHex()",
    "Buffer.from(text(n, '€')).toString('base64')",
    "new TextDecoder().decode(new Uint8Array(n).fill(255))",
    "inspect(list(n), { maxArrayLength: null })",
    "createHash('sha3-512').update(new Uint8Array(n)).digest()",
    "pbkdf2Sync('a', 'b', n, 64, 'sha256')",
    "new URL(text(n, 'é'), 'file:///')",
    "list(n).forEach(() => setTimeout(Object, 1e9))",
    "list(n).forEach(() => setImmediate(Object))",
    "list(n).forEach(() => process.nextTick(Object))",
    "list(n).forEach(() => queueMicrotask(Object))",
    "Promise.all(list(n))",
    "list(n).map(Symbol)",
    "list(n).map(Error)",
    "list(n).map((it) => Object.create({ [it + 'k']: 1 }))",
];

const PRELUDE: &str = "import { createHash, pbkdf2Sync } from 'node:crypto'; import { inspect } from 'node:util';
    const text = (length, part = 'ab') => part.repeat(length / part.length);
    function list(length) { const all = []; while (all.length < length) all.push(all.length * 7919 % 1000003); return all; }
    export function run(which, n) {
        for (const kept = []; ; ) try { kept.push(work[which](n, kept)); } catch (error) { kept.push(error); }
    }
    export const sane = () => [1, [2, 3]].join() + JSON.stringify(new Map([[1, 2]]).get(1));";

fn image(options: Options) -> Image {
    let work: String = WORK.iter().map(|it| format!("(n, kept) => {it},\n")).collect();
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.mjs", format!("{PRELUDE}\nconst work = [{work}];"));
    compiler.compile("main.mjs").unwrap().image(&options.level(Level::O1)).unwrap()
}

/// A field of this process's status, in bytes.
fn status(field: &str) -> usize {
    let all = std::fs::read_to_string("/proc/self/status").unwrap();
    all.split_once(field).unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap() << 10
}

/// How much the process grows by at most while it does some work.
fn growth(work: impl FnOnce()) -> usize {
    // SAFETY: it only gives the allocator's spare memory back, so that using that again counts.
    unsafe { libc::malloc_trim(0) };
    std::fs::write("/proc/self/clear_refs", "5").unwrap();
    let before = status("VmRSS:");
    work();
    status("VmHWM:").saturating_sub(before)
}

fn limits_hold(random: &mut fastrand::Rng) {
    let image = image(Options::new().heap_limit(LIMIT));
    let mut outcomes = Vec::new();
    for (which, work) in WORK.iter().enumerate() {
        let mut it = image.load(Host::new()).unwrap();
        for sizes in [100_000..1_000_000, 1_000_000..8_000_000, 8_000_000..200_000_000] {
            let size = random.u32(sizes) / 1000 * 1000;
            let time = Duration::from_millis(random.u64(10..150));
            let mut late = Duration::ZERO;
            it.set_time_limit(Some(time)).unwrap();
            let grown = growth(|| {
                let start = Instant::now();
                let outcome = it.call::<()>("run", (which, size));
                late = start.elapsed().saturating_sub(time);
                assert!(
                    matches!(outcome, Err(RunError::OutOfMemory | RunError::TimedOut)),
                    "{work}, {size}: {outcome:?}"
                );
            });
            it.set_time_limit(None).unwrap();
            assert_eq!(it.call("sane", ()), Ok("1,2,32".to_owned()), "after {work}, with {size}");
            outcomes.push((grown, late, work, size));
        }
    }
    outcomes.sort_by_key(|it| it.1);
    outcomes.iter().rev().take(8).for_each(|(_, late, work, size)| println!("{late:?} late: {work}, with {size}"));
    outcomes.sort();
    outcomes
        .iter()
        .rev()
        .take(8)
        .for_each(|(grown, _, work, size)| println!("{} KiB: {work}, with {size}", grown >> 10));
    // Work that is not stopped takes minutes, so this much tells it from a machine that is only busy.
    outcomes.retain(|&(grown, late, ..)| grown > LIMIT + LIMIT / 4 || late > Duration::from_secs(5));
    assert_eq!(outcomes, []);
}

/// The code has no polls either.
fn with_no_limit_the_host_outlives_its_memory() {
    let source = "export function buffers() { for (const all = []; ; ) all.push(new ArrayBuffer(1 << 24)); }
        export function cells() { for (globalThis.last = null; ; ) last = { last }; }
        export const one = () => 1;";
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.mjs", source);
    let image = compiler.compile("main.mjs").unwrap().image(&Options::new()).unwrap();
    drop(compiler);
    let limit = libc::rlimit { rlim_cur: (status("VmSize:") + (200 << 20)) as u64, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only reads the record.
    assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) }, 0);
    let mut it = image.load(Host::new()).unwrap();
    assert_eq!((it.call::<()>("buffers", ()), it.call("one", ())), (Err(RunError::OutOfMemory), Ok(1)));
    assert_eq!(it.call::<()>("cells", ()), Err(RunError::OutOfMemory));
    drop(it);
    assert_eq!(image.load(Host::new()).unwrap().call("one", ()), Ok(1));
}

#[test]
fn no_program_runs_away() {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    limits_hold(&mut fastrand::Rng::with_seed(seed));
    with_no_limit_the_host_outlives_its_memory();
}
