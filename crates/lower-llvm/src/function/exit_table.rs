//! The records of a fast copy's exits, as its [`ExitTable`](tsir::internal::abi::exits::ExitTable) has them.

use indexmap::IndexSet;
use tsir::internal::abi::bits::{EMPTY, FALSE, NULL, TRUE, UNDEFINED};
use tsir::internal::abi::exits::{CONSTANTS, ExitFrame, LiveValue};
use tsir::internal::prelude::*;
use tsir::internal::{Opcode, Position, ResumePoint, Symbol, View};

use crate::dwarf::Locator;
use crate::emitter::{Any, Emitter, Pointer};
use crate::symbols;

/// The state of one function that is running at a checkpoint: the fast copy's own, or one that has been inlined.
pub(super) struct VirtualFrame {
    copy: Symbol,
    point: ResumePoint,
    pub position: Position,
    pub live: Vec<Value>,
    /// For each live value, its slot in the generic copy's frame.
    slots: Vec<i64>,
}

/// The frames of a checkpoint, innermost first.
pub(super) fn frames(ir: &Module, mut checkpoint: Value) -> Vec<VirtualFrame> {
    let mut frames = Vec::new();
    while let Some(definition) = checkpoint.defining_op()
        && let View::Checkpoint { copy, op, numbers, caller, live } = definition.view(ir)
    {
        let point = ResumePoint { op: op as u32, has_run: !frames.is_empty() };
        frames.push(VirtualFrame { copy, point, position: definition.position(ir), live, slots: numbers });
        checkpoint = caller;
    }
    frames
}

/// A value's position among the [`CONSTANTS`], if it is one.
pub(super) fn constant_number(ir: &Module, value: Value) -> Option<usize> {
    let bits = match value.source(ir)? {
        Opcode::Undefined => UNDEFINED,
        Opcode::Null => NULL,
        Opcode::False => FALSE,
        Opcode::True => TRUE,
        Opcode::Empty => EMPTY,
        _ => return None,
    };
    CONSTANTS.iter().position(|&constant| constant == bits)
}

#[derive(Default)]
pub(super) struct ExitTable {
    copies: IndexSet<Symbol>,
    records: Vec<u8>,
}

impl ExitTable {
    /// Adds the record of an exit whose buffer has these values, and gives its offset.
    pub fn add(&mut self, ir: &Module, locator: &Locator, frames: &[VirtualFrame], stored: &IndexSet<Value>) -> usize {
        let offset = self.records.len();
        for (frame, depth) in frames.iter().zip(1..) {
            let live_value = |(&value, &slot): (&Value, &i64)| {
                let source =
                    stored.get_index_of(&value).map(|at| CONSTANTS.len() + at).or_else(|| constant_number(ir, value));
                LiveValue { source: source.expect("the buffer has all but the constants") as u32, slot: slot as u32 }
            };
            let live = frame.live.iter().zip(&frame.slots).map(live_value);
            let live =
                live.fold(Vec::new(), |bytes, it| postcard::to_extend(&it, bytes).expect("memory takes any bytes"));
            let record = ExitFrame {
                copy: self.copies.insert_full(frame.copy.clone()).0 as u32,
                point: frame.point.number() as u32,
                place: locator.place(frame.position),
                has_caller: depth < frames.len(),
                live: &live,
            };
            self.records =
                postcard::to_extend(&record, std::mem::take(&mut self.records)).expect("memory takes any bytes");
        }
        offset
    }

    /// Gives its address.
    pub fn define<'l>(&self, emit: &Emitter<'l>) -> Pointer<'l> {
        let address = |copy| Any::from(symbols::generic_copy(emit, copy).as_global_value().as_pointer_value());
        let copies = Vec::from_iter(self.copies.iter().map(address));
        emit.constant(emit.record(&[emit.slice(&copies), emit.byte_slice(&self.records)]))
    }
}
