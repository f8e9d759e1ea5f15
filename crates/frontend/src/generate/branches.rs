//! Small pieces of control flow, each of which forks and joins again.

use tsir::internal::{Block, Target, Value};

use super::Generator;

impl Generator<'_> {
    /// Ends the current block with a jump to another, and continues there.
    pub(super) fn fall_into(&mut self, block: Block) {
        self.build.jump(block, &[]);
        self.build.switch_to(block);
    }

    /// Runs `then` if the condition is truthy.
    pub(super) fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let [taken, after] = self.build.blocks();
        self.build.branch_to(condition, taken, after);
        self.build.switch_to(taken);
        then(self);
        self.fall_into(after);
    }

    /// Runs `then` if the condition is falsy.
    pub(super) fn unless(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let negated = self.build.not(condition);
        self.when(negated, then);
    }

    /// `condition ? replacement : value`.
    pub(super) fn replace_if(
        &mut self,
        condition: Value,
        value: Value,
        replacement: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let taken = self.build.new_block();
        let (after, [result]) = self.build.add_block();
        self.build.branch_to(condition, taken, Target::new(after, &[value]));
        self.arm(taken, replacement, after);
        self.build.switch_to(after);
        result
    }

    /// `condition ? then : otherwise`.
    pub(super) fn choose(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let [yes, no] = self.build.blocks();
        self.build.branch_to(condition, yes, no);
        self.join((yes, then), (no, otherwise))
    }

    /// Fills two empty blocks that a branch leads to, and gives the value of whichever has run.
    pub(super) fn join(
        &mut self,
        (yes, then): (Block, impl FnOnce(&mut Self) -> Value),
        (no, otherwise): (Block, impl FnOnce(&mut Self) -> Value),
    ) -> Value {
        let (after, [result]) = self.build.add_block();
        self.arm(yes, then, after);
        self.arm(no, otherwise, after);
        self.build.switch_to(after);
        result
    }

    fn arm(&mut self, block: Block, fill: impl FnOnce(&mut Self) -> Value, after: Block) {
        self.build.switch_to(block);
        let value = fill(self);
        self.build.jump(after, &[value]);
    }
}
