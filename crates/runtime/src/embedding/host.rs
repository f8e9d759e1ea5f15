//! What a Rust program offers to the one that it loads.

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;

use serde::Serialize;

use super::error::Failure;
use super::handle::Handles;
use super::{Handle, Parameters, RunError, Scope, serialize};
use crate::gc::trace_fields;
use crate::node::output::Stream;
use crate::node::surroundings::Surroundings;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::ending::{Ending, Signal};
use crate::vm::extension::{Extension, Slot};
use crate::vm::object::{Call, Descriptor, Flags, Function, Method, Object, Property};
use crate::vm::value::{Completion, Thrown, Value};

type Closure = Rc<dyn Fn(&mut Context, &[Value]) -> Completion>;

struct Offer {
    /// `None` for a global.
    module: Option<String>,
    name: String,
    closure: Closure,
}

/// The surroundings of one instance. By default they are those of this process, with no arguments.
#[derive(Default)]
pub struct Host {
    pub(super) surroundings: Surroundings,
    pub(super) signal: Arc<Signal>,
    offers: Vec<Offer>,
}

/// Stops an instance, from any thread.
#[derive(Clone)]
pub struct Interrupter(Arc<Signal>);

impl Interrupter {
    /// Makes the call that is running, or else the next, fail with [`RunError::Interrupted`]. No `catch` or `finally`
    /// runs. A loop that calls no built-in is stopped only if the program was compiled to be interruptible, and a
    /// regular expression is never stopped in the middle of a match.
    pub fn interrupt(&self) {
        self.0.raise(Signal::INTERRUPTED);
    }
}

impl Host {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Offers a global function, for the program to name in a `declare function`.
    ///
    /// The closure takes its arguments as a tuple. If they do not fit, the program gets a `TypeError`. An `Err` is thrown
    /// as an `Error` with its text, unless it is a [`RunError`] from the scope, which goes on as it was. A panic stops the
    /// program, and comes back from the outermost call as [`RunError::Panic`].
    #[must_use]
    pub fn function<P: Parameters, R: Serialize>(
        self,
        name: &str,
        function: impl Fn(&mut Scope, P) -> Result<R, Box<dyn Error>> + 'static,
    ) -> Self {
        self.offer(None, name, function)
    }

    /// As [`Self::function`], for the program to import from a module that was declared to the compiler.
    #[must_use]
    pub fn module_function<P: Parameters, R: Serialize>(
        self,
        module: &str,
        name: &str,
        function: impl Fn(&mut Scope, P) -> Result<R, Box<dyn Error>> + 'static,
    ) -> Self {
        self.offer(Some(module.into()), name, function)
    }

    fn offer<P: Parameters, R: Serialize>(
        mut self,
        module: Option<String>,
        name: &str,
        function: impl Fn(&mut Scope, P) -> Result<R, Box<dyn Error>> + 'static,
    ) -> Self {
        let closure = move |cx: &mut Context, arguments: &[Value]| {
            let parameters = P::read(cx, arguments).map_err(|failure| throw_failure(cx, failure))?;
            let result = function(Scope::of(cx), parameters).map_err(|error| throw(cx, &*error))?;
            serialize::to_value(cx, &result).map_err(|failure| throw_failure(cx, failure))
        };
        self.offers.push(Offer { module, name: name.into(), closure: Rc::new(closure) });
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

    /// Sets whether the program may use the file system. If not, trying throws an error with the code `ERR_ACCESS_DENIED`.
    #[must_use]
    pub fn allow_files(mut self, allows: bool) -> Self {
        self.surroundings.withheld.files = !allows;
        self
    }

    /// Sets whether the program sees this process's environment. If not, `process.env` starts empty.
    #[must_use]
    pub fn allow_environment(mut self, allows: bool) -> Self {
        self.surroundings.withheld.environment = !allows;
        self
    }

    /// Sets whether the program may call C. If not, one that has such a call is refused when it is loaded.
    #[must_use]
    pub fn allow_c_calls(mut self, allows: bool) -> Self {
        self.surroundings.withheld.c_calls = !allows;
        self
    }

    /// What can stop the instance that this becomes the host of, even while that is loading.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.signal.clone())
    }

    pub(super) fn install(self, cx: &mut Context) -> Completion<()> {
        static FUNCTION: Method = Method::closure(0, 1, call_host);
        let imports = Object::with_prototype(cx, None);
        cx.realm.imports = Some(imports);
        for Offer { module, name, closure } in self.offers {
            let function = Function::native(cx, &FUNCTION, &[HostState::of(cx).closures.len().into()]);
            let text = cx.string(&name);
            HostState::of_mut(cx).closures.push(closure);
            function.object().define_or_throw(
                cx,
                cx.names.name,
                Descriptor::from(Property::data(text, Flags::CONFIGURABLE)),
            )?;
            match module {
                Some(module) => imports.create(cx, &*format!("{module}\0{name}"), function.into())?,
                None => cx.realm.global().create(cx, &*name, function.into())?,
            }
        }
        Ok(())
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

/// The part of a context that is about its host.
pub struct HostState {
    pub(super) handles: Handles,
    /// The cells that a conversion is working on, since serde may keep its state in Rust's heap.
    pub(super) in_use: Vec<Value>,
    closures: Vec<Closure>,
    /// How many of those are running.
    pub(super) depth: usize,
}

trace_fields!(unsafe HostState: handles, in_use);

// SAFETY: no other type has this slot.
unsafe impl Extension for HostState {
    const SLOT: Slot = Slot::Host;
}

impl HostState {
    pub fn new() -> Self {
        Self { handles: Handles::new(), in_use: Vec::new(), closures: Vec::new(), depth: 0 }
    }

    pub(super) fn hold(&mut self, value: Value) -> Handle {
        self.handles.hold(value)
    }

    #[inline]
    pub(super) fn keep(&mut self, value: Value) -> Value {
        self.in_use.extend(value.cell_address().map(|_| value));
        value
    }
}

fn call_host(cx: &mut Context, call: &Call) -> Completion {
    let closure = HostState::of(cx).closures[call.captured(0).as_index().ok_or(Thrown)? as usize].clone();
    let in_use = HostState::of(cx).in_use.len();
    HostState::of_mut(cx).depth += 1;
    let outcome = catch_unwind(AssertUnwindSafe(|| closure(cx, call.arguments)));
    HostState::of_mut(cx).depth -= 1;
    HostState::of_mut(cx).in_use.truncate(in_use);
    match outcome {
        // The closure may have ignored that the program is ending.
        Ok(_) if let Some(ending) = cx.ending.take() => Err(cx.end(ending)),
        Ok(completion) => completion,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(cx.end(Ending::Panic(text.unwrap_or_default().into())))
        }
    }
}

#[cold]
fn throw_failure(cx: &mut Context, failure: Failure) -> Thrown {
    if let Failure::Other(error) = failure { throw(cx, &*error) } else { Thrown }
}

#[cold]
fn throw(cx: &mut Context, error: &(dyn Error + 'static)) -> Thrown {
    match error.downcast_ref() {
        Some(RunError::Exception(exception)) if let Ok(value) = HostState::of(cx).handles.value(&exception.value) => {
            cx.throw(value)
        }
        Some(RunError::Exit(status)) => cx.end(Ending::Exit(*status)),
        Some(RunError::Mismatch(message)) => cx.type_error(message),
        _ => cx.error(Builtin::Error, &error.to_string()),
    }
}
