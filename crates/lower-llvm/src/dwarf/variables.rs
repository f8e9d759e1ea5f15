//! A function's variables, as a debugger finds them.
//!
//! Each has a word of the frame, which compiled code writes and never reads. It holds a copy of the variable's value
//! or, if closures change the variable, its address.

use inkwell::debug_info::{DIFlags, DIFlagsConstants};
use inkwell::llvm_sys::debuginfo::LLVMDIBuilderInsertDeclareRecordAtEnd;
use inkwell::values::AsValueRef;
use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::abi::bits::{EMPTY, TAG_INTERNAL};
use tsir::internal::abi::layout::record;
use tsir::internal::prelude::*;
use tsir::internal::{Local, Opcode};

use super::{Locator, shown_by};
use crate::emitter::{Any, Emitter, Pointer, Word};

pub(crate) struct Variables<'a, 'l> {
    emit: &'a Emitter<'l>,
    /// By each variable, and the kind of op that shows it.
    words: FxHashMap<(Local, Opcode), Pointer<'l>>,
}

impl<'a, 'l> Variables<'a, 'l> {
    /// Reserves and describes a word for each variable that some ops show. The builder must be in the first block.
    pub fn new(locator: &Locator<'a, 'l>, ir: &Module, ops: &[OpRef]) -> Self {
        let emit = locator.dwarf.emit;
        let mut variables = Self { emit, words: FxHashMap::default() };
        if !locator.dwarf.is_for_debugger() {
            return variables;
        }
        let fields = shown_by(ir, ops).filter(|(op, ..)| op.is(ir, Opcode::ShowField));
        let in_records: FxHashSet<_> = fields.map(|(_, local, _)| local).collect();
        for (_, local, _) in shown_by(ir, ops) {
            if variables.words.contains_key(&(local.clone(), Opcode::ShowValue)) {
                continue;
            }
            let copy = emit.alloca(1);
            variables.write(copy, emit.u64(EMPTY));
            let is_in_record = in_records.contains(&local);
            let word = if is_in_record { emit.alloca(1) } else { copy };
            if is_in_record {
                // Until the variable has its record, its address is that of the copy, which shows a parameter as given.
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
    pub fn show_parameters(&self, ir: &Module, function: FunctionOp, given: &[Any<'l>]) {
        if self.words.is_empty() {
            return;
        }
        let entry = function.entry(ir);
        let mut ops = entry.ops(ir);
        // A fast copy's own ops start in the block that it enters.
        if entry.terminator(ir).is(ir, Opcode::Enter) {
            ops.extend(entry.successors(ir).first().into_iter().flat_map(|first| first.ops(ir)));
        }
        for (op, local, value) in shown_by(ir, &ops) {
            if op.is(ir, Opcode::ShowValue) && !op.position(ir).is_known() && function.is_given(ir, &local, value) {
                let given = given[local.parameter as usize];
                self.show(local, Opcode::ShowValue, given.into_int_value());
            }
        }
    }

    /// Does what an op of this kind says about a variable, given its operand.
    pub fn show(&self, local: Local, opcode: Opcode, operand: Word<'l>) {
        if let Some(&word) = self.words.get(&(local, opcode)) {
            let field = || self.emit.offset(self.emit.untagged(operand, TAG_INTERNAL), record::SLOTS);
            self.write(word, if opcode == Opcode::ShowField { field().into() } else { operand.into() });
        }
    }
}

fn describe<'l>(locator: &Locator<'_, 'l>, local: &Local, word: Pointer<'l>, holds_address: bool) {
    let Some(scope) = locator.scope_around(local.scope) else { return };
    let dwarf = locator.dwarf;
    let builder = &dwarf.builder;
    let name = local.name.to_string();
    let file = dwarf.file(&locator.function.file);
    let line = local.scope.map_or(locator.function.provenance.start, |[start, _]| start).line;
    let ty = dwarf.value_type();
    let flags = DIFlags::ZERO;
    let variable = match local.parameter {
        0 => builder.create_auto_variable(scope, &name, file, line, ty, true, flags, 0),
        number => builder.create_parameter_variable(scope, &name, number, file, line, ty, true, flags),
    };
    let steps = builder.create_expression(holds_address.then_some(gimli::DW_OP_deref.0.into()).into_iter().collect());
    let location = builder.create_debug_location(dwarf.emit.llvm, line, 0, scope, None);
    // SAFETY: all are live and of one context. inkwell's own method takes the record that this gives for an
    // instruction.
    unsafe {
        LLVMDIBuilderInsertDeclareRecordAtEnd(
            builder.as_mut_ptr(),
            word.as_value_ref(),
            variable.as_mut_ptr(),
            steps.as_mut_ptr(),
            location.as_mut_ptr(),
            dwarf.emit.current_label().as_mut_ptr(),
        );
    }
}
