//! How running a program's code can fail.

use std::fmt;

use super::Handle;
use super::host::HostState;
use crate::vm::context::Context;
use crate::vm::ending::Ending;
use crate::vm::extension::Extension;
use crate::vm::key::IntoKey;
use crate::vm::value::{Thrown, Value};

/// Why a program did not give what was asked of it. Only [`Self::Exit`] keeps it from being used again. One that is
/// stopped in another way loses its microtasks, and is as the work that was cut short left it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RunError {
    /// It threw, or a promise was rejected.
    Exception(Exception),
    /// It has called `process.exit`, with this status.
    Exit(i32),
    /// An [`Interrupter`](super::Interrupter) stopped it.
    Interrupted,
    /// It passed its heap's limit.
    OutOfMemory,
    /// A function of the host panicked, with this message.
    Panic(String),
    /// A promise is pending, and nothing is left that could settle it.
    Unsettled,
    /// A value does not fit the type that it is converted to or from, or there is no such export.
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
            Self::OutOfMemory => f.write_str("the program passed its heap's limit"),
            Self::Panic(message) => write!(f, "a host function panicked: {message}"),
            Self::Unsettled => f.write_str("the program awaits something that cannot happen"),
            Self::Mismatch(message) | Self::Refused(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for RunError {}

/// A failure on its way to becoming a [`RunError`]. It is one word, which keeps calls cheap.
#[derive(Debug)]
pub enum Failure {
    /// The context has the cause.
    Thrown,
    Other(Box<RunError>),
}

impl From<Thrown> for Failure {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

impl From<RunError> for Failure {
    #[cold]
    fn from(error: RunError) -> Self {
        Self::Other(error.into())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Thrown => f.write_str("the program threw"),
            Self::Other(error) => error.fmt(f),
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
    /// Takes any exception out of the context. Why the program is ending stays there, and outweighs all else.
    #[cold]
    pub fn resolve(self, cx: &mut Context) -> RunError {
        match (cx.pending.take(), &cx.ending, self) {
            (_, Some(Ending::Exit(status)), _) => RunError::Exit(*status),
            (_, Some(Ending::Interrupted), _) => RunError::Interrupted,
            (_, Some(Ending::OutOfMemory), _) => RunError::OutOfMemory,
            (_, Some(Ending::Panic(message)), _) => RunError::Panic(message.clone()),
            (None, _, Self::Other(error)) => *error,
            (thrown, ..) => RunError::Exception(Exception::new(cx, thrown.unwrap_or_default())),
        }
    }
}

impl Exception {
    fn new(cx: &mut Context, value: Value) -> Self {
        let keys = [cx.names.name, "message".into_key(cx)];
        let [name, message] = keys.map(|key| value.as_object()?.peek(cx, key)?.as_string());
        let name = name.filter(|_| message.is_some()).map(|name| name.text(cx)).unwrap_or_default();
        let message = message.map(|message| message.text(cx)).unwrap_or_else(|| cx.describe(value));
        Self { name, message, value: HostState::of_mut(cx).hold(value) }
    }
}
