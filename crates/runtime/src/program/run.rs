//! Running a program from its top-level code to its end.

use std::convert::Infallible;
use std::ffi::OsString;

use super::exhaustion::owning_the_process;
use super::load::join;
use super::new_context;
use crate::abi::data::Program;
use crate::builtins::promise;
use crate::node::event_loop::{EventLoop, run_event_loop, run_microtasks, run_task, run_ticks};
use crate::node::process;
use crate::node::surroundings::{Instances, Surroundings};
use crate::vm::context::Context;
use crate::vm::ending::Ending;
use crate::vm::extension::Extension;
use crate::vm::value::{Completion, Thrown, Value};

/// Runs the program's top-level code. If that awaits, it gives the promise of its end.
pub fn start(cx: &mut Context, program: &Program) -> Completion {
    let mut promise = Value::UNDEFINED;
    let outcome = join(cx, program).map(|result| promise = result);
    process::offer_uncaught(cx, outcome)?;
    EventLoop::of_mut(cx).top_level = promise.as_object();
    // Node runs the ticks before the microtasks, except after a module that awaits, which itself runs as a microtask.
    if promise.is_object() { Ok(promise) } else { run_ticks(cx).and(Ok(promise)) }
}

/// Runs the event loop until it is empty, and `beforeExit` has added nothing to it.
fn run_to_the_end(cx: &mut Context) -> Completion<()> {
    loop {
        run_event_loop(cx, |_| false)?;
        let status = process::exit_code(cx).unwrap_or(0);
        run_task(cx, |cx| process::emit(cx, "beforeExit", &[status.into()]).map(drop))?;
        if !EventLoop::of(cx).keep_running() {
            return Ok(());
        }
    }
}

/// Runs the program until nothing is left to do, and then its listeners of `exit`.
fn run_until_idle(cx: &mut Context, program: &Program) -> Completion<()> {
    const UNSETTLED_AWAIT: i32 = 13;
    let finished = start(cx, program)?;
    run_to_the_end(cx)?;
    if promise::is_pending(finished) && process::exit_code(cx).is_none_or(|status| status == 0) {
        Surroundings::of_mut(cx).output.report("Warning: Detected unsettled top-level await\n");
        process::set_exit_code(cx, UNSETTLED_AWAIT);
    }
    let outcome = process::announce_exit(cx);
    process::offer_uncaught(cx, outcome).and_then(|()| run_microtasks(cx))
}

/// Runs the program, and gives its status unless it has been stopped, as `process.exit` does.
fn run(cx: &mut Context, program: &Program) -> Completion<i32> {
    let outcome = run_until_idle(cx, program);
    let Err(exception) = cx.attempt(outcome)? else { return Ok(process::exit_code(cx).unwrap_or(0)) };
    if !process::is_exiting(cx)? {
        process::set_exit_code(cx, 1);
        // The exception that has ended the program matters more than one from a listener.
        let outcome = process::announce_exit(cx);
        _ = cx.attempt(outcome)?;
    }
    process::report_uncaught(cx, exception);
    Ok(process::exit_code(cx).unwrap_or(1))
}

/// Runs the program as all that this process does, and gives its exit status.
pub fn run_as_process(cx: &mut Context, program: &Program) -> i32 {
    for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
        // SAFETY: this sets no handler. A closed pipe or a file past its limit becomes an error of the write, as on Node.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    let Err(thrown) = owning_the_process(cx, |cx| -> Completion<Infallible> {
        run(cx, program).and_then(|status| Err(cx.end(Ending::Exit(status))))
    });
    conclude(cx, thrown)
}

/// Runs the program as a worker, and gives its exit status. It is negative if the heap has reached its limit.
pub(super) fn run_as_worker(cx: &mut Context, program: &Program) -> i32 {
    match (run(cx, program), &cx.ending) {
        (Ok(status), _) | (_, &Some(Ending::Exit(status))) => status,
        (_, Some(Ending::OutOfMemory)) => -1,
        _ => 1,
    }
}

/// Says why the program has ended, if that needs saying, and gives its exit status.
pub fn conclude(cx: &mut Context, thrown: Thrown) -> i32 {
    let status = match cx.catch(thrown) {
        Ok(exception) => {
            process::report_uncaught(cx, exception);
            1
        }
        Err(_) if let Some(Ending::Exit(status)) = cx.ending => status,
        // Only a signal does that to a program that has its process to itself, and only while it is being recorded.
        Err(_) if let Some(Ending::Interrupted) = cx.ending => 1,
        Err(_) => {
            const OUT_OF_MEMORY: i32 = 134;
            Surroundings::of_mut(cx).output.report("FATAL ERROR: Reached heap limit: out of memory\n");
            OUT_OF_MEMORY
        }
    };
    cx.report().into_iter().for_each(|report| Surroundings::of_mut(cx).output.report(&report));
    status
}

/// Runs a program on this thread, and gives its exit status. `arguments` is all of `process.argv`, and `instances`
/// makes the same program again for each of its workers.
///
/// # Safety
/// `program` must be a compiled program that has not been run, and whose code stays loaded meanwhile.
pub unsafe fn run_program(program: *const Program, arguments: Vec<OsString>, instances: Instances) -> i32 {
    // SAFETY: the caller vouches for it.
    let program = unsafe { &*program };
    let mut cx =
        new_context(program, Surroundings { arguments, instances: Some(instances), ..Surroundings::default() });
    run_as_process(&mut cx, program)
}
