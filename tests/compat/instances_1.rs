//! Embedding programs.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tsir_driver::{Bytes, Capture, Compiler, Handle, Host, Image, Instance, Level, Options, RunError};

fn image(source: &str, options: &Options) -> Image {
    let mut compiler = Compiler::in_memory();
    compiler.declare_module("host", "export function imported(): number;");
    compiler.set_file("main.mjs", source);
    compiler.compile("main.mjs").unwrap().image(options).unwrap()
}

fn load(source: &str, host: Host) -> Instance {
    image(source, &Options::new()).load(host).unwrap()
}

#[track_caller]
fn thrown<T: std::fmt::Debug>(outcome: Result<T, RunError>) -> (String, String) {
    let Err(RunError::Exception(exception)) = outcome else { panic!("{outcome:?}") };
    (exception.name, exception.message)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Dot,
    Circle(f64),
    Line(i8, i8),
    Box { side: Option<u8> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Everything {
    shapes: Vec<Shape>,
    names: BTreeMap<u32, String>,
    large: (u64, i128),
    bytes: Bytes,
    letter: char,
}

#[test]
fn values_go_both_ways() {
    let source = "export const same = (x) => x, json = (x) => JSON.stringify(x), kind = (x) => x.constructor.name,
        made = { map: new Map([[1, new Set([2])]]), floats: new Float64Array([0.5]), date: new Date(0), half: 1.5 };
        export const cycle = []; cycle.push(cycle);";
    let mut it = load(source, Host::new());
    let shapes = vec![Shape::Dot, Shape::Circle(0.5), Shape::Line(-1, 1), Shape::Box { side: None }];
    assert_eq!(
        it.call("json", (&shapes,)),
        Ok(r#"["Dot",{"Circle":0.5},{"Line":[-1,1]},{"Box":{"side":null}}]"#.to_owned())
    );
    let all = Everything {
        shapes,
        names: [(7, "sept 😀".into())].into(),
        large: (u64::MAX, i128::MIN),
        bytes: Bytes(vec![0, 255]),
        letter: 'é',
    };
    assert_eq!(it.call("same", (&all,)), Ok(all.clone()));
    assert_eq!(it.call("kind", (&all.bytes,)), Ok("Uint8Array".to_owned()));
    assert!(it.call::<f64>("same", (f64::from_bits(0x7ff4_0000_0000_0001),)).unwrap().is_nan());

    let made: Handle = it.export("made").unwrap();
    assert_eq!(it.get(&made, "map"), Ok(BTreeMap::from([(1, vec![2])])));
    assert_eq!(it.get(&made, "floats"), Ok([0.5]));
    assert!(matches!(it.get::<u32>(&made, "half"), Err(RunError::Mismatch(_))));
    assert!(matches!(it.get::<serde_json::Value>(&made, "date"), Err(RunError::Mismatch(_))));
    assert!(matches!(it.call::<f64>("same", ("1",)), Err(RunError::Mismatch(_))));
    assert!(matches!(it.call::<()>("absent", ()), Err(RunError::Mismatch(_))));
    assert!(it.export::<serde_json::Value>("cycle").is_err());
}

#[test]
fn handles_keep_values_through_collections() {
    let source = "export class Counter { constructor(n) { this.n = n; } adder() { return (by) => this.n += by; } }
        export function litter() { let last; for (let i = 0; i < 1e6; i++) last = { i, last: i % 99 ? last : 0 }; }";
    let (mut it, mut other) = (load(source, Host::new()), load(source, Host::new()));
    let class: Handle = it.export("Counter").unwrap();
    let (counter, list) = (it.construct(&class, (1,)).unwrap(), it.hold(["a", "b"]).unwrap());
    let add: Handle = it.call_method(&counter, "adder", ()).unwrap();
    it.set(&counter, "n", 40).unwrap();
    it.call::<()>("litter", ()).unwrap();
    assert_eq!(it.call_function(&add, (2,)), Ok(42));
    assert_eq!(it.read(&list), Ok(["a".to_owned(), "b".to_owned()]));
    let outer = it.hold((&counter, 0)).unwrap();
    assert_eq!(it.read(&outer), Ok((counter.clone(), 0)));
    assert!(matches!(other.get::<f64>(&counter, "n"), Err(RunError::Mismatch(_))));
    assert!(serde_json::to_string(&counter).is_err());
}

#[test]
fn promises_are_waited_for() {
    let source = "const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
        export const ready = await sleep(1).then(() => true);
        export async function fail() { await sleep(1); throw new RangeError('late'); }
        export const never = () => new Promise(() => {}), later = () => { setTimeout(() => process.exitCode = 4, 1); };";
    let mut it = load(source, Host::new());
    assert_eq!(it.export("ready"), Ok(true));
    assert_eq!(thrown(it.call::<()>("fail", ())), ("RangeError".into(), "late".into()));
    assert_eq!(it.call::<()>("never", ()), Err(RunError::Unsettled));
    assert_eq!((it.call("later", ()), it.finish()), (Ok(()), Ok(4)));
}

#[test]
fn host_functions_are_called_and_call_back() {
    let source = "import { imported } from 'host';
        export const sum = () => twice((x) => twice((y) => y + imported(), x), 0);
        export function caught(which) {
            const own = new Error();
            try { [() => twice(() => { throw own; }, 0), () => twice(1, 'x'), refuse][which](); }
            catch (error) { return error === own ? 'own' : `${error.name}`; }
        }";
    let host = Host::new()
        .module_function("host", "imported", |_, ()| Ok(1))
        .function("refuse", |_, ()| Err::<(), _>("no".into()));
    let mut it = load(
        source,
        host.function("twice", |scope, (function, x): (Handle, f64)| {
            let once: f64 = scope.call_function(&function, (x,))?;
            Ok(scope.call_function::<f64>(&function, (once,))?)
        }),
    );
    assert_eq!(it.call("sum", ()), Ok(4));
    assert_eq!([0, 1, 2].map(|which| it.call::<String>("caught", (which,)).unwrap()), ["own", "TypeError", "Error"]);
    assert!(thrown(image(source, &Options::new()).load(Host::new())).1.contains("imported"));
}

#[test]
fn a_panic_or_an_exit_is_a_value_that_nothing_catches() {
    let source = "export function guard(which) {
        try { which ? ignore(() => process.exit(7)) : explode(); } catch { console.log('catch'); } finally { console.log('finally'); }
    } export const one = () => 1;";
    let output = Capture::new();
    let host = Host::new().stdout(output.clone()).function::<(), ()>("explode", |_, ()| panic!("boom"));
    let mut it = load(
        source,
        host.function("ignore", |scope, (function,): (Handle,)| Ok(scope.call_function::<()>(&function, ()).is_ok())),
    );
    assert_eq!(it.call::<()>("guard", (0,)), Err(RunError::Panic("boom".into())));
    assert_eq!(it.call("one", ()), Ok(1));
    assert_eq!(it.call::<()>("guard", (1,)), Err(RunError::Exit(7)));
    assert_eq!(it.call::<u8>("one", ()), Err(RunError::Exit(7)));
    assert_eq!(output.take(), "");
}

#[test]
fn the_surroundings_are_the_hosts_to_give() {
    let source = "console.log(process.argv.slice(2), Object.keys(process.env).length > 0);
        try { process.cwd(); } catch (error) { console.error(error.code); }";
    let (out, errors) = (Capture::new(), Capture::new());
    let host = || Host::new().stdout(out.clone()).stderr(errors.clone());
    load(source, host().allow_files(true).allow_environment(true).arguments(["a"]));
    load(source, host().allow_files(false).allow_environment(false));
    assert_eq!((&*out.take(), &*errors.take()), ("[ 'a' ] true\n[] false\n", "ERR_ACCESS_DENIED\n"));
}

#[test]
fn endless_work_is_interrupted() {
    let source = "const fib = (n) => n < 2 ? n : fib(n - 1) + fib(n - 2);
        export const ways = [
            () => { for (let i = 0; ; i++) try { for (;;) {} } catch {} },
            () => fib(99),
            async () => { for (;;) await 0; },
            () => new Promise((done) => setTimeout(done, 1e9)),
            () => Array.prototype.indexOf.call({ length: 2 ** 50 }, 1),
        ], small = () => fib(10);";
    for level in [Level::O0, Level::O3] {
        let host = Host::new();
        let interrupter = host.interrupter();
        let mut it = image(source, &Options::new().level(level).interruptible(true)).load(host).unwrap();
        for way in it.export::<Vec<Handle>>("ways").unwrap() {
            let interrupter = interrupter.clone();
            std::thread::spawn(move || {
                std::thread::sleep(Duration::from_millis(20));
                interrupter.interrupt();
            });
            assert_eq!(it.call_function::<()>(&way, ()), Err(RunError::Interrupted));
            assert_eq!(it.call("small", ()), Ok(55));
        }
    }
}

#[test]
fn the_heap_is_capped() {
    let source = "export const ways = [
            () => { for (const all = []; ; ) try { all.push({}); } catch {} },
            () => { for (let all = new Map(), i = 0; ; i++) all.set(i, i); },
            () => { for (let all = [], i = 0n; ; i++) all.push((1n << 80000n) + i); },
            () => { for (let text = 'x'; ; ) text += text; },
            () => new ArrayBuffer(1e9),
            () => new Array(1e9).fill(0),
        ];
        export function litter() { let last; for (let i = 0; i < 1e6; i++) last = [i]; return last; }";
    for level in [Level::O0, Level::O3] {
        let image = image(source, &Options::new().level(level).heap_limit(4 << 20));
        let mut it = image.load(Host::new()).unwrap();
        for way in it.export::<Vec<Handle>>("ways").unwrap() {
            assert_eq!(it.call_function::<()>(&way, ()), Err(RunError::OutOfMemory));
        }
        assert_eq!(image.load(Host::new()).unwrap().call("litter", ()), Ok([999_999]));
    }
}

#[test]
fn instances_on_several_threads_share_nothing() {
    let source = "let total = 0;
        export function work(step) {
            Array.prototype.step = step;
            for (let i = 0; i < 200000; i++) total += [i].step;
            try { (function deep() { deep(); })(); } catch { return total; }
        }";
    let image = &image(source, &Options::new());
    std::thread::scope(|scope| {
        for step in 1..=4 {
            scope.spawn(move || assert_eq!(image.load(Host::new()).unwrap().call("work", (step,)), Ok(200_000 * step)));
        }
    });
}
