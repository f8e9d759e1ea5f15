//! Lowering one function. Its state is in parts that each know only what they need:
//!
//! | Part | Knows |
//! |---|---|
//! | [`Values`] | where each SSA value is |
//! | [`Blocks`] | the label and the phi nodes of each block |
//! | [`Exits`] | the checkpoints that guards deoptimise to |
//! | [`Unwind`] | where exceptions leave |
//! | [`Locator`], [`Variables`] | what stack traces and debuggers are told |
//!
//! This file walks the blocks and lowers what steers control. Every other op goes to [`OpLowering`].

mod blocks;
mod entry;
mod exit_table;
mod exits;
mod generic_copy;
mod sinking;
mod unwind;
mod values;

use rustc_hash::FxHashSet;
use tsir::internal::abi::bits::THREW;
use tsir::internal::prelude::*;
use tsir::internal::{Cfg, Form, Opcode, View};

use self::blocks::Blocks;
pub(crate) use self::exits::Exits;
use self::generic_copy::GenericCopy;
pub(crate) use self::unwind::Unwind;
pub(crate) use self::values::Values;
use crate::data::{self, Tables};
use crate::dwarf::{Dwarf, Locator, Variables};
use crate::emitter::{Any, Emitter, Ways};
use crate::ops::{Mode, OpLowering};
use crate::options::Options;
use crate::plan::Linkage;
use crate::runtime::{Runtime, RuntimeFunctions};

/// What the functions of a unit share.
#[derive(Clone, Copy)]
pub(crate) struct UnitContext<'a, 'l> {
    pub emit: &'a Emitter<'l>,
    pub tables: &'a Tables<'a, 'l>,
    pub runtime: &'a RuntimeFunctions<'a, 'l>,
    pub dwarf: &'a Dwarf<'a, 'l>,
    pub options: &'a Options,
    pub is_increment: bool,
}

/// Adds a function's code and its `FunctionInfo` to a unit.
pub(crate) fn lower(unit: UnitContext, ir: &Module, function: FunctionOp, linkage: &Linkage) {
    let emit = unit.emit;
    let form = Form::of(ir, function);
    let native = entry::begin(unit, ir, function, form, linkage.is_called_directly);
    if form != Form::Generic && !unit.is_increment && function.symbol(ir).cloned().is_none() {
        data::define_info(emit, &function.header(ir), linkage.instance_slots);
    }

    // All these reserve their room on the stack now, in the first block, where LLVM makes it part of the fixed frame.
    let ops = function.operations(ir);
    let locator = &Locator::new(unit.dwarf, ir, function, &ops, native);
    // A generic copy may start anywhere, so it cannot keep its variables' words up to date.
    let variables = &Variables::new(locator, ir, if form == Form::Generic { &[] } else { &ops });
    let generic_copy = (form == Form::Generic).then(|| GenericCopy::new(emit, ir, function, native));
    let values = &Values::new(emit, unit.tables, ir, &ops, generic_copy.as_ref().map(GenericCopy::frame));
    let is_fast = form == Form::Fast;
    let exits = &Exits::new(emit, ir, if is_fast { &ops } else { &[] }, is_fast.then_some(linkage.most_handed_back));

    let is_debugged = unit.options.debug_folder.is_some();
    let mode = match form {
        Form::Fast | Form::Warm => Mode::Fast,
        Form::Plain if is_debugged => Mode::Stepping,
        Form::Plain | Form::Generic => Mode::Compact,
    };
    emit.keeps_source_order.set(mode == Mode::Stepping);
    let may_sink = form != Form::Generic && !is_debugged;

    let walk = Walk {
        unit,
        ir,
        form,
        mode,
        runtime: unit.runtime.within(native),
        values,
        blocks: &Blocks::new(emit, ir, function, values),
        exits,
        locator,
        variables,
        generic_copy: generic_copy.as_ref(),
        callees: &if mode == Mode::Fast { callees(ir, &ops) } else { FxHashSet::default() },
        sunk: &if may_sink { sinking::sunk_ops(ir, &ops) } else { FxHashSet::default() },
        unwind: &Unwind::new(emit, ir, locator),
    };
    // The blocks are laid out now, so that all slow paths come after them.
    function.blocks(ir).into_iter().for_each(|block| _ = walk.blocks.label(block));
    match &generic_copy {
        Some(copy) => copy.resume(walk.runtime, walk.blocks, linkage.resume_points, |op, result| {
            walk.define(op, walk.unwind.check(op, result.into_int_value()).into())
        }),
        None if linkage.is_called_directly => {
            // The generic entry has checked the stack, so only a chain of direct calls can overflow it.
            let checks_stack = ops.iter().any(|op| op.is(ir, Opcode::CallDirect));
            walk.prologue(function, &native.get_params()[1..], checks_stack);
        }
        None => walk.prologue(function, &entry::parameters(unit, ir, function, native), true),
    }
    walk.body(function);
}

/// The values that some of these ops call.
fn callees(ir: &Module, ops: &[OpRef]) -> FxHashSet<Value> {
    use Opcode::*;
    let calls = ops.iter().filter(|op| matches!(op.opcode(ir), Call | IsFunction | CheckFunction | CheckSame));
    let callee = |op: &OpRef| match op.view(ir) {
        View::Call { callee, .. }
        | View::IsFunction { value: callee, .. }
        | View::CheckSame { value: callee, .. }
        | View::CheckFunction { function: callee, .. } => Some(callee.underlying(ir)),
        _ => None,
    };
    calls.filter_map(callee).collect()
}

/// One pass over a function's blocks. They are in reverse postorder, so each value is lowered before its uses.
struct Walk<'a, 'l> {
    unit: UnitContext<'a, 'l>,
    ir: &'a Module,
    form: Form,
    /// That of every op that is not cold.
    mode: Mode,
    runtime: Runtime<'a, 'l>,
    values: &'a Values<'a, 'l>,
    blocks: &'a Blocks<'a, 'l>,
    exits: &'a Exits<'a, 'l>,
    locator: &'a Locator<'a, 'l>,
    variables: &'a Variables<'a, 'l>,
    generic_copy: Option<&'a GenericCopy<'a, 'l>>,
    callees: &'a FxHashSet<Value>,
    sunk: &'a FxHashSet<OpRef>,
    unwind: &'a Unwind<'a, 'l>,
}

impl<'a, 'l> Walk<'a, 'l> {
    /// Enters the first block with these values for its parameters.
    fn prologue(&self, function: FunctionOp, given: &[Any<'l>], checks_stack: bool) {
        // A debugger stops before the first branch, so the parameters must be visible by then.
        self.variables.show_parameters(self.ir, function, given);
        self.locator.at_start();
        if checks_stack {
            self.runtime.check_stack();
        }
        let entry = function.entry(self.ir);
        for (parameter, &given) in entry.parameters(self.ir).into_iter().zip(given) {
            self.values.define(parameter, given);
        }
        self.unit.emit.jump(self.blocks.label(entry));
    }

    fn body(&self, function: FunctionOp) {
        let entry = function.entry(self.ir);
        let cfg = self.unit.options.polls.then(|| Cfg::new(self.ir, function));
        for block in function.blocks(self.ir) {
            self.unit.emit.position_at(self.blocks.label(block));
            if self.mode == Mode::Stepping {
                self.locator.start_block(self.ir, block, block == entry);
            }
            if cfg.as_ref().is_some_and(|cfg| block == entry || cfg.repeats(block)) {
                self.runtime.poll();
            }
            self.block(block);
        }
        if self.form == Form::Fast {
            // The other targets of `low.enter` are where the generic copy hands each loop back.
            let loops = entry.terminator(self.ir).targets(self.ir).into_iter().skip(1);
            let lower = |op: OpRef| self.lowering(op, Mode::Compact).result(&op.view(self.ir));
            self.exits.finish(self.values, self.runtime, self.locator, lower, loops.map(|it| self.blocks.edge(&it)));
        }
    }

    fn block(&self, block: Block) {
        let ir = self.ir;
        let mut mode = self.mode;
        for op in block.ops(ir) {
            self.blocks.arrive_at(op);
            self.locator.at(ir, op);
            match op.opcode(ir) {
                Opcode::Cold => {
                    mode = Mode::Compact;
                    self.leave_usual_path();
                }
                // Only the exits read these.
                Opcode::Checkpoint | Opcode::Outermost | Opcode::Preheader | Opcode::Defer => {}
                Opcode::Warm => {}
                _ if self.values.is_rematerialized(op) || self.exits.defers(op) || self.sunk.contains(&op) => {}
                opcode if opcode.is_terminator() => self.terminator(op, mode),
                _ => self.op(op, mode),
            }
        }
    }

    /// Goes on at the function's end.
    fn leave_usual_path(&self) {
        let emit = self.unit.emit;
        let aside = emit.new_label();
        emit.jump(aside);
        emit.position_at(aside);
    }

    fn lowering(&self, op: OpRef, mode: Mode) -> OpLowering<'a, 'l> {
        let UnitContext { emit, tables, options, is_increment, .. } = self.unit;
        let Self { ir, runtime, values, exits, unwind, sunk, callees, .. } = *self;
        let linked_names = &options.linked_names;
        OpLowering {
            op,
            mode,
            ir,
            emit,
            tables,
            runtime,
            values,
            exits,
            unwind,
            sunk,
            callees,
            linked_names,
            is_increment,
        }
    }

    fn op(&self, op: OpRef, mode: Mode) {
        match op.view(self.ir) {
            View::LoopEntry { number, live } => {
                if let Some(copy) = self.generic_copy {
                    copy.hand_back_loop(self.values, number, &live);
                }
            }
            View::HandedBack { position } => self.define(op, self.exits.handed_back(position).into()),
            view if let Some((local, shown)) = view.shown() => {
                self.variables.show(local, op.opcode(self.ir), self.values.get(shown).into_int_value())
            }
            view if op.try_result(self.ir).is_some() => self.define(op, self.lowering(op, mode).result(&view)),
            view => self.lowering(op, mode).perform(&view),
        }
    }

    fn define(&self, op: OpRef, result: Any<'l>) {
        self.values.define(op.result(self.ir), result);
    }

    fn terminator(&self, op: OpRef, mode: Mode) {
        let emit = self.unit.emit;
        let word = |value| self.values.get(value).into_int_value();
        let decide = |condition, [then, otherwise]: [&Target; 2], weights| {
            let no = self.blocks.edge(otherwise);
            self.lowering(op, mode).decide(condition, Ways { yes: self.blocks.edge(then), no, weights })
        };
        match (op.view(self.ir), &op.targets(self.ir)[..]) {
            (View::Jump {} | View::Enter {}, [target, ..]) => self.blocks.jump(target),
            (View::If { weights, truth }, [then, otherwise]) => {
                let weights = <[i64; 2]>::try_from(weights).ok().map(|weights| weights.map(|it| it as u32));
                decide(truth, [then, otherwise], weights)
            }
            (View::Branch { condition }, [then, otherwise]) => decide(condition, [then, otherwise], None),
            (View::IfThrew { result }, [handler, normal]) => {
                emit.require(emit.is_not(word(result), THREW), self.blocks.edge(handler));
                self.blocks.jump(normal);
            }
            (View::Return { value }, []) => emit.ret(word(value)),
            (View::Unreachable {}, []) => emit.unreachable(),
            (view, _) => unreachable!("the verifier allows no such terminator as {view:?}"),
        }
    }
}
