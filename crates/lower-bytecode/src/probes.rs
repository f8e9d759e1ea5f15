//! The instructions by which bytecode that observes notes what its ops meet.

use tsir::internal::abi::bits::UNDEFINED;
use tsir::internal::abi::bytecode::{Constant, Instruction, Operand};
use tsir::internal::abi::feedback::{MOST_OPERANDS, Role};
use tsir::internal::prelude::*;
use tsir::internal::{TableNumbers, View};

use crate::function::{Flavor, Lowering};

impl Lowering<'_> {
    /// An op's role and its probe, if it is watched.
    pub fn probe(&mut self, op: OpRef) -> Option<(Role, Operand)> {
        let site = op.origin(self.ir).site;
        let role = op.opcode(self.ir).role().filter(|_| self.flavor == Flavor::Observing && site != 0)?;
        let name = match op.view(self.ir) {
            View::GetProperty { name, .. } | View::SetProperty { name, .. } | View::SloppySetProperty { name, .. } => {
                Some(self.pool.of_string(&name) as u32)
            }
            _ => None,
        };
        Some((role, self.pool.share(Constant::Probe { site, role, name })))
    }

    fn observe(&mut self, probe: Operand, operands: &[Operand]) {
        self.code.emit(Instruction::Observe, &[probe]);
        self.code.list(operands);
    }

    pub fn observe_entry(&mut self, parameters: &[Value]) {
        let groups = parameters.chunks(MOST_OPERANDS).chain(parameters.is_empty().then_some(parameters));
        for (site, group) in (0..).zip(groups) {
            let probe = self.pool.share(Constant::Probe { site, role: Role::Entry, name: None });
            // One that is never used has no register.
            let unused = self.pool.bits(UNDEFINED);
            let operands = Vec::from_iter(group.iter().map(|&it| self.registers.operand(it).unwrap_or(unused)));
            self.observe(probe, &operands);
        }
    }

    /// Goes before an op that is no terminator.
    pub fn observe_operands(&mut self, op: OpRef) {
        if let Some((_, probe)) = self.probe(op).filter(|&(role, _)| role != Role::Allocation) {
            let operands = op.operands(self.ir).into_iter().take(MOST_OPERANDS);
            let operands = Vec::from_iter(operands.map(|operand| self.operand(operand)));
            self.observe(probe, &operands);
        }
    }

    /// Goes after it.
    pub fn observe_result(&mut self, op: OpRef) {
        let Some((role, probe)) = self.probe(op) else { return };
        let result = self.registers.destination(op.result(self.ir));
        if role == Role::Allocation {
            self.observe(probe, &[result]);
        } else if op.opcode(self.ir).has_watched_result() {
            self.code.emit(Instruction::ObserveResult, &[probe, result]);
        }
    }
}
