//! The blocks of a fast copy and the edges between them, and the ways back in from the generic copy.

use tsir_runtime::internal::abi::feedback::Outcome;
use tsir_runtime::internal::semantics::Scalar;

use super::clones::Request;
use super::copier::Copier;
use super::values::Fact;
use crate::data::Prediction;
use crate::dialect::View::*;
use crate::dialect::{Opcode, Type};
use crate::feedback::{Seen, is_negation};
use crate::ir::naming;
use crate::ir::prelude::*;

/// The weight of a way that a branch always takes.
const FULL_WEIGHT: f64 = 1000.0;

impl Copier<'_> {
    /// Copies the outermost model. The copy's entry block only chooses between its start and the loops that the generic
    /// copy may hand back.
    pub fn copy_function(&mut self, clone: Option<&Request>) {
        let ir = self.ir();
        let number = |block: Block| {
            if let LoopEntry { number, .. } = block.first(ir).view(ir) { Some((number, block)) } else { None }
        };
        let mut entries: Vec<_> = self.frame.model.function.blocks(ir).into_iter().filter_map(number).collect();
        entries.sort_by_key(|&(number, _)| number);
        // A loop that the fast copy finds it cannot reach may still be reached by the generic copy.
        for &(_, entry) in &entries {
            self.block_for(entry);
            self.frame.agreed.insert(entry, Vec::new());
        }
        let start = self.build.new_block();
        self.build.switch_to(start);
        clone.into_iter().for_each(|request| self.receive(request));
        self.copy_blocks();

        // Numbers that simplification has left unused lead nowhere.
        let count = entries.last().map_or(0, |&(number, _)| number + 1);
        let ways_back: Vec<_> = (0..count).map(|_| self.build.new_block()).collect();
        for (number, entry) in entries {
            self.build.switch_to(ways_back[number as usize]);
            self.come_back_to(entry);
        }
        self.build.switch_to(self.copy.entry(self.ir()));
        self.build.terminate(Enter {}, [start].into_iter().chain(ways_back).map(Target::from));
    }

    fn come_back_to(&mut self, entry: Block) {
        let mut arguments = Vec::new();
        for (parameter, position) in entry.parameters(self.ir()).into_iter().zip(0..) {
            let value = self.emit(HandedBack { position });
            let ty = self.frame.model.words.type_of(parameter).filter(|&ty| ty != Scalar::Index);
            arguments.push(ty.map_or(value, |ty| self.unboxed_word(value, ty)));
        }
        let block = self.block_for(entry);
        self.build.jump(block, &arguments);
    }

    /// Copies the current frame's model, starting in the current block. The lowest block is next, so all its ways in
    /// have been seen, but for those that repeat it.
    pub fn copy_blocks(&mut self) {
        let model = self.frame.model.clone();
        let entry = model.function.entry(self.ir());
        self.frame.blocks.insert(entry, self.build.block());
        self.frame.pending.insert(0);
        let (cfg, dominators) = (model.loops.cfg(), model.loops.dominators());
        let is_regular = |from: Block, to: Block| cfg.rank(from) < cfg.rank(to) || dominators.dominates(to, from);
        let is_reducible = cfg.blocks().iter().all(|&to| cfg.predecessors(to).iter().all(|&from| is_regular(from, to)));
        while let Some(rank) = self.frame.pending.pop_first() {
            let block = model.loops.cfg().blocks()[rank];
            self.build.switch_to(self.frame.blocks[&block]);
            self.exit = None;
            // Where a loop has several ways in, as in a resumer, a lower block that has been passed over may yet be reached.
            if !is_reducible && !cfg.predecessors(block).iter().all(|from| self.frame.blocks.contains_key(from)) {
                self.frame.agreed.remove(&block);
            }
            if block != entry {
                self.take_parameters(block);
            }
            for op in block.ops(self.ir()) {
                self.frame.at = op;
                self.frame.seen = model.feedback.as_ref().and_then(|feedback| feedback.of(self.ir(), op).cloned());
                self.build.cursor.origin = op.origin(self.ir());
                self.build.cursor.origin.position.inlined = self.frame.inlined;
                self.build.cursor.handler = match op.handler(self.ir()) {
                    Some(handler) => Some(self.edge(&handler)),
                    None => self.frame.handler.clone(),
                };
                if op.opcode(self.ir()).is_terminator() { self.copy_terminator(op) } else { self.copy_op(op) }
            }
        }
    }

    fn take_parameters(&mut self, block: Block) {
        let model = self.frame.model.clone();
        let agreed = self.frame.agreed.remove(&block).filter(|_| !model.loops.cfg().repeats(block)).unwrap_or_default();
        let pairs = block.parameters(self.ir()).into_iter().zip(self.build.block().parameters(self.ir()));
        for (position, (parameter, own)) in pairs.enumerate() {
            let own = agreed.get(position).copied().flatten().unwrap_or(own);
            let value = match (own.ty(self.ir()), model.words.type_of(parameter)) {
                (Some(Type::Float), _) => self.boxed(own),
                (Some(Type::Int), Some(ty)) => self.boxed_parameter(own, ty),
                _ => own,
            };
            self.frame.values.insert(parameter, value);
            let root = model.aliases.root(parameter).and_then(|root| self.frame.values.get(&root));
            if let Some(fact @ Fact::Function(_)) = root.and_then(|root| self.known.facts.get(root)).cloned() {
                self.with_fact(value, fact);
            }
        }
    }

    fn block_for(&mut self, block: Block) -> Block {
        if let Some(&copy) = self.frame.blocks.get(&block) {
            return copy;
        }
        let copy = self.build.new_block();
        let ir = self.ir();
        let model = &self.frame.model;
        // Nothing can be checked on the way to a handler, or back from the generic copy.
        let is_handed_back = block.starts_with(ir, Opcode::LoopEntry) && !self.inliner.is_inlining();
        let is_checked = !block.starts_with(ir, Opcode::Catch) && !is_handed_back && !model.workload.is_cold(block);
        for parameter in block.parameters(ir) {
            let ty = match model.words.type_of(parameter) {
                Some(ty) if is_checked || ty != Scalar::Index => Type::Int,
                _ if is_checked && model.numbers.is_number(parameter) => Type::Float,
                _ => Type::Value,
            };
            naming::name_after(ir, copy.add_parameter(ir, ty, Prediction::Any), parameter);
        }
        self.frame.pending.extend(self.frame.model.loops.cfg().rank(block));
        self.frame.blocks.insert(block, copy);
        copy
    }

    fn edge(&mut self, target: &Target) -> Target {
        let block = self.block_for(target.block);
        let parameters = target.block.parameters(self.ir()).into_iter().zip(block.parameters(self.ir()));
        let argument = |(&value, (parameter, own)): (&Value, (Value, Value))| match (
            own.ty(self.ir()),
            self.frame.model.words.type_of(parameter),
        ) {
            (Some(Type::Float), _) => self.float(value),
            (Some(Type::Int), Some(ty)) => self.certain_word(value, ty),
            _ => self.value(value),
        };
        let arguments: Vec<_> = target.arguments.iter().zip(parameters).map(argument).collect();
        let agreed =
            self.frame.agreed.entry(target.block).or_insert_with(|| arguments.iter().copied().map(Some).collect());
        agreed.iter_mut().zip(&arguments).for_each(|(agreed, given)| _ = agreed.take_if(|agreed| agreed != given));
        Target { block, arguments }
    }

    /// Ends the current block with a jump, after any checks that the target needs.
    fn take(&mut self, target: &Target) {
        let edge = self.edge(target);
        let from = self.frame.at.block(self.ir());
        if self.frame.model.loops.with_header(target.block).is_some_and(|it| !it.contains(from)) {
            let state = self.current_exit();
            self.build.emit(Preheader { state });
        }
        self.build.jump_to(edge);
    }

    fn copy_terminator(&mut self, op: OpRef) {
        match (op.view(self.ir()), &op.targets(self.ir())[..], self.frame.returns) {
            // The builder has seen to the handler.
            (Jump {} | IfThrew { .. }, [.., next], _) => self.take(next),
            (Branch { condition }, [then, otherwise], _) => self.branch(condition, then, otherwise),
            (Return { value }, _, Some((block, _))) if self.frame.model.returns_once() => {
                self.frame.returns = Some((block, Some(self.value(value))));
                self.build.jump(block, &[]);
            }
            (Return { value }, _, Some((block, _))) => {
                let is_float = block.parameters(self.ir()).iter().all(|it| it.ty(self.ir()) == Some(Type::Float));
                let result = if is_float { self.float(value) } else { self.value(value) };
                self.build.jump(block, &[result]);
            }
            (Return { value }, _, None) if let Some(is_signed) = self.returns_word => {
                self.return_word(value, is_signed)
            }
            _ => _ = self.unchanged(op),
        }
    }

    fn branch(&mut self, own: Value, then: &Target, otherwise: &Target) {
        let condition = self.value(own);
        if let Some(truth) = self.known.truth(condition) {
            return self.take(if truth { then } else { otherwise });
        }
        let seen = self.seen();
        let mut outcomes = [Outcome::Truthy, Outcome::Falsy];
        outcomes.rotate_left(is_negation(self.ir(), own).into());
        let weight = |seen: &Seen, outcome| 1 + (seen.part(|it| it == outcome).min(1.0) * FULL_WEIGHT) as i64;
        let weights = seen.iter().flat_map(|seen| outcomes.iter().map(|outcome| weight(seen, outcome))).collect();
        // The checks for an edge belong on that edge alone.
        let truth = self.truth(condition);
        let exit = self.exit;
        let ways: [Block; 2] = self.build.blocks();
        self.build.terminate(If { weights, truth }, ways.map(Target::from));
        for ((way, target), outcome) in ways.into_iter().zip([then, otherwise]).zip(&outcomes) {
            self.build.switch_to(way);
            self.exit = exit;
            if seen.as_ref().is_some_and(|seen| !seen.has(outcome)) && !self.is_cautious {
                self.deoptimize_at_branch(own, way == ways[0]);
            } else {
                self.take(target);
            }
        }
    }

    /// Leaves a way that has never been taken to the generic copy.
    fn deoptimize_at_branch(&mut self, condition: Value, truth: bool) {
        // The checkpoint need not keep a condition that only the branch uses, and then that need not be in a register.
        let known = (condition.num_uses(self.ir()) == 1).then(|| self.boolean(truth));
        let copy = known.and_then(|known| self.frame.values.insert(condition, known));
        self.guard(|exit| Deoptimize { exit });
        self.build.unreachable();
        self.frame.values.extend(copy.map(|copy| (condition, copy)));
    }
}
