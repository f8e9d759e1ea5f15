//! The slow halves of the sequences that fast code has inline.

use crate::abi::exits::{ExitFrame, ExitTable};
use crate::gc::Header;
use crate::vm::object::ArrayCell;
use crate::vm::value::Value;

/// Finishes the work of a fast copy whose guard has failed, by calling the generic copy of each function that was running
/// in it, innermost first.
fn deoptimize(cx: &mut crate::vm::context::Context, table: &'static ExitTable, buffer: *mut u64) -> Value {
    // SAFETY: the fast copy has filled the buffer.
    let offset = unsafe { *buffer } as usize;
    cx.note_exit(table, offset);
    let mut frames = table.frames(offset);
    let mut result = Value::UNDEFINED.bits();
    while let Some(frame) = frames.next() {
        let reentry = if frame.has_caller { std::ptr::null_mut() } else { buffer };
        let copy = table.copies.items()[frame.copy as usize];
        cx.traces.waiting.push(frames);
        // SAFETY: the compiler pairs each frame with its function.
        result = unsafe { copy(std::ptr::from_mut(cx).cast(), &frame, buffer, result, reentry) };
        cx.traces.waiting.pop();
    }
    // SAFETY: a generic copy returns a value.
    unsafe { Value::from_bits(result) }
}

fn unpack(exit_frame: &ExitFrame, buffer: *mut u64, frame: *mut u64) -> usize {
    // SAFETY: the generic copy has been given that buffer for this exit, and its frame has each slot.
    unsafe { exit_frame.for_each_value(buffer, |slot, bits| *frame.add(slot) = bits) };
    exit_frame.point as usize
}

/// The index that a number is, counting `-0` as 0. A huge one becomes `usize::MAX`, which is never in range.
fn exact_index(number: f64) -> Option<usize> {
    (number >= 0.0 && number.trunc() == number).then_some(number as usize)
}

exports! {
    fn UnitString(cx, unit: usize) -> Value { cx.unit_string(unit as u16).into() }
    fn Deoptimize(cx, table: &'static ExitTable, buffer: *mut u64) -> Value { deoptimize(cx, table, buffer) }
    fn Unpack(_cx, exit_frame: &ExitFrame, buffer: *mut u64, frame: *mut u64) -> usize { unpack(exit_frame, buffer, frame) }
    fn Remember(cx, cell: &Header) -> () { cx.heap.remember(cell) }
    fn RememberElement(cx, array: &ArrayCell, old: Value, new: Value) -> () {
        let array = array.handle();
        cx.heap.remember_change(array.header(), array.len(), old.cell_address(), new.cell_address())
    }
    fn ForgetElement(cx, array: &ArrayCell, old: Value) -> () {
        cx.heap.before_dropping(array.handle(), array.handle().len(), [old])
    }

    fn Slice(cx, string: Value, start: i64, end: i64) -> Value {
        let string = string.as_string().expect("compiled code has checked the string");
        let length = string.len() as i64;
        let [start, end] = [start, end].map(|index| (if index < 0 { length + index } else { index }).clamp(0, length) as usize);
        string.slice(cx, start, end.max(start)).into()
    }

    fn LoadNumberElement(_cx, array: Value, index: f64) -> f64 {
        let element = array.as_typed_array().zip(exact_index(index)).and_then(|(view, index)| view.number_at(index));
        element.filter(|number| !number.is_nan()).unwrap_or(f64::NAN)
    }

    fn StoreNumberElement(_cx, array: Value, index: f64, number: f64) -> () {
        if let Some((view, index)) = array.as_typed_array().zip(exact_index(index)) {
            view.put_number(index, number);
        }
    }

    fn Flatten(cx, string: Value) -> () {
        string.as_string().map(|string| string.units(cx));
    }

    fn GrowArray(cx, array: Value) -> () {
        array.as_array().into_iter().for_each(|array| array.reserve(cx, array.len() + 1));
    }

    fn NarrowArray(cx, array: Value) -> () {
        if let Some(array) = array.as_array() {
            array.narrow(cx.narrowing_hints.of(array));
        }
    }
}
