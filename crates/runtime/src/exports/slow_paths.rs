//! The slow halves of the sequences that fast code has inline.

use crate::abi::data::{Exit, ExitFrame};
use crate::gc::Header;
use crate::vm::value::Value;

/// Finishes the work of a fast copy whose guard has failed, by calling the generic copy of each function that was running
/// in it, innermost first.
fn deoptimize(cx: &mut crate::vm::context::Context, exit: &Exit, values: *mut u64) -> Value {
    cx.note_exit(exit);
    let frames = exit.frames.items();
    let mut next = values;
    let mut result = Value::UNDEFINED.bits();
    for (index, frame) in frames.iter().enumerate() {
        let reentry = if index + 1 == frames.len() { values } else { std::ptr::null_mut() };
        cx.traces.waiting.push(&frames[index + 1..]);
        // SAFETY: the compiler pairs each frame with its function, and has stored each frame's values in turn.
        result = unsafe { (frame.resume)(std::ptr::from_mut(cx).cast(), frame, next, result, reentry) };
        cx.traces.waiting.pop();
        next = next.wrapping_add(frame.slots.length);
    }
    // SAFETY: a generic copy returns a value.
    unsafe { Value::from_bits(result) }
}

fn unpack(exit_frame: &ExitFrame, values: *mut u64, frame: *mut u64) -> usize {
    for (index, &slot) in exit_frame.slots.items().iter().enumerate() {
        // SAFETY: there is a value for each slot, and the frame has each slot.
        unsafe { *frame.add(slot as usize) = *values.add(index) };
    }
    exit_frame.point as usize
}

/// The index that a number is, counting `-0` as 0. A huge one becomes `usize::MAX`, which is never in range.
fn exact_index(number: f64) -> Option<usize> {
    (number >= 0.0 && number.trunc() == number).then_some(number as usize)
}

exports! {
    fn UnitString(cx, unit: usize) -> Value { cx.unit_string(unit as u16).into() }
    fn Deoptimize(cx, exit: &Exit, values: *mut u64) -> Value { deoptimize(cx, exit, values) }
    fn Unpack(_cx, exit_frame: &ExitFrame, values: *mut u64, frame: *mut u64) -> usize { unpack(exit_frame, values, frame) }
    fn Remember(cx, cell: &Header) -> () { cx.heap.remember(cell) }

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
