//! Compressors and decompressors. Each format is a part, and all are driven by the same three methods.

pub mod brotli;
pub mod deflate;

use std::sync::{Arc, Mutex, PoisonError};

use crate::builtins::binary;
use crate::builtins::prelude::*;
use crate::node::pool::{self, Finish, Lane};

const RUN: Method = Method::new("run", 4, run);
const RUN_IN_POOL: Method = Method::new("runInPool", 5, run_in_pool);
const CLOSE: Method = Method::new("close", 1, |cx, call| {
    call.held::<State>(cx, 0)?.0.take();
    Ok(Value::UNDEFINED)
});

/// An error in a library's own terms.
struct Fault {
    number: i32,
    text: String,
}

impl Fault {
    fn new(number: i32, text: &str) -> Self {
        Self { number, text: text.into() }
    }
}

#[derive(Default)]
struct Progress {
    read: usize,
    written: usize,
    has_ended: bool,
    fault: Option<Fault>,
}

impl Progress {
    fn into_value(self, cx: &mut Context) -> Value {
        let fault = self.fault.map_or(Value::UNDEFINED, |Fault { number, text }| {
            let pair = [number.into(), cx.string(&text)];
            Array::of(cx, &pair).into()
        });
        Array::of(cx, &[self.read.into(), self.written.into(), self.has_ended.into(), fault]).into()
    }
}

trait Codec: Send {
    /// It may stop early, as at the end of a header or of a member.
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Progress;

    /// Changes how hard it tries from here on, if the format allows that.
    fn tune(&mut self, _level: i32, _strategy: i32) {}

    /// Goes on until the input or the room is used up, or the stream ends or fails.
    fn run(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Progress {
        let mut total = Progress::default();
        loop {
            let step = self.step(&input[total.read..], &mut output[total.written..], flush);
            let is_stuck = step.read == 0 && step.written == 0;
            total = Progress { read: total.read + step.read, written: total.written + step.written, ..step };
            let is_used_up = total.read == input.len() || total.written == output.len();
            if is_stuck || is_used_up || total.has_ended || total.fault.is_some() {
                return total;
            }
        }
    }
}

/// A thread of the pool may still be at work on a codec that the program has closed.
type Shared = Arc<Mutex<dyn Codec>>;

struct State(RefCell<Option<Shared>>);

trace_fields!(unsafe State);

impl Payload for State {}

fn hold(cx: &mut Context, codec: Option<impl Codec + 'static>) -> Value {
    let Some(codec) = codec else { return Value::UNDEFINED };
    Object::holding(cx, State(RefCell::new(Some(Arc::new(Mutex::new(codec)))))).into()
}

/// The codec that is a call's first argument.
fn codec(cx: &mut Context, call: &Call) -> Completion<Shared> {
    let codec = call.held::<State>(cx, 0)?.0.borrow().clone();
    codec.ok_or_else(|| cx.error(Builtin::Error, "zlib binding closed"))
}

fn using<T>(codec: &Shared, work: impl FnOnce(&mut dyn Codec) -> T) -> T {
    work(&mut *codec.lock().unwrap_or_else(PoisonError::into_inner))
}

fn run(cx: &mut Context, call: &Call) -> Completion {
    let codec = codec(cx, call)?;
    let flush = call.argument(3).to_int32(cx)?;
    let input = binary::bytes_of(cx, call.argument(1))?;
    let progress = binary::fill_bytes(cx, call.argument(2), |output| using(&codec, |it| it.run(input, output, flush)))?;
    Ok(progress.into_value(cx))
}

/// The thread works on copies, since the program may change or detach its buffers meanwhile.
fn run_in_pool(cx: &mut Context, call: &Call) -> Completion {
    let codec = codec(cx, call)?;
    let flush = call.argument(3).to_int32(cx)?;
    let input = binary::bytes_of(cx, call.argument(1))?.to_vec();
    let room = binary::bytes_of(cx, call.argument(2))?.len();
    let work = move || -> Finish {
        let mut output = vec![0; room];
        let progress = using(&codec, |it| it.run(&input, &mut output, flush));
        output.truncate(progress.written);
        Box::new(move |cx, view| {
            binary::fill_bytes(cx, view, |places| places.iter_mut().zip(output).for_each(|(to, byte)| *to = byte))?;
            Ok(progress.into_value(cx))
        })
    };
    pool::submit(cx, Lane::General, call.argument(4), call.argument(2), Box::new(work)).map(Value::from)
}
