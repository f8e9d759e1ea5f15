//! Both sides of leaving a fast copy for a generic one, and of coming back. See [`Exit`](tsir::internal::abi::data::Exit).

use std::cell::{OnceCell, RefCell};

use inkwell::values::{BasicValue, PhiValue};
use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::abi::bits::REENTER;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::places::Place;
use tsir::internal::{Function, GENERIC, Inst, Opcode, Program, Target, ValueId};

use crate::emitter::{Emitter, Int, Label, Pointer};
use crate::function::Lowering;
use crate::plan::{Form, Point};

pub(crate) struct Exits<'l> {
    /// Holds the live values on the way out, and a loop's number and values on the way back.
    buffer: Pointer<'l>,
    /// For each checkpoint, the code that fills the buffer.
    stubs: RefCell<FxHashMap<ValueId, Label<'l>>>,
    /// Where all of those go, with their `Exit`.
    common: OnceCell<(Label<'l>, PhiValue<'l>)>,
    /// The values that only exits make, and those that the exit being emitted has made.
    pub deferred: FxHashSet<ValueId>,
    made: RefCell<Vec<ValueId>>,
}

/// A checkpoint, then those of its callers.
fn frames<'a>(definitions: &[Option<&'a Inst>], checkpoint: ValueId) -> impl Iterator<Item = &'a Inst> + Clone {
    let of = |value: ValueId| definitions[value.index()].filter(|inst| inst.opcode == Opcode::Checkpoint);
    std::iter::successors(of(checkpoint), move |inner| of(inner.operands[0]))
}

impl<'l> Exits<'l> {
    pub fn new(emit: &Emitter<'l>, program: &Program, function: &Function, definitions: &[Option<&Inst>]) -> Self {
        let generic = program.functions.get(&function.symbol.derived(GENERIC));
        let size = |inst: &Inst| match inst.opcode {
            Opcode::Checkpoint => frames(definitions, inst.value()).map(|frame| frame.operands.len()).sum(),
            Opcode::LoopEntry => 1 + inst.operands.len(),
            _ => 0,
        };
        Self {
            buffer: emit.reserve(
                generic
                    .into_iter()
                    .flat_map(|generic| generic.insts().chain(function.insts()))
                    .map(size)
                    .max()
                    .unwrap_or(0),
            ),
            stubs: RefCell::default(),
            common: OnceCell::new(),
            deferred: function
                .insts()
                .filter(|inst| inst.opcode == Opcode::Defer)
                .map(|inst| inst.operands[0])
                .collect(),
            made: RefCell::default(),
        }
    }
}

impl<'l> Lowering<'_, 'l> {
    /// Where an op that may leave goes to do so.
    pub fn exit(&self, inst: &Inst) -> Label<'l> {
        let checkpoint = inst.operands[inst.operands.len() - 1];
        *self.exits.stubs.borrow_mut().entry(checkpoint).or_insert_with(|| {
            let stub = self.emit.label();
            self.emit.aside(stub, || self.fill_buffer(checkpoint));
            stub
        })
    }

    /// Makes a value that was left for the exits to make, unless this one has done so.
    fn make_deferred(&self, value: ValueId) {
        let is_due = self.exits.deferred.contains(&value) && !self.exits.made.borrow().contains(&value);
        if let Some(inst) = self.definitions[value.index()].filter(|_| is_due) {
            inst.operands.iter().for_each(|&operand| self.make_deferred(operand));
            self.exits.made.borrow_mut().push(value);
            self.define(value, self.op(inst));
        }
    }

    /// Whether the code being emitted is worth making fast.
    pub fn is_fast(&self) -> bool {
        self.form == Form::Fast && !self.is_cold.get() && self.exits.made.borrow().is_empty()
    }

    fn fill_buffer(&self, checkpoint: ValueId) {
        let (emit, data) = (self.emit, self.data);
        let values = frames(&self.definitions, checkpoint).flat_map(|frame| &frame.operands[1..]);
        values.clone().for_each(|&value| self.make_deferred(value));
        values.zip(0..).for_each(|(&value, index)| emit.store(self.exits.buffer, 8 * index, self.any(value)));
        self.exits.made.take().into_iter().for_each(|value| self.undefine(value));
        let describe = |(depth, frame): (usize, &Inst)| {
            let slots: Vec<_> = (3..frame.attrs.len()).map(|attr| data.u32(frame.integer(attr) as u32)).collect();
            let Place { function, line, column } = self.locator.place(frame.position);
            data.record(&[
                emit.generic_copy(frame.symbol(0)).as_global_value().as_basic_value_enum(),
                data.word(Point::of(frame, depth > 0).number()),
                data.slice(&slots),
                data.record(&[function, line, column].map(|number| data.u32(number))),
            ])
        };
        let exit = data
            .constant(data.slice(&frames(&self.definitions, checkpoint).enumerate().map(describe).collect::<Vec<_>>()));
        let (common, which) = self.exits.common.get().expect("the entry block, which comes first, has made it");
        which.add_incoming(&[(&exit, emit.here())]);
        emit.jump(*common);
    }

    /// Emits what all exits share: the call of the generic copy, and the ways back into each loop.
    pub fn leave_and_come_back(&self, loops: &[Target]) {
        let (emit, buffer) = (self.emit, self.exits.buffer);
        let (common, done) = (emit.label(), emit.label());
        emit.go_on_at(common);
        let which = emit.builder.build_phi(emit.pointer_type(), "").expect("the builder is positioned");
        self.exits.common.get_or_init(|| (common, which));
        self.locator.at_leaving();
        let result = self.call(RuntimeFn::Leave, &[which.as_basic_value(), buffer.into()]);
        emit.require(emit.is(result, REENTER), done);
        emit.switch(emit.load(buffer, 0), (0..).zip(loops.iter().map(|target| self.way_to(target))));
        emit.go_on_at(done);
        emit.finish_with(result);
    }

    pub fn handed_back(&self, inst: &Inst) -> Int<'l> {
        self.emit.load(self.exits.buffer, 8 + 8 * inst.integer(0) as u32)
    }

    /// The start of a generic copy.
    pub fn start_at_a_point(&self) {
        let (emit, given) = (self.emit, self.native.get_params());
        let number =
            self.call(RuntimeFn::Unpack, &[given[1], given[2], self.frame.expect("a generic copy has a frame").into()]);
        let start = |&Point { block, index, has_run }: &Point| {
            if !has_run {
                return self.label(block, index);
            }
            let start = emit.label();
            emit.aside(start, || {
                self.conclude(&self.function[block].insts[index], given[3]);
                emit.jump(self.label(block, index + 1));
            });
            start
        };
        emit.switch(number, self.plan.points[&self.function.symbol].iter().map(|point| (point.number(), start(point))));
    }

    /// In a generic copy, hands a loop back if the fast copy is waiting for that.
    pub fn offer_loop(&self, inst: &Inst) {
        let (emit, waiting) = (self.emit, self.emit.label());
        let buffer = self.native.get_last_param().expect("a generic copy has parameters").into_pointer_value();
        emit.require(emit.is(emit.address(buffer), 0), waiting);
        emit.aside(waiting, || {
            emit.store(buffer, 0, emit.word(inst.integer(0) as u64));
            inst.operands.iter().zip(1..).for_each(|(&value, index)| emit.store(buffer, 8 * index, self.any(value)));
            emit.finish_with(emit.word(REENTER));
        });
    }
}
