//! How running a program's code can fail.

use std::fmt;

use super::Handle;
use super::state::HostState;
use crate::vm::context::Context;
use crate::vm::ending::Ending;
use crate::vm::extension::Extension;
use crate::vm::key::IntoKey;
use crate::vm::value::{Thrown, Value};

/// Why a program did not give what was asked of it. Only [`Self::Exit`] is sure to keep it from being used again.
///
/// A call that is stopped in another way loses its microtasks, timers and futures, and the program is as the work that was cut
/// short left it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RunError {
    /// It threw, or a promise was rejected.
    Exception(Exception),
    /// It has called `process.exit`, with this status.
    Exit(i32),
    /// An [`Interrupter`](super::Interrupter) stopped it.
    Interrupted,
    /// It took longer than [`Host::time_limit`](super::Host::time_limit) allows.
    TimedOut,
    /// It passed its heap's limit, or the machine has no more memory. If it could not be stopped in good order, all later
    /// calls fail in this way too.
    OutOfMemory,
    /// A function of the host panicked, with this message.
    Panic(String),
    /// A promise is pending, and nothing is left that could settle it.
    Unsettled,
    /// A value does not fit the type that it is converted to or from, or there is no such export. The message has the
    /// path to the part that does not fit.
    Mismatch(String),
    /// It could not be loaded or entered.
    Refused(String),
}

/// What a program threw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exception {
    /// Its `name`, such as `TypeError`. It is empty for what is no error.
    pub name: String,
    /// Its `message` or, if it has none, a description of it.
    pub message: String,
    /// Its `stack`: a heading, and a line for each call. It is empty for what has none.
    pub stack: String,
    /// The value itself.
    pub value: Handle,
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exception(Exception { name, message, .. }) if name.is_empty() => f.write_str(message),
            Self::Exception(Exception { name, message, .. }) => write!(f, "{name}: {message}"),
            Self::Exit(status) => write!(f, "the program has exited with status {status}"),
            Self::Interrupted => f.write_str("the program was interrupted"),
            Self::TimedOut => f.write_str("the program passed its time limit"),
            Self::OutOfMemory => f.write_str("the program passed its heap's limit"),
            Self::Panic(message) => write!(f, "a host function panicked: {message}"),
            Self::Unsettled => f.write_str("the program awaits something that cannot happen"),
            Self::Mismatch(message) | Self::Refused(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for RunError {}

impl RunError {
    pub(super) fn of_ending(ending: &Ending) -> Self {
        match ending {
            Ending::Exit(status) => Self::Exit(*status),
            Ending::Interrupted => Self::Interrupted,
            Ending::TimedOut => Self::TimedOut,
            Ending::OutOfMemory | Ending::Exhausted => Self::OutOfMemory,
            Ending::Panic(message) => Self::Panic(message.clone()),
        }
    }
}

/// A failure on its way to becoming a [`RunError`]. It is one word, which keeps calls cheap.
#[derive(Debug)]
pub enum Failure {
    /// The context has the cause.
    Thrown,
    /// An error, and the path to the part of a value that it is about.
    Other(Box<(RunError, String)>),
}

impl From<Thrown> for Failure {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

impl From<RunError> for Failure {
    #[cold]
    fn from(error: RunError) -> Self {
        Self::Other(Box::new((error, String::new())))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Thrown => f.write_str("the program threw"),
            Self::Other(other) => other.0.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}

impl serde::ser::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        RunError::Mismatch(message.to_string()).into()
    }
}

impl serde::de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        RunError::Mismatch(message.to_string()).into()
    }
}

impl Failure {
    /// Adds a step to the start of its path.
    #[cold]
    pub(super) fn within(mut self, step: fmt::Arguments) -> Self {
        if let Self::Other(other) = &mut self {
            other.1.insert_str(0, &step.to_string());
        }
        self
    }

    /// The error, unless the context has the cause.
    pub(super) fn into_error(self) -> Option<RunError> {
        let Self::Other(other) = self else { return None };
        Some(match *other {
            (RunError::Mismatch(message), path) if !path.is_empty() => {
                RunError::Mismatch(format!("{}: {message}", path.trim_start_matches('.')))
            }
            (error, _) => error,
        })
    }

    /// Takes any exception out of the context. Why the program is ending stays there, and outweighs all else.
    #[cold]
    pub(super) fn resolve(self, cx: &mut Context) -> RunError {
        match (cx.pending.take(), &cx.ending, self.into_error()) {
            (_, Some(ending), _) => RunError::of_ending(ending),
            (None, _, Some(error)) => error,
            (thrown, ..) => RunError::Exception(Exception::new(cx, thrown.unwrap_or_default())),
        }
    }
}

impl Exception {
    pub(super) fn new(cx: &mut Context, value: Value) -> Self {
        let keys = [cx.names.name, "message".into_key(cx)];
        let [name, message] = keys.map(|key| value.as_object()?.peek(cx, key)?.as_string());
        let name = name.filter(|_| message.is_some()).map(|name| name.text(cx)).unwrap_or_default();
        let message = message.map(|message| message.text(cx)).unwrap_or_else(|| cx.describe(value));
        let stack = value.as_object().map_or(Ok(Value::UNDEFINED), |error| error.get(cx, cx.names.stack));
        let stack = cx.attempt(stack).ok().and_then(|stack| stack.ok()?.as_string());
        let stack = stack.map(|stack| stack.text(cx)).unwrap_or_default();
        Self { name, message, stack, value: HostState::of_mut(cx).hold(value) }
    }
}
