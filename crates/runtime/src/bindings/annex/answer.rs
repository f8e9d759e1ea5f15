//! Reads an answer as the platform's values. None of the program's code runs meanwhile, so none can use a recalled loan.

use rmp::Marker;
use rmp::decode;

use super::handle::{self, Foreign};
use crate::abi::annex::{HANDLE, LOAN};
use crate::abi::layout::ElementType;
use crate::builtins::binary::{self, View};
use crate::builtins::prelude::*;

const WELL_FORMED: &str = "the annex writes whole values";

/// Gives the result, or throws the error.
pub fn read(cx: &mut Context, answer: &[u8], arguments: Value) -> Completion {
    let owner = arguments.as_array().and_then(|all| all.element(0)?.as_object());
    let mut reader = Reader { rest: answer, owner };
    decode::read_array_len(&mut reader.rest).expect(WELL_FORMED);
    if reader.value(cx)? == Value::TRUE {
        return reader.value(cx);
    }
    decode::read_array_len(&mut reader.rest).expect(WELL_FORMED);
    let class = match reader.text() {
        "RangeError" => Builtin::RangeError,
        "TypeError" => Builtin::TypeError,
        _ => Builtin::Error,
    };
    Err(cx.error(class, reader.text()))
}

struct Reader<'a> {
    rest: &'a [u8],
    /// What any loan is from.
    owner: Option<Object>,
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: u32) -> &'a [u8] {
        self.rest.split_off(..length as usize).expect(WELL_FORMED)
    }

    fn text(&mut self) -> &'a str {
        let (text, rest) = decode::read_str_from_slice(self.rest).expect(WELL_FORMED);
        self.rest = rest;
        text
    }

    fn value(&mut self, cx: &mut Context) -> Completion {
        use Marker::*;
        let rest = &mut self.rest;
        Ok(match Marker::from_u8(rest[0]) {
            Null => decode::read_nil(rest).map(|()| Value::UNDEFINED).expect(WELL_FORMED),
            True | False => decode::read_bool(rest).expect(WELL_FORMED).into(),
            F64 => Value::number(decode::read_f64(rest).expect(WELL_FORMED)),
            FixStr(_) | Str8 | Str16 | Str32 => cx.string(self.text()),
            Bin8 | Bin16 | Bin32 => {
                let length = decode::read_bin_len(rest).expect(WELL_FORMED);
                let buffer = binary::buffer_of(cx, self.take(length))?.to_object(cx)?;
                let prototype = cx.prototype(Builtin::Uint8Array);
                View::create(cx, prototype, Some(ElementType::Uint8), buffer, 0, Some(length as usize)).into()
            }
            FixArray(_) | Array16 | Array32 => {
                let array = Array::new(cx);
                for _ in 0..decode::read_array_len(rest).expect(WELL_FORMED) {
                    let item = self.value(cx)?;
                    array.push(cx, item);
                }
                array.into()
            }
            FixMap(_) | Map16 | Map32 => {
                let object = Object::new(cx);
                for _ in 0..decode::read_map_len(rest).expect(WELL_FORMED) {
                    let name = self.text();
                    let value = self.value(cx)?;
                    object.put(cx, name, value, Flags::DATA);
                }
                object.into()
            }
            FixExt8 | FixExt16 | Ext8 => self.extension(cx),
            _ => (decode::read_int::<i128, _>(rest).expect(WELL_FORMED) as f64).into(),
        })
    }

    fn extension(&mut self, cx: &mut Context) -> Value {
        let extension = decode::read_ext_meta(&mut self.rest).expect(WELL_FORMED);
        let words = self.take(extension.size).as_chunks().0;
        let word = |position: usize| usize::from_ne_bytes(words[position]);
        if extension.typeid == HANDLE {
            // SAFETY: the annex has written the address of a function of this type.
            let release = unsafe { std::mem::transmute::<usize, unsafe extern "C" fn(usize)>(word(1)) };
            return handle::hold(cx, Foreign { address: word(0), release });
        }
        let owner = self.owner.expect("an operation that lends has a handle");
        let key = (word(0) as u32).into();
        if extension.typeid != LOAN {
            handle::recall(cx, owner, key);
            return Value::UNDEFINED;
        }
        let bytes = std::ptr::slice_from_raw_parts_mut(std::ptr::with_exposed_provenance_mut(word(1)), word(2));
        // SAFETY: that is what a loan promises.
        unsafe { handle::lend(cx, owner, key, bytes) }
    }
}
