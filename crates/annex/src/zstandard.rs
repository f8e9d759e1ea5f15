//! [Zstandard](https://www.rfc-editor.org/rfc/rfc8878), by its reference library.

use std::ffi::CStr;
use std::ptr::NonNull;

use zstd_sys::{ZSTD_CCtx, ZSTD_DCtx, ZSTD_EndDirective as Directive, ZSTD_cParameter as Parameter};

use crate::protocol::{Bytes, Fallible, Fault, Shared, operations};

operations! { dispatch:
    "compressor" => compressor,
    "decompressor" => decompressor,
    "run" => run,
    "close" => |codec: Shared<Option<Codec>>| Ok(codec.lock().take().is_some()),
}

/// Those that Node names.
const PARAMETERS: [Parameter; 19] = [
    Parameter::ZSTD_c_compressionLevel,
    Parameter::ZSTD_c_windowLog,
    Parameter::ZSTD_c_hashLog,
    Parameter::ZSTD_c_chainLog,
    Parameter::ZSTD_c_searchLog,
    Parameter::ZSTD_c_minMatch,
    Parameter::ZSTD_c_targetLength,
    Parameter::ZSTD_c_strategy,
    Parameter::ZSTD_c_enableLongDistanceMatching,
    Parameter::ZSTD_c_ldmHashLog,
    Parameter::ZSTD_c_ldmMinMatch,
    Parameter::ZSTD_c_ldmBucketSizeLog,
    Parameter::ZSTD_c_ldmHashRateLog,
    Parameter::ZSTD_c_contentSizeFlag,
    Parameter::ZSTD_c_checksumFlag,
    Parameter::ZSTD_c_dictIDFlag,
    Parameter::ZSTD_c_nbWorkers,
    Parameter::ZSTD_c_jobSize,
    Parameter::ZSTD_c_overlapLog,
];

enum Codec {
    Compressor(NonNull<ZSTD_CCtx>),
    Decompressor(NonNull<ZSTD_DCtx>),
}

// SAFETY: a context belongs to no thread.
unsafe impl Send for Codec {}

impl Drop for Codec {
    fn drop(&mut self) {
        // SAFETY: the context is this codec's alone.
        unsafe {
            match *self {
                Self::Compressor(context) => zstd_sys::ZSTD_freeCCtx(context.as_ptr()),
                Self::Decompressor(context) => zstd_sys::ZSTD_freeDCtx(context.as_ptr()),
            }
        };
    }
}

/// An error's number and text.
type Failure = (u32, String);

fn checked(result: usize) -> Result<usize, Failure> {
    // SAFETY: these take any number, and the text is static.
    unsafe {
        if zstd_sys::ZSTD_isError(result) == 0 {
            return Ok(result);
        }
        let text = CStr::from_ptr(zstd_sys::ZSTD_getErrorName(result));
        Err((zstd_sys::ZSTD_getErrorCode(result) as u32, text.to_string_lossy().into_owned()))
    }
}

/// There is none if the library refuses a setting.
type Started = Fallible<Option<Shared<Option<Codec>>>>;

fn compressor(dictionary: Bytes, parameters: Vec<(u32, i32)>, pledged_size: Option<u64>) -> Started {
    // SAFETY: it takes nothing.
    let Some(context) = NonNull::new(unsafe { zstd_sys::ZSTD_createCCtx() }) else { return Ok(None) };
    let codec = Codec::Compressor(context);
    // SAFETY: the context is alive, and copies the dictionary.
    let is_set = unsafe {
        let set = |&(number, value): &(u32, i32)| {
            let parameter = PARAMETERS.into_iter().find(|&it| it as u32 == number);
            parameter.is_some_and(|it| checked(zstd_sys::ZSTD_CCtx_setParameter(context.as_ptr(), it, value)).is_ok())
        };
        let start = dictionary.as_ptr().cast();
        parameters.iter().all(set)
            && checked(zstd_sys::ZSTD_CCtx_loadDictionary(context.as_ptr(), start, dictionary.len())).is_ok()
            && checked(zstd_sys::ZSTD_CCtx_setPledgedSrcSize(context.as_ptr(), pledged_size.unwrap_or(u64::MAX)))
                .is_ok()
    };
    Ok(is_set.then(|| Shared::of(Some(codec))))
}

fn decompressor(dictionary: Bytes, largest_window: i32) -> Started {
    // SAFETY: it takes nothing.
    let Some(context) = NonNull::new(unsafe { zstd_sys::ZSTD_createDCtx() }) else { return Ok(None) };
    let codec = Codec::Decompressor(context);
    let window = zstd_sys::ZSTD_dParameter::ZSTD_d_windowLogMax;
    // SAFETY: the context is alive, and copies the dictionary.
    let is_set = unsafe {
        let start = dictionary.as_ptr().cast();
        checked(zstd_sys::ZSTD_DCtx_setParameter(context.as_ptr(), window, largest_window)).is_ok()
            && checked(zstd_sys::ZSTD_DCtx_loadDictionary(context.as_ptr(), start, dictionary.len())).is_ok()
    };
    Ok(is_set.then(|| Shared::of(Some(codec))))
}

/// Gives how many bytes it has read, those that it has written, whether the frame has ended, and any failure.
fn run(
    codec: Shared<Option<Codec>>,
    input: Bytes,
    room: usize,
    flush: u8,
) -> Fallible<(usize, Bytes, bool, Option<Failure>)> {
    let codec = codec.lock();
    let mut output = vec![0u8; room];
    let mut from = zstd_sys::ZSTD_inBuffer { src: input.as_ptr().cast(), size: input.len(), pos: 0 };
    let mut to = zstd_sys::ZSTD_outBuffer { dst: output.as_mut_ptr().cast(), size: room, pos: 0 };
    let directive = match flush {
        0 => Directive::ZSTD_e_continue,
        1 => Directive::ZSTD_e_flush,
        _ => Directive::ZSTD_e_end,
    };
    // SAFETY: the context is alive and locked, and the buffers have these sizes.
    let left = checked(unsafe {
        match codec.as_ref().ok_or_else(|| Fault::error("zlib binding closed"))? {
            Codec::Compressor(it) => zstd_sys::ZSTD_compressStream2(it.as_ptr(), &mut to, &mut from, directive),
            Codec::Decompressor(it) => zstd_sys::ZSTD_decompressStream(it.as_ptr(), &mut to, &mut from),
        }
    });
    let may_end = directive == Directive::ZSTD_e_end || matches!(*codec, Some(Codec::Decompressor(_)));
    output.truncate(to.pos);
    Ok((from.pos, output.into(), may_end && left == Ok(0), left.err()))
}
