//! Records: plain rows of values, for captured variables, coroutine frames and the like.

use std::cell::Cell;

use super::context::Context;
use super::value::Value;
use crate::abi::layout::kind;
use crate::gc::{Gc, Header};

/// A fixed number of values that programs never see as an object.
pub type Record = Gc<RecordCell>;

#[repr(C)]
pub struct RecordCell(Header);

impl Record {
    pub fn filled(cx: &mut Context, length: usize, fill: Value) -> Self {
        let record = cx.allocate(RecordCell(Header::new(kind::RECORD, length)), 8 * length);
        record.slots().iter().for_each(|slot| slot.set(fill));
        record
    }

    pub fn of(cx: &mut Context, values: &[Value]) -> Self {
        let record = Self::filled(cx, values.len(), Value::EMPTY);
        record.slots().iter().zip(values).for_each(|(slot, &value)| slot.set(value));
        record
    }

    /// The slots. Storing to one takes a barrier, as [`Self::set`] has.
    #[inline]
    pub fn slots<'a>(self) -> &'a [Cell<Value>] {
        // SAFETY: the header holds the length that the record was made with.
        unsafe { self.trailing(self.header().upper()) }
    }

    #[inline]
    pub fn get(self, index: usize) -> Value {
        self.slots()[index].get()
    }

    #[inline]
    pub fn set(self, cx: &mut Context, index: usize, value: Value) {
        let slot = &self.slots()[index];
        cx.heap.before_replacing(self, self.slots().len(), slot.get(), value);
        slot.set(value);
    }
}
