//! Calls that do not go through the runtime, and tests of which function a value is.

use tsir::internal::abi::bits::UNDEFINED;
use tsir::internal::abi::data::{FunctionInfo, FunctionKind};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{function, kind};
use tsir::internal::{Symbol, Text, Value};

use super::OpLowering;
use crate::emitter::{Any, Pointer, Word, field};
use crate::symbols;

impl<'l> OpLowering<'_, 'l> {
    pub(super) fn is_closure_of(&self, symbol: &Symbol, value: Value) -> Word<'l> {
        let emit = self.emit;
        let of_function = |other| emit.load(emit.require_kind(self.word(value), kind::FUNCTION, other), function::INFO);
        let info = emit.first_of(&[&of_function], || emit.word(0));
        emit.equal(info, emit.address(symbols::info(emit, symbol)))
    }

    /// Calls a function's generic entry, with all that it takes after the context.
    fn enter(&self, cell: Pointer<'l>, [callee, this, new_target, argc, argv]: [Any<'l>; 5]) -> Word<'l> {
        let emit = self.emit;
        let arguments = [self.runtime.context.into(), callee, this, new_target, argc, argv];
        emit.call_indirect(symbols::entry_type(emit), emit.load_pointer(cell, function::ENTRY), &arguments)
            .into_int_value()
    }

    /// The runtime is left with proxies, and with values that cannot be called.
    pub(super) fn call(&self, spelling: &Text, callee: Value, this: Value, arguments: &[Value]) -> Word<'l> {
        let emit = self.emit;
        let callee = self.word(callee);
        let this = self.values.get(this);
        let argc = emit.u64(arguments.len() as u64);
        let argv = self.values.spill(arguments).into();
        let function = |other| {
            let cell = emit.require_kind(callee, kind::FUNCTION, other);
            self.enter(cell, [callee.into(), this, emit.u64(UNDEFINED), argc, argv])
        };
        emit.first_of(&[&function], || {
            self.runtime.call(RuntimeFn::Call, &[callee.into(), this, self.tables.string(spelling).into(), argc, argv])
        })
    }

    /// A compiled class makes its own `this`, so its constructor can be entered like any function.
    pub(super) fn construct_class(
        &self,
        callee: Value,
        new_target: Value,
        arguments: &[Value],
        otherwise: impl FnOnce() -> Word<'l>,
    ) -> Word<'l> {
        let emit = self.emit;
        let class = |other| {
            let callee = self.word(callee);
            let cell = emit.require_kind(callee, kind::FUNCTION, other);
            let info = emit.load(cell, function::INFO);
            emit.require(emit.lacks_bits(info, function::NOT_COMPILED), other);
            let kind = emit.load_u8(emit.pointer(info), field!(FunctionInfo, kind));
            emit.require(emit.is(kind, FunctionKind::Class as u64), other);
            let argc = emit.u64(arguments.len() as u64);
            let argv = self.values.spill(arguments).into();
            self.enter(cell, [callee.into(), emit.u64(UNDEFINED), self.values.get(new_target), argc, argv])
        };
        emit.first_of(&[&class], otherwise)
    }

    pub(super) fn call_direct(&self, function: &Symbol, parameters: &[Value]) -> Word<'l> {
        let mut arguments = vec![self.runtime.context.into()];
        arguments.extend(parameters.iter().map(|&parameter| self.values.get(parameter)));
        self.emit.call(symbols::direct_entry(self.emit, function, parameters.len()), &arguments).into_int_value()
    }
}
