//! Tests. Every instruction that tests anything branches, so a test that a branch uses is joined to that.

use tsir::internal::View::{self, *};
use tsir::internal::abi::bits::{EMPTY, FALSE, TRUE};
use tsir::internal::abi::bytecode::{Instruction, Operand};
use tsir::internal::prelude::*;
use tsir::internal::{Opcode, Position};

use crate::assembler::{Assembler, Label};
use crate::function::Lowering;

/// One instruction that tests something.
pub(crate) struct Condition {
    instruction: Instruction,
    operands: Vec<Operand>,
    is_negated: bool,
    /// Where it is in the source, if it may throw.
    position: Option<Position>,
    /// If it ends a block: the position there of the first op that it stands for.
    pub first: usize,
}

impl Condition {
    fn new(lowering: &mut Lowering, instruction: Instruction, values: &[Value]) -> Self {
        let operands = values.iter().map(|&value| lowering.operand(value)).collect();
        Self { instruction, operands, is_negated: false, position: None, first: 0 }
    }

    fn with(mut self, operand: Operand) -> Self {
        self.operands.push(operand);
        self
    }

    pub fn truthy(lowering: &mut Lowering, value: Value) -> Self {
        Self::new(lowering, Instruction::IfTruthy, &[value])
    }

    /// What an op tests, if it is a test.
    pub fn of(lowering: &mut Lowering, op: OpRef, view: &View) -> Option<Self> {
        use Instruction::*;
        let ir = lowering.ir;
        let is_one_of = |value: Value, opcodes: &[Opcode]| value.source(ir).is_some_and(|it| opcodes.contains(&it));
        let is_nullish = |value| is_one_of(value, &[Opcode::Undefined, Opcode::Null]);
        let is_unique = |value| is_nullish(value) || is_one_of(value, &[Opcode::True, Opcode::False]);
        let condition = match *view {
            Not { value } => Self { is_negated: true, ..Self::truthy(lowering, value) },
            IsNullish { value } => Self::new(lowering, IfNullish, &[value]),
            IsObject { value } => Self::new(lowering, IfObject, &[value]),
            IsEmpty { value } => Self::new(lowering, IfSame, &[value]).with(lowering.pool.bits(EMPTY)),
            StrictEqual { left, right } if is_unique(left) || is_unique(right) => {
                Self::new(lowering, IfSame, &[left, right])
            }
            StrictEqual { left, right } => Self::new(lowering, IfStrictEqual, &[left, right]),
            LooseEqual { left, right } if is_nullish(right) => Self::new(lowering, IfNullish, &[left]),
            LooseEqual { left, right } if is_nullish(left) => Self::new(lowering, IfNullish, &[right]),
            LooseEqual { left, right } => Self::new(lowering, IfLooseEqual, &[left, right]),
            Less { left, right } => Self::new(lowering, IfLess, &[left, right]),
            LessEqual { left, right } => Self::new(lowering, IfLessEqual, &[left, right]),
            Greater { left, right } => Self::new(lowering, IfGreater, &[left, right]),
            GreaterEqual { left, right } => Self::new(lowering, IfGreaterEqual, &[left, right]),
            _ => return None,
        };
        Some(Self { position: op.opcode(ir).may_throw().then(|| op.position(ir)), ..condition })
    }

    /// What a block's branch tests, if that is more than a value's truth. It stands for the ops just before the branch whose
    /// results only lead there, so nothing can have overwritten their operands.
    pub fn ending(lowering: &mut Lowering, ops: &[OpRef]) -> Option<Self> {
        let ir = lowering.ir;
        let Branch { condition: mut tested } = ops.last()?.view(ir) else { return None };
        let mut earlier = ops.iter().copied().enumerate().rev().skip(1).filter(|(_, op)| !op.opcode(ir).is_constant());
        let mut defining =
            |value: Value| earlier.next().filter(|it| it.1.try_result(ir) == Some(value) && value.num_uses(ir) == 1);
        let mut found = None;
        let mut is_negated = false;
        while let Some((first, op)) = defining(tested) {
            let view = op.view(ir);
            if let Some((name, value)) = view.type_test(ir)
                && let Some((first, _)) =
                    op.operands(ir).into_iter().find(|it| it.is_from(ir, Opcode::TypeOf)).and_then(&mut defining)
            {
                let condition = Self::new(lowering, Instruction::IfType, &[value]).with(lowering.pool.string(&name));
                return Some(Self { is_negated, first, ..condition });
            }
            let Some(condition) = Self::of(lowering, op, &view) else { break };
            is_negated ^= condition.is_negated;
            found = Some(Self { is_negated, first, ..condition });
            let Not { value } = view else { break };
            tested = value;
        }
        found
    }

    /// Goes to a label if it has a truth.
    pub fn branch(&self, code: &mut Assembler, truth: bool, target: Label) {
        self.position.into_iter().for_each(|position| code.locate(position));
        code.branch(self.instruction, &self.operands, truth != self.is_negated, target);
    }

    /// Puts its truth in a register, as a value.
    pub fn materialize(&self, Lowering { code, pool, .. }: &mut Lowering, result: Operand) {
        let [holds, after] = [code.new_label(), code.new_label()];
        self.branch(code, true, holds);
        code.copy(result, pool.bits(FALSE));
        code.jump(after);
        code.bind(holds);
        code.copy(result, pool.bits(TRUE));
        code.bind(after);
    }
}
