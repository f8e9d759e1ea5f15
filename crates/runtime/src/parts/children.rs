//! Runs another program to its end.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use super::signals;
use crate::builtins::binary;
use crate::builtins::prelude::*;
use crate::reactor::borrowed;

/// How often a wait looks at the clock and at the host's interruption.
const PATIENCE: Duration = Duration::from_millis(20);

fn texts(cx: &mut Context, list: Value) -> Completion<Vec<String>> {
    cx.list_from(list)?.iter().map(|item| item.to_text(cx)).collect()
}

fn stream(name: &str) -> io::Result<Stdio> {
    Ok(match name.parse() {
        Ok(number) => borrowed(number)?.try_clone_to_owned()?.into(),
        Err(_) if name == "ignore" => Stdio::null(),
        Err(_) => Stdio::piped(),
    })
}

pub fn run(cx: &mut Context, call: &Call) -> Completion {
    let mut command = Command::new(cx.may_use_files().and_then(|()| call.argument(0).to_text(cx))?);
    let (words, variables, streams) =
        (texts(cx, call.argument(1))?, texts(cx, call.argument(2))?, texts(cx, call.argument(4))?);
    command.arg0(&words[0]).args(&words[1..]).env_clear().envs(variables.iter().filter_map(|it| it.split_once('=')));
    if let Some(folder) = call.argument(3).defined() {
        command.current_dir(folder.to_text(cx)?);
    }
    let limits = cx.list_from(call.argument(6))?.iter().map(|it| it.to_number(cx)).collect::<Completion<Vec<_>>>()?;
    let input = call.argument(5).defined().map(|input| binary::bytes_of(cx, input)).transpose()?.unwrap_or_default();
    cx.output.flush();
    let started =
        (|| command.stdin(stream(&streams[0])?).stdout(stream(&streams[1])?).stderr(stream(&streams[2])?).spawn())();
    let errno = |error: &io::Error| Value::from(-error.raw_os_error().unwrap_or(libc::EINVAL));
    let mut child = match started {
        Ok(child) => child,
        Err(error) => return Ok(Array::of(cx, &[0.into(), Value::NULL, Value::NULL, errno(&error)]).into()),
    };
    let deadline =
        Duration::try_from_secs_f64(limits[0] / 1e3).ok().filter(|it| !it.is_zero()).map(|it| Instant::now() + it);
    let mut exchange = Exchange::new(&mut child, input);
    let fault = loop {
        match exchange.step() {
            _ if cx.poll().is_err() => break Some(Errno::INTR.into()),
            _ if exchange.outputs.iter().flatten().any(|bytes| bytes.len() as f64 > limits[1]) => {
                break Some(Errno::NOBUFS.into());
            }
            Ok(false) if deadline.is_none() || child.try_wait().is_ok_and(|status| status.is_some()) => break None,
            _ if deadline.is_some_and(|deadline| Instant::now() >= deadline) => break Some(Errno::TIMEDOUT.into()),
            Ok(true) => {}
            Ok(false) => std::thread::sleep(PATIENCE / 20),
            Err(error) => break Some(error),
        }
    };
    fault.iter().for_each(|_| {
        _ = signals::send(child.id() as i32, if cx.ending.is_some() { libc::SIGKILL } else { limits[2] as i32 })
    });
    let (outputs, status) = (exchange.into_outputs(), child.wait().ok());
    cx.poll()?;
    let [code, signal] = [status.and_then(|it| it.code()), status.and_then(|it| it.signal())]
        .map(|it| it.map_or(Value::NULL, Value::from));
    let result = Array::of(cx, &[child.id().into(), code, signal, fault.as_ref().map_or(0.into(), errno)]);
    for bytes in outputs {
        let bytes = bytes.map_or(Ok(Value::NULL), |bytes| binary::buffer_of(cx, &bytes))?;
        result.push(cx, bytes);
    }
    Ok(result.into())
}

/// Feeds a child and drains it at once, since it may wait for either.
struct Exchange<'a> {
    /// The child's three streams, while they are open pipes.
    pipes: [Option<OwnedFd>; 3],
    input: &'a [u8],
    outputs: [Option<Vec<u8>>; 2],
}

impl<'a> Exchange<'a> {
    fn new(child: &mut Child, input: &'a [u8]) -> Self {
        let pipes = [
            child.stdin.take().map(Into::into),
            child.stdout.take().map(Into::into),
            child.stderr.take().map(Into::into),
        ];
        Self { outputs: [1, 2].map(|at| pipes[at].as_ref().map(|_| Vec::new())), pipes, input }
    }

    fn into_outputs(self) -> [Option<Vec<u8>>; 2] {
        self.outputs
    }

    /// Says whether a pipe is still open.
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
            let Some(pipe) = &self.pipes[at] else { continue };
            let moved = match at.checked_sub(1).and_then(|at| self.outputs[at].as_mut()) {
                Some(output) => {
                    output.reserve(64 << 10);
                    rustix::io::read(pipe, rustix::buffer::spare_capacity(output))?
                }
                // A pipe that has room takes this much without blocking.
                None => rustix::io::write(pipe, &self.input[..self.input.len().min(libc::PIPE_BUF)])
                    .inspect(|&count| self.input = &self.input[count..])
                    .unwrap_or(0),
            };
            self.pipes[at].take_if(|_| moved == 0);
        }
        Ok(true)
    }
}
