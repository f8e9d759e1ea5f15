//! `--watch`.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use tsir_driver::{Compiler, Error, Host, Image, Interrupter, RunError};

use crate::arguments::{Format, Settings, Warnings};
use crate::show;

fn wait_for_change(compiler: &mut Compiler) {
    const PAUSE: Duration = Duration::from_millis(150);
    while !compiler.has_changed() {
        std::thread::sleep(PAUSE);
    }
}

pub fn check(file: Option<&Path>, format: Format, warnings: Warnings) -> ! {
    let mut compiler = Compiler::new();
    loop {
        let status = crate::check(&mut compiler, file, format, warnings).inspect_err(show::error).unwrap_or(1);
        let (verdict, redone) = (if status == 0 { "No errors" } else { "Errors" }, compiler.redone().len());
        show::say(format_args!("{verdict}; functions checked: {redone}. Waiting for changes."));
        wait_for_change(&mut compiler);
    }
}

/// The program runs on a thread of its own, and is interrupted when its files change.
pub fn run(file: &Path, arguments: &[OsString], settings: &Settings) -> ! {
    let mut compiler = settings.compiler();
    loop {
        let compile = |compiler: &mut Compiler| -> Result<Image, Error> {
            settings.compile(compiler, file)?.image(&settings.options_to_run().interruptible(true))
        };
        let image = compile(&mut compiler).inspect_err(show::error).ok();
        std::thread::scope(|scope| {
            const STACK_SIZE: usize = 8 << 20;
            let (sender, receiver) = std::sync::mpsc::channel();
            let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
            if let Err(error) = thread.spawn_scoped(scope, move || run_once(image, arguments, &sender)) {
                show::say(format_args!("error: cannot start the program: {error}"));
            }
            wait_for_change(&mut compiler);
            receiver.recv().into_iter().for_each(|interrupter| interrupter.interrupt());
        });
        show::say("Restarting.");
    }
}

fn run_once(image: Option<Image>, arguments: &[OsString], watcher: &std::sync::mpsc::Sender<Interrupter>) {
    let host = Host::new().arguments(arguments).allow_files(true).allow_environment(true).allow_c_calls(true);
    let host = host.allow_network(true).allow_processes(true).allow_process_changes(true).allow_text(true);
    let _ = watcher.send(host.interrupter());
    match image.map(|image| image.load(host)?.finish()) {
        Some(Err(RunError::Interrupted)) => {}
        Some(Ok(status) | Err(RunError::Exit(status))) => {
            show::say(format_args!("Exited with status {status}. Waiting for changes."))
        }
        Some(Err(error)) => show::say(format_args!("Uncaught {error}\nWaiting for changes.")),
        None => show::say("Waiting for changes."),
    }
}
