//! DEFLATE, bare or in zlib's or gzip's wrapping, on zlib-rs. Only its C interface can change a stream's strategy.

use std::ffi::{CStr, c_int, c_uint};

use libz_rs_sys as z;

use super::{Codec, Fault, Progress, codec, hold, using};
use crate::builtins::binary;
use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("compressor", 5, |cx, call| {
        let [window_bits, level, memory_level, strategy] = settings(cx, call)?;
        let dictionary = binary::bytes_of(cx, call.argument(0))?;
        let deflater = Deflater::new(dictionary, window_bits, level, memory_level, strategy);
        Ok(hold(cx, deflater))
    }),
    Method::new("decompressor", 2, |cx, call| {
        let [window_bits] = settings(cx, call)?;
        let inflater = Inflater::new(binary::bytes_of(cx, call.argument(0))?, window_bits);
        Ok(hold(cx, inflater))
    }),
    Method::new("tune", 3, |cx, call| {
        let [level, strategy] = settings(cx, call)?;
        codec(cx, call).map(|codec| using(&codec, |it| it.tune(level, strategy))).map(Value::from)
    }),
    Method::new("crc32", 2, |cx, call| {
        let start = call.argument(1).to_int32(cx)? as u32;
        let bytes = binary::bytes_of(cx, call.argument(0))?;
        // SAFETY: the pointer and the length are a slice's.
        Ok((unsafe { z::crc32_z(start.into(), bytes.as_ptr(), bytes.len()) } as u32).into())
    }),
    super::RUN,
    super::RUN_IN_POOL,
    super::CLOSE,
];

const STREAM_SIZE: c_int = size_of::<z::z_stream>() as c_int;

/// The first byte of a gzip member, which no zlib stream starts with.
const GZIP_START: u8 = 0x1F;

/// The integers that follow a call's first argument.
fn settings<const COUNT: usize>(cx: &mut Context, call: &Call) -> Completion<[c_int; COUNT]> {
    let mut settings = [0; COUNT];
    for (index, setting) in settings.iter_mut().enumerate() {
        *setting = call.argument(1 + index).to_int32(cx)?;
    }
    Ok(settings)
}

/// Its pointers to input and output are valid only during [`Stream::over`].
struct Stream(z::z_stream);

// SAFETY: between calls the stream points only at its own state and at static messages.
unsafe impl Send for Stream {}

impl Stream {
    /// Lets `work` read and write through the stream, and gives its outcome with how many bytes it read and wrote.
    fn over(&mut self, input: &[u8], output: &mut [u8], work: impl FnOnce(&mut Self) -> c_int) -> (c_int, Progress) {
        let offered = c_uint::try_from(input.len()).unwrap_or(c_uint::MAX);
        let room = c_uint::try_from(output.len()).unwrap_or(c_uint::MAX);
        self.0.next_in = input.as_ptr();
        self.0.avail_in = offered;
        self.0.next_out = output.as_mut_ptr();
        self.0.avail_out = room;
        let outcome = work(self);
        let progress = Progress {
            read: (offered - std::mem::take(&mut self.0.avail_in)) as usize,
            written: (room - std::mem::take(&mut self.0.avail_out)) as usize,
            has_ended: outcome == z::Z_STREAM_END,
            fault: None,
        };
        (outcome, progress)
    }

    /// A lack of input or of room is no fault, since the caller sees it from the progress.
    fn fault(&self, outcome: c_int) -> Option<Fault> {
        if matches!(outcome, z::Z_OK | z::Z_STREAM_END | z::Z_BUF_ERROR) {
            return None;
        }
        // SAFETY: a message is a static C string.
        let message = (!self.0.msg.is_null()).then(|| unsafe { CStr::from_ptr(self.0.msg) }.to_string_lossy());
        Some(Fault { number: outcome, text: message.map_or_else(|| "zlib error".into(), Into::into) })
    }
}

struct Deflater {
    stream: Stream,
    /// A level and a strategy that take effect at the next step, which has room for what the change flushes.
    tuning: Option<(c_int, c_int)>,
}

impl Deflater {
    fn new(dictionary: &[u8], window_bits: c_int, level: c_int, memory_level: c_int, strategy: c_int) -> Option<Self> {
        let mut this = Self { stream: Stream(z::z_stream::default()), tuning: None };
        let stream = &raw mut this.stream.0;
        let version = z::zlibVersion();
        // SAFETY: the stream is a fresh one, and the dictionary's pointer and length are a slice's.
        let is_ready = unsafe {
            z::deflateInit2_(stream, level, z::Z_DEFLATED, window_bits, memory_level, strategy, version, STREAM_SIZE)
                == z::Z_OK
                && (dictionary.is_empty()
                    || z::deflateSetDictionary(stream, dictionary.as_ptr(), dictionary.len() as c_uint) == z::Z_OK)
        };
        is_ready.then_some(this)
    }
}

impl Codec for Deflater {
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Progress {
        let tuning = &mut self.tuning;
        // SAFETY: the stream has been set up to deflate, and `over` has pointed it at the slices.
        let (outcome, progress) = self.stream.over(input, output, |Stream(stream)| unsafe {
            if let Some((level, strategy)) = *tuning {
                // The new input is hidden, or it would be compressed in the old way.
                let offered = std::mem::take(&mut stream.avail_in);
                tuning.take_if(|_| z::deflateParams(stream, level, strategy) != z::Z_BUF_ERROR);
                stream.avail_in = offered;
            }
            z::deflate(stream, flush)
        });
        Progress { fault: self.stream.fault(outcome), ..progress }
    }

    fn tune(&mut self, level: i32, strategy: i32) {
        self.tuning = Some((level, strategy));
    }
}

impl Drop for Deflater {
    fn drop(&mut self) {
        // SAFETY: the stream has been set up to deflate, or has no state.
        unsafe { z::deflateEnd(&raw mut self.stream.0) };
    }
}

struct Inflater {
    stream: Stream,
    dictionary: Vec<u8>,
    /// Whether it reads gzip, whose members may follow each other. The first byte tells, if either wrapping is allowed.
    is_gzip: Option<bool>,
    has_ended: bool,
}

impl Inflater {
    fn new(dictionary: &[u8], window_bits: c_int) -> Option<Self> {
        let is_gzip = (window_bits < 32).then_some(window_bits >= 16);
        let stream = Stream(z::z_stream::default());
        let mut this = Self { stream, dictionary: dictionary.to_vec(), is_gzip, has_ended: false };
        // SAFETY: the stream is a fresh one.
        let outcome = unsafe { z::inflateInit2_(&raw mut this.stream.0, window_bits, z::zlibVersion(), STREAM_SIZE) };
        // A bare stream has no header with which to ask for its dictionary.
        (outcome == z::Z_OK && (window_bits >= 0 || dictionary.is_empty() || this.load_dictionary())).then_some(this)
    }

    fn load_dictionary(&mut self) -> bool {
        let length = self.dictionary.len() as c_uint;
        // SAFETY: the stream has been set up to inflate, and the pointer and the length are a vector's.
        unsafe { z::inflateSetDictionary(&raw mut self.stream.0, self.dictionary.as_ptr(), length) == z::Z_OK }
    }
}

impl Codec for Inflater {
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Progress {
        self.is_gzip = self.is_gzip.or(input.first().map(|&byte| byte == GZIP_START));
        // Zeros behind a member are padding.
        let may_continue = |rest: &[u8]| self.is_gzip == Some(true) && rest.first().is_some_and(|&byte| byte != 0);
        if self.has_ended {
            if !may_continue(input) {
                return Progress { has_ended: true, ..Progress::default() };
            }
            // SAFETY: the stream has been set up to inflate.
            unsafe { z::inflateReset(&raw mut self.stream.0) };
        }
        // SAFETY: the stream has been set up to inflate, and `over` has pointed it at the slices.
        let (outcome, progress) =
            self.stream.over(input, output, |Stream(stream)| unsafe { z::inflate(stream, flush) });
        self.has_ended = progress.has_ended;
        let has_ended = progress.has_ended && !may_continue(&input[progress.read..]);
        let fault = match outcome {
            z::Z_NEED_DICT if self.dictionary.is_empty() => Some(Fault::new(outcome, "Missing dictionary")),
            z::Z_NEED_DICT => (!self.load_dictionary()).then(|| Fault::new(outcome, "Bad dictionary")),
            _ => self.stream.fault(outcome),
        };
        Progress { has_ended, fault, ..progress }
    }
}

impl Drop for Inflater {
    fn drop(&mut self) {
        // SAFETY: the stream has been set up to inflate, or has no state.
        unsafe { z::inflateEnd(&raw mut self.stream.0) };
    }
}
