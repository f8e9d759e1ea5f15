//! Saving images, and loading many instances of one.

use tsir_driver::{Host, Image, Options};

use crate::{compile, image, refusal};

const COUNTER: &str = "let count = 0; export const next = () => `${++count} ${5.5 % count}`;";

#[test]
fn a_saved_image_runs_and_a_damaged_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("counter.image");
    compile(COUNTER, &[]).build_image(&path, &Options::new()).unwrap();
    let bytes = std::fs::read(path).unwrap();
    // SAFETY: the bytes are the compiler's, or are refused.
    let read = |bytes: &[u8]| unsafe { Image::from_bytes(bytes) };
    let again = read(&read(&bytes).unwrap().to_bytes()).unwrap();
    assert_eq!(again.load(Host::new()).unwrap().call("next", ()), Ok("1 0.5".to_owned()));
    assert!(refusal(read(&bytes[..bytes.len() - 1])).contains("damaged"));
    assert!(refusal(read(COUNTER.as_bytes())).contains("not an image"));
}

#[test]
fn twenty_thousand_instances_live_at_once() {
    let image = image(COUNTER, &[]);
    let mut all = Vec::from_iter((0..20_000).map(|_| image.load(Host::new()).unwrap()));
    drop(image);
    assert_eq!(all[7].call("next", ()), Ok("1 0.5".to_owned()));
    let counts = all.iter_mut().map(|it| it.call::<String>("next", ()).unwrap());
    assert_eq!(Vec::from_iter(counts.enumerate().filter(|(_, count)| count != "1 0.5")), [(7, "2 1.5".to_owned())]);
}

#[test]
fn a_small_stack_is_refused_or_is_enough() {
    let image = &image("export function deep() { try { return deep(); } catch (error) { return error.name; } }", &[]);
    let on_stack = |kib: usize| {
        let run = || image.load(Host::new())?.call::<String>("deep", ());
        let thread = std::thread::Builder::new().stack_size(kib << 10);
        std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap())
    };
    assert!([64, 128, 200].into_iter().all(|kib| refusal(on_stack(kib)).contains("KiB of stack")));
    assert_eq!(on_stack(300).as_deref(), Ok("RangeError"));
}

#[test]
fn one_for_another_target_can_be_saved_but_not_loaded() {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::new().target("aarch64-unknown-linux-gnu"));
    let (path, program) = (folder.path().join("counter"), compile(COUNTER, &[]));
    program.build_image(&path, &options).unwrap();
    // SAFETY: it has just been made.
    let refusal = unsafe { Image::from_bytes(&std::fs::read(path).unwrap()) }.unwrap_err();
    assert_eq!(refusal.to_string(), "the code is for a processor of another kind, `aarch64`");
    assert!(program.image(&options).unwrap_err().to_string().contains("cannot run in this process"));
}
