//! A running function's registers, and its place in its code.
//!
//! Neither checks anything. The compiler has made the code, and names only the registers, constants and words that exist.

use std::mem::MaybeUninit;

use super::prepared::Prepared;
use crate::abi::bytecode::{Instruction, Operand};
use crate::vm::context::Context;
use crate::vm::value::Value;

/// How many registers nearly every function makes do with.
const FEW_REGISTERS: usize = 16;

/// The three arrays that operands name.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// Each is lowered by the bits that choose it, so that twice the whole operand is the offset from it.
    bases: [*mut u8; 4],
}

impl Frame {
    #[inline(always)]
    fn new(registers: *mut Value, code: &Prepared, captures: *const Value) -> Self {
        let constants = code.pool.as_ptr().cast::<u8>().cast_mut().wrapping_sub(2);
        let captures = captures.cast::<u8>().cast_mut().wrapping_sub(4);
        // The last is never chosen. It is there for the collector to find, which keeps the closure alive.
        Self { bases: [registers.cast(), constants, captures, captures.wrapping_add(3)] }
    }

    /// The same registers and captures, with the constants of other code of the same function.
    pub fn for_twin(&self, twin: &Prepared) -> Self {
        Self::new(self.bases[0].cast(), twin, self.bases[2].wrapping_add(4).cast())
    }

    /// Makes room for a function's registers on the stack, and runs `body` with them. It throws if there is no room.
    #[inline(always)]
    pub fn with(
        cx: &mut Context,
        code: &Prepared,
        captures: *const Value,
        body: impl FnOnce(&mut Context, &Self) -> Value,
    ) -> Value {
        if code.registers as usize > FEW_REGISTERS || cx.lacks_stack() {
            let mut body = Some(body);
            return Self::with_many(cx, code, captures, &mut |cx, frame| {
                body.take().map_or(Value::THREW, |it| it(cx, frame))
            });
        }
        let mut registers = [MaybeUninit::<Value>::uninit(); FEW_REGISTERS];
        body(cx, &Self::new(registers.as_mut_ptr().cast(), code, captures))
    }

    #[inline(never)]
    fn with_many(cx: &mut Context, code: &Prepared, captures: *const Value, body: Run) -> Value {
        #[inline(never)]
        fn sized<const COUNT: usize>(cx: &mut Context, code: &Prepared, captures: *const Value, body: Run) -> Value {
            let mut registers = [MaybeUninit::<Value>::uninit(); COUNT];
            body(cx, &Frame::new(registers.as_mut_ptr().cast(), code, captures))
        }

        macro_rules! smallest_of {
            ($($count:literal)*) => {
                match code.registers {
                    $(..=$count if cx.has_stack_for($count * size_of::<Value>()) => sized::<$count>(cx, code, captures, body),)*
                    _ => crate::exports::ThrowStackOverflow(cx),
                }
            };
        }
        smallest_of!(32 64 256 2048 16_384 131_072)
    }

    #[inline(always)]
    pub fn read(&self, Operand(word): Operand) -> Value {
        // SAFETY: the operand names a constant, a capture, or a register that has been written.
        unsafe { self.bases[word as usize & 3].add(2 * word as usize).cast::<Value>().read() }
    }

    /// Where a register is.
    #[inline(always)]
    pub fn address(&self, Operand(word): Operand) -> *mut Value {
        self.bases[0].wrapping_add(2 * word as usize).cast()
    }

    #[inline(always)]
    pub fn write(&self, register: Operand, value: Value) {
        // SAFETY: the frame has that register.
        unsafe { self.address(register).write(value) }
    }

    /// Copies some values to the registers from `first` on, and gives those.
    #[inline(always)]
    pub fn gather<'a>(&self, first: Operand, values: &[Operand]) -> &'a [Value] {
        let start = self.address(first);
        // SAFETY: the frame has that many registers there, which nothing else uses until the next instruction has ended.
        unsafe {
            // Most lists are so short that a vectorised loop would spend its time getting ready.
            values.iter().zip(0..).for_each(|(&value, at)| start.add(at).write_volatile(self.read(value)));
            std::slice::from_raw_parts(start, values.len())
        }
    }
}

type Run<'a> = &'a mut dyn FnMut(&mut Context, &Frame) -> Value;

/// The address of a word of code.
#[derive(Clone, Copy)]
pub(super) struct Pc(pub *const u32);

impl Pc {
    /// The instruction that starts here.
    #[inline(always)]
    pub fn instruction(self) -> Instruction {
        // SAFETY: control only ever gets to the start of an instruction.
        unsafe { self.0.cast::<Instruction>().read() }
    }

    /// The first words after the instruction's own, which this moves past.
    #[inline(always)]
    pub fn take<const COUNT: usize>(&mut self) -> [Operand; COUNT] {
        // SAFETY: the instruction has that many.
        unsafe {
            let words = self.0.add(1).cast::<[Operand; COUNT]>().read();
            self.0 = self.0.add(1 + COUNT);
            words
        }
    }

    /// A list that ends an instruction, given its count, which this moves past.
    #[inline(always)]
    pub fn take_list<'a>(&mut self, Operand(count): Operand) -> &'a [Operand] {
        // SAFETY: that many words follow.
        unsafe {
            let list = std::slice::from_raw_parts(self.0.cast(), count as usize);
            self.0 = self.0.add(list.len());
            list
        }
    }
}
