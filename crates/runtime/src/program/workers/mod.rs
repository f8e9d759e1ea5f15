//! Workers: each is the same program, in a context of its own on a thread of its own.
//!
//! Compiled code has its variables and its caches at a fixed distance from itself. So a worker needs another *instance* of the
//! program, which shares the code's pages and has fresh data. Whoever has loaded the first instance knows how to make those.

mod executable;

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};
use std::thread::JoinHandle;

use rustix::process::{Resource, getrlimit};

use super::run::run_as_worker;
use crate::abi::data::Program;
use crate::builtins::prelude::*;
use crate::gc::Heap;
use crate::node::failure::failure;
use crate::node::family::{Family, FirstProgram};
use crate::node::messages::port::{HeldPort, Letter, Port};
use crate::node::output::Output;
use crate::node::surroundings::{Instances, Surroundings, Workplace};
use crate::vm::ending::Signal;

/// The runtime lets a program have 6 MiB of it.
const STACK_SIZE: usize = 8 << 20;

pub const METHODS: &[Method] = &[
    Method::new("start", 5, start),
    Method::new("stop", 1, |cx, call| {
        call.held::<Worker>(cx, 0)?.signal.raise(Signal::INTERRUPTED);
        Ok(Value::UNDEFINED)
    }),
    Method::new("join", 1, |cx, call| Ok(call.held::<Worker>(cx, 0)?.join().into())),
    Method::new("workplace", 0, |cx, _| {
        let Some(Workplace { id, port }) = &mut Surroundings::of_mut(cx).workplace else { return Ok(Value::UNDEFINED) };
        let id = (*id).into();
        let port = port.take();
        let pair = [id, HeldPort::hold(cx, port).into()];
        Ok(Array::of(cx, &pair).into())
    }),
];

/// The parent's hold on a worker. A worker does not outlive its parent.
struct Worker {
    signal: Arc<Signal>,
    thread: Cell<Option<JoinHandle<()>>>,
    status: Arc<AtomicI32>,
}

trace_fields!(unsafe Worker);

impl Payload for Worker {}

impl Worker {
    /// Waits for its thread to end, and gives its exit status.
    fn join(&self) -> i32 {
        self.thread.take().map(JoinHandle::join);
        self.status.load(Ordering::SeqCst)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.signal.raise(Signal::INTERRUPTED);
        self.join();
    }
}

/// Sends what a worker writes to its parent.
struct Diverted(Port);

impl Write for Diverted {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.post(Letter::Output(bytes.into()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// All that a worker is started with.
struct Job {
    id: u32,
    port: Option<Port>,
    outputs: [Option<Port>; 2],
    arguments: Vec<std::ffi::OsString>,
    environment: Vec<(String, String)>,
    is_executable: bool,
    heap_limit: usize,
    family: Arc<Family>,
    instances: Option<Instances>,
    signal: Arc<Signal>,
}

impl Job {
    /// Gives the exit status, which is negative if memory has run out.
    ///
    /// # Safety
    /// The program must be an instance that has not been run, and that stays loaded meanwhile.
    unsafe fn run(self, program: *const Program) -> i32 {
        // SAFETY: the caller vouches for it.
        let program = unsafe { &*program };
        let mut output = Output::default();
        output.diverted = self.outputs.map(|port| port.map(|port| Box::new(Diverted(port)) as _));
        let surroundings = Surroundings {
            arguments: self.arguments,
            environment: Some(self.environment),
            is_executable: self.is_executable,
            output,
            family: self.family,
            instances: self.instances,
            workplace: Some(Workplace { id: self.id, port: self.port }),
            ..Surroundings::default()
        };
        let limit = program.heap_limit.min(self.heap_limit);
        let Some(heap) = Heap::within(share_of_addresses(), program.collector, limit) else { return -1 };
        run_as_worker(&mut super::assemble(heap, &super::parts_of(program), surroundings, self.signal), program)
    }
}

/// A limit on the process's memory counts address space, so one worker must not take all that is left of that.
fn share_of_addresses() -> usize {
    let limits = [Resource::Data, Resource::As].into_iter().filter_map(|resource| getrlimit(resource).current);
    limits.min().map_or(usize::MAX, |limit| limit as usize / 32)
}

fn take_port(cx: &mut Context, value: Value) -> Option<Port> {
    value.with_payload::<HeldPort>()?.1.take(cx)
}

/// Takes the worker's port, those for its two outputs, its variables as names and values in turn, and its heap's limit. Gives the
/// worker, its number, and a port that is closed when it has ended.
fn start(cx: &mut Context, call: &Call) -> Completion {
    let parent = Surroundings::of(cx);
    if parent.instances.is_none() && !(parent.is_executable && cx.code.programs.len() == 1) {
        let message =
            "A `Worker` is not supported in a host's process, with a shared library, or while recording a profile";
        return Err(cx.coded_error(Builtin::Error, "ERR_NOT_SUPPORTED", message));
    }
    let variables = cx.list_from(call.argument(3))?;
    let variables = variables.iter().map(|it| it.to_text(cx)).collect::<Completion<Vec<_>>>()?;
    let heap_limit = call.argument(4).to_number(cx)? as usize;
    let [port, output, errors] = [0, 1, 2].map(|position| take_port(cx, call.argument(position)));
    let Surroundings { arguments, is_executable, family, instances, .. } = Surroundings::of(cx);
    let job = Job {
        id: family.last_thread_id.fetch_add(1, Ordering::SeqCst) + 1,
        port,
        outputs: [output, errors],
        arguments: arguments.clone(),
        environment: variables.as_chunks().0.iter().map(|[name, value]| (name.clone(), value.clone())).collect(),
        is_executable: *is_executable,
        heap_limit,
        family: family.clone(),
        instances: instances.clone(),
        signal: Arc::default(),
    };
    let id = job.id;
    let mut worker = Worker { signal: job.signal.clone(), thread: Cell::default(), status: Arc::new(1.into()) };
    let run: Box<dyn FnOnce() -> i32 + Send> = match job.instances.clone() {
        Some(instances) => Box::new(move || {
            let mut job = Some(job);
            // SAFETY: an instance is new, and lasts for this call.
            instances(&mut |program| job.take().map_or(1, |job| unsafe { job.run(program) }))
        }),
        None => {
            let first = family.first_program.get_or_init(|| FirstProgram(cx.code.programs[0])).0;
            let copy = executable::Copy::new(first).map_err(|cause| failure(cx, &cause, "mmap", &[]))?;
            Box::new(move || copy.run(job))
        }
    };
    let [ending, lifeline] = Port::pair();
    let status = worker.status.clone();
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        status.store(run(), Ordering::SeqCst);
        drop(lifeline);
    });
    *worker.thread.get_mut() = Some(thread.map_err(|cause| failure(cx, &cause, "pthread_create", &[]))?);
    let parts = [Object::holding(cx, worker).into(), id.into(), HeldPort::hold(cx, Some(ending)).into()];
    Ok(Array::of(cx, &parts).into())
}
