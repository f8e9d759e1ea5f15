//! Steps the generator or iterator of a loop by calling its resumer or its `next` from the loop itself.
//!
//! That spares the runtime's frames. Each loop also has an indirect call of its own, which the processor predicts.

use tsir::internal::Value;
use tsir::internal::abi::bits::{FALSE, TAG_INTERNAL, TAG_OBJECT, THREW, TRUE, UNDEFINED};
use tsir::internal::abi::data::{FunctionInfo, coroutine};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{function, generator, kind};

use super::{OpLowering, field_offset};
use crate::emitter::{Label, Word, field};
use crate::symbols;

impl<'l> OpLowering<'_, 'l> {
    /// What the next `yield` gives, or `empty` at the end. Anything but a generator that waits at a `yield` goes to the label.
    pub(super) fn step_generator(&self, source: Value, cursor: Value, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        emit.only_if(emit.is(self.word(cursor), TRUE), other);
        let cell = self.cell(source);
        let set_state =
            |state: u8| emit.store(cell, generator::STATE, emit.llvm.i8_type().const_int(state.into(), false));
        emit.require(emit.is(emit.load_u8(cell, generator::STATE), generator::SUSPENDED.into()), other);
        set_state(generator::RUNNING);

        let frame = emit.load_pointer(cell, generator::FRAME);
        let resumer = emit.load_pointer(cell, generator::RESUMER);
        let arguments = [
            self.runtime.context.into(),
            emit.u64(UNDEFINED),
            emit.tagged(frame, TAG_INTERNAL).into(),
            emit.u64(f64::from(coroutine::RESUME_NEXT).to_bits()),
            emit.u64(0),
            // The interpreter finds the resumer by the address of the arguments, of which there are none.
            resumer.into(),
        ];
        let entry = emit.load_pointer(resumer, field!(FunctionInfo, entry));
        let result = emit.call_indirect(symbols::entry_type(emit), entry, &arguments).into_int_value();
        let yielded = |stopped| {
            emit.require(emit.is_not(result, THREW), stopped);
            let signal = emit.load(frame, field_offset(coroutine::SIGNAL.into()));
            emit.require(emit.is(signal, f64::from(coroutine::SIGNAL_YIELD).to_bits()), stopped);
            set_state(generator::SUSPENDED);
            result
        };
        emit.first_of(&[&yielded], || self.ask(RuntimeFn::FinishStep, &[self.values.get(source), result.into()]))
    }

    /// The same, for an iterator whose `next` is a compiled function.
    pub(super) fn step_iterator(&self, source: Value, cursor: Value, other: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let next = self.word(cursor);
        emit.only_if(emit.has_tag(next, TAG_OBJECT), other);
        let cell = emit.require_kind(next, kind::FUNCTION, other);
        emit.require(emit.lacks_bits(emit.load(cell, function::INFO), function::NOT_COMPILED), other);
        let result = self.enter(cell, next, self.word(source), emit.word(UNDEFINED), &[]);
        let [done, value] = ["done", "value"].map(|name| self.inline_cache(&name.into()));
        let goes_on = |unusual| {
            emit.require(emit.is(done.load_own(result, unusual), FALSE), unusual);
            value.load_own(result, unusual)
        };
        emit.first_of(&[&goes_on], || {
            self.ask(RuntimeFn::FinishNext, &[result.into(), done.address.into(), value.address.into()])
        })
    }
}
