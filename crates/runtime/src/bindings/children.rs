//! Starts another program, and either runs it to its end or leaves it to the event loop.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, fcntl_dupfd_cloexec};
use rustix::process::{self, Pid, PidfdFlags, WaitId, WaitIdOptions, WaitOptions};

use super::files::path;
use super::signals;
use crate::builtins::binary;
use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;
use crate::node::failure::failure;
use crate::node::reactor::borrowed;
use crate::node::surroundings::Permission;

/// How often a wait looks at the clock and at the host's interruption.
const PATIENCE: Duration = Duration::from_millis(20);

/// What one of a child's descriptors is.
#[derive(Clone, Copy)]
enum Wiring {
    /// A socket whose other end this process holds, as on Node.
    Pipe,
    Ignored,
    Shared(i32),
}

/// What the self-hosted `child_process` asks for, which it has checked.
struct Request {
    command: Command,
    wirings: Vec<Wiring>,
    is_detached: bool,
    timeout: Option<Duration>,
    most_output: f64,
    kill_signal: i32,
}

fn texts(cx: &mut Context, list: Value) -> Completion<Vec<String>> {
    cx.list_from(list)?.iter().map(|item| item.to_text(cx)).collect()
}

/// The command that an object describes by its `file`, `argv` and `environment`.
pub(super) fn command_of(cx: &mut Context, fields: Object) -> Completion<Command> {
    let mut command = Command::new(fields.get(cx, "file")?.to_text(cx)?);
    if let Some((name, arguments)) = fields.get(cx, "argv").and_then(|it| texts(cx, it))?.split_first() {
        command.arg0(name).args(arguments);
    }
    let variables = fields.get(cx, "environment").and_then(|it| texts(cx, it))?;
    command.env_clear().envs(variables.iter().filter_map(|it| it.split_once('=')));
    Ok(command)
}

impl Request {
    fn read(cx: &mut Context, fields: Object) -> Completion<Self> {
        let mut command = command_of(cx, fields)?;
        if let Some(folder) = fields.get(cx, "cwd")?.defined() {
            command.current_dir(path::from_value(cx, folder)?);
        }
        if let Some(user) = fields.get(cx, "uid")?.as_number() {
            command.uid(user as i32 as u32);
        }
        if let Some(group) = fields.get(cx, "gid")?.as_number() {
            command.gid(group as i32 as u32);
        }
        let wiring = |name: &String| match name.parse() {
            Ok(descriptor) => Wiring::Shared(descriptor),
            Err(_) if name == "ignore" => Wiring::Ignored,
            Err(_) => Wiring::Pipe,
        };
        let seconds = fields.get(cx, "timeout")?.to_number(cx)? / 1e3;
        Ok(Self {
            command,
            wirings: fields.get(cx, "streams").and_then(|it| texts(cx, it))?.iter().map(wiring).collect(),
            is_detached: fields.get(cx, "detached")?.is_truthy(),
            timeout: Duration::try_from_secs_f64(seconds).ok().filter(|it| !it.is_zero()),
            most_output: fields.get(cx, "maxBuffer")?.to_number(cx)?,
            kill_signal: fields.get(cx, "killSignal")?.to_int32(cx)?,
        })
    }

    /// Starts the child, and gives this process's end of each of its descriptors that is a pipe.
    fn spawn(&mut self) -> io::Result<(Child, Vec<Option<UnixStream>>)> {
        let count = self.wirings.len() as i32;
        let mut ours = Vec::new();
        // Each is numbered above all the child's descriptors, so that putting one in place cannot close another.
        let mut theirs: Vec<(OwnedFd, i32)> = Vec::new();
        for (&wiring, target) in self.wirings.iter().zip(0..) {
            let (our_end, their_end) = wiring.open(target, count)?;
            ours.push(our_end);
            theirs.extend(their_end.map(|end| (end, target)));
        }
        // The pipe by which `spawn` learns of a failure must be above them too, so the free numbers are taken meanwhile.
        let placeholders = std::iter::repeat_with(|| File::open("/dev/null")).map_while(Result::ok);
        let _placeholders: Vec<_> = placeholders.take_while(|file| file.as_raw_fd() < count).collect();
        let moves: Vec<_> = theirs.iter().map(|(end, target)| (end.as_raw_fd(), *target)).collect();
        let is_detached = self.is_detached;
        // SAFETY: between the fork and the exec this only makes system calls, and allocates nothing. Having such a step also
        // makes `spawn` use `execvp`, which runs a script without `#!` in the shell.
        unsafe {
            self.command.pre_exec(move || {
                if is_detached {
                    rustix::process::setsid()?;
                }
                // A signal that this process ignores, as a shell's background job does `SIGINT`, would stay ignored.
                for signal in 1..=libc::SIGSYS {
                    libc::signal(signal, libc::SIG_DFL);
                }
                let has_failed = moves.iter().any(|&(source, target)| libc::dup2(source, target) < 0);
                if has_failed { Err(io::Error::last_os_error()) } else { Ok(()) }
            });
        }
        Ok((self.command.spawn()?, ours))
    }

    /// Serves the child until it has ended, or says why it must be stopped.
    fn attend(&self, cx: &mut Context, child: &mut Child, exchange: &mut Exchange) -> io::Result<()> {
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        loop {
            let is_open = exchange.step()?;
            if cx.poll().is_err() {
                return Err(Errno::INTR.into());
            } else if exchange.outputs.iter().flatten().map(Vec::len).sum::<usize>() as f64 > self.most_output {
                return Err(Errno::NOBUFS.into());
            } else if !is_open && (deadline.is_none() || child.try_wait()?.is_some()) {
                return Ok(());
            } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(Errno::TIMEDOUT.into());
            } else if !is_open {
                std::thread::sleep(PATIENCE / 20);
            }
        }
    }
}

impl Wiring {
    /// This process's end and the child's, whose number is at least `lowest`.
    fn open(self, target: i32, lowest: i32) -> io::Result<(Option<UnixStream>, Option<OwnedFd>)> {
        Ok(match self {
            Self::Pipe => {
                let (ours, theirs) = UnixStream::pair()?;
                ours.set_nonblocking(true)?;
                (Some(ours), Some(fcntl_dupfd_cloexec(theirs, lowest)?))
            }
            Self::Shared(descriptor) => (None, Some(fcntl_dupfd_cloexec(borrowed(descriptor)?, lowest)?)),
            // Only the three standard streams have to be open.
            Self::Ignored if target > 2 => (None, None),
            Self::Ignored => {
                let nothing = File::options().read(true).write(true).open("/dev/null")?;
                (None, Some(fcntl_dupfd_cloexec(nothing, lowest)?))
            }
        })
    }
}

fn errno(error: &io::Error) -> Value {
    Value::from(-error.raw_os_error().unwrap_or(libc::EINVAL))
}

pub fn run(cx: &mut Context, call: &Call) -> Completion {
    let fields = Permission::Processes.require(cx).and_then(|()| call.argument(0).to_object(cx))?;
    let mut request = Request::read(cx, fields)?;
    let input = fields.get(cx, "input")?.defined().map(|input| binary::bytes_of(cx, input)).transpose()?;
    let (mut child, pipes) = match request.spawn() {
        Ok(started) => started,
        Err(error) => return Ok(Array::of(cx, &[0.into(), Value::NULL, Value::NULL, errno(&error)]).into()),
    };
    let mut exchange = Exchange::new(pipes, input.unwrap_or_default());
    let stopped = request.attend(cx, &mut child, &mut exchange).err();
    if stopped.is_some() {
        _ = signals::send(child.id() as i32, if cx.ending.is_some() { libc::SIGKILL } else { request.kill_signal });
    }
    // A child that goes on writing must find its pipes closed, or it would never end.
    exchange.pipes.clear();
    let status = child.wait().ok();
    cx.poll()?;
    let code = status.and_then(|it| it.code()).map_or(Value::NULL, Value::from);
    let signal = status.and_then(|it| it.signal()).map_or(Value::NULL, Value::from);
    let fault = stopped.or(exchange.refusal).as_ref().map_or(0.into(), errno);
    let result = Array::of(cx, &[child.id().into(), code, signal, fault]);
    for bytes in exchange.outputs {
        let bytes = bytes.map_or(Ok(Value::NULL), |bytes| binary::buffer_of(cx, &bytes))?;
        result.push(cx, bytes);
    }
    Ok(result.into())
}

pub fn spawn(cx: &mut Context, call: &Call) -> Completion {
    let fields = Permission::Processes.require(cx).and_then(|()| call.argument(0).to_object(cx))?;
    let started = Request::read(cx, fields)?.spawn().and_then(|(mut child, pipes)| {
        // A child whose end nothing would notice must not be left running.
        let notice =
            notice_of_end(Pid::from_child(&child)).inspect_err(|_| _ = child.kill().and_then(|()| child.wait()))?;
        Ok((child.id(), notice, pipes))
    });
    let (pid, notice, pipes) = started.map_err(|cause| failure(cx, &cause, "spawn", &[]))?;
    let reactor = &mut EventLoop::of_mut(cx).reactor;
    let mut numbers = vec![pid.into(), reactor.own(notice).into()];
    numbers.extend(pipes.into_iter().map(|pipe| pipe.map_or(Value::NULL, |it| reactor.own(it.into()).into())));
    Ok(Array::of(cx, &numbers).into())
}

/// A descriptor that becomes readable when a child ends. Where the system has no such thing, a thread stands in for it.
fn notice_of_end(child: Pid) -> io::Result<OwnedFd> {
    if let Ok(notice) = process::pidfd_open(child, PidfdFlags::empty()) {
        return Ok(notice);
    }
    let (notice, other_end) = UnixStream::pair()?;
    std::thread::Builder::new().spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        _ = rustix::io::retry_on_intr(|| process::waitid(WaitId::Pid(child), options));
        drop(other_end);
    })?;
    Ok(notice.into())
}

pub fn reap(cx: &mut Context, call: &Call) -> Completion {
    let child = Permission::Processes.require(cx).and_then(|()| call.argument(0).to_int32(cx))?;
    // A host that ignores `SIGCHLD` has its children reaped for it, and then how this one has ended is not known.
    let status = process::waitpid(Pid::from_raw(child), WaitOptions::empty()).ok().flatten().map(|(_, status)| status);
    let ending = [status.and_then(|it| it.exit_status()), status.and_then(|it| it.terminating_signal())];
    Ok(Array::of(cx, &ending.map(|number| number.map_or(Value::NULL, Value::from))).into())
}

/// Writes a child's input and reads its output at the same time, since the child may block on either.
struct Exchange<'a> {
    /// By the child's descriptor: this process's end, while that is an open pipe. The first is written and the rest read.
    pipes: Vec<Option<UnixStream>>,
    input: &'a [u8],
    /// Why the child did not get all its input.
    refusal: Option<io::Error>,
    outputs: Vec<Option<Vec<u8>>>,
}

impl<'a> Exchange<'a> {
    fn new(pipes: Vec<Option<UnixStream>>, input: &'a [u8]) -> Self {
        let outputs = pipes.iter().enumerate().map(|(at, pipe)| (at > 0 && pipe.is_some()).then(Vec::new)).collect();
        Self { pipes, input, refusal: None, outputs }
    }

    /// Moves what can be moved within a short time, and says whether a pipe was still open.
    fn step(&mut self) -> io::Result<bool> {
        self.pipes[0].take_if(|_| self.input.is_empty());
        let open: Vec<_> = self.pipes.iter().enumerate().filter_map(|(at, pipe)| Some((at, pipe.as_ref()?))).collect();
        if open.is_empty() {
            return Ok(false);
        }
        let mut watched: Vec<_> = open
            .iter()
            .map(|&(at, pipe)| PollFd::new(pipe, if at == 0 { PollFlags::OUT } else { PollFlags::IN }))
            .collect();
        rustix::io::retry_on_intr(|| poll(&mut watched, PATIENCE.try_into().ok().as_ref()))?;
        let ready: Vec<_> =
            open.iter().zip(&watched).filter(|(_, it)| !it.revents().is_empty()).map(|(it, _)| it.0).collect();
        for at in ready {
            if at == 0 { self.feed() } else { self.drain(at)? }
        }
        Ok(true)
    }

    fn feed(&mut self) {
        match self.pipes[0].as_mut().map(|pipe| pipe.write(self.input)) {
            Some(Ok(count)) => self.input = &self.input[count..],
            Some(Err(error)) if error.kind() != io::ErrorKind::WouldBlock => {
                self.refusal = Some(Errno::PIPE.into());
                self.input = &[];
            }
            _ => {}
        }
    }

    fn drain(&mut self, at: usize) -> io::Result<()> {
        let Some((pipe, output)) = self.pipes[at].as_ref().zip(self.outputs[at].as_mut()) else { return Ok(()) };
        let mut chunk = [0; 64 << 10];
        match rustix::io::read(pipe, &mut chunk) {
            Ok(0) => self.pipes[at] = None,
            Ok(count) => output.extend_from_slice(&chunk[..count]),
            Err(Errno::AGAIN) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}
