//! What a program cannot reach unless its host allows it.

use std::fs;
use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use tsir::{Findings, Level, Module, Pass, Pipeline, Point, ts};
use tsir_driver::{Compiler, Host, Options};

use crate::{compile, refusal};

#[test]
fn each_way_out_is_shut_until_its_own_switch_opens_it() {
    let source = "import fs from 'node:fs'; import os from 'node:os'; import { execFileSync } from 'node:child_process';
        const ways = [() => fs.statSync('/'), () => os.networkInterfaces(), () => execFileSync('/bin/true'), () => process.chdir('.'),
            () => delete process.env.TZ];
        const attempt = (way) => { try { way(); return 'open'; } catch (error) { return `${error.code} ${error.message.split('`')[1]}`; } };
        export const attempts = ways.map(attempt), variables = Object.keys(process.env).length;";
    let image = compile(source, &[]).image(&Options::new().level(Level::O0)).unwrap();
    type Switch = fn(Host, bool) -> Host;
    let switches: [(&str, Switch); 4] = [
        ("files", Host::allow_files),
        ("environment", Host::allow_environment),
        ("processes", Host::allow_processes),
        ("process_changes", Host::allow_process_changes),
    ];
    for opened in [None, Some(0), Some(1), Some(2), Some(3)] {
        let mut it =
            image.load(opened.map_or(Host::new(), |which: usize| switches[which].1(Host::new(), true))).unwrap();
        let expected = |which: usize| match opened == Some(which) {
            true => "open".into(),
            false => format!("ERR_ACCESS_DENIED Host::allow_{}", switches[which].0),
        };
        assert_eq!(it.export("attempts"), Ok([0, 1, 2, 3, 3].map(expected)));
        assert_eq!(it.export::<u32>("variables").unwrap() > 0, opened == Some(1));
    }
}

#[test]
fn the_network_is_shut_until_it_is_allowed() {
    let source = "import net from 'node:net'; import dns from 'node:dns';
        const outcome = (start) => new Promise(start).catch((error) => `${error.code} ${error.message.split('`')[1]}`);
        export const listen = (where) => outcome((done, fail) => {
            const server = net.createServer().on('error', fail).listen(where, () => server.close(() => done('open')));
        });
        export const connect = (port) => outcome((done, fail) => {
            const socket = net.connect(port, '127.0.0.1', () => { socket.destroy(); done('open'); }).on('error', fail);
        });
        export const lookUp = () => outcome((done, fail) => dns.lookup('localhost', (error) => error ? fail(error) : done('open')));";
    let image = compile(source, &[]).image(&Options::new().level(Level::O0)).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("socket").display().to_string();
    for allows in [false, true] {
        let mut it = image.load(Host::new().allow_network(allows)).unwrap();
        let expected = if allows { "open" } else { "ERR_ACCESS_DENIED Host::allow_network" };
        assert_eq!(it.call::<String>("listen", (0,)).unwrap(), expected);
        assert_eq!(it.call::<String>("connect", (port,)).unwrap(), expected);
        assert_eq!(it.call::<String>("lookUp", ()).unwrap(), expected);
        let expected = if allows { "ERR_ACCESS_DENIED Host::allow_files" } else { expected };
        assert_eq!(it.call::<String>("listen", (&path,)).unwrap(), expected);
    }
}

#[test]
fn sockets_work_while_a_host_polls_and_are_closed_with_their_instance() {
    let source = "import net from 'node:net'; import { once } from 'node:events';
        const server = net.createServer((socket) => socket.pipe(socket));
        export async function start() { await once(server.listen(0, '127.0.0.1'), 'listening'); return server.address().port; }
        export async function echo(text) {
            const socket = net.connect(server.address().port, '127.0.0.1').end(text);
            return (await socket.toArray()).join('');
        }";
    let image = compile(source, &[]).image(&Options::new().level(Level::O0)).unwrap();
    let mut it = image.load(Host::new().allow_network(true)).unwrap();
    let port: u16 = it.call("start", ()).unwrap();
    let mut idle = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let executor = tokio::runtime::Builder::new_current_thread().build().unwrap();
    assert_eq!(executor.block_on(it.call_async::<String>("echo", ("hello",))).unwrap(), "hello");
    drop(it);
    idle.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    assert_eq!(idle.read(&mut [0]).unwrap(), 0);
}

/// Turns each product into a call of C's `hypot`.
struct Hypotenuses;

impl Pass for Hypotenuses {
    fn name(&self) -> &str {
        "hypotenuses"
    }

    fn run(&mut self, module: &mut Module, _: &mut Findings) {
        for op in module.ops::<ts::MultiplyOp>() {
            let sides = [op.left(module), op.right(module)];
            module.replace(op, |build| build.call_c("hypot", "(f64, f64) -> f64", &sides));
        }
    }
}

#[test]
fn only_the_hosts_own_passes_may_call_c() {
    let image = |more: &str| {
        let mut compiler = Compiler::in_memory();
        compiler.set_file("main.ts", format!("{more}\nexport const far = (x: number, y: number) => x * y;"));
        let mut program = compiler.compile("main.ts").unwrap();
        program.transform(Pipeline::standard(Level::O2).insert(Point::Start, Hypotenuses).unwrap()).unwrap();
        program.image(&Options::new()).unwrap()
    };
    assert_eq!(image("").load(Host::new()).unwrap().call("far", (3, 4)), Ok(5));

    let declaring = image("// @native\ndeclare function getpid(): i32; export const own = () => getpid();");
    let attempt = |host| declaring.load(host).and_then(|mut it| it.call::<u32>("own", ()));
    assert_eq!(attempt(Host::new().allow_c_calls(true)), Ok(std::process::id()));
    let denied = attempt(Host::new()).unwrap_err().to_string();
    assert!(denied.contains("Host::allow_c_calls"), "{denied}");

    let mut compiler = Compiler::in_memory();
    let mut program = compile("export const far = (x, y) => x * y;", &[]);
    program.transform(Pipeline::new().then(Hypotenuses)).unwrap();
    compiler.set_file("main.tsir", program.module().to_text(Default::default()));
    let as_text = compiler.compile("main.tsir").unwrap().image(&Options::new()).unwrap();
    assert!(refusal(as_text.load(Host::new())).contains("`hypot`. `Host::allow_c_calls`"));
}

#[test]
fn a_confined_compiler_reads_nothing_outside_its_folder() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("plugins");
    fs::create_dir(&folder).unwrap();
    for file in [root.path().join("secret.json"), folder.join("own.json")] {
        fs::write(file, "1").unwrap();
    }
    std::os::unix::fs::symlink("../secret.json", folder.join("link.json")).unwrap();
    let imports = |mut compiler: Compiler, what: &str| {
        fs::write(folder.join("main.mjs"), format!("import it from {what}; export default it;")).unwrap();
        compiler.compile(folder.join("main.mjs")).is_ok()
    };
    let absolute = format!("{:?}", root.path().join("secret.json"));
    assert!(imports(Compiler::within(&folder), "'./own.json'"));
    for what in ["'../secret.json'", "'./link.json'", "'../secret.json' with { type: 'text' }", &absolute] {
        assert_eq!([Compiler::new(), Compiler::within(&folder)].map(|it| imports(it, what)), [true, false], "{what}");
    }
    let refusal = Compiler::within(&folder).compile_library(root.path().join("libsecret.so")).err().unwrap();
    assert!(refusal.to_string().contains("stays in one folder"), "{refusal}");
}
