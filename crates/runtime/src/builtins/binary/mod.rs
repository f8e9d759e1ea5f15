//! [Binary data](https://tc39.es/ecma262/#sec-structured-data): buffers, and the two kinds of view of them.

mod buffer;
mod bulk;
mod creation;
mod data_view;
pub mod digits;
mod element;
mod methods;
mod shared;
mod view;

pub use buffer::{ARRAY_BUFFER, Buffer};
pub use creation::*;
pub use data_view::DATA_VIEW;
pub use element::to_float16;
pub use methods::TYPED_ARRAY;
pub use shared::{Block, SHARED_ARRAY_BUFFER, Waiter};
pub use view::View;

use super::prelude::*;

/// An `ArrayBuffer` with a copy of some bytes.
pub fn buffer_of(cx: &mut Context, bytes: &[u8]) -> Completion {
    buffer_with(cx, bytes.len(), |target| target.copy_from_slice(bytes))
}

/// An `ArrayBuffer` whose bytes a function writes.
pub fn buffer_with(cx: &mut Context, length: usize, write: impl FnOnce(&mut [u8])) -> Completion {
    let buffer = Buffer::create(cx, length, None, &[])?;
    let cells = buffer.payload().map_or(&[][..], Buffer::bytes);
    // SAFETY: cells may be written through a shared reference, and nothing else has these yet.
    write(unsafe { std::slice::from_raw_parts_mut(cells.as_ptr().cast_mut().cast(), cells.len()) });
    Ok(buffer.into())
}

fn cells_of<'a>(cx: &mut Context, view: Value) -> Completion<&'a [Cell<u8>]> {
    let found = view.with_payload::<View>().ok_or_else(|| cx.type_error_about("{} is not a view of bytes", view))?;
    Ok(found.1.bytes().unwrap_or_default())
}

/// The bytes of a typed array or `DataView`. They must be let go before any of the program's code runs.
pub fn bytes_of<'a>(cx: &mut Context, view: Value) -> Completion<&'a [u8]> {
    // SAFETY: a cell has its content's layout, and only the program's code writes to these.
    cells_of(cx, view).map(|cells| unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) })
}

/// Lets a function, which cannot reach the program, write to the bytes of a typed array or `DataView`.
pub fn fill_bytes<T>(cx: &mut Context, view: Value, fill: impl FnOnce(&mut [u8]) -> T) -> Completion<T> {
    let cells = cells_of(cx, view)?;
    // SAFETY: cells may be written through a shared reference, and nothing else runs meanwhile.
    Ok(fill(unsafe { std::slice::from_raw_parts_mut(cells.as_ptr().cast_mut().cast(), cells.len()) }))
}

/// [ToIndex](https://tc39.es/ecma262/#sec-toindex). `message` has `{}` for the value.
#[inline]
pub fn to_index(cx: &mut Context, value: Value, message: &str) -> Completion<usize> {
    value.as_index().map_or_else(|| convert_to_index(cx, value, message), |index| Ok(index as usize))
}

fn convert_to_index(cx: &mut Context, value: Value, message: &str) -> Completion<usize> {
    let index = value.to_integer(cx)?;
    if (0.0..=crate::vm::ops::MAX_SAFE_INTEGER).contains(&index) {
        return Ok(index as usize);
    }
    Err(cx.range_error(&message.replace("{}", &crate::semantics::number_text(index))))
}

/// The part of a length that two relative indexes, from the argument at `first` on, stand for.
fn range(cx: &mut Context, call: &Call, first: usize, length: usize) -> Completion<std::ops::Range<usize>> {
    let start = call.argument(first).to_relative_index(cx, length as u64, 0)?;
    let end = call.argument(first + 1).to_relative_index(cx, length as u64, length as u64)?;
    Ok(start as usize..end.max(start) as usize)
}
