//! Saying where in the source each of a function's instructions comes from.

use std::cmp::Reverse;
use std::ptr::null_mut;
use std::sync::Arc;

use inkwell::debug_info::{AsDIScope, DILocation, DIScope};
use inkwell::llvm_sys::core::{LLVMGetCurrentDebugLocation2, LLVMSetCurrentDebugLocation2};
use inkwell::llvm_sys::debuginfo::{LLVMDIBuilderCreateDebugLocation, LLVMDIBuilderCreateLexicalBlockFile};
use inkwell::values::FunctionValue;
use tsir::internal::abi::places::Place;
use tsir::internal::prelude::*;
use tsir::internal::{Header, Position};

use super::{Dwarf, shown_by};

/// A stretch of the source that has variables of its own.
struct LexicalBlock<'l> {
    range: [Position; 2],
    /// The position of the one around it.
    parent: Option<usize>,
    scope: DIScope<'l>,
}

pub(crate) struct Locator<'a, 'l> {
    pub(super) dwarf: &'a Dwarf<'a, 'l>,
    pub(super) function: Arc<Header>,
    /// `None` if nothing in the function has a position.
    scope: Option<DIScope<'l>>,
    /// It stands for the positions that are unknown, where DWARF needs one.
    first_line: u32,
    /// In the order of their starts.
    blocks: Vec<LexicalBlock<'l>>,
}

impl<'a, 'l> Locator<'a, 'l> {
    pub fn new(
        dwarf: &'a Dwarf<'a, 'l>,
        ir: &Module,
        function: FunctionOp,
        ops: &[OpRef],
        native: FunctionValue<'l>,
    ) -> Self {
        let function = function.header(ir);
        let mut positions = [function.provenance.start].into_iter().chain(ops.iter().map(|op| op.position(ir)));
        let first_line = positions.find(|position| position.is_known()).map(|first| first.line);
        let subprogram = first_line.map(|line| dwarf.subprogram(&function, line));
        subprogram.into_iter().for_each(|subprogram| native.set_subprogram(subprogram));
        let scope = subprogram.map(AsDIScope::as_debug_info_scope);
        let mut locator = Self { dwarf, function, scope, first_line: first_line.unwrap_or(0), blocks: Vec::new() };
        locator.add_lexical_blocks(ir, ops);
        locator
    }

    fn add_lexical_blocks(&mut self, ir: &Module, ops: &[OpRef]) {
        let Some(outermost) = self.scope.filter(|_| self.dwarf.is_for_debugger()) else { return };
        let mut ranges = Vec::from_iter(shown_by(ir, ops).filter_map(|(_, local, _)| local.scope));
        ranges.sort_by_key(|&[start, end]| (start, Reverse(end)));
        ranges.dedup();
        let file = self.dwarf.file(&self.function.file);
        for range @ [start, _] in ranges {
            let parent = self.block_around(range);
            let around = parent.map_or(outermost, |parent| self.blocks[parent].scope);
            let block = self.dwarf.builder.create_lexical_block(around, file, start.line, start.column);
            self.blocks.push(LexicalBlock { range, parent, scope: block.as_debug_info_scope() });
        }
    }

    fn block_around(&self, [start, end]: [Position; 2]) -> Option<usize> {
        let last = self.blocks.partition_point(|block| block.range[0] <= start).checked_sub(1);
        std::iter::successors(last, |&it| self.blocks[it].parent).find(|&it| end <= self.blocks[it].range[1])
    }

    /// The innermost scope that has all of a stretch of the function's own source, or with none that of the function.
    pub(super) fn scope_around(&self, range: Option<[Position; 2]>) -> Option<DIScope<'l>> {
        range.and_then(|range| self.block_around(range)).map(|block| self.blocks[block].scope).or(self.scope)
    }

    /// The scope that a position is in, and where that has been inlined.
    fn surroundings(&self, position: Position) -> Option<(DIScope<'l>, Option<DILocation<'l>>)> {
        let Some(call) = self.function.provenance.inlined_call(position) else {
            return Some((self.scope_around(Some([position; 2]))?, None));
        };
        let dwarf = self.dwarf;
        let (scope, inlined_at) = self.surroundings(call.at)?;
        let at = dwarf.builder.create_debug_location(dwarf.emit.llvm, call.at.line, call.at.column, scope, inlined_at);
        Some((dwarf.inlined(dwarf.places.function_at(&self.function, position)).as_debug_info_scope(), Some(at)))
    }

    /// Locates the instructions that follow. Stack traces show their calls as these frames.
    fn locate(&self, position: Position, frames: Option<Vec<Place>>) {
        let dwarf = self.dwarf;
        let is_shown = dwarf.is_for_debugger() && position.is_known();
        let position = if is_shown { position } else { Position::new(self.first_line, 0) };
        let Some((scope, inlined_at)) = self.surroundings(position) else { return };
        let file = dwarf.file(&dwarf.places.function_at(&self.function, position).file).as_mut_ptr();
        let mut scope = scope.as_mut_ptr();
        let inlined_at = inlined_at.map_or(null_mut(), |it| it.as_mut_ptr());
        // SAFETY: the builders are live, and each node is of their context and of the kind that is asked for.
        unsafe {
            if let Some(number) = frames.map(|frames| dwarf.places.number(frames)) {
                scope = LLVMDIBuilderCreateLexicalBlockFile(dwarf.builder.as_mut_ptr(), scope, file, number);
            }
            let Position { line, column, .. } = position;
            let location = LLVMDIBuilderCreateDebugLocation(dwarf.emit.llvm.raw(), line, column, scope, inlined_at);
            LLVMSetCurrentDebugLocation2(dwarf.emit.builder.as_mut_ptr(), location);
        }
    }

    fn at_call(&self, position: Position) {
        if self.scope.is_some() {
            self.locate(position, Some(self.dwarf.places.frames(&self.function, position)));
        }
    }

    /// Locates the instructions of an op.
    pub fn at(&self, ir: &Module, op: OpRef) {
        if op.opcode(ir).may_throw() {
            self.at_call(op.position(ir));
        } else if self.dwarf.is_for_debugger() {
            match op.position(ir) {
                position if position.is_known() => self.locate(position, None),
                _ => self.dwarf.emit.builder.unset_current_debug_location(),
            }
        }
    }

    /// Keeps a debugger from stopping twice at a line, in code that is not optimised. The block must be the current
    /// one.
    ///
    /// The block is moved to the end, so that the code of each line is in one piece. And it is made to start with its
    /// own line: LLVM would start it by reloading registers, which a debugger takes for the end of whichever line is
    /// above.
    pub fn start_block(&self, ir: &Module, block: Block, is_entry: bool) {
        let emit = self.dwarf.emit;
        emit.move_to_end(emit.current_label());
        let first = block.ops(ir).into_iter().find(|op| !op.opcode(ir).is_constant()).map(|op| op.position(ir));
        if let Some(position) = first.filter(|position| position.is_known() && !is_entry) {
            self.locate(position, None);
            emit.empty_assembly(emit.target.scratch_registers(), &[]);
        }
    }

    /// Locates the check of the stack.
    pub fn at_start(&self) {
        self.at_call(self.function.provenance.start);
    }

    /// Locates the call of `Deoptimize`.
    pub fn at_deoptimization(&self) {
        self.locate(Position::default(), Some(vec![Place::DEOPTIMIZING]));
    }

    /// Emits some code that makes no call, and that many lines share.
    pub fn nowhere(&self, emit: impl FnOnce()) {
        let builder = &self.dwarf.emit.builder;
        // SAFETY: the builder is live.
        let location = unsafe { LLVMGetCurrentDebugLocation2(builder.as_mut_ptr()) };
        builder.unset_current_debug_location();
        emit();
        // SAFETY: the location, which may be null, is one that the builder has had.
        unsafe { LLVMSetCurrentDebugLocation2(builder.as_mut_ptr(), location) };
    }

    /// One of the function's positions, as the unit's table has it.
    pub fn place(&self, position: Position) -> Place {
        self.dwarf.places.place(&self.function, position)
    }
}
