//! Calls of the annex, which has the largest libraries. [`abi::annex`](crate::abi::annex) has the format of its messages.

mod answer;
mod handle;
mod request;

use std::ffi::c_void;
#[cfg(feature = "embedding")]
use std::sync::OnceLock;

use self::request::Request;
use crate::abi::annex::Entry;
use crate::builtins::prelude::*;
use crate::node::pool::{self, Finish, Lane, unless_stopped};
use crate::node::surroundings::Surroundings;

/// Each takes a service's name, an operation's name and the array of its arguments.
pub const METHODS: &[Method] = &[
    Method::new("call", 3, |cx, call| {
        let answer = Call::of(cx, call)?.make();
        answer::read(cx, &answer, call.argument(2))
    }),
    Method::new("callSlowly", 3, |cx, call| {
        let prepared = Call::of(cx, call)?;
        let answer = unless_stopped(cx, move || prepared.make())?;
        answer::read(cx, &answer, call.argument(2))
    }),
    Method::new("submit", 4, |cx, call| {
        let prepared = Call::of(cx, call)?;
        let work = move || -> Finish {
            let answer = prepared.make();
            Box::new(move |cx, arguments| answer::read(cx, &answer, arguments))
        };
        pool::submit(cx, Lane::General, call.argument(3), call.argument(2), Box::new(work)).map(Value::from)
    }),
    Method::new("room", 0, |cx, _| Ok((cx.heap.limit() as f64).into())),
];

#[cfg(feature = "embedding")]
static IN_PROCESS: OnceLock<Vec<(&str, Entry)>> = OnceLock::new();

/// Gives all the programs in this process the services of an annex that is linked with it.
#[cfg(feature = "embedding")]
pub fn use_annex(services: impl Iterator<Item = (&'static str, Entry)>) {
    IN_PROCESS.get_or_init(|| services.collect());
}

fn find(cx: &Context, name: Units) -> Option<Entry> {
    // A worker runs in a copy of the executable, but shares the first one's annex and so its handles.
    let first = Surroundings::of(cx).family.first_program.get();
    let mut linked =
        first.into_iter().map(|it| it.0).chain(cx.code.programs.iter().copied()).flat_map(|it| it.annex.items());
    let entry = linked.find(|service| service.name.units() == name).map(|service| service.entry);
    #[cfg(feature = "embedding")]
    let entry = entry.or_else(|| Some(IN_PROCESS.get()?.iter().find(|service| name.is(service.0))?.1));
    entry
}

/// A call that needs the program no more, so that any thread can make it.
struct Call {
    entry: Entry,
    request: Request,
}

impl Call {
    fn of(cx: &mut Context, call: &crate::vm::object::Call) -> Completion<Self> {
        let name = call.argument(0).to_str(cx)?.units(cx);
        let Some(entry) = find(cx, name) else {
            let cause = match cx.is_hosted() {
                true => "without the feature `annex` of `tsir-host`",
                false => "in an executable whose source does not spell what it uses of that",
            };
            let message = format!("The library `{}` is not supported {cause}", name.to_text());
            return Err(cx.coded_error(Builtin::Error, "ERR_NOT_SUPPORTED", &message));
        };
        Ok(Self { entry, request: Request::of(cx, call.argument(1), call.argument(2))? })
    }

    fn make(self) -> Vec<u8> {
        unsafe extern "C" fn reply(state: *mut c_void, answer: *const u8, length: usize) {
            // SAFETY: the annex hands back the state that it is given below, with bytes that last for this call.
            unsafe { *state.cast::<Vec<u8>>() = std::slice::from_raw_parts(answer, length).to_vec() };
        }
        let mut answer = Vec::new();
        let bytes = self.request.bytes();
        // SAFETY: the request keeps its handles alive, and it and the state last for the call.
        unsafe { (self.entry)(bytes.as_ptr(), bytes.len(), reply, (&raw mut answer).cast()) };
        answer
    }
}
