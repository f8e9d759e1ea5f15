//! Making the arrays and objects of a literal table.

use super::{DefineElement, NewArray, NewObject, Values};
use crate::abi::bits::{PAYLOAD_MASK, TAG_SHIFT};
use crate::abi::data::{Site, Slice};
use crate::abi::table::{ARRAY, DEFINE, OBJECT, STRING};
use crate::vm::object::Array;
use crate::vm::value::{Completion, Value};

impl super::Machine for *const Site {
    const TYPE: super::AbiType = super::AbiType::Pointer;
}

exports! {
    fn NewTable(cx, count: usize, words: *mut u64, strings: Values, sites: *const Site) -> Completion {
        // It is an array so that the collector sees what it holds.
        let stack = Array::new(cx);
        let last = |count: usize| Values(stack.elements()[stack.len() - count..].as_ptr().cast_mut().cast());
        for &word in (Slice { start: words, length: count }).items() {
            let number = (word & PAYLOAD_MASK) as usize;
            let (taken, value) = match word >> TAG_SHIFT {
                STRING => (0, strings.take(number + 1)[number]),
                ARRAY => (number, NewArray(cx, number, last(number)).completion()?),
                OBJECT => {
                    // SAFETY: the unit has a site of this number, and lasts as long as the context.
                    let site = unsafe { &*sites.add(number) };
                    let count = site.count as usize;
                    (count, NewObject(cx, Value::UNDEFINED, site, last(count)).completion()?)
                }
                DEFINE => {
                    let operands = last(3).take(3);
                    DefineElement(cx, operands[0], operands[1], operands[2]).completion()?;
                    (3, operands[0])
                }
                // SAFETY: a word with any other tag is a value that has no cell.
                _ => (0, unsafe { Value::from_bits(word) }),
            };
            stack.set_len(cx, stack.len() - taken);
            stack.push(cx, value);
        }
        Ok(stack.elements()[0].get())
    }
}
