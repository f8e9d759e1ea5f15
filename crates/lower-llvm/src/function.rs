//! One function: its entries, its blocks and where its values are.

use std::cell::{Cell, OnceCell, RefCell};

use inkwell::IntPredicate;
use inkwell::attributes::AttributeLoc;
use inkwell::values::{BasicValue, FunctionValue, PhiValue};
use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::abi::bits::THREW;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::context;
use tsir::internal::{BlockId, Function, Inst, Opcode, Prediction, Symbol, Target, Type, ValueId};

use crate::data::{Data, link_name};
use crate::dwarf::{Dwarf, Locator, Variables};
use crate::emitter::{Any, Emitter, Float, Int, Label, Pointer};
use crate::exits::Exits;
use crate::plan::{Form, Plan};

pub(crate) struct Lowering<'a, 'l> {
    pub emit: &'a Emitter<'l>,
    pub data: &'a Data<'a, 'l>,
    pub plan: &'a Plan<'a>,
    pub function: &'a Function,
    pub form: Form,
    pub definitions: Vec<Option<&'a Inst>>,
    /// The values that are called.
    pub callees: FxHashSet<ValueId>,
    /// Whether the block being lowered has had its `low.cold`.
    pub is_cold: Cell<bool>,
    pub native: FunctionValue<'l>,
    /// Room for the operands of any one op, for the runtime to read.
    scratch: Pointer<'l>,
    /// In a generic copy: one word for each value.
    pub frame: Option<Pointer<'l>>,
    values: RefCell<Vec<Option<Any<'l>>>>,
    phis: RefCell<FxHashMap<ValueId, PhiValue<'l>>>,
    /// The start of each block, and of each op that a generic copy can start at.
    labels: RefCell<FxHashMap<(BlockId, usize), Label<'l>>>,
    threw: OnceCell<Label<'l>>,
    pub exits: Exits<'l>,
    pub locator: Locator<'a, 'l>,
    pub variables: Variables<'a, 'l>,
}

impl<'l> Emitter<'l> {
    /// The entry of a fast copy that has this many parameters.
    pub fn direct_entry(&self, function: &Symbol, count: usize) -> FunctionValue<'l> {
        let parameters: Vec<_> =
            [self.pointer_type()].into_iter().chain((0..count).map(|_| self.word_type())).collect();
        self.function(&link_name(&function.derived("direct")), self.function_type(&parameters))
    }

    pub fn generic_copy(&self, symbol: &Symbol) -> FunctionValue<'l> {
        let pointer = self.pointer_type();
        self.function(&link_name(symbol), self.function_type(&[pointer, pointer, pointer, self.word_type(), pointer]))
    }

    /// Starts a function's body.
    fn begin(&self, function: FunctionValue<'l>) {
        // Running out of stack is an error that programs rely on, and frames are for stack traces.
        for (name, value) in [("disable-tail-calls", "true"), ("frame-pointer", "all")] {
            function.add_attribute(AttributeLoc::Function, self.llvm.create_string_attribute(name, value));
        }
        function.add_attribute(AttributeLoc::Function, self.attribute("noinline", 0));
        self.go_on_at(self.llvm.append_basic_block(function, ""));
        self.builder.unset_current_debug_location();
    }

    fn check_stack(&self, context: Any<'l>) {
        let depth = self.llvm.i32_type().const_zero().into();
        let (here, overflow) =
            (self.intrinsic("llvm.frameaddress", &[self.pointer_type()], &[depth]).into_pointer_value(), self.label());
        self.require(
            self.compare(
                IntPredicate::UGE,
                self.address(here),
                self.load(context.into_pointer_value(), context::STACK_LIMIT),
            ),
            overflow,
        );
        self.aside(overflow, || {
            self.finish_with(self.call(self.runtime(RuntimeFn::ThrowStackOverflow), &[context]).into_int_value())
        });
    }

    /// The context and a function's parameters, from those of its generic entry.
    fn unpack_arguments(&self, data: &Data<'_, 'l>, function: &Function, entry: FunctionValue<'l>) -> Vec<Any<'l>> {
        let mut values = entry.get_params();
        let (argv, argc) = (values.remove(5).into_pointer_value(), values.remove(4).into_int_value());
        let fixed = (function.parameters().len()
            - Function::IMPLICIT_PARAMETERS
            - usize::from(function.signature.variadic)) as u32;
        let (undefined, is_given) =
            (data.undefined(), |index: u32| self.compare(IntPredicate::UGT, argc, self.word(index.into())));
        values.extend((0..fixed).map(|index| {
            Any::from(
                self.load(
                    self.select(is_given(index), self.offset(argv, 8 * index), undefined).into_pointer_value(),
                    0,
                ),
            )
        }));
        if function.signature.variadic {
            let count = self.select(is_given(fixed), self.subtract(argc, self.word(fixed.into())), self.word(0));
            values.push(
                self.call(self.runtime(RuntimeFn::NewArray), &[values[0], count, self.offset(argv, 8 * fixed).into()]),
            );
        }
        values
    }
}

pub(crate) fn lower<'a, 'l>(
    emit: &'a Emitter<'l>,
    data: &'a Data<'a, 'l>,
    dwarf: &'a Dwarf<'a, 'l>,
    plan: &'a Plan<'a>,
    function: &'a Function,
) {
    let (form, entry) = (Form::of(function), || emit.function(&link_name(&function.symbol), emit.entry_type()));
    let native = match form {
        Form::Generic => emit.generic_copy(&function.symbol),
        Form::Fast if plan.called.contains(&function.symbol) => {
            let direct = emit.direct_entry(&function.symbol, function.parameters().len());
            emit.begin(entry());
            emit.check_stack(entry().get_params()[0]);
            emit.finish_with(emit.call(direct, &emit.unpack_arguments(data, function, entry())).into_int_value());
            direct
        }
        Form::Plain | Form::Fast => entry(),
    };
    if form != Form::Generic {
        data.define_info(function);
    }
    emit.begin(native);
    let definitions = function.definitions();
    let passes_values = |inst: &&Inst| inst.opcode != Opcode::Checkpoint && inst.opcode.info().more_operands.is_some();
    let calls = function
        .insts()
        .filter(|inst| matches!(inst.opcode, Opcode::Call | Opcode::IsFunction | Opcode::CheckFunction));
    let locator = Locator::new(dwarf, function, native);
    let lowering = Lowering {
        variables: Variables::new(&locator, data, form),
        locator,
        callees: calls.map(|call| Function::origin(&definitions, call.operands[0])).collect(),
        scratch: emit
            .reserve(function.insts().filter(passes_values).map(|inst| inst.operands.len()).max().unwrap_or(0)),
        frame: (form == Form::Generic).then(|| emit.reserve(function.values.len())),
        exits: Exits::new(emit, plan.program, function, &definitions),
        values: vec![None; function.values.len()].into(),
        phis: RefCell::default(),
        labels: RefCell::default(),
        threw: OnceCell::new(),
        is_cold: Cell::new(false),
        emit,
        data,
        plan,
        function,
        form,
        definitions,
        native,
    };
    lowering.prologue();
    let mut repeats = vec![false; function.blocks.len()];
    for block in function.block_ids() {
        function[block].successors().for_each(|next| repeats[next.index()] |= next <= block);
    }
    function.block_ids().for_each(|block| lowering.block(block, block == BlockId::ENTRY || repeats[block.index()]));
}

impl<'l> Lowering<'_, 'l> {
    fn prologue(&self) {
        let is_direct = self.plan.called.contains(&self.function.symbol);
        let parameters = match self.form {
            Form::Generic => return self.start_at_a_point(),
            _ if is_direct => self.native.get_params(),
            _ => self.emit.unpack_arguments(self.data, self.function, self.native),
        };
        // A debugger stops before the first branch.
        self.variables.show_parameters(&parameters[1..]);
        self.locator.at_start();
        if !is_direct || self.function.insts().any(|inst| inst.opcode == Opcode::CallDirect) {
            self.emit.check_stack(parameters[0]);
        }
        self.function.parameters().iter().zip(&parameters[1..]).for_each(|(&value, &given)| self.define(value, given));
        self.emit.jump(self.label(BlockId::ENTRY, 0));
    }

    pub fn context(&self) -> Pointer<'l> {
        self.native.get_first_param().expect("every function takes the context").into_pointer_value()
    }

    /// Whether a debugger is to go through the code line by line.
    pub fn is_for_stepping(&self) -> bool {
        self.form == Form::Plain && self.plan.options.debug_folder.is_some()
    }

    /// Where an op starts. For any but a block's first, this must be asked before the block is lowered.
    pub fn label(&self, block: BlockId, index: usize) -> Label<'l> {
        *self.labels.borrow_mut().entry((block, index)).or_insert_with(|| {
            let label = self.emit.label();
            let parameters =
                self.function[block].parameters.iter().filter(|_| self.frame.is_none() && block != BlockId::ENTRY);
            for &parameter in parameters {
                let ty = if self.function[parameter].ty == Type::Float {
                    self.emit.float_type()
                } else {
                    self.emit.word_type()
                };
                let phi =
                    self.emit.aside(label, || self.emit.builder.build_phi(ty, "").expect("the builder is positioned"));
                self.phis.borrow_mut().insert(parameter, phi);
                self.define(parameter, phi.as_basic_value());
            }
            label
        })
    }

    /// Ends the program if the context's signal is raised. No handler could catch that, so none need be gone to.
    fn poll(&self) {
        let (emit, raised) = (self.emit, self.emit.label());
        let signal = emit.load_as(emit.llvm.i8_type(), emit.load_pointer(self.context(), context::SIGNAL), 0);
        signal.as_instruction_value().map(|load| load.set_volatile(true));
        emit.require(emit.is(emit.widen(signal.into_int_value()), 0), raised);
        emit.aside(raised, || emit.finish_with(self.call(RuntimeFn::Stop, &[])));
    }

    fn block(&self, block: BlockId, may_repeat: bool) {
        self.emit.go_on_at(self.label(block, 0));
        if self.is_for_stepping() {
            self.locator.start_block(block);
        }
        self.is_cold.set(false);
        if may_repeat && self.plan.options.polls {
            self.poll();
        }
        for (index, inst) in self.function[block].insts.iter().enumerate() {
            if let Some(&label) = self.labels.borrow().get(&(block, index)).filter(|_| index > 0) {
                self.emit.jump(label);
                self.emit.go_on_at(label);
            }
            self.locator.at(inst);
            if inst.opcode.is_terminator() {
                self.terminator(inst);
            } else if !is_made_at_each_use(inst.opcode)
                && inst.result.is_none_or(|it| !self.exits.deferred.contains(&it))
            {
                self.conclude(inst, self.op(inst));
            }
        }
    }

    /// Takes an op's result, and returns if that says that it threw and nothing here catches that.
    pub fn conclude(&self, inst: &Inst, result: Any<'l>) {
        inst.result.into_iter().for_each(|value| self.define(value, result));
        if inst.opcode.may_throw() && !inst.caught {
            let threw = *self.threw.get_or_init(|| {
                let threw = self.emit.label();
                self.emit.aside(threw, || self.locator.nowhere(|| self.emit.finish_with(self.emit.word(THREW))));
                threw
            });
            self.emit.require(self.emit.not(self.emit.is(result.into_int_value(), THREW)), threw);
        }
    }

    pub fn undefine(&self, value: ValueId) {
        self.values.borrow_mut()[value.index()] = None;
    }

    pub fn define(&self, value: ValueId, result: Any<'l>) {
        match self.frame {
            Some(frame) => self.emit.store(frame, 8 * value.0, result),
            None => self.values.borrow_mut()[value.index()] = Some(result),
        }
    }

    pub fn any(&self, value: ValueId) -> Any<'l> {
        match (self.definitions[value.index()].filter(|inst| is_made_at_each_use(inst.opcode)), self.frame) {
            (Some(inst), _) => self.op(inst),
            (_, Some(frame)) => self.emit.load(frame, 8 * value.0).into(),
            _ => {
                self.values.borrow()[value.index()].expect("blocks are in order, so a definition comes before its uses")
            }
        }
    }

    /// An operand that is a value, an integer or a truth.
    pub fn operand(&self, inst: &Inst, position: usize) -> Int<'l> {
        self.any(inst.operands[position]).into_int_value()
    }

    pub fn float_operand(&self, inst: &Inst, position: usize) -> Float<'l> {
        self.any(inst.operands[position]).into_float_value()
    }

    /// The op that defines an operand.
    pub fn source(&self, inst: &Inst, position: usize) -> Option<Opcode> {
        self.definitions[inst.operands[position].index()].map(|source| source.opcode)
    }

    /// What an operand probably is, if it is neither `undefined` nor `null`.
    pub fn prediction(&self, inst: &Inst, position: usize) -> &Prediction {
        self.function[inst.operands[position]].prediction.non_null()
    }

    /// Puts some values side by side, and gives their number and their address.
    pub fn spill(&self, values: &[ValueId]) -> [Any<'l>; 2] {
        values.iter().zip(0..).for_each(|(&value, index)| self.emit.store(self.scratch, 8 * index, self.any(value)));
        [self.emit.word(values.len() as u64).into(), self.scratch.into()]
    }

    pub fn call(&self, function: RuntimeFn, arguments: &[Any<'l>]) -> Int<'l> {
        self.emit.call(self.emit.runtime(function), &[&[self.context().into()], arguments].concat()).into_int_value()
    }

    fn take(&self, target: &Target) {
        let (label, arguments) = (
            self.label(target.block, 0),
            target.arguments.iter().map(|&argument| self.any(argument)).collect::<Vec<_>>(),
        );
        for (&parameter, argument) in self.function[target.block].parameters.iter().zip(arguments) {
            match self.frame {
                Some(_) => self.define(parameter, argument),
                None => self.phis.borrow()[&parameter].add_incoming(&[(&argument, self.emit.here())]),
            }
        }
        self.emit.jump(label);
    }

    /// A label from which control goes to a target.
    pub fn way_to(&self, target: &Target) -> Label<'l> {
        if target.arguments.is_empty() {
            return self.label(target.block, 0);
        }
        let way = self.emit.label();
        self.emit.aside(way, || self.take(target));
        way
    }

    fn terminator(&self, inst: &Inst) {
        let way = |position: usize| self.way_to(&inst.targets[position]);
        match inst.opcode {
            Opcode::Jump => self.take(&inst.targets[0]),
            Opcode::If => self.emit.branch(self.operand(inst, 0), way(0), way(1)),
            Opcode::Branch => self.emit.branch(self.truthy(inst), way(0), way(1)),
            Opcode::IfThrew => {
                self.emit.require(self.emit.not(self.emit.is(self.operand(inst, 0), THREW)), way(0));
                self.take(&inst.targets[1]);
            }
            Opcode::Enter => {
                self.take(&inst.targets[0]);
                self.leave_and_come_back(&inst.targets[1..]);
            }
            Opcode::Return => self.emit.finish_with(self.operand(inst, 0)),
            _ => self.emit.unreachable(),
        }
    }
}

/// These are so cheap that keeping a result in a register, above all for an exit, would cost more.
fn is_made_at_each_use(opcode: Opcode) -> bool {
    opcode.is_constant()
        || matches!(
            opcode,
            Opcode::Box | Opcode::BoxBool | Opcode::ToFloat | Opcode::Checkpoint | Opcode::Outermost | Opcode::Defer
        )
}
