//! Images that start as bytecode, and text that an instance has compiled.

use tsir_driver::{Host, Image, Options, RunError, Tiers};

use crate::compile;

const SUM: &str = "export function sum(count) { let all = 0; for (let i = 0; i < count; i++) all += i; return all; }";

#[test]
fn an_image_does_the_same_in_every_tier_and_once_saved() {
    for tiers in [Tiers::Adaptive, Tiers::Interpreted, Tiers::Random(1)] {
        let image = compile(SUM, &[]).image(&Options::new().tiers(tiers)).unwrap();
        // SAFETY: they have just been saved.
        let saved = unsafe { Image::from_bytes(&image.to_bytes()) }.unwrap();
        for image in [&image, &image, &saved] {
            assert_eq!(image.load(Host::new()).unwrap().call("sum", (100_000,)), Ok(4_999_950_000.0));
        }
    }
}

#[test]
fn bytecode_keeps_within_the_limits() {
    let source =
        "export function spin() { for (;;); } export function fill() { for (const all = []; ; ) all.push({}); }";
    let options = Options::new().tiers(Tiers::Interpreted).heap_limit(16 << 20);
    let image = compile(source, &[]).image(&options).unwrap();
    assert_eq!(image.load(Host::new()).unwrap().call::<()>("fill", ()), Err(RunError::OutOfMemory));

    let host = Host::new();
    let interrupter = host.interrupter();
    let mut instance = image.load(host).unwrap();
    let stopping = std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(20));
        interrupter.interrupt();
    });
    assert_eq!(instance.call::<()>("spin", ()), Err(RunError::Interrupted));
    stopping.join().unwrap();
}

#[test]
fn only_constant_text_runs_without_its_switch() {
    let source = "export const known = Function('return 1')(); export const run = (text) => eval(text);";
    let image = compile(source, &[]).image(&Options::new().tiers(Tiers::Interpreted)).unwrap();
    let attempt = |host| image.load(host).unwrap().call::<f64>("run", ("known + 1",));
    assert_eq!(attempt(Host::new().allow_text(true)), Ok(2.0));
    assert!(attempt(Host::new()).unwrap_err().to_string().contains("Host::allow_text"));
}
