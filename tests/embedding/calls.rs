//! How calls fail, and what one leaves to the next.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use serde::Deserialize;
use tsir_driver::{Capture, Host, Options, RunError};

use crate::{compile, image, refusal, thrown};

const SLEEP: &str = "export const sleep = (ms) => new Promise((done) => setTimeout(done, ms, ms));";

#[test]
fn what_one_call_leaves_does_not_fail_a_later_one() {
    let source = format!(
        "{SLEEP}
        const fail = (message) => {{ throw new Error(message); }};
        export function leave() {{ setTimeout(() => setTimeout(fail, 1, 'timer'), 1); }}
        export function half() {{ Promise.reject(new Error('rejection')); fail('own'); }}
        export async function ownTimer() {{ setTimeout(fail, 1, 'own timer'); await sleep(1000); }}"
    );
    let image = image(&source, &[]);
    let strays = Rc::new(RefCell::new(Vec::new()));
    let seen = strays.clone();
    let mut it = image.load(Host::new().on_uncaught(move |it| seen.borrow_mut().push(it.message))).unwrap();
    it.call::<()>("leave", ()).unwrap();
    while strays.borrow().is_empty() {
        assert_eq!(it.call("sleep", (2,)), Ok(2));
    }
    assert_eq!(thrown(it.call::<()>("half", ())).message, "own");
    assert_eq!(it.call("sleep", (1,)), Ok(1));
    assert_eq!(thrown(it.call::<()>("ownTimer", ())).message, "own timer");
    assert_eq!(*strays.borrow(), ["timer", "rejection"]);

    let errors = Capture::new();
    let mut it = image.load(Host::new().stderr(errors.clone())).unwrap();
    thrown(it.call::<()>("half", ()));
    assert!(errors.take().starts_with("Error: rejection\n"));
    it.call::<()>("leave", ()).unwrap();
    assert_eq!(thrown(it.finish()).message, "timer");
}

#[test]
fn a_time_limit_stops_a_call_with_all_that_it_has_started() {
    let source = format!(
        "{SLEEP}
        export function spin() {{ setInterval(() => {{ for (;;); }}, 1); for (;;); }}"
    );
    let limited = || Host::new().time_limit(Duration::from_secs(60));
    let mut it = image(&source, &[]).load(limited()).unwrap();
    it.set_time_limit(Some(Duration::from_millis(10))).unwrap();
    assert_eq!(it.call::<()>("spin", ()), Err(RunError::TimedOut));
    assert_eq!(it.call::<()>("sleep", (1e9,)), Err(RunError::TimedOut));
    it.set_time_limit(None).unwrap();
    assert_eq!((it.call("sleep", (20,)), it.finish()), (Ok(20), Ok(0)));

    let plain = compile(&source, &[]).image(&Options::new()).unwrap();
    assert!(refusal(plain.load(limited())).contains("Options::interruptible"));
}

#[test]
fn an_exception_has_its_stack_and_a_mismatch_its_path() {
    #[derive(Debug, Deserialize)]
    struct Order {
        #[serde(rename = "lines")]
        _lines: Vec<std::collections::BTreeMap<String, u32>>,
    }

    let source = "export const order = () => ({ lines: [{ count: 1 }, { count: 'two' }] });
        export function outer() { inner(); }\nfunction inner() { throw new RangeError('no'); }
        export const pass = () => take(1, order());";
    let host = Host::new().function("take", |_, _: (u8, Order)| Ok(()));
    let mut it = image(source, &[]).load(host).unwrap();
    let stack = thrown(it.call::<()>("outer", ())).stack;
    assert!(stack.starts_with("RangeError: no\n    at inner (main.mjs:3:26)\n    at outer (main.mjs:2:"), "{stack}");
    let fault = r#"lines[1].count: invalid type: string "two", expected u32"#;
    assert_eq!(it.call::<Order>("order", ()).unwrap_err(), RunError::Mismatch(fault.into()));
    assert_eq!(thrown(it.call::<()>("pass", ())).message, format!("arguments[1].{fault}"));
}
