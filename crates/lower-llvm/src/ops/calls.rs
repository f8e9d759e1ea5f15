//! Calls that do not go through the runtime, and tests of which function a value is.

use tsir::internal::abi::bits::UNDEFINED;
use tsir::internal::abi::data::{FunctionInfo, FunctionKind};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{function, kind};
use tsir::internal::{Symbol, Text, Value};

use super::OpLowering;
use crate::emitter::{Pointer, Ways, Word, field};
use crate::symbols;

impl<'l> OpLowering<'_, 'l> {
    pub(super) fn decide_closure_of(&self, symbol: &Symbol, value: Value, ways: Ways<'l>) {
        let emit = self.emit;
        let info = emit.load(emit.require_kind(self.word(value), kind::FUNCTION, ways.no), function::INFO);
        emit.choose(emit.equal(info, emit.address(symbols::info(emit, symbol))), ways);
    }

    pub(super) fn check_function(&self, expected: &Symbol, function: Value) -> Word<'l> {
        let emit = self.emit;
        let info = emit.load(emit.require_kind(self.word(function), kind::FUNCTION, self.exit()), function::INFO);
        self.check(function, |_| emit.equal(info, emit.address(symbols::info(emit, expected))))
    }

    /// Calls the generic entry of the function that has this cell.
    pub(super) fn enter(
        &self,
        cell: Pointer<'l>,
        callee: Word<'l>,
        this: Word<'l>,
        new_target: Word<'l>,
        arguments: &[Value],
    ) -> Word<'l> {
        self.call_entry(self.emit.load_pointer(cell, function::ENTRY), [callee, this, new_target], arguments)
    }

    fn call_entry(
        &self,
        entry: Pointer<'l>,
        [callee, this, new_target]: [Word<'l>; 3],
        arguments: &[Value],
    ) -> Word<'l> {
        let emit = self.emit;
        let argc = emit.u64(arguments.len() as u64);
        let argv = self.values.spill(arguments).into();
        let all = [self.runtime.context.into(), callee.into(), this.into(), new_target.into(), argc, argv];
        self.checked(emit.call_indirect(symbols::entry_type(emit), entry, &all).into_int_value())
    }

    /// The runtime's `Call` is left with proxies, and with values that cannot be called. It stands in for their entry, and
    /// takes the spelling in place of `new.target`.
    pub(super) fn call(&self, spelling: &Text, callee: Value, this: Value, arguments: &[Value]) -> Word<'l> {
        let emit = self.emit;
        let callee = self.word(callee);
        let of_function = |other| {
            let cell = emit.require_kind(callee, kind::FUNCTION, other);
            [emit.load_pointer(cell, function::ENTRY).into(), emit.u64(UNDEFINED)]
        };
        let of_other = || [self.runtime.address(RuntimeFn::Call).into(), self.tables.string(spelling).into()];
        let [entry, third] = emit.all_with_slow_path(of_function, of_other);
        self.call_entry(entry.into_pointer_value(), [callee, self.word(this), third.into_int_value()], arguments)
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
            self.enter(cell, callee, emit.word(UNDEFINED), self.word(new_target), arguments)
        };
        emit.first_of(&[&class], otherwise)
    }

    pub(super) fn call_direct(&self, function: &Symbol, parameters: &[Value]) -> Word<'l> {
        let mut arguments = vec![self.runtime.context.into()];
        arguments.extend(parameters.iter().map(|&parameter| self.values.get(parameter)));
        self.checked(symbols::call_direct_entry(self.emit, function, &arguments, self.is_increment).into_int_value())
    }
}
