//! Bytes that pass between a host and a program: copied, lent to the program, or borrowed from it.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::state::HostState;
use super::{Handle, RunError, Scope};
use crate::abi::layout::ElementType;
use crate::builtins::binary::{Buffer, View};
use crate::builtins::prelude::*;

/// Bytes that the program sees as a `Uint8Array`. Any typed array, `DataView` or `ArrayBuffer` can be read as these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Bytes;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("bytes")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
                Ok(Bytes(bytes.to_vec()))
            }

            fn visit_byte_buf<E>(self, bytes: Vec<u8>) -> Result<Bytes, E> {
                Ok(Bytes(bytes))
            }
        }

        deserializer.deserialize_byte_buf(Visitor)
    }
}

/// The bytes of a typed array, `DataView` or `ArrayBuffer`.
pub(super) fn cells_of<'a>(value: Value) -> Option<&'a [Cell<u8>]> {
    let of_buffer = || Some(value.with_payload::<Buffer>()?.1.bytes());
    value.with_payload::<View>().and_then(|(_, view)| view.bytes()).or_else(of_buffer)
}

/// A `Uint8Array` of all of a buffer.
pub(super) fn view_of(cx: &mut Context, buffer: Object, length: usize) -> Value {
    let prototype = cx.prototype(Builtin::Uint8Array);
    View::create(cx, prototype, Some(ElementType::Uint8), buffer, 0, Some(length)).into()
}

/// Ends a loan when it is dropped, even by a panic.
struct Loan {
    buffer: Object,
    /// It keeps the buffer alive.
    view: Handle,
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.buffer.payload::<Buffer>().into_iter().for_each(Buffer::end_loan);
    }
}

impl Scope {
    /// Lends bytes to the program as a `Uint8Array`, with no copy, for as long as `work` runs. The program may write to
    /// them. Afterwards the array is detached, and so is empty.
    pub fn lend<T>(
        &mut self,
        bytes: &mut [u8],
        work: impl FnOnce(&mut Self, &Handle) -> Result<T, RunError>,
    ) -> Result<T, RunError> {
        let loan = self.enter(|cx| {
            // SAFETY: the bytes are borrowed until this function returns, by when the loan has ended. If there is no loan,
            // the program has never seen the buffer.
            let buffer = unsafe { Buffer::borrowing(cx, bytes) };
            let view = view_of(cx, buffer, bytes.len());
            Ok(Loan { buffer, view: HostState::of_mut(cx).hold(view) })
        })?;
        work(self, &loan.view)
    }

    /// The bytes of a typed array, `DataView` or `ArrayBuffer` of the program's, with no copy.
    pub fn bytes<'a>(&'a self, holder: &'a Handle) -> Result<&'a [u8], RunError> {
        // SAFETY: the handle keeps them alive, and nothing writes to them while the scope is borrowed.
        self.cells(holder).map(|cells| unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) })
    }

    /// The same, to write to them.
    pub fn bytes_mut<'a>(&'a mut self, holder: &'a Handle) -> Result<&'a mut [u8], RunError> {
        let cells = self.cells(holder)?;
        // SAFETY: the handle keeps them alive, and nothing else can reach them while the scope is borrowed.
        Ok(unsafe { std::slice::from_raw_parts_mut(cells.as_ptr().cast_mut().cast(), cells.len()) })
    }

    fn cells(&self, holder: &Handle) -> Result<&[Cell<u8>], RunError> {
        let value = HostState::of(&self.cx).handles.value(holder)?;
        cells_of(value).ok_or_else(|| RunError::Mismatch("this is no typed array or buffer, or is detached".into()))
    }
}
