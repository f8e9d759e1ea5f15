//! [Binary data](https://tc39.es/ecma262/#sec-structured-data): buffers, and the two kinds of view of them.

mod buffer;
mod creation;
mod data_view;
mod element;
mod methods;
mod view;

pub use buffer::{ARRAY_BUFFER, Buffer};
pub use creation::*;
pub use data_view::DATA_VIEW;
pub use methods::TYPED_ARRAY;
pub use view::View;

use super::prelude::*;

/// [ToIndex](https://tc39.es/ecma262/#sec-toindex). `message` has `{}` for the value.
fn to_index(cx: &mut Context, value: Value, message: &str) -> Completion<usize> {
    let index = value.to_integer(cx)?;
    if (0.0..=crate::ops::MAX_SAFE_INTEGER).contains(&index) {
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
