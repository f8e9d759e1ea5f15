//! [Brotli](https://www.rfc-editor.org/rfc/rfc7932). It is a part of its own, since its dictionary and tables are large.

use brotli::enc::StandardAlloc;
use brotli::enc::encode::{BrotliEncoderOperation as Operation, BrotliEncoderParameter as Parameter};
use brotli::{BrotliDecompressStream, BrotliResult};

use super::{Codec, Fault, Progress, hold};
use crate::builtins::binary;
use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("compressor", 2, |cx, call| {
        let values = Vec::from_iter(cx.list_from(call.argument(1))?.iter().map(Value::as_number));
        let encoder = encoder(binary::bytes_of(cx, call.argument(0))?, &values);
        Ok(hold(cx, encoder))
    }),
    Method::new("decompressor", 2, |cx, call| {
        let decoder = decoder(binary::bytes_of(cx, call.argument(0))?, call.argument(1).is_truthy());
        Ok(hold(cx, decoder))
    }),
    super::RUN,
    super::RUN_IN_POOL,
    super::CLOSE,
];

type Encoder = brotli::enc::encode::BrotliEncoderStateStruct<StandardAlloc>;
type Decoder = brotli::BrotliState<StandardAlloc, StandardAlloc, StandardAlloc>;

/// In the order of their numbers.
const PARAMETERS: [Parameter; 7] = [
    Parameter::BROTLI_PARAM_MODE,
    Parameter::BROTLI_PARAM_QUALITY,
    Parameter::BROTLI_PARAM_LGWIN,
    Parameter::BROTLI_PARAM_LGBLOCK,
    Parameter::BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING,
    Parameter::BROTLI_PARAM_SIZE_HINT,
    Parameter::BROTLI_PARAM_LARGE_WINDOW,
];

fn encoder(dictionary: &[u8], values: &[Option<f64>]) -> Option<Encoder> {
    let mut encoder = Encoder::new(StandardAlloc::default());
    let mut given = PARAMETERS.into_iter().zip(values).filter_map(|(parameter, &value)| Some((parameter, value?)));
    if !given.all(|(parameter, value)| encoder.set_parameter(parameter, value as u32)) {
        return None;
    }
    if !dictionary.is_empty() {
        encoder.set_custom_dictionary(dictionary.len(), dictionary);
    }
    Some(encoder)
}

fn decoder(dictionary: &[u8], allows_large_window: bool) -> Option<Decoder> {
    let new = if allows_large_window { Decoder::new } else { Decoder::new_strict };
    let mut decoder = new(StandardAlloc::default(), StandardAlloc::default(), StandardAlloc::default());
    (dictionary.is_empty() || decoder.attach_dictionary(dictionary.to_vec().into())).then_some(decoder)
}

impl Codec for Encoder {
    fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Progress {
        let operation = match flush {
            0 => Operation::BROTLI_OPERATION_PROCESS,
            2 => Operation::BROTLI_OPERATION_FINISH,
            3 => Operation::BROTLI_OPERATION_EMIT_METADATA,
            _ => Operation::BROTLI_OPERATION_FLUSH,
        };
        let mut progress = Progress::default();
        let has_worked = self.compress_stream(
            operation,
            &mut input.len(),
            input,
            &mut progress.read,
            &mut output.len(),
            output,
            &mut progress.written,
            &mut None,
            &mut |_, _, _, _| (),
        );
        let fault = (!has_worked).then(|| Fault::new(-1, "BROTLI_COMPRESSION_FAILED"));
        Progress { has_ended: self.is_finished(), fault, ..progress }
    }
}

impl Codec for Decoder {
    fn step(&mut self, input: &[u8], output: &mut [u8], _flush: i32) -> Progress {
        let mut progress = Progress::default();
        let outcome = BrotliDecompressStream(
            &mut input.len(),
            &mut progress.read,
            input,
            &mut output.len(),
            &mut progress.written,
            output,
            &mut 0,
            self,
        );
        let fault = matches!(outcome, BrotliResult::ResultFailure)
            .then(|| Fault { number: self.error_code as i32, text: format!("{:?}", self.error_code) });
        Progress { has_ended: matches!(outcome, BrotliResult::ResultSuccess), fault, ..progress }
    }
}
