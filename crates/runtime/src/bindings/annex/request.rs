//! Writes the platform's values as a request.

use std::sync::Arc;

use rmp::encode::{self, ByteBuf};

use super::handle::{Foreign, state_of};
use crate::abi::annex::HANDLE;
use crate::builtins::binary::{self, View};
use crate::builtins::prelude::*;

#[derive(Default)]
pub struct Request {
    /// Writing to it cannot fail.
    bytes: ByteBuf,
    handles: Vec<Arc<Foreign>>,
}

impl Request {
    pub fn of(cx: &mut Context, operation: Value, arguments: Value) -> Completion<Self> {
        let mut request = Self::default();
        request.write(cx, operation)?;
        request.write(cx, arguments)?;
        Ok(request)
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_slice()
    }

    fn write(&mut self, cx: &mut Context, value: Value) -> Completion<()> {
        let bytes = &mut self.bytes;
        match value.unpack() {
            Unpacked::Undefined | Unpacked::Null => _ = encode::write_nil(bytes),
            Unpacked::Boolean(flag) => _ = encode::write_bool(bytes, flag),
            Unpacked::Number(number) if (number as i64 as f64).to_bits() == number.to_bits() => {
                _ = encode::write_sint(bytes, number as i64)
            }
            Unpacked::Number(number) => _ = encode::write_f64(bytes, number),
            Unpacked::Object(object) => return self.write_object(cx, object),
            _ => {
                let text = value.to_text(cx)?;
                afford_copies(cx, text.len())?;
                _ = encode::write_str(bytes, &text);
            }
        }
        Ok(())
    }

    fn write_object(&mut self, cx: &mut Context, object: Object) -> Completion<()> {
        cx.check_stack()?;
        if let Some(state) = state_of(object) {
            _ = encode::write_ext_meta(&mut self.bytes, size_of::<usize>() as u32, HANDLE);
            self.bytes.as_mut_vec().extend(state.address.to_ne_bytes());
            self.handles.push(state);
        } else if object.payload::<View>().is_some() {
            let data = binary::bytes_of(cx, object.into())?;
            afford_copies(cx, data.len())?;
            _ = encode::write_bin(&mut self.bytes, data);
        } else if let Some(array) = object.as_array() {
            _ = encode::write_array_len(&mut self.bytes, array.len() as u32);
            (0..array.len()).try_for_each(|index| self.write(cx, array.element(index).unwrap_or_default()))?;
        } else {
            let entries = Array::new(cx);
            let note = |cx: &mut Context, key: Key, value| {
                entries.extend(cx, [key.value(), value].into_iter());
                Ok(())
            };
            object.for_each_entry(cx, |key| key.as_symbol().is_none(), note)?;
            _ = encode::write_map_len(&mut self.bytes, entries.len() as u32 / 2);
            entries.iter().try_for_each(|item| self.write(cx, item))?;
        }
        Ok(())
    }
}

/// Data is copied into the request and out of it, and what is made of it into the answer and out of that.
fn afford_copies(cx: &mut Context, length: usize) -> Completion<()> {
    if u32::try_from(length).is_err() {
        return Err(cx.range_error("Data of 4 GiB or more is too long"));
    }
    cx.afford(4 * length)
}
