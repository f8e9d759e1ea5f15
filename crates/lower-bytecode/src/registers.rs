//! Says where each of a function's values is kept, by a linear scan.
//!
//! A value has its register from its definition to its last use, in the order of the ops, and to the end of any loop that
//! it comes into from outside. That is more than its liveness, and takes time in step with the function's size.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use tsir::internal::abi::bytecode::Operand;
use tsir::internal::prelude::*;
use tsir::internal::{Form, Numbering, Opcode, View};

/// Where a value is.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    /// It needs a register, and has none yet. A value that nothing uses never gets one.
    Nowhere,
    At(Operand),
    /// In the pool.
    Constant,
    /// Wherever the value of this number is, since it is the same.
    With(usize),
}

pub(crate) struct Registers {
    pub numbering: Numbering,
    homes: Vec<Home>,
    /// How many registers hold values.
    count: u32,
    /// For each edge that leads back, the first op of its target and the op that it leaves from. They are in order.
    pub back_edges: Vec<(usize, usize)>,
}

/// When a value needs its register, in half steps. Op `n` reads at `2n + 1` and writes at `2n + 2`, and the parameters
/// of a block that starts with it are written at `2n`. A terminator comes between the two, and writes nothing.
#[derive(Clone, Copy, Default)]
struct Interval {
    start: usize,
    end: usize,
}

impl Registers {
    pub fn allocate(ir: &Module, function: FunctionOp) -> Self {
        let numbering = Numbering::new(ir, function);
        let homes = vec![Home::Nowhere; numbering.value_count()];
        let mut registers = Self { numbering, homes, count: 0, back_edges: Vec::new() };
        let (mut intervals, partners) = registers.measure(ir, function);
        registers.back_edges.sort_unstable();
        intervals.iter_mut().for_each(|interval| interval.stretch_over(&registers.back_edges));
        registers.scan(&intervals, &partners, function.entry(ir).parameters(ir).len());
        registers
    }

    /// Finds each value's interval, and its *partner*: a parameter that it is passed to, and had best share a register with.
    fn measure(&mut self, ir: &Module, function: FunctionOp) -> (Vec<Interval>, Vec<Option<usize>>) {
        let is_generic_copy = Form::of(ir, function) == Form::Generic;
        let mut intervals = vec![Interval::default(); self.homes.len()];
        let mut partners = vec![None; self.homes.len()];
        let mut position = 0;
        for block in function.blocks(ir) {
            for parameter in block.parameters(ir) {
                intervals[self.numbering.of_value(parameter)].start = 2 * position;
            }
            for op in block.ops(ir) {
                op.used_values(ir).into_iter().for_each(|used| intervals[self.root(used)].end = 2 * position + 1);
                if let Some(result) = op.try_result(ir).map(|result| self.numbering.of_value(result)) {
                    intervals[result].start = 2 * position + 2;
                    self.homes[result] = self.home_of_result(ir, function, op, is_generic_copy);
                }
                position += 1;
            }
            for Target { block, arguments } in block.terminator(ir).targets(ir) {
                let first = self.numbering.of_op(block.first(ir));
                self.back_edges.extend((first < position).then_some((first, position - 1)));
                for (argument, parameter) in arguments.into_iter().zip(block.parameters(ir)) {
                    partners[self.root(argument)].get_or_insert(self.numbering.of_value(parameter));
                }
            }
        }
        (intervals, partners)
    }

    /// A generic copy may be entered at any op, with just the values that are live there. So it takes no short cut that
    /// needs a value for longer than the ops say, or that keeps two different ones in one place.
    fn home_of_result(&self, ir: &Module, function: FunctionOp, op: OpRef, is_generic_copy: bool) -> Home {
        use Opcode::*;
        let same_as = |value: Value| {
            let root = self.root(value);
            if self.homes[root] == Home::Constant { Home::Nowhere } else { Home::With(root) }
        };
        let is_stepped = || {
            let next = op.next(ir).filter(|next| matches!(next.opcode(ir), Increment | Decrement));
            next.is_some_and(|next| op.result(ir).users(ir) == [next])
        };
        match op.opcode(ir) {
            opcode if opcode.is_constant() => Home::Constant,
            Predict | ExpectFunction | CheckInitialized => same_as(op.operands(ir)[0]),
            _ if is_generic_copy => Home::Nowhere,
            // The step converts its operand itself.
            ToNumeric if is_stepped() => same_as(op.operands(ir)[0]),
            Captured if let View::Captured { position, callee } = op.view(ir) => {
                let is_own = callee == function.callee(ir) && position < function.header(ir).signature.captures.into();
                if is_own { Home::At(Operand::capture(position as u32)) } else { Home::Nowhere }
            }
            _ => Home::Nowhere,
        }
    }

    /// The values are numbered in the order of their definitions. The first are the function's parameters, which its caller
    /// puts in the first registers.
    fn scan(&mut self, intervals: &[Interval], partners: &[Option<usize>], parameters: usize) {
        /// How far a chain of partners is followed, from a value out through the joins around it.
        const MOST_PARTNERS: usize = 4;
        let mut free = BTreeSet::new();
        let mut taken = BinaryHeap::new();
        let mut wanted = vec![None; intervals.len()];
        for (value, &Interval { start, end }) in intervals.iter().enumerate() {
            if self.homes[value] != Home::Nowhere || (end == 0 && value >= parameters) {
                continue;
            }
            while let Some(&Reverse((until, register))) = taken.peek().filter(|_| value >= parameters)
                && until < start
            {
                taken.pop();
                free.insert(register);
            }
            let chain = || std::iter::successors(Some(value), |&it| partners[it]).take(MOST_PARTNERS);
            let shared = chain().filter_map(|it| wanted[it]).find(|register| free.remove(register));
            let register = shared.or_else(|| free.pop_first()).unwrap_or(self.count);
            self.count = self.count.max(register + 1);
            wanted[value] = Some(register);
            chain().for_each(|partner| _ = wanted[partner].get_or_insert(register));
            taken.push(Reverse((end, register)));
            self.homes[value] = Home::At(Operand::register(register));
        }
    }

    /// The number of the value whose place another has.
    fn root(&self, value: Value) -> usize {
        let number = self.numbering.of_value(value);
        if let Home::With(root) = self.homes[number] { root } else { number }
    }

    /// Where a value is, unless it is a constant or nothing uses it.
    pub fn operand(&self, value: Value) -> Option<Operand> {
        if let Home::At(operand) = self.homes[self.root(value)] { Some(operand) } else { None }
    }

    /// Where the op or the edge that defines a value is to put it.
    pub fn destination(&self, value: Value) -> Operand {
        self.operand(value).unwrap_or(self.spare())
    }

    /// Whether an op's result is where it belongs before the op has run.
    pub fn is_in_place(&self, result: Value) -> bool {
        match self.homes[self.numbering.of_value(result)] {
            Home::At(operand) => !operand.is_register(),
            home => home != Home::Nowhere,
        }
    }

    /// A register that holds nothing from one op to the next.
    pub fn spare(&self) -> Operand {
        Operand::register(self.count)
    }

    /// The number of the register after that one. From there on, lists of values are gathered.
    pub fn first_gathered(&self) -> u32 {
        self.count + 1
    }
}

impl Interval {
    /// Makes it last to the end of each loop that starts within it, since the next round needs the value too.
    fn stretch_over(&mut self, back_edges: &[(usize, usize)]) {
        let first = back_edges.partition_point(|&(header, _)| 2 * header <= self.start);
        for &(header, latch) in &back_edges[first..] {
            if 2 * header > self.end {
                break;
            }
            self.end = self.end.max(2 * latch + 1);
        }
    }
}
