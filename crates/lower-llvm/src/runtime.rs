//! Compiled code's side of the runtime: calling its functions, and the inline sequences that use its context.

use std::cell::OnceCell;

use inkwell::IntPredicate::{UGE, ULE};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::values::{BasicValue, FunctionValue};
use tsir::internal::abi::functions::{AbiType, Behaviour, RuntimeFn};
use tsir::internal::abi::layout::{context, header};

use crate::emitter::{Any, Emitter, Label, Pointer, Word};

/// LLVM's `memory(none)`.
const TOUCHES_NO_MEMORY: u64 = 0;
/// LLVM's `memory(read)`. Each of its six kinds of memory has two bits, of which the lower is for reading.
const ONLY_READS_MEMORY: u64 = 0b01_01_01_01_01_01;

/// The runtime's functions, each declared when a unit first calls it.
pub(crate) struct RuntimeFunctions<'a, 'l> {
    emit: &'a Emitter<'l>,
    declared: Vec<OnceCell<FunctionValue<'l>>>,
    /// Whether those that allocate may stop the program.
    is_hosted: bool,
}

impl<'a, 'l> RuntimeFunctions<'a, 'l> {
    pub fn new(emit: &'a Emitter<'l>, is_hosted: bool) -> Self {
        Self { emit, declared: vec![OnceCell::new(); RuntimeFn::ALL.len()], is_hosted }
    }

    /// The runtime as one function sees it. That function's first parameter must be the context.
    pub fn within(&'a self, function: FunctionValue<'l>) -> Runtime<'a, 'l> {
        let context = function.get_first_param().expect("every function takes the context").into_pointer_value();
        Runtime { emit: self.emit, functions: self, context }
    }

    fn get(&self, function: RuntimeFn) -> FunctionValue<'l> {
        *self.declared[function as usize].get_or_init(|| self.declare(function))
    }

    fn declare(&self, function: RuntimeFn) -> FunctionValue<'l> {
        let emit = self.emit;
        let signature = function.signature();
        let machine_type = |ty: &AbiType| match ty {
            AbiType::Float => emit.double_type(),
            AbiType::Pointer => emit.pointer_type(),
            _ => emit.word_type(),
        };
        let context = takes_context(function).then(|| emit.pointer_type());
        let parameters = context.into_iter().chain(signature.parameters.iter().map(machine_type));
        let parameters = Vec::from_iter(parameters.map(Into::into));
        let ty = match &signature.result {
            AbiType::Void => emit.llvm.void_type().fn_type(&parameters, false),
            result => inkwell::types::BasicType::fn_type(&machine_type(result), &parameters, false),
        };
        let declared = emit.function(signature.symbol, ty);
        // Only a call that may throw can appear in a stack trace, so LLVM is free to merge the others.
        if signature.behaviour != Behaviour::throws {
            declared.remove_enum_attribute(AttributeLoc::Function, Attribute::get_named_enum_kind_id("nomerge"));
        }
        let memory = match signature.behaviour {
            Behaviour::pure => TOUCHES_NO_MEMORY,
            Behaviour::reads => ONLY_READS_MEMORY,
            _ => return declared,
        };
        declared.add_attribute(AttributeLoc::Function, emit.attribute("memory", memory));
        declared.add_attribute(AttributeLoc::Function, emit.attribute("willreturn", 0));
        declared
    }
}

fn takes_context(function: RuntimeFn) -> bool {
    function.signature().behaviour != Behaviour::pure
}

/// The runtime, as one function sees it.
#[derive(Clone, Copy)]
pub(crate) struct Runtime<'a, 'l> {
    emit: &'a Emitter<'l>,
    functions: &'a RuntimeFunctions<'a, 'l>,
    pub context: Pointer<'l>,
}

impl<'l> Runtime<'_, 'l> {
    /// Calls a function with the context, if it takes that, and then these arguments. One with no result gives 0.
    pub fn call_any(&self, function: RuntimeFn, arguments: &[Any<'l>]) -> Any<'l> {
        let context = takes_context(function).then(|| self.context.into());
        let arguments = Vec::from_iter(context.into_iter().chain(arguments.iter().copied()));
        let result = self.emit.call(self.functions.get(function), &arguments);
        if self.functions.is_hosted && function.signature().behaviour == Behaviour::allocates {
            self.poll();
        }
        result
    }

    /// As [`Self::call_any`], for a function whose result is no float.
    pub fn call(&self, function: RuntimeFn, arguments: &[Any<'l>]) -> Word<'l> {
        self.call_any(function, arguments).into_int_value()
    }

    pub fn address(&self, function: RuntimeFn) -> Pointer<'l> {
        self.functions.get(function).as_global_value().as_pointer_value()
    }

    /// Whether the context's flag at an offset is set.
    pub fn flag(&self, offset: u32) -> Word<'l> {
        self.emit.is(self.emit.load_u8(self.context, offset), 1)
    }

    /// Throws from the current function if the stack has grown past its limit.
    pub fn check_stack(&self) {
        let emit = self.emit;
        let frame = emit.intrinsic("llvm.frameaddress", &[emit.pointer_type()], &[emit.u32(0)]).into_pointer_value();
        let overflow = emit.new_label();
        emit.require(emit.compare(UGE, emit.address(frame), emit.load(self.context, context::STACK_LIMIT)), overflow);
        emit.in_block(overflow, || emit.ret(self.call(RuntimeFn::ThrowStackOverflow, &[])));
    }

    /// Ends the program if it has been asked to stop. No handler can catch that, so this returns straight away.
    pub fn poll(&self) {
        let emit = self.emit;
        let raised = emit.new_label();
        let signal = emit.load_as(emit.llvm.i8_type(), emit.load_pointer(self.context, context::SIGNAL), 0);
        // Another thread sets the signal, so the load must stay in its loop.
        signal.as_instruction_value().map(|load| load.set_volatile(true));
        emit.require(emit.is(emit.widen(signal.into_int_value()), 0), raised);
        emit.in_block(raised, || emit.ret(self.call(RuntimeFn::Stop, &[])));
    }

    /// Takes a cell of so many bytes from the bump allocator of its size class, or goes to the label if that is empty.
    pub fn allocate(&self, size: u32, otherwise: Label<'l>) -> Pointer<'l> {
        let emit = self.emit;
        // Each size, in words, has two words: its cursor and its limit.
        let cursor = context::ALLOCATORS + 2 * size;
        let limit = cursor + 8;
        let cell = emit.load(self.context, cursor);
        let end = emit.add(cell, emit.word(size.into()));
        emit.require(emit.compare(ULE, end, emit.load(self.context, limit)), otherwise);
        emit.store(self.context, cursor, end);
        emit.pointer(cell)
    }

    /// The write barrier, for a cell that is about to change.
    pub fn barrier(&self, cell: Pointer<'l>) {
        self.emit.unless(self.needs_no_barrier(cell), || _ = self.call(RuntimeFn::Remember, &[cell.into()]));
    }

    /// Whether a cell is new, or the collector has heard already that it is changing.
    pub fn needs_no_barrier(&self, cell: Pointer<'l>) -> Word<'l> {
        self.emit.lacks_bits(self.emit.load_u8(cell, header::STATE), header::NEEDS_BARRIER.into())
    }
}
