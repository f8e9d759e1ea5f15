//! Loading a compiled program, and running it to its end.

use std::convert::Infallible;
use std::ffi::OsString;

use crate::abi::data::{Program, Slice, Text, Unit};
use crate::builtins::inspect::{self, Options};
use crate::builtins::{process, promise};
use crate::context::{Context, Surroundings};
use crate::ending::Ending;
use crate::gc::{Trace, Tracer};
use crate::key::IntoKey;
use crate::object::Function;
use crate::string::Units;
use crate::value::{Completion, Thrown, Value};

impl<T> Slice<T> {
    /// The items. Only the compiler makes slices, and they live as long as its code.
    #[inline]
    pub(crate) fn items<'a>(&self) -> &'a [T] {
        // SAFETY: the compiler emits that many items there.
        if self.length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.start, self.length) } }
    }
}

impl Text {
    pub(crate) fn units<'a>(self) -> Units<'a> {
        let length = self.length as usize;
        match self.wide {
            0 => Units::Latin1(Slice { start: self.units.cast_mut().cast(), length }.items()),
            _ => Units::Wide(Slice { start: self.units.cast_mut().cast(), length }.items()),
        }
    }
}

impl Unit {
    /// Traces the strings, which never change, and so need not be seen by every collection.
    pub(crate) fn trace_literals(&self, tracer: &mut Tracer) {
        // SAFETY: each is 0, or a string that loading has put there.
        self.values.items().iter().for_each(|bits| unsafe { tracer.word(bits.get(), false) });
    }
}

/// The caches that hold anything are traced by [`Watches`](crate::object::Watches).
// SAFETY: it traces what each site has cached. The strings and the caches are traced apart.
unsafe impl Trace for Unit {
    fn trace(&self, tracer: &mut Tracer) {
        for site in self.sites.items().iter().filter(|site| site.header.get() != 0) {
            // SAFETY: the input is a prototype, `undefined`, a shape or 0, and the header is an object's.
            unsafe {
                tracer.word(site.input.get(), true);
                tracer.word(site.header.get() >> crate::abi::layout::header::SHAPE_SHIFT, true);
            }
        }
    }
}

impl Context {
    fn load(&mut self, unit: &'static Unit) -> Completion<()> {
        self.units.push(unit);
        let strings = unit.values.items();
        for (slot, text) in strings.iter().zip(unit.strings.items()) {
            slot.set(Value::from(self.intern_units(text.units())).bits());
            self.has_new_literals = true;
        }
        for cache in unit.caches.items() {
            cache.key.set(strings[cache.key.get() as usize].get());
        }
        unit.builtins.items().iter().try_for_each(|builtin| {
            let key = self.intern_units(builtin.name.units()).into_key(self);
            if let Some(holder) = self.intrinsic(&builtin.holder.units().to_string())?.as_object() {
                self.watch_builtin(holder, key, &builtin.value);
            }
            Ok(())
        })
    }

    /// Loads a program's units, and calls its main function.
    pub(crate) fn join(&mut self, program: &Program) -> Completion {
        // SAFETY: a program's code and data stay loaded for as long as its context.
        self.programs.push(unsafe { &*std::ptr::from_ref(program) });
        // SAFETY: the compiler points these at the program's units and its main function.
        let (units, main) = unsafe { (program.units.items().iter().map(|&unit| &*unit), &*program.main) };
        // SAFETY: the compiler points each at a variable, which lives as long as its code.
        self.globals.extend(program.globals.items().iter().map(|&global| unsafe { &*global }));
        units.into_iter().try_for_each(|unit| self.load(unit))?;
        let shape = self.closure_shape(main.kind);
        let main = Function::compiled(self, shape, main, &[]);
        main.enter(self, Value::UNDEFINED, Value::UNDEFINED, &[])
    }

    /// Runs the program's top-level code. If that awaits, it gives the promise of its end.
    pub(crate) fn start(&mut self, program: &Program) -> Completion {
        let mut promise = Value::UNDEFINED;
        let outcome = self.join(program).map(|result| promise = result);
        process::offer_uncaught(self, outcome)?;
        self.jobs.top_level = promise.as_object();
        // Node runs modules that await as a microtask, so only after others do the ticks come first.
        if promise.is_object() { Ok(promise) } else { self.run_ticks().and(Ok(promise)) }
    }

    /// Runs the event loop until it is empty, and `beforeExit` has added nothing to it.
    fn run_to_the_end(&mut self) -> Completion<()> {
        loop {
            self.run_event_loop(|| false)?;
            let status = process::exit_code(self).unwrap_or(0);
            self.run_task(|cx| process::emit(cx, "beforeExit", &[status.into()]).map(drop))?;
            if !self.jobs.keep_running() {
                return Ok(());
            }
        }
    }

    /// Runs the program until nothing is left to do, and then its listeners of `exit`.
    fn run_until_idle(&mut self, program: &Program) -> Completion<()> {
        const UNSETTLED_AWAIT: i32 = 13;
        let finished = self.start(program)?;
        self.run_to_the_end()?;
        if promise::is_pending(finished) && process::exit_code(self).is_none_or(|status| status == 0) {
            self.output.report("Warning: Detected unsettled top-level await\n");
            process::set_exit_code(self, UNSETTLED_AWAIT);
        }
        let outcome = process::announce_exit(self);
        process::offer_uncaught(self, outcome).and_then(|()| self.run_microtasks())
    }

    /// Runs the program, and gives its status unless it has been stopped, as `process.exit` does.
    fn run(&mut self, program: &Program) -> Completion<i32> {
        let outcome = self.run_until_idle(program);
        let Err(exception) = self.attempt(outcome)? else { return Ok(process::exit_code(self).unwrap_or(0)) };
        if !process::is_exiting(self)? {
            process::set_exit_code(self, 1);
            // The exception that has ended the program matters more than one from a listener.
            let outcome = process::announce_exit(self);
            _ = self.attempt(outcome)?;
        }
        self.report_uncaught(exception);
        Ok(process::exit_code(self).unwrap_or(1))
    }

    /// Runs the program as all that this process does, and gives its exit status.
    pub(crate) fn run_as_process(&mut self, program: &Program) -> i32 {
        for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
            // SAFETY: this sets no handler. A closed pipe or a file past its limit becomes an error of the write, as on Node.
            unsafe { libc::signal(signal, libc::SIG_IGN) };
        }
        let Err(thrown) = self.owning_the_process(|cx| -> Completion<Infallible> {
            cx.run(program).and_then(|status| Err(cx.end(Ending::Exit(status))))
        });
        self.conclude(thrown)
    }

    /// Says why the program has ended, if that needs saying, and gives its exit status.
    pub(crate) fn conclude(&mut self, thrown: Thrown) -> i32 {
        let status = match self.catch(thrown) {
            Ok(exception) => {
                self.report_uncaught(exception);
                1
            }
            Err(_) if let Some(Ending::Exit(status)) = self.ending => status,
            Err(_) => {
                const OUT_OF_MEMORY: i32 = 134;
                self.output.report("FATAL ERROR: Reached heap limit: out of memory\n");
                OUT_OF_MEMORY
            }
        };
        self.heap.report().into_iter().for_each(|report| self.output.report(&report));
        status
    }

    pub(crate) fn report_uncaught(&mut self, exception: Value) {
        let text = match exception.as_string() {
            Some(text) => Ok(text.text(self)),
            None => inspect::show(self, exception, Options { calls_custom: false, depth: 5.0, ..Options::FIRST }),
        };
        let prefix = if exception.is_object() { "" } else { "Uncaught " };
        let text = text.unwrap_or_else(|_| self.describe(exception));
        self.output.report(&format!("{prefix}{text}\n"));
    }
}

/// Runs a program on this thread, and gives its exit status. `arguments` is all of `process.argv`.
///
/// # Safety
/// `program` must be a compiled program that has not been run, and whose code stays loaded meanwhile.
pub unsafe fn run_program(program: *const Program, arguments: Vec<OsString>) -> i32 {
    // SAFETY: the caller vouches for it.
    let program = unsafe { &*program };
    Context::new(program, Surroundings { arguments, ..Surroundings::default() }).run_as_process(program)
}

/// A context that has every part of the runtime, and no compiled code.
#[cfg(any(test, feature = "embedding"))]
pub fn bare_context() -> Box<Context> {
    fn none<T>() -> Slice<T> {
        Slice { start: std::ptr::null_mut(), length: 0 }
    }
    let program = Program {
        main: std::ptr::null(),
        units: none(),
        globals: none(),
        never_collect: 0,
        heap_limit: usize::MAX,
        parts: none(),
        entry: Text { units: std::ptr::null(), length: 0, wide: 0 },
        has_loader: 0,
        sources: none(),
        excerpts: none(),
        files: none(),
    };
    let mut cx = Context::new(&program, Surroundings::default());
    cx.parts = crate::parts::ALL.to_vec();
    cx
}
