//! A function's blocks as LLVM's, with phi nodes in place of their parameters.

use std::cell::RefCell;

use inkwell::types::BasicTypeEnum;
use inkwell::values::PhiValue;
use rustc_hash::FxHashMap;
use tsir::internal::Type;
use tsir::internal::prelude::*;

use super::Values;
use crate::emitter::{Emitter, Label};

pub(super) struct Blocks<'a, 'l> {
    emit: &'a Emitter<'l>,
    ir: &'a Module,
    values: &'a Values<'a, 'l>,
    /// The prologue defines the parameters of this block, so it has no phi nodes.
    entry: Block,
    labels: RefCell<FxHashMap<Block, Label<'l>>>,
    /// The ops in the middle of a block at which a generic copy can be entered.
    inner_labels: RefCell<FxHashMap<OpRef, Label<'l>>>,
    phis: RefCell<FxHashMap<Value, PhiValue<'l>>>,
}

impl<'a, 'l> Blocks<'a, 'l> {
    pub fn new(emit: &'a Emitter<'l>, ir: &'a Module, function: FunctionOp, values: &'a Values<'a, 'l>) -> Self {
        Self {
            emit,
            ir,
            values,
            entry: function.entry(ir),
            labels: RefCell::default(),
            inner_labels: RefCell::default(),
            phis: RefCell::default(),
        }
    }

    /// Where a block starts.
    pub fn label(&self, block: Block) -> Label<'l> {
        *self.labels.borrow_mut().entry(block).or_insert_with(|| {
            let label = self.emit.new_label();
            if block != self.entry {
                self.emit.in_block(label, || self.add_phis(block));
            }
            label
        })
    }

    fn add_phis(&self, block: Block) {
        for parameter in block.parameters(self.ir).into_iter().filter(|&it| !self.values.is_in_frame(it)) {
            let phi = self.emit.phi(self.type_of(parameter));
            self.phis.borrow_mut().insert(parameter, phi);
            self.values.define(parameter, phi.as_basic_value());
        }
    }

    fn type_of(&self, value: Value) -> BasicTypeEnum<'l> {
        match value.ty(self.ir) {
            Some(Type::Float) => self.emit.double_type(),
            Some(Type::Vector) => self.emit.vector_type(),
            Some(Type::Pointer) => self.emit.pointer_type(),
            Some(Type::Bool) => self.emit.llvm.bool_type().into(),
            _ => self.emit.word_type(),
        }
    }

    /// Where an op starts. This must be asked before the op is lowered.
    pub fn label_before(&self, op: OpRef) -> Label<'l> {
        match op.previous(self.ir) {
            None => self.label(op.block(self.ir)),
            Some(_) => *self.inner_labels.borrow_mut().entry(op).or_insert_with(|| self.emit.new_label()),
        }
    }

    /// Falls through to the label of the op that is lowered next, if it has one of its own.
    pub fn arrive_at(&self, op: OpRef) {
        if let Some(&label) = self.inner_labels.borrow().get(&op) {
            _ = label.move_after(self.emit.current_label());
            self.emit.jump(label);
            self.emit.position_at(label);
        }
    }

    /// Ends the current block by going to a target.
    pub fn jump(&self, target: &Target) {
        let label = self.label(target.block);
        // All are read before any is written, since an argument may be another parameter of the same block.
        let arguments = Vec::from_iter(target.arguments.iter().map(|&argument| self.values.get(argument)));
        for (parameter, argument) in target.block.parameters(self.ir).into_iter().zip(arguments) {
            match self.phis.borrow().get(&parameter) {
                Some(phi) => phi.add_incoming(&[(&argument, self.emit.current_label())]),
                None => self.values.define(parameter, argument),
            }
        }
        self.emit.jump(label);
    }

    /// A label from which control goes to a target. An edge that has arguments is split, to have a place for those.
    pub fn edge(&self, target: &Target) -> Label<'l> {
        if target.arguments.is_empty() {
            return self.label(target.block);
        }
        let edge = self.emit.next_label();
        self.emit.in_block(edge, || self.jump(target));
        edge
    }
}
