//! Walks a function's blocks, and lowers the edges between them.

use rustc_hash::FxHashMap;
use tsir::internal::abi::bits::{EMPTY, UNDEFINED};
use tsir::internal::abi::bytecode::{Body, Declaration, Instruction, Literal, Operand, Resumption, Routine};
use tsir::internal::prelude::*;
use tsir::internal::{Form, Opcode, Packed, Primitive, RESUMER, View, is_negation};

use crate::assembler::{Assembler, Label};
use crate::conditions::Condition;
use crate::pool::Pool;
use crate::registers::Registers;

/// What sort of bytecode to make.
#[derive(Clone, Copy, PartialEq)]
pub enum Flavor {
    /// The usual.
    Plain,
    /// It makes object literals a property at a time. That is slower, and suits code that must leave nothing behind, since no layout
    /// is ever freed.
    Transient,
    /// It has probes, and the same registers as the plain code.
    Observing,
}

/// Whether there is bytecode for all the ops of a function, or will be once the required passes have run on it.
///
/// There is none for unboxed values, guards, calls of C, or what debuggers are told.
pub fn can_lower(function: &Packed) -> bool {
    use Opcode::*;
    function.summary().opcodes().iter().all(|&opcode| match opcode {
        CallC | CallBoundC | BindsC | IsLinked | Foreign => false,
        LoadField | StoreField | Captured | NewObject | ExtendObject | Table | ExpectFunction | LoopEntry => true,
        _ if opcode.is_low() => opcode.info().takes_and_gives_values() && opcode.info().runtime.is_some(),
        _ => !opcode.is_machine(),
    })
}

/// What a closure of a function needs.
pub fn declaration(function: &Packed) -> Declaration {
    let header = function.header();
    let signature = &header.signature;
    Declaration {
        name: Literal::new(signature.name.units()),
        length: signature.length,
        captures: signature.captures,
        instance_slots: function.summary().codegen.instance_slots,
        kind: signature.kind,
        is_sloppy: signature.sloppy,
        is_resumer: header.symbol.role() == Some(RESUMER),
        identity: header.identity(),
    }
}

/// The bytecode of a function, which [`can_lower`] must allow.
pub fn lower(function: &Packed, flavor: Flavor) -> Routine {
    function.inspect(|ir, function| Lowering::new(ir, function, &Registers::allocate(ir, function), flavor).finish())
}

/// Where a function's bytecode keeps the values of these numbers, none of which is a constant.
pub fn operands_of(function: &Packed, values: &[usize]) -> Vec<Operand> {
    function.inspect(|ir, function| {
        let registers = Registers::allocate(ir, function);
        values.iter().map(|&number| registers.destination(registers.numbering.value(number))).collect()
    })
}

/// Code that comes after all blocks, since it is off their usual path.
enum Aside {
    /// An edge that has moves to do.
    Edge(Label, Target),
    /// An edge of a branch that has a probe, with the truth for which it is taken.
    CountedEdge(Label, Target, [Operand; 2]),
    /// Ops that are joined to their branch, each on its own, for a generic copy that starts among them.
    Unjoined(Vec<OpRef>),
}

pub(crate) struct Lowering<'a> {
    pub ir: &'a Module,
    function: FunctionOp,
    pub registers: &'a Registers,
    pub flavor: Flavor,
    pub code: Assembler,
    pub pool: Pool,
    /// The longest list that has been gathered.
    most_gathered: u32,
    labels: FxHashMap<Block, Label>,
    asides: Vec<Aside>,
    /// The first word of each op, by its number.
    starts: Vec<u32>,
    /// As in [`Body::loops`].
    loops: Vec<(u32, u32)>,
    is_generic_copy: bool,
}

impl<'a> Lowering<'a> {
    fn new(ir: &'a Module, function: FunctionOp, registers: &'a Registers, flavor: Flavor) -> Self {
        Self {
            ir,
            function,
            registers,
            flavor,
            code: Assembler::default(),
            pool: Pool::default(),
            most_gathered: 0,
            labels: FxHashMap::default(),
            asides: Vec::new(),
            starts: Vec::new(),
            loops: Vec::new(),
            is_generic_copy: Form::of(ir, function) == Form::Generic,
        }
    }

    fn finish(mut self) -> Routine {
        let Self { ir, function, registers, .. } = self;
        let observed = (self.flavor == Flavor::Observing).then(|| function.symbol(ir).observed().to_string());
        if observed.is_some() && !self.is_generic_copy {
            self.observe_entry(&function.parameters(ir));
        }
        self.blocks();
        while let Some(aside) = self.asides.pop() {
            self.aside(aside);
        }
        let header = function.header(ir);
        let resumption = self.is_generic_copy.then(|| self.resumption());
        let body = Body {
            registers: registers.first_gathered() + self.most_gathered,
            parameters: (function.parameters(ir).len() - usize::from(header.signature.variadic)) as u32,
            is_variadic: header.signature.variadic,
            constants: self.pool.constants,
            sites: self.pool.sites,
            name: header.name_in_traces().as_str().into(),
            file: (*header.file).into(),
            resumption,
            loops: self.loops,
            observed,
            ..self.code.finish()
        };
        Routine { body, links: self.pool.links.into_iter().collect() }
    }

    fn resumption(&self) -> Resumption {
        let Self { ir, registers, .. } = *self;
        let numbering = &registers.numbering;
        let result = |op| numbering.op(op).try_result(ir).map_or(registers.spare(), |it| registers.destination(it));
        Resumption {
            ops: self.starts.iter().enumerate().map(|(op, &start)| (start, result(op))).collect(),
            values: (0..numbering.value_count()).map(|value| registers.destination(numbering.value(value))).collect(),
        }
    }

    fn blocks(&mut self) {
        let Self { ir, registers, .. } = *self;
        let blocks = self.function.blocks(ir);
        let mut loops = FxHashMap::default();
        for (position, &block) in blocks.iter().enumerate() {
            let label = self.label(block);
            self.code.bind(label);
            let first = self.starts.len();
            if registers.back_edges.binary_search_by_key(&first, |&(header, _)| header).is_ok() {
                self.code.emit(Instruction::Loop, &[Operand(first as u32), Operand(0)]);
                loops.insert(first, self.code.here());
            }
            self.block(block, blocks.get(position + 1).copied());
        }
        // A round counts for the words from the loop's header to its last way back.
        for &(header, latch) in &registers.back_edges {
            self.code.patch(loops[&header] - 1, (self.starts[latch] - loops[&header]).max(1));
        }
        self.loops.extend(loops.into_iter().map(|(header, word)| (header as u32, word)));
        self.loops.sort_unstable();
    }

    fn block(&mut self, block: Block, next: Option<Block>) {
        let ir = self.ir;
        let ops = block.ops(ir);
        let condition = Condition::ending(self, &ops);
        let joined = condition.as_ref().map_or(ops.len() - 1, |it| it.first);
        for &op in &ops[..joined] {
            self.starts.push(self.code.here());
            self.op_with_handler(op);
        }
        self.starts.extend(ops[joined..].iter().map(|_| self.code.here()));
        // Of the ops that are joined to the branch, only the first has its operands in registers.
        if condition.is_some() {
            self.observe_operands(ops[joined]);
        }
        self.terminator(block.terminator(ir), condition, next);
        if self.is_generic_copy && joined + 1 < ops.len() {
            self.asides.push(Aside::Unjoined(ops[joined + 1..].to_vec()));
        }
    }

    fn op_with_handler(&mut self, op: OpRef) {
        let start = self.code.here();
        self.observe_operands(op);
        self.op(op);
        self.observe_result(op);
        if let Some(handler) = op.handler(self.ir) {
            let handler = self.edge_label(handler);
            self.code.catch_since(start, handler);
        }
    }

    fn aside(&mut self, aside: Aside) {
        match aside {
            Aside::Edge(label, target) => {
                self.code.bind(label);
                self.take_edge(&target, None);
            }
            Aside::CountedEdge(label, target, words) => {
                self.code.bind(label);
                self.code.emit(Instruction::CountBranch, &words);
                self.take_edge(&target, None);
            }
            Aside::Unjoined(ops) => {
                for op in ops {
                    self.starts[self.registers.numbering.of_op(op)] = self.code.here();
                    if op.opcode(self.ir).is_terminator() { self.terminator(op, None, None) } else { self.op(op) }
                }
            }
        }
    }

    /// `next` is the block whose code comes next.
    fn terminator(&mut self, op: OpRef, condition: Option<Condition>, next: Option<Block>) {
        match (op.view(self.ir), &op.targets(self.ir)[..]) {
            // The op that may throw has been given its handler.
            (View::Jump {} | View::IfThrew { .. }, [.., target]) => self.take_edge(target, next),
            (View::Branch { condition: value }, [then, otherwise]) => {
                let condition = condition.unwrap_or_else(|| Condition::truthy(self, value));
                let truth = Some(then.block) != next;
                let (taken, other) = if truth { (then, otherwise) } else { (otherwise, then) };
                let probe = self.probe(op).map(|(_, probe)| probe);
                let label = if probe.is_some() { self.code.new_label() } else { self.edge_label(taken.clone()) };
                condition.branch(&mut self.code, truth, label);
                if let Some(probe) = probe {
                    let truth = truth != is_negation(self.ir, value);
                    self.asides.push(Aside::CountedEdge(label, taken.clone(), [probe, Operand(truth.into())]));
                    self.code.emit(Instruction::CountBranch, &[probe, Operand((!truth).into())]);
                }
                self.take_edge(other, next);
            }
            (View::Return { value }, []) => {
                let value = self.operand(value);
                self.code.emit(Instruction::Return, &[value]);
            }
            (View::Unreachable {}, []) => {
                let undefined = self.pool.bits(UNDEFINED);
                self.code.emit(Instruction::Return, &[undefined]);
            }
            (view, _) => unreachable!("there is no bytecode for {view:?}"),
        }
    }

    fn label(&mut self, block: Block) -> Label {
        *self.labels.entry(block).or_insert_with(|| self.code.new_label())
    }

    /// Each register that an edge must write, with what it gets.
    fn moves(&mut self, target: &Target) -> Vec<(Operand, Operand)> {
        let pairs = target.block.parameters(self.ir).into_iter().zip(&target.arguments);
        let moves =
            pairs.filter_map(|(parameter, &given)| Some((self.registers.operand(parameter)?, self.operand(given))));
        moves.filter(|(to, from)| to != from).collect()
    }

    fn take_edge(&mut self, target: &Target, next: Option<Block>) {
        let moves = self.moves(target);
        self.code.copy_all(moves, self.registers.spare());
        if Some(target.block) != next {
            let label = self.label(target.block);
            self.code.jump(label);
        }
    }

    /// A label from which control takes an edge.
    fn edge_label(&mut self, target: Target) -> Label {
        if self.moves(&target).is_empty() {
            return self.label(target.block);
        }
        let label = self.code.new_label();
        self.asides.push(Aside::Edge(label, target));
        label
    }

    /// Where to read a value.
    pub fn operand(&mut self, value: Value) -> Operand {
        self.registers.operand(value).unwrap_or_else(|| {
            match value.definition(self.ir).expect("only a constant has no register").as_constant() {
                Some(Primitive::String(text)) => self.pool.string(&text),
                other => self.pool.bits(other.and_then(|it| it.bits()).unwrap_or(EMPTY)),
            }
        })
    }

    /// The first of the registers that lists are gathered in. It holds nothing from one instruction to the next.
    pub fn first_gathered(&mut self) -> Operand {
        self.most_gathered = self.most_gathered.max(1);
        Operand::register(self.registers.first_gathered())
    }

    /// Ends an instruction with the register that a list is gathered from, and that list.
    pub fn gathered(&mut self, values: &[Value]) {
        let operands = Vec::from_iter(values.iter().map(|&value| self.operand(value)));
        self.most_gathered = self.most_gathered.max(operands.len() as u32);
        self.code.extend(&[Operand::register(self.registers.first_gathered())]);
        self.code.list(&operands);
    }
}

/// Does some work on a function with enough stack for the passes, since a program may ask for it with little left.
pub fn with_stack_for<T>(function: &Packed, work: impl FnOnce() -> T) -> T {
    /// The passes recurse less deeply than a function has ops, and take no more than this at each level.
    const PER_OP: usize = 512;
    const LEAST: usize = 256 << 10;
    let needed = LEAST + PER_OP * function.summary().size;
    stacker::maybe_grow(needed, needed, work)
}
