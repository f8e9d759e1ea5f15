//! A function's variables, as a debugger finds them.
//!
//! Each has a word of the frame, which compiled code writes and never reads. It holds a copy of the variable's value or,
//! if closures change the variable, its address.

use inkwell::debug_info::{DIFlags, DIFlagsConstants};
use inkwell::llvm_sys::debuginfo::LLVMDIBuilderInsertDeclareRecordAtEnd;
use inkwell::values::AsValueRef;
use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::abi::bits::{EMPTY, TAG_INTERNAL};
use tsir::internal::abi::layout::record;
use tsir::internal::{BlockId, Function, Inst, Local, Opcode};

use super::Locator;
use crate::data::Data;
use crate::emitter::{Any, Emitter, Int, Pointer};
use crate::plan::Form;

pub(crate) struct Variables<'a, 'l> {
    emit: &'a Emitter<'l>,
    function: &'a Function,
    /// By each variable, and the op that shows it.
    words: FxHashMap<(Local, Opcode), Pointer<'l>>,
}

impl<'a, 'l> Variables<'a, 'l> {
    /// Reserves and describes the words, in the function's first block. A generic copy starts anywhere, so it has none.
    pub fn new(locator: &Locator<'a, 'l>, data: &Data<'_, 'l>, form: Form) -> Self {
        let mut variables = Self { emit: locator.dwarf.emit, function: locator.function, words: FxHashMap::default() };
        if form == Form::Generic || !locator.dwarf.is_for_debugger() {
            return variables;
        }
        // A parameter that closures change is shown as it is given only until it has its record.
        let shown = || locator.function.insts().filter(|inst| inst.opcode.is_for_debugger());
        let fields = shown().filter(|inst| inst.opcode == Opcode::ShowField);
        let in_records: FxHashSet<_> = fields.map(Local::of).collect();
        for local in shown().map(Local::of) {
            if variables.words.contains_key(&(local.clone(), Opcode::ShowValue)) {
                continue;
            }
            let (copy, is_in_record) = (variables.emit.reserve(1), in_records.contains(&local));
            variables.write(copy, data.word(EMPTY));
            let word = if is_in_record { variables.emit.reserve(1) } else { copy };
            if is_in_record {
                variables.write(word, copy.into());
                variables.words.insert((local.clone(), Opcode::ShowField), word);
            }
            describe(locator, &local, word, is_in_record);
            variables.words.insert((local, Opcode::ShowValue), copy);
        }
        variables
    }

    fn write(&self, word: Pointer<'l>, contents: Any<'l>) {
        let store = self.emit.builder.build_store(word, contents).expect("the builder is positioned");
        store.set_volatile(true).expect("a store can be volatile");
    }

    /// Shows what the entry block's parameters are given.
    pub fn show_parameters(&self, given: &[Any<'l>]) {
        let entry = &self.function[BlockId::ENTRY];
        // A fast copy's ops start in the block that it enters.
        let entered = entry.successors().take(usize::from(entry.terminator().opcode == Opcode::Enter));
        let insts = entry.insts.iter().chain(entered.flat_map(|block| &self.function[block].insts));
        for inst in insts.filter(|inst| inst.opcode == Opcode::ShowValue && !inst.position.is_known()) {
            let local = Local::of(inst);
            if local.is_given(self.function, inst.operands[0]) {
                self.show(inst, given[local.parameter as usize].into_int_value());
            }
        }
    }

    /// Does what an op that is for a debugger says, given its operand.
    pub fn show(&self, inst: &Inst, operand: Int<'l>) -> Int<'l> {
        if let Some(&word) = self.words.get(&(Local::of(inst), inst.opcode)) {
            let field = || self.emit.offset(self.emit.untagged(operand, TAG_INTERNAL), record::SLOTS);
            self.write(word, if inst.opcode == Opcode::ShowField { field().into() } else { operand.into() });
        }
        operand
    }
}

fn describe<'l>(locator: &Locator<'_, 'l>, local: &Local, word: Pointer<'l>, holds_address: bool) {
    let Some(scope) = locator.scope_around(local.scope) else { return };
    let (dwarf, name, flags) = (locator.dwarf, local.name.to_string(), DIFlags::ZERO);
    let (builder, file, ty) = (&dwarf.builder, dwarf.file(&locator.function.file), dwarf.value_type());
    let line = local.scope.map_or(locator.function.provenance.start, |[start, _]| start).line;
    let variable = match local.parameter {
        0 => builder.create_auto_variable(scope, &name, file, line, ty, true, flags, 0),
        number => builder.create_parameter_variable(scope, &name, number, file, line, ty, true, flags),
    };
    let steps = builder.create_expression(holds_address.then_some(gimli::DW_OP_deref.0.into()).into_iter().collect());
    let location = builder.create_debug_location(dwarf.emit.llvm, line, 0, scope, None);
    // SAFETY: all are live and of one context. inkwell's own method takes the record that this gives for an instruction.
    unsafe {
        LLVMDIBuilderInsertDeclareRecordAtEnd(
            builder.as_mut_ptr(),
            word.as_value_ref(),
            variable.as_mut_ptr(),
            steps.as_mut_ptr(),
            location.as_mut_ptr(),
            dwarf.emit.here().as_mut_ptr(),
        );
    }
}
