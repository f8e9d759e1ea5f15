//! What a Rust program offers to the one that it loads, and what it allows that to do.

use std::any::Any;
use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::calls::Reporter;
use super::offer::{Offer, converting, run_host_code};
use super::{Exception, HostModule, Parameters, Scope};
use crate::builtins::prelude::*;
use crate::node::output::Stream;
use crate::node::surroundings::{Permission, Surroundings};
use crate::vm::ending::Signal;

/// The surroundings of one instance.
///
/// By default the program writes to this process's standard streams, and can reach nothing else outside itself. Each
/// method whose name starts with `allow_` lets it do more. Where it may not, it gets an error that has the code
/// `ERR_ACCESS_DENIED` and names that method.
pub struct Host {
    pub(super) surroundings: Surroundings,
    pub(super) signal: Arc<Signal>,
    pub(super) time_limit: Option<Duration>,
    pub(super) reporter: Option<Reporter>,
    pub(super) data: Vec<Box<dyn Any>>,
    globals: Vec<Offer>,
    /// Each with its module's specifier.
    imports: Vec<(String, Offer)>,
}

impl Default for Host {
    fn default() -> Self {
        Self::new()
    }
}

/// Stops an instance, from any thread.
#[derive(Clone)]
pub struct Interrupter(Arc<Signal>);

impl Interrupter {
    /// Makes the call that is running, or else the next, fail with [`RunError::Interrupted`](super::RunError::Interrupted).
    /// No `catch` or `finally` runs. A loop that calls no built-in is stopped only if the program was compiled to be
    /// interruptible.
    pub fn interrupt(&self) {
        self.0.raise(Signal::INTERRUPTED);
    }
}

impl Host {
    /// A host that offers nothing and allows nothing.
    pub fn new() -> Self {
        let surroundings = Surroundings { withheld: [true; _], ..Surroundings::default() };
        let (signal, data, globals, imports) = Default::default();
        Self { surroundings, signal, time_limit: None, reporter: None, data, globals, imports }
    }

    /// Offers a module, for the program to import. Any number of hosts may offer the same one.
    #[must_use]
    pub fn module(mut self, module: &HostModule) -> Self {
        self.imports.extend(module.offers().map(|offer| (module.specifier().into(), offer.clone())));
        self
    }

    /// Offers a global function, for the program to name in a `declare function`.
    ///
    /// The closure takes its arguments as a tuple. If they do not fit, the program gets a `TypeError`. An `Err` is thrown
    /// as an `Error` with its text, unless it is a [`RunError`](super::RunError) from the scope, which goes on as it was. A
    /// panic stops the program, and comes back from the outermost call as [`RunError::Panic`](super::RunError::Panic).
    #[must_use]
    pub fn function<P: Parameters, R: Serialize>(
        mut self,
        name: &str,
        function: impl Fn(&mut Scope, P) -> Result<R, Box<dyn Error>> + 'static,
    ) -> Self {
        self.globals.push(Offer::function(name, converting(move |scope, _, given| function(scope, given))));
        self
    }

    /// As [`Self::function`], for the program to import from a module whose declarations are written by hand.
    #[must_use]
    pub fn module_function<P: Parameters, R: Serialize>(
        mut self,
        module: &str,
        name: &str,
        function: impl Fn(&mut Scope, P) -> Result<R, Box<dyn Error>> + 'static,
    ) -> Self {
        let offer = Offer::function(name, converting(move |scope, _, given| function(scope, given)));
        self.imports.push((module.into(), offer));
        self
    }

    /// Gives the instance a value to keep, in place of any other of its type. [`Scope::data`] borrows it.
    #[must_use]
    pub fn data<T: Any>(mut self, value: T) -> Self {
        self.data.retain(|other| !other.is::<T>());
        self.data.push(Box::new(value));
        self
    }

    /// Sets `process.argv` from its third item on.
    #[must_use]
    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.surroundings.arguments = arguments.into_iter().map(Into::into).collect();
        self
    }

    /// Sends the program's standard output to a writer, such as a [`Capture`](super::Capture).
    #[must_use]
    pub fn stdout(self, writer: impl Write + 'static) -> Self {
        self.divert(Stream::Out, writer)
    }

    /// Sends the program's standard error to a writer.
    #[must_use]
    pub fn stderr(self, writer: impl Write + 'static) -> Self {
        self.divert(Stream::Error, writer)
    }

    fn divert(mut self, stream: Stream, writer: impl Write + 'static) -> Self {
        self.surroundings.output.diverted[stream as usize] = Some(Box::new(Contained(writer)));
        self
    }

    /// Sets whether the program may use the file system, and descriptors such as its standard input.
    #[must_use]
    pub fn allow_files(self, allows: bool) -> Self {
        self.allow(Permission::Files, allows)
    }

    /// Sets whether the program may make and accept connections, to any address, and look up names. A Unix socket needs
    /// [`Self::allow_files`] too.
    #[must_use]
    pub fn allow_network(self, allows: bool) -> Self {
        self.allow(Permission::Network, allows)
    }

    /// Sets whether the program sees this process's environment, and the names and addresses of its user and machine. If
    /// not, `process.env` starts empty.
    #[must_use]
    pub fn allow_environment(self, allows: bool) -> Self {
        self.allow(Permission::Environment, allows)
    }

    /// Sets whether the program may start other processes and send them signals. Those can do all that this process can.
    #[must_use]
    pub fn allow_processes(self, allows: bool) -> Self {
        self.allow(Permission::Processes, allows)
    }

    /// Sets whether the program may change what all of this process shares: its folder, `umask`, user, priority, time
    /// zone, handlers of signals and terminal.
    #[must_use]
    pub fn allow_process_changes(self, allows: bool) -> Self {
        self.allow(Permission::ProcessChanges, allows)
    }

    /// Sets whether the program may compile text that was not known when it was built, as `eval` and `new Function` do. A
    /// module from disk needs [`Self::allow_files`] too. Such text has no permission that the program lacks, but neither a
    /// deadline nor the heap's limit applies to compiling it.
    #[must_use]
    pub fn allow_text(self, allows: bool) -> Self {
        self.allow(Permission::Text, allows)
    }

    /// Sets whether the program may call C. If not, it is refused when it is loaded or else at the call. The calls
    /// that the host's own passes add are always allowed.
    #[must_use]
    pub fn allow_c_calls(self, allows: bool) -> Self {
        self.allow(Permission::CCalls, allows)
    }

    fn allow(mut self, permission: Permission, allows: bool) -> Self {
        self.surroundings.withheld[permission as usize] = !allows;
        self
    }

    /// Stops the loading, and then each call, once it has taken this long, waiting included. It fails with
    /// [`RunError::TimedOut`](super::RunError::TimedOut). One thread keeps the time for all instances.
    ///
    /// The program must have been compiled to be interruptible, or it is refused.
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Sets what is told of an exception that belongs to no call, such as one from a timer that an earlier call has left.
    /// Unless this is set, it is written to the program's standard error.
    #[must_use]
    pub fn on_uncaught(self, report: impl FnMut(Exception) + 'static) -> Self {
        Self { reporter: Some(Box::new(report)), ..self }
    }

    /// What can stop the instance that this becomes the host of, even while that is loading.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.signal.clone())
    }

    pub(super) fn install(self, cx: &mut Context) -> Completion<()> {
        let imports = Object::with_prototype(cx, None);
        cx.realm.imports = Some(imports);
        for (module, Offer { name, make }) in self.imports {
            let value = run_host_code(cx, |cx| make(cx))?;
            imports.create(cx, &*format!("{module}\0{name}"), value)?;
        }
        self.globals
            .into_iter()
            .try_for_each(|Offer { name, make }| make(cx).and_then(|value| cx.realm.global().create(cx, &*name, value)))
    }
}

/// A writer whose panics are failures to write.
struct Contained<W>(W);

impl<W: Write> Write for Contained<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        catch_unwind(AssertUnwindSafe(|| self.0.write(bytes))).unwrap_or_else(|_| Err(io::ErrorKind::Other.into()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
