//! A program that has been loaded.

use std::any::Any;
use std::ffi::OsString;
use std::ops::{Deref, DerefMut};

use super::host::HostState;
use super::{Host, RunError, Scope};
use crate::abi::data::Program;
use crate::node::event_loop::run_event_loop;
use crate::node::process;
use crate::program::{new_context, start};
use crate::vm::context::Context;
use crate::vm::extension::Extension;

/// A program whose top-level code has run, with a heap and a copy of its code that are freed when it is dropped.
///
/// It dereferences to the [`Scope`] through which it is called. It stays on the thread that loaded it, and shares nothing
/// with any other instance.
pub struct Instance {
    cx: Box<Context>,
    /// It outlives the context, which refers to it.
    _code: Box<dyn Any>,
}

/// Runs a program's top-level code. `command` is the start of `process.argv`, and `c_function` any that it calls.
///
/// # Safety
/// `program` must be a compiled program that has not been run, and that stays loaded while `code` exists.
pub unsafe fn load(
    program: *const Program,
    code: Box<dyn Any>,
    command: [OsString; 2],
    c_function: Option<&str>,
    mut host: Host,
) -> Result<Instance, RunError> {
    if let Some(name) = c_function.filter(|_| host.surroundings.withheld.c_calls) {
        return Err(RunError::Refused(format!(
            "the program calls the C function `{name}`, which the host does not allow"
        )));
    }
    // SAFETY: the caller vouches for it.
    let program = unsafe { &*program };
    let mut surroundings = std::mem::take(&mut host.surroundings);
    surroundings.arguments.splice(..0, command);
    surroundings.withheld.exit = true;
    let mut instance = Instance { cx: new_context(program, surroundings, host.signal.clone()), _code: code };
    instance.cx.realm.link(crate::program::parts::ALL);
    HostState::new().install(&mut instance.cx);
    instance.run(|cx| host.install(cx).and_then(|()| start(cx, program)).map_err(Into::into), |_, _| Ok(()))?;
    Ok(instance)
}

impl Instance {
    /// Runs timers and whatever else is pending until nothing is, and gives `process.exitCode`.
    ///
    /// # Errors
    /// If any of that throws or is stopped.
    pub fn finish(&mut self) -> Result<i32, RunError> {
        self.enter(|cx| Ok(run_event_loop(cx, || false).map(|()| process::exit_code(cx).unwrap_or(0))?))
    }
}

impl std::fmt::Debug for Instance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Instance")
    }
}

impl Deref for Instance {
    type Target = Scope;

    fn deref(&self) -> &Scope {
        // SAFETY: a scope is a context and nothing more.
        unsafe { &*Scope::pointer(std::ptr::from_ref(&*self.cx).cast_mut()) }
    }
}

impl DerefMut for Instance {
    #[inline]
    fn deref_mut(&mut self) -> &mut Scope {
        Scope::of(&mut self.cx)
    }
}
