//! Async functions of the host, and async calls of the program.

use std::rc::Rc;
use std::time::Duration;

use tokio::sync::{Notify, oneshot};
use tsir_driver::{Host, HostModule, RunError};

use crate::{image, load, thrown};

fn on_tokio<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(future)
}

/// Its futures are woken from other threads, and so need no executor.
fn threaded() -> HostModule {
    HostModule::new("host").async_function("half", |_, (whole,): (u32,)| async move {
        let (sender, receiver) = oneshot::channel();
        std::thread::spawn(move || sender.send(whole / 2));
        match (receiver.await?, whole) {
            (_, 13) => panic!("unlucky"),
            (half, _) if 2 * half == whole => Ok(half),
            _ => Err(format!("{whole} is odd").into()),
        }
    })
}

const HALVING: &str = "import { half } from 'host';
    export const first = await half(2);
    export const all = (list) => Promise.all(list.map((it) => half(it)));
    export const misfit = () => half('x').catch((error) => error.name);";

#[test]
fn a_blocking_call_waits_for_the_hosts_futures() {
    let mut it = load(HALVING, &threaded());
    assert_eq!(it.export("first"), Ok(1));
    assert_eq!(it.call("all", ([8, 2, 6],)), Ok([4, 1, 3]));
    assert_eq!(thrown(it.call::<()>("all", ([4, 3],))).message, "3 is odd");
    assert_eq!(it.call("misfit", ()), Ok("TypeError".to_owned()));
    assert_eq!(it.call::<()>("all", ([13],)), Err(RunError::Panic("unlucky".into())));
    assert_eq!(it.call("all", ([2],)), Ok([1]));
}

#[test]
fn an_async_call_lets_the_executor_run_what_it_waits_for() {
    let gate = Rc::new(Notify::new());
    let waited = gate.clone();
    let module = HostModule::new("host").async_function("pass", move |_, ()| {
        let gate = waited.clone();
        async move {
            gate.notified().await;
            tokio::time::sleep(Duration::from_millis(1)).await;
            Ok(())
        }
    });
    let source = "import { pass } from 'host';
        await pass();
        export async function both() { await new Promise((done) => setTimeout(done, 2)); await pass(); return 7; }
        export async function busy() { let open; pass().then(() => open = true); while (!open) await new Promise(setImmediate); }
        export const never = () => new Promise(() => {}), later = () => void pass().then(() => process.exitCode = 3);";
    let image = image(source, &[&module]);
    let tasks = tokio::task::LocalSet::new();
    tasks.spawn_local(async move {
        loop {
            gate.notify_one();
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    });
    on_tokio(tasks.run_until(async {
        let mut it = image.load_async(Host::new().module(&module)).await.unwrap();
        assert_eq!(it.call_async("both", ()).await, Ok(7));
        assert_eq!(it.call_async("busy", ()).await, Ok(()));
        assert_eq!(it.call_async::<()>("never", ()).await, Err(RunError::Unsettled));
        assert_eq!((it.call("later", ()), it.finish_async().await), (Ok(()), Ok(3)));
    }));
}

#[test]
fn a_call_that_is_stopped_drops_its_futures() {
    let witness = Rc::new(());
    let held = witness.clone();
    let module = HostModule::new("host").async_function("hang", move |_, ()| {
        let held = held.clone();
        async move { Ok(std::future::pending::<usize>().await + Rc::strong_count(&held)) }
    });
    let mut it = load("export { hang } from 'host'; export const one = async () => 1;", &module);
    it.set_time_limit(Some(Duration::from_millis(5))).unwrap();
    on_tokio(async {
        assert_eq!(it.call_async::<()>("hang", ()).await, Err(RunError::TimedOut));
        assert_eq!(Rc::strong_count(&witness), 2);
        it.set_time_limit(None).unwrap();
        assert!(tokio::time::timeout(Duration::from_millis(1), it.call_async::<()>("hang", ())).await.is_err());
        assert_eq!(it.call_async("one", ()).await, Ok(1));
    });
    drop(it);
    assert_eq!(Rc::strong_count(&witness), 2);
}
